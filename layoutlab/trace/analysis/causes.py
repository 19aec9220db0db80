"""Tracing a copy back to the op that gave its tensor those strides, and on to the ops that read its result."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple, TypeAlias

from layoutlab.tensor.strided import Strided, is_dense
from layoutlab.trace.analysis.moves import Move, reorders
from layoutlab.trace.events import Call, Op, Tensor, Trace
from layoutlab.trace.names import ACCUMULATE
from layoutlab.trace.results import EXPANDS, SLICES, TRANSPOSES, VIEWS, results_of

CauseKind: TypeAlias = Literal[
    "transposed", "broadcast", "sliced", "written", "outside",
    "duplicate", "asked", "kernel", "library", "gradient", "unknown",
]  # fmt: skip
_WINDOW = 256  # calls that are searched where there are no ids
_RIVALS = 32  # calls before a fitting one, among which a second makes it a guess
_LONGEST_CHAIN = 64


class Cause(NamedTuple):
    """Why a copy was made. `tensor` is the call's operand that was copied, and `origin` the call that gave its strides.

    An origin transposed, broadcast or sliced a tensor, or has `written` it so. Strides from `outside` were there before
    the trace. A `duplicate` has the layout of its source, an `asked` copy is a conversion that the code calls for, and
    a `kernel` or a `library` makes its copy for its own ends. `weight` names the parameter or buffer behind it.
    """

    kind: CauseKind
    tensor: Tensor | None = None
    origin: Call | None = None
    is_guess: bool = False
    weight: str | None = None


UNKNOWN = Cause("unknown")


@lru_cache(maxsize=4096)
def _density(shape: tuple[int, ...], strides: tuple[int, ...]) -> tuple[bool, bool]:
    strided = Strided(shape, strides)
    return strided.is_contiguous(), is_dense(strided)


def is_contiguous(tensor: Tensor) -> bool:
    return tensor.strides is None or _density(tensor.shape, tensor.strides)[0]


def has_no_gaps(tensor: Tensor) -> bool:
    return tensor.strides is None or _density(tensor.shape, tensor.strides)[1]


def is_broadcast(tensor: Tensor) -> bool:
    return any(stride == 0 and size > 1 for size, stride in zip(tensor.shape, tensor.strides or (), strict=False))


def lie_alike(one: Tensor, other: Tensor) -> bool:
    """Whether two tensors have one shape and the same strides, and one dtype where both are known."""
    if one.shape != other.shape or one.strides != other.strides:
        return False
    return one.dtype == other.dtype or not (one.dtype and other.dtype)


class Dataflow:
    """Answers which call made a tensor and which read it: by ids in a recording, and else by shapes and strides."""

    def __init__(self, trace: Trace) -> None:
        self.trace, self._calls = trace, trace.calls
        self._results: dict[int, tuple[Tensor, ...]] = {}

    @cached_property
    def _makers(self) -> dict[int | None, int]:
        numbered = reversed(list(enumerate(self._calls)))
        return {result.id: index for index, call in numbered for result in call.results if not _reads(call, result)}

    def results(self, index: int) -> tuple[Tensor, ...]:
        if self.trace.origin != "torch.profiler":
            return self._calls[index].results
        if (found := self._results.get(index)) is None:
            op = self._calls[index].op
            found = self._results[index] = tuple(
                each for each in results_of(op) if not (op.inputs and each is op.inputs[0])
            )
        return found

    def maker(self, tensor: Tensor, before: int, window: int = _WINDOW) -> tuple[int | None, bool]:
        """The number of the call that made a tensor, and whether that is a guess."""
        index = before if tensor.id is None else self._makers.get(tensor.id, before)
        if index < before and any(lie_alike(each, tensor) for each in self.results(index)):  # `t_` changes strides
            return index, tensor.id in self.trace.guessed
        if tensor.id in self.trace.weights and window == _WINDOW:
            return None, False
        found = next(self._fitting(tensor, before, window), None)
        if found is None:
            return None, False
        return found, tensor.id is not None or next(self._fitting(tensor, found, _RIVALS), None) is not None

    def _fitting(self, tensor: Tensor, before: int, window: int) -> Iterator[int]:
        for index in range(before - 1, max(-1, before - 1 - window), -1):
            for result in self.results(index):
                if lie_alike(result, tensor) and not _reads(self._calls[index], result):
                    yield index
                    break

    def readers(self, tensor: Tensor, after: int) -> list[int]:
        """The calls that read a tensor soon after; without ids, the first that reads one like it."""
        found = []
        for index in range(after + 1, min(len(self._calls), after + 1 + _WINDOW)):
            operands = self._calls[index].op.tensors
            if tensor.id is None and any(lie_alike(each, tensor) for each in operands):
                if self._calls[index].op.name != "aten::contiguous":
                    return [index]
            elif tensor.id is not None and any(each.id == tensor.id for each in operands):
                found.append(index)
        return found

    def cause_of(self, move: Move) -> Cause:
        if move.kind == "library":
            return Cause("library")
        source, target = move.source, move.target
        if move.call is None or source is None or target is None or source.strides is None:
            return UNKNOWN
        op = move.path[0]
        operand = _operand(op, source)
        weight = self.trace.weights.get(-1 if operand is None or operand.id is None else operand.id)
        if op.name == ACCUMULATE:
            return self.origin_of(source, move.call)._replace(kind="gradient")
        if has_no_gaps(source) and source.shape == target.shape and not reorders(source, target):
            return Cause("duplicate", operand or source, weight=weight)
        if operand is None or is_contiguous(operand):
            is_asked = move.kind == "explicit" and operand is not None
            return Cause("asked" if is_asked else "kernel", operand or source, weight=weight)
        return self.origin_of(operand, move.call)

    def origin_of(self, operand: Tensor, before: int, window: int = _WINDOW) -> Cause:
        """Go back through the ops that only hand strides on, to the one that made them."""
        tensor, is_guess = operand, False
        for _ in range(_LONGEST_CHAIN):
            index, is_unsure = self.maker(tensor, before, window)
            if index is None:
                return Cause("outside", operand, weight=self._weight(tensor))
            call, is_guess = self._calls[index], is_guess or is_unsure
            earlier = _handed_on(call.op, tensor)
            if earlier is None:
                base = next(iter(call.op.tensors), None)
                weight = self._weight(base) if base and call.op.name in VIEWS else None
                return Cause(_kind_of(call.op), operand, call, is_guess, weight)
            tensor, before = earlier, index
        return Cause("written", operand, call, is_guess)

    def _weight(self, tensor: Tensor) -> str | None:
        return None if tensor.id is None else self.trace.weights.get(tensor.id)


def _reads(call: Call, tensor: Tensor) -> bool:
    """Whether a call's result is its own first input, as that of an op in place is."""
    first = call.op.inputs[0] if call.op.inputs else None
    return tensor.id is not None and type(first) is Tensor and first == tensor


