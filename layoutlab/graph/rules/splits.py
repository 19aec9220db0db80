"""Split: one op for every framework's way of cutting an axis into pieces."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal, NamedTuple, TypeAlias

from layoutlab.graph.call import Call, InvalidNodeError, Parameter, UndecidedError
from layoutlab.graph.conditions import Condition
from layoutlab.graph.rules.pieces import slice_span
from layoutlab.graph.signature import Output, Signature, labels
from layoutlab.tensor.sizes import Size, ceil_divide, total
from layoutlab.tensor.types import TensorType

# What the amounts are:
#   equal       a count that must divide the axis (oneDNN Graph's num_splits, numpy.split, ONNX before opset 18)
#   rounded_up  a count; all pieces but the last have size / count rounded up (ONNX's num_outputs)
#   balanced    a count; the first pieces are longer by one (torch.tensor_split, numpy.array_split)
#   chunks      at most this many pieces, of size / count rounded up (torch.chunk)
#   size        the length of each piece but the last (split_size, torch.split)
#   sizes       every piece's length (size_splits, torch.split, ONNX)
#   cuts        the indices between pieces, by Python's slice rules (torch.tensor_split, NumPy)
Way: TypeAlias = Literal["equal", "rounded_up", "balanced", "chunks", "size", "sizes", "cuts"]
COUNTING_WAYS = ("equal", "rounded_up", "balanced")
LISTING_WAYS = ("sizes", "cuts")


class Span(NamedTuple):
    """Where one piece of a split lies along the axis."""

    start: Size | None = None
    length: Size | None = None


@dataclass(frozen=True)
class OpenPieces:
    """The result of a split while the number of its pieces is not known, or not yet."""

    count: Size | None


@dataclass(frozen=True)
class Split:
    """The rule of a split.

    A piece for each result. Without amounts it goes the `otherwise` way, and their number is the count.
    """

    axis: int
    way: Way
    amounts: Parameter = None
    otherwise: Way | None = None

    def __call__(self, call: Call) -> Signature:
        return self._signature(call, self.spans(call, len(call.result_names)))

    def counted(self, call: Call) -> Signature:
        """All the pieces as one value, which is no tensor."""
        pieces = TensorType(dtype=call.dtype(), foreign=OpenPieces(self.count(call)))
        return Signature("fill", [], [Output(None, exactly=pieces)], is_random=True)

    def piece(self, call: Call, index: int) -> Signature:
        """One of an unknown number of pieces."""
        count, span = self.count(call), Span()
        if count is not None and call.at_least(count, max(index + 1, -index), "the number of pieces") is not None:
            span = self._span(call, self.way, self._amount(call), count + index if index < 0 else index, count)
        return self._signature(call, [span])

    def count(self, call: Call) -> Size | None:
        if self.way in LISTING_WAYS:
            return len(call.sizes(self.amounts)) + (self.way == "cuts")
        size, amount = self._size(call), self._amount(call)
        if amount is None or self.way in COUNTING_WAYS:
            return amount
        if size == 0:
            return amount if self.way == "chunks" else 1
        pieces = ceil_divide(size, amount if self.way == "size" else ceil_divide(size, amount))
        return call.known.maximum(pieces, 1)

    def spans(self, call: Call, count: int) -> list[Span]:
        try:
            amounts = call.sizes(self.amounts)
        except UndecidedError:
            return [Span()] * count
        if self.otherwise and not amounts:
            return [self._span(call, self.otherwise, count, index, count) for index in range(count)]
        if self.way in LISTING_WAYS:
            spans = self._by_sizes(call, amounts) if self.way == "sizes" else self._by_cuts(call, amounts)
            if len(spans) != count:
                raise InvalidNodeError(f"it has {count} results but {len(spans)} pieces")
            return spans
        amount = self._amount(call)
        if amount is not None and self.way in COUNTING_WAYS:
            amount = call.same(count, amount, "the numbers of its results and of its pieces")
        return [self._span(call, self.way, amount, index, count) for index in range(count)]

    def _size(self, call: Call) -> Size:
        return call.shape(0)[call.axis(self.axis, call.rank(0))]

    def _amount(self, call: Call) -> Size | None:
        amount, is_size = call.size(self.amounts), self.way == "size"
        least = 0 if is_size and self._size(call) == 0 else 1
        what = "the size of a piece" if is_size else "the number of pieces"
        if amount is not None and call.at_least(amount, least, what) is None:
            raise InvalidNodeError(call.conflicts.pop())
        return amount

    def _span(self, call: Call, way: Way, amount: Size | None, index: Size, count: Size) -> Span:
        size = self._size(call)
        if amount is None or amount == 0:
            return Span() if amount is None else Span(0, 0)
        if way == "equal":
            call.require(Condition(size, "==", size // amount * amount), f"{size} does not divide into {amount} pieces")
            return Span(index * (size // amount), size // amount)
        if way == "balanced":
            start = index * (size // amount) + call.known.minimum(index, size % amount)
            return Span(start, (size + amount - 1 - index) // amount)
        step = amount if way == "size" else ceil_divide(size, amount)
        rest = size - index * step
        if index != count - 1:
            return Span(index * step, step if isinstance(count, int) else call.known.minimum(step, rest))
        if way != "rounded_up" and isinstance(count, int) and size != 0:
            failure = f"pieces of {step} do not cut {size} into the {count} results that it has"
            call.require(Condition(step, ">=", rest), failure)
            call.require(Condition(rest, ">=", int(count > 1)), failure)
        return Span(index * step, call.at_least(rest, 0, f"the last of {count} pieces"))

    def _by_sizes(self, call: Call, lengths: Sequence[Size | None]) -> list[Span]:
        if None not in lengths:
            call.same(total(length or 0 for length in lengths), self._size(call), "the pieces' sum and the split axis")
        lengths = [None if length is None else call.at_least(length, 0, "a piece") for length in lengths]
        starts = accumulate([0, *lengths], lambda a, b: None if a is None or b is None else a + b)
        return list(map(Span, starts, lengths))

    def _by_cuts(self, call: Call, cuts: Sequence[Size | None]) -> list[Span]:
        size = self._size(call)
        return [
            Span() if start is None or end is None else Span(*slice_span(call.known, size, start, end, 1))
            for start, end in zip([0, *cuts], [*cuts, size], strict=True)
        ]

    def _signature(self, call: Call, spans: Sequence[Span]) -> Signature:
        axes, content = labels(call.rank(0)), call.content(0)
        axis, outputs = call.axis(self.axis, len(axes)), []
        for start, length in spans:
            piece = None
            if content is not None and not call.conflicts and isinstance(start, int) and isinstance(length, int):
                piece = content.take(range(start, start + length), axis)
            outputs.append(Output(axes, call.dtype(), {axes[axis]: length}, piece, start=start))
        return Signature("split", [axes], outputs, {"along": (axes[axis],)})
