"""The general forms that compilers use: explicit axis numbers, and result sizes that the file states."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from layoutlab.graph.call import Call, InvalidNodeError, Rule
from layoutlab.graph.signature import Labels, Output, Signature, labels
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.types import TensorType


@dataclass(frozen=True)
class InAxisOrder:
    """Another rule, for tensors whose axes stand elsewhere: the rule's axis `i` is the tensor's axis `order[i]`."""

    rule: Rule
    operands: tuple[DimOrder, ...]
    result: DimOrder

    def __call__(self, call: Call) -> Signature:
        types = list(call.types)
        for index, order in enumerate(self.operands):
            shape = call.shape(index, len(order))
            types[index] = replace(types[index], shape=tuple(shape[axis] for axis in order), content=None)
        signature = self.rule(replace(call, types=types))
        operands = [*map(_put_back, signature.operands, self.operands), *signature.operands[len(self.operands) :]]
        results = [
            replace(output, labels=_put_back(output.labels, self.result))
            if len(output.labels or ()) == len(self.result)
            else output
            for output in signature.results
        ]
        return replace(signature, operands=operands, results=results)


def _put_back(own: Labels | None, order: DimOrder) -> Labels | None:
    return None if own is None else tuple(own[order.index(axis)] for axis in range(len(order)))


@dataclass(frozen=True)
class Labelled:
    """An op of fixed ranks, whose labels say all there is to say."""

    family: str
    operands: tuple[Labels, ...]
    results: tuple[Labels, ...]
    roles: Mapping[str, Labels] = field(default_factory=dict)

    def __call__(self, call: Call) -> Signature:
        return Signature(self.family, self.operands, [Output(axes, call.dtype()) for axes in self.results], self.roles)


@dataclass(frozen=True)
class Broadcast:
    """The rule of a broadcast in which operand axis `i` becomes result axis `axes[i]`."""

    axes: tuple[int, ...]
    rank: int

    def __call__(self, call: Call) -> Signature:
        result = labels(self.rank)
        operand = tuple(result[call.axis(axis, self.rank)] for axis in self.axes)
        call.shape(0, len(operand))
        sizes = dict.fromkeys(label for label in result if label not in operand)
        return Signature("expand", [operand], [Output(result, call.dtype(), sizes)])


@dataclass(frozen=True)
class Alike:
    """The rule of an op that keeps its operands' axes.

    The operands of the results' rank have the results' axes. Those at `changed` get the file's sizes.
    """

    family: str
    rank: int
    changed: tuple[int, ...] = ()

    def __call__(self, call: Call) -> Signature:
        axes = labels(self.rank)
        along = tuple(axes[axis] for axis in self.changed)
        operands = [axes if len(type_.shape or ()) == self.rank > 0 else None for type_ in call.types]
        sizes = dict.fromkeys(along if any(operands) else axes)
        results = [Output(axes, None, sizes)] * len(call.result_names)
        roles = self._image_roles(axes) if self.family == "pool" else {"along": along}
        return Signature(self.family, operands, results, roles, unrelated=along)

    def _image_roles(self, axes: Labels) -> dict[str, Labels]:
        """The roles of a windowed op's axes.

        A window has no roles of its own. Two axes that it leaves alone are taken as batch and channels.
        """
        kept = [label for axis, label in enumerate(axes) if axis not in self.changed]
        if len(kept) != 2:
            return {"spatial": axes}
        return {"batch": (kept[0],), "channel": (kept[1],), "spatial": tuple(axes[axis] for axis in self.changed)}


def pairwise(call: Call) -> Signature:
    """The rule of an op each of whose results is like the operand in its place."""
    own = [None if type_.shape is None else labels(len(type_.shape), f"t{i}_") for i, type_ in enumerate(call.types)]
    results = [
        Output(axes, exactly=replace(type_, constant=False)) for axes, type_ in zip(own, call.types, strict=True)
    ]
    return Signature("elementwise", own, results)


@dataclass(frozen=True)
class Rearranged:
    """The rule of an op whose results share no axis with its operands.

    Each result draws on its operands in its own way. Its sizes are the file's; a rank of None means no tensor.
    """

    family: str
    ranks: tuple[int | None, ...]

    def __call__(self, call: Call) -> Signature:
        operands = [None if t.shape is None else labels(len(t.shape), f"t{i}_") for i, t in enumerate(call.types)]
        own = [None if rank is None else labels(rank, f"r{index}_") for index, rank in enumerate(self.ranks)]
        results = [
            Output(None, exactly=TensorType()) if axes is None else Output(axes, None, dict.fromkeys(axes))
            for axes in own
        ]
        return Signature(self.family, operands, results)


@dataclass(frozen=True)
class Relabel:
    """A view whose groups of axes are given, and whose sizes are the file's."""

    before: Labels
    after: Labels

    def __call__(self, call: Call) -> Signature:
        call.shape(0, len(self.before))
        output = Output(self.after, None, dict.fromkeys(self.after))
        return Signature("reshape", [self.before], [output], unrelated=self.before)


@dataclass(frozen=True)
class DotGeneral:
    """The rule of XLA's general product.

    Each pair lists the left operand's axes and the right one's. The result has batch, left and right axes.
    """

    batch: tuple[tuple[int, ...], tuple[int, ...]]
    contracted: tuple[tuple[int, ...], tuple[int, ...]]

    def __call__(self, call: Call) -> Signature:
        if len(self.batch[0]) != len(self.batch[1]) or len(self.contracted[0]) != len(self.contracted[1]):
            raise InvalidNodeError("its operands have different numbers of batch or contracted axes")
        batch, contracted = labels(len(self.batch[0]), "b"), labels(len(self.contracted[0]), "k")
        operands = []
        for side, prefix in enumerate("mn"):
            own = list(labels(call.rank(side), prefix))
            for axis, label in zip(self.batch[side] + self.contracted[side], batch + contracted, strict=True):
                own[call.axis(axis, len(own))] = label
            operands.append(tuple(own))
        result = (*batch, *(label for own in operands for label in own if label[0] in "mn"))
        roles = {"batch": batch, "contracted": contracted, "last": result[-1:]}
        return Signature("matmul.einsum", operands, [Output(result, call.dtype())], roles)
