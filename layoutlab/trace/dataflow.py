"""Finding the call that made each tensor of a recording, since the profiler keeps only the inputs of ops.

A tensor is the result of the call that had it inside, or whose view it is, or that allocated its memory. The profiler
reports no allocations when it follows all threads. A call whose result has the right shape is then taken, and the
tensor is listed as guessed if there are several.
"""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

from layoutlab.trace.events import Call, Op, Tensor, Trace
from layoutlab.trace.names import ACCUMULATE
from layoutlab.trace.results import VIEWS, aten, results_of

_RECENT = 48  # calls; an older result that nothing has read was probably dropped
_NO_TENSOR = aten("item _local_scalar_dense is_nonzero equal allclose size result_type record_stream") | {ACCUMULATE}


def link(trace: Trace, allocated: Mapping[Call, Sequence[int]] | None = None) -> None:
    """Fill in the `results` of the trace's calls, and `guessed`. `allocated` has the storages that each call made."""
    linker = _Linker(trace, allocated)
    for index, call in enumerate(trace.calls):
        linker.add(index, call)


class _Linker:
    def __init__(self, trace: Trace, allocated: Mapping[Call, Sequence[int]] | None) -> None:
        self._trace, self._allocated = trace, allocated
        self._known: set[int | None] = {None, *trace.weights}
        self._inside: dict[int | None, Call] = {}
        self._views: dict[Any, list[tuple[Call, int]]] = {}
        self._owners: dict[int | None, tuple[int, Call]] = {}
        self._unread: dict[tuple[int, ...] | None, list[tuple[int, Call]]] = {}

    def add(self, index: int, call: Call) -> None:
        operands = call.op.tensors
        new = {tensor.id: tensor for tensor in operands if tensor.id not in self._known}
        self._known.update(new)
        fresh = [tensor for tensor in new.values() if not self._claim_view(tensor)]
        for tensor in reversed(fresh):  # of two results on one line, the later is the right operand
            if maker := self._inside.pop(tensor.id, None) or self._maker_of_memory(tensor, index, call):
                maker.results = (*maker.results, tensor)
        if call.raised:
            return
        call.results = results_of(call.op)
        for position, result in enumerate(call.results):
            if result.id is None:
                key = result.storage, result.shape, result.strides
                self._views.setdefault(key, []).append((call, position))
            else:
                self._known.add(result.id)
        if call.op.name in VIEWS:
            return
        read = {tensor.storage for tensor in operands}
        for child in call.op.children:
            for op in child.walk():
                for tensor in op.tensors:
                    if tensor.id not in self._known:
                        self._inside[tensor.id] = call
                    if self._allocated is None and tensor.storage not in read:
                        self._owners[tensor.storage] = index, call
        if self._allocated is not None:
            self._owners.update(dict.fromkeys(self._allocated.get(call, ()), (index, call)))
        elif not call.results and call.op.name not in _NO_TENSOR:
            for shape in {_likely_shape(call.op, operands), None}:
                self._unread.setdefault(shape, []).append((index, call))

    def _claim_view(self, tensor: Tensor) -> bool:
        """Make it the result of the latest view that fits, if any. Like pieces of one split go in their order."""
        views = self._views.get((tensor.storage, tensor.shape, tensor.strides))
        if not views or self._inside.get(tensor.id, views[-1][0]) is not views[-1][0]:
            return False
        maker, at = views[-1][0], len(views) - 1
        while at and views[at - 1][0] is maker:
            at -= 1
        if at < len(views) - 1:
            self._guess(tensor)
        position = views.pop(at)[1]
        maker.results = (*maker.results[:position], tensor, *maker.results[position + 1 :])
        return True

    def _maker_of_memory(self, tensor: Tensor, index: int, reader: Call) -> Call | None:
        seen_at, owner = self._owners.get(tensor.storage, (-1, None))
        if self._allocated is not None:
            return owner
        if not tensor.shape and tensor.dtype in ("float64", "int64", "bool") and len(reader.op.tensors) > 1:
            return None  # a Python number, wrapped for this call
        fitting = self._recent(tensor.shape, index, seen_at)
        if fitting:
            if len(fitting) > 1:
                self._guess(tensor)
            return fitting[-1] if fitting[-1].place is reader.place else fitting[0]
        if owner and not owner.results:
            return owner
        others = self._recent(None, index, seen_at)
        if others or owner:
            self._guess(tensor)
        return others[-1] if others else owner

    def _recent(self, shape: tuple[int, ...] | None, index: int, since: int) -> list[Call]:
        """The calls of that shape whose results are still unread, from call number `since` on."""
        waiting = self._unread.get(shape, [])
        waiting[:] = [each for each in waiting if not each[1].results]
        waiting[:] = [each for each in waiting if each[0] > index - _RECENT] or (waiting[-1:] if shape else [])
        return [call for at, call in waiting if at >= since]

    def _guess(self, tensor: Tensor) -> None:
        if tensor.id is not None:
            self._trace.guessed.add(tensor.id)


def _likely_shape(op: Op, operands: Sequence[Tensor]) -> tuple[int, ...] | None:
    """The shape of the result if the op joins its operands, makes a new tensor, or works element by element."""
    if not operands:
        return op.inputs[0] if op.inputs and type(op.inputs[0]) is tuple else None
    if op.name == "aten::cat":
        shapes, axis = [each.shape for each in operands if each.shape != (0,)], op.inputs[1]
        if not shapes or type(axis) is not int or not all(-len(shape) <= axis < len(shape) for shape in shapes):
            return None
        joined = list(shapes[0])
        joined[axis] = sum(shape[axis] for shape in shapes)
        return tuple(joined)
    if len(operands) == 1:
        return operands[0].shape
    return tuple(map(max, zip_longest(*(each.shape[::-1] for each in operands), fillvalue=1)))[::-1]
