"""Kernels that do several ops' work at once, as a runtime's optimiser writes them: norms, products and lookups."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from layoutlab.graph.call import Call, DType, InvalidNodeError, Operand, Rule
from layoutlab.graph.rules.general import InAxisOrder
from layoutlab.graph.rules.indexing import Gather
from layoutlab.graph.rules.products import MatMul
from layoutlab.graph.signature import Labels, Output, Signature, image_roles, labels, trailing
from layoutlab.tensor.orders import DimOrder


def with_own_labels(call: Call, operands: Sequence[Labels | None]) -> list[Labels | None]:
    """Give labels of its own to each operand that has none, since it could otherwise be read in any order for free."""
    given = [*operands, *[None] * (len(call.names) - len(operands))]
    for index in call.present:
        shape = call.types[index].shape
        if given[index] is None and shape is not None:
            given[index] = labels(len(shape), f"t{index}_")
    return given


@dataclass(frozen=True)
class LikeOperands:
    """The rule of an op whose results are typed like its operands.

    Each result has the type of the operand whose number `models` gives. Features are the first one's last axis.
    """

    family: str
    models: tuple[int, ...] = (0,)
    dtype: DType = None

    def __call__(self, call: Call) -> Signature:
        axes = labels(call.rank(0))
        operands = with_own_labels(call, [axes])
        results = [
            Output(operands[model] if call.has(model) else None, call.dtype(self.dtype or Operand(model)))
            for model in self.models[: len(call.result_names)]
        ]
        return Signature(self.family, operands, results, {"features": axes[-1:], "along": axes[-1:]})


@dataclass(frozen=True)
class PlusAddend:
    """Another rule, to whose result the operand `addend` is added if it is given."""

    rule: Rule
    addend: int

    def __call__(self, call: Call) -> Signature:
        signature = self.rule(call)
        if not call.has(self.addend):
            return signature
        operands = list(signature.operands)
        operands[self.addend] = signature.results[0].labels
        return replace(signature, operands=operands, unrelated={*signature.unrelated, *(operands[self.addend] or ())})


def skip_norm(call: Call) -> Signature:
    """Normalise the sum of two operands along the last axis. Results: output, mean, deviation, and the sum itself."""
    axes = labels(call.rank(0, least=1))
    operands = with_own_labels(call, [axes, trailing(axes, min(call.rank(1), len(axes)))])
    whole, statistic = Output(axes, call.dtype()), Output(axes, "float32", {axes[-1]: 1})
    return Signature("norm.layer", operands, [whole, statistic, statistic, whole], {"along": axes[-1:]}, unrelated=axes)


@dataclass(frozen=True)
class EmbeddingNorm:
    """Look up tokens in the table at operand 2, and normalise. Results: output, lengths, and the plain sum."""

    dtype: DType

    def __call__(self, call: Call) -> Signature:
        embedded = Output(("b", "s", "h"), call.dtype(self.dtype), {"h": call.shape(2, 2)[1]})
        results = [embedded, Output(("b",), "int32"), embedded]
        return Signature("norm.layer", with_own_labels(call, [("b", "s")]), results, {"along": ("h",)})


@dataclass(frozen=True)
class GroupNorm:
    """A group norm of an image, perhaps after adding others to it. A second result is that sum."""

    channels_last: bool

    def __call__(self, call: Call) -> Signature:
        axes = ("n", "h", "w", "c") if self.channels_last else ("n", "c", "h", "w")
        results = [Output(axes, call.dtype())] * 2
        return Signature("norm.channel", with_own_labels(call, [axes]), results, image_roles(("n", "c", "h", "w")))


def gated_halves(call: Call) -> Signature:
    """The rule of an op in which one half of the features gates the other."""
    axes = labels(call.rank(0, least=1))
    output = Output(axes, call.dtype(), {axes[-1]: call.shape(0)[-1] // 2})
    return Signature("slice", with_own_labels(call, [axes]), [output], {"along": axes[-1:]})


@dataclass(frozen=True)
class TransposingMatMul:
    """A product of operands that it reads transposed. Each pair is for the left operand and the right one.

    An operand that `moves_first` has its first axis moved behind its batch axes, before the last two are swapped.
    """

    swaps_last: tuple[bool, bool]
    moves_first: tuple[bool, bool]

    def __call__(self, call: Call) -> Signature:
        orders = self._order(call, 0), self._order(call, 1)
        vectors = sum(len(order) == 1 for order in orders)
        rank = max(*map(len, orders), 2) - vectors
        return InAxisOrder(MatMul(), orders, tuple(range(rank)))(call)

    def _order(self, call: Call, index: int) -> DimOrder:
        order = list(range(call.rank(index, least=1)))
        if self.moves_first[index] and len(order) > 2:
            order.insert(-1, order.pop(0))
        if self.swaps_last[index]:
            order[-2:] = reversed(order[-2:])
        return tuple(order)


@dataclass(frozen=True)
class Projections:
    """Products of operand 0 with packed weights, one for each width. A further result has the operand's type."""

    widths: tuple[int, ...]

    def __call__(self, call: Call) -> Signature:
        batch = labels(call.rank(0, least=1) - 1, "b")
        results = [Output((*batch, "n"), call.dtype(), {"n": width}) for width in self.widths]
        results.append(Output((*batch, "k"), call.dtype()))
        roles = {"contracted": ("k",), "columns": ("n",), "last": ("n",)}
        return Signature("matmul", with_own_labels(call, [(*batch, "k")]), results, roles)


@dataclass(frozen=True)
class QuantizedGather:
    """A gather that dequantises with the scales at operand 2. Each byte of `uint8` data holds `8 // bits` values."""

    axis: int
    bits: int

    def __call__(self, call: Call) -> Signature:
        if self.bits not in (2, 4, 8):
            raise InvalidNodeError(f"its values cannot have {self.bits} bits")
        signature = Gather(self.axis)(call)
        last, sizes = (signature.operands[0] or ())[-1], {}
        if call.dtype() == "uint8":
            sizes[last] = call.shape(0)[-1] * (8 // self.bits)
        output = Output(signature.results[0].labels, call.dtype(Operand(2)), sizes)
        return replace(signature, operands=with_own_labels(call, signature.operands), results=[output])


@dataclass(frozen=True)
class QuantizedRecurrent:
    """An LSTM whose weights are stored transposed or packed, so that its state's size comes from an attribute."""

    hidden_size: int

    def __call__(self, call: Call) -> Signature:
        state, sizes = ("r", "b", "h"), {"r": call.shape(1, 3)[0], "h": self.hidden_size}
        operands = with_own_labels(call, [("t", "b", "i"), None, None, None, ("b",), state, state])
        results = [Output(axes, call.dtype(), sizes) for axes in (("t", *state), state, state)]
        return Signature("recurrent", operands, results, {"features": ("i", "h")})
