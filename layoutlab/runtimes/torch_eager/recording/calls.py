"""Turning the profiler's tree of events into the calls of a trace."""

from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import torch
from torch._C._profiler import _EventType, _TensorMetadata

from layoutlab.runtimes.torch_eager.recording.lines import THREAD_MARK, Entry, ThreadLog
from layoutlab.runtimes.torch_eager.recording.places import Places
from layoutlab.support.progress import tracked
from layoutlab.trace.events import NOWHERE, Call, Op, Place, Region, Schema, Tensor
from layoutlab.trace.names import ACCUMULATE, BACKWARD_NODE, role_of

_TORCH_OP, _ALLOCATION = _EventType.TorchOp, _EventType.Allocation
_INSIDE = 1e-6  # seconds: far enough into an op to allow for the clocks' difference, and before any Python that it runs


def schemas_of(calls: Sequence[Call]) -> dict[str, Schema]:
    schemas = {}
    for name, overload in sorted({(call.op.name, call.op.overload) for call in calls}):
        with suppress(RuntimeError):  # not every event is a registered op
            found = torch._C._get_schema(name, overload)
            names, types = (each.name for each in found.arguments), (str(each.type) for each in found.returns)
            schemas[f"{name}.{overload}"] = Schema(tuple(names), tuple(types))
    return schemas


class CallReader:
    """Reads the events between `origin` and `end`, which are in the profiler's nanoseconds."""

    def __init__(self, result: Any, origin: int, end: int, places: Places | None, *, has_shapes: bool) -> None:
        self.calls: list[Call] = []
        self.regions: list[Region] = []
        self.allocated: dict[Call, list[int]] = {}
        self.tensor_ids: dict[int, int] = {}
        self.ops: dict[int, Op] = {}
        self._origin, self._end, self._places, self._has_shapes = origin, end, places, has_shapes
        # Only the flat events have lists of numbers, and the thread of a backward node's forward op.
        self._flat = {each.correlation_id(): each for each in result.events() if not each.linked_correlation_id()}
        self._storages: dict[int, int] = {}
        self._shared: dict[Any, Any] = {}
        self._names: dict[Any, str] = {}
        self._logs: dict[int, ThreadLog] = {}
        self._threads: dict[int, int] = {}
        self._forward: dict[tuple[int, int], Place] = {}
        self._last_backward: Place = NOWHERE
        self._allocations: list[int] = []
        self._sequences: list[int] = []

    def read(self, roots: Sequence[Any]) -> None:
        for event in tracked(roots, "Reading the profiler's events"):
            self._visit(event, None)
        self.calls.sort(key=lambda call: call.op.start)
        for thread, log in self._logs.items():
            if self._places and log.failures:
                own = [call for call in self.calls if call.thread == self._threads.get(thread)]
                for begun, ended in self._places.failures(log):
                    index = bisect_right(own, ended, key=lambda call: call.op.start)
                    if index and own[index - 1].op.start > begun - _INSIDE:
                        own[index - 1].raised = True

    def _visit(self, event: Any, node: tuple[str, Place, Entry] | None) -> None:
        """`node` is the autograd node around the event: its name, its forward op's place, and the line that ran it."""
        if event.tag == _TORCH_OP:
            name, thread, begun = event.name, event.start_tid, event.start_time_ns
            if name.startswith(THREAD_MARK) and self._places:
                self._logs[thread] = self._places.logs[int(name.removeprefix(THREAD_MARK))]
            role = role_of(name)
            if role == "compiling" or not self._origin <= begun < self._end:
                return
            start, seconds = (begun - self._origin) / 1e9, max(0, event.duration_time_ns) / 1e9
            entry, place = self._where(thread, start + min(seconds / 2, _INSIDE))
            if role == "op":
                self._add_call(event, node[1] if node and entry is node[2] else place, node[0] if node else None)
                return
            sequence = event.extra_fields.sequence_number
            if role == "backward":
                node = name.removeprefix(BACKWARD_NODE), self._forward_place(event, sequence, place), entry
            elif role == "compiled" or role == "step":
                self.regions.append(Region(role, name, start, seconds))
            elif sequence >= 0 and node is None:
                self._forward[thread, sequence] = place
        for child in event.children:
            self._visit(child, node)

    def _where(self, thread: int, seconds: float) -> tuple[Entry, Place]:
        if self._places is None or thread not in self._logs:
            return None, NOWHERE
        entry = self._places.entry_at(self._logs[thread], seconds)
        return entry, self._places.place_of(entry)

    def _forward_place(self, event: Any, sequence: int, otherwise: Place) -> Place:
        """A gradient is accumulated as soon as it is ready, so that node takes the place of the one before it."""
        if not event.name.endswith(ACCUMULATE):
            flat = self._flat.get(event.correlation_id)
            self._last_backward = self._forward.get((flat.fwd_thread_id() if flat else 0, sequence), otherwise)
        return self._last_backward if self._last_backward is not NOWHERE else otherwise

    def _add_call(self, event: Any, place: Place, backward: str | None) -> None:
        thread = event.start_tid
        call = Call(self._op(event), place, self._threads.setdefault(thread, len(self._threads)), backward)
        self.calls.append(call)
        for sequence in self._sequences:  # the last op with a number is the one that made its node
            self._forward[thread, sequence] = place
        self._sequences.clear()
        if self._allocations:
            self.allocated[call], self._allocations = self._allocations, []

    def _op(self, event: Any) -> Op:
        fields, share, number = event.extra_fields, self._shared.setdefault, event.correlation_id
        if (sequence := fields.sequence_number) >= 0:
            self._sequences.append(sequence)
        inputs = self._inputs(fields.inputs, number) if self._has_shapes else ()
        children = []
        for child in event.children:
            tag = child.tag
            if tag == _TORCH_OP:
                children.append(self._op(child))
            elif tag == _ALLOCATION and (allocation := child.extra_fields).alloc_size > 0:
                self._allocations.append(self._storages.setdefault(allocation.ptr, len(self._storages)))
        name, overload = event.name, event.overload_name
        start, seconds = (event.start_time_ns - self._origin) / 1e9, max(0, event.duration_time_ns) / 1e9
        op = Op(share(name, name), start, seconds, inputs, tuple(children), (), share(overload, overload))
        self.ops[number] = op
        return op

    def _inputs(self, given: list[Any], number: int) -> tuple[Any, ...]:
        lists = None
        for position, each in enumerate(given):
            if each is None:
                if lists is None:
                    lists = self._flat[number].concrete_inputs() if number in self._flat else ()
                if position < len(lists) and type(lists[position]) is list:
                    given[position] = tuple(lists[position])
            elif type(each) is _TensorMetadata:
                given[position] = self._tensor(each)
            elif type(each) is list:
                given[position] = tuple(map(self._tensor, each))
        return tuple(given)

    def _tensor(self, seen: Any) -> Tensor:
        share, names, ids, storages = self._shared.setdefault, self._names, self.tensor_ids, self._storages
        shape, strides, dtype, device = tuple(seen.sizes), tuple(seen.strides), seen.dtype, seen.device
        address, memory = seen.impl_ptr, seen.storage_data_ptr
        return Tensor(
            share(shape, shape),
            share(strides, strides) if len(strides) == len(shape) else None,  # a sparse tensor has none
            names.get(dtype) or names.setdefault(dtype, str(dtype).removeprefix("torch.")),
            names.get(device) or names.setdefault(device, str(device)),
            ids.setdefault(address, len(ids)) if address else None,
            storages.setdefault(memory, len(storages)) if memory else None,
        )