def _kind_of(op: Op) -> CauseKind:
    if op.name in TRANSPOSES:
        return "transposed"
    return "broadcast" if op.name in EXPANDS else "sliced" if op.name in SLICES else "written"


def _handed_on(op: Op, result: Tensor) -> Tensor | None:
    """The operand whose odd strides the result has inherited; None if the op itself made them."""
    odd = [each for each in op.tensors if not is_contiguous(each)]
    if not odd:
        return None
    first = odd[0]
    if op.name in TRANSPOSES:
        return first if is_broadcast(first) or lie_alike(first, result) else None
    if op.name in EXPANDS:
        return first if is_broadcast(first) or not is_broadcast(result) else None
    if op.name in SLICES:
        is_in_order = sorted(first.strides or (), reverse=True) == list(first.strides or ())
        return None if is_in_order and has_no_gaps(first) else first
    if op.name in VIEWS or first.storage == result.storage is not None:
        return first
    if op.name in ("aten::contiguous", "aten::clone") and reorders(first, result):
        return None
    return next((each for each in odd if _has_order_of(each, result)), None)


def _has_order_of(operand: Tensor, result: Tensor) -> bool:
    if len(operand.shape) != len(result.shape) or is_broadcast(operand):
        return False
    return not reorders(Tensor(result.shape, operand.strides), result)


def _operand(op: Op, source: Tensor) -> Tensor | None:
    """The operand of a call that a copy's source is, or is a view of."""
    operands = op.tensors
    if source.storage is not None:
        shared = [each for each in operands if each.storage == source.storage]
        return next((each for each in shared if each.id == source.id), next(iter(shared), None))
    if found := next((each for each in operands if lie_alike(each, source)), None):
        return found
    for view in reversed([each for each in op.walk() if each.name in VIEWS and each.tensors]):
        if any(lie_alike(result, source) for result in results_of(view)):
            source = view.tensors[0]
    return next((each for each in operands if lie_alike(each, source)), None)
