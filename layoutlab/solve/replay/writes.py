"""Checking that a replay still computes what the model did, where that depends on which tensors share memory.

Every storage carries the writes in place that have reached it, and a copy starts with those of its source. Views and
copies keep each element's logical place. So if every read, every output and at the end every input and weight has met
the same writes as in the model as exported, all values are the same.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from layoutlab.graph.ir import Node
from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import Problem, TypedGraph
from layoutlab.plan.pins import PinKey, Pins, subject
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.effects import passes_through, reads_storage, written_slots
from layoutlab.solve.replay.reasons import layout_cause
from layoutlab.solve.replay.state import Converted, ReplayState, Visit
from layoutlab.tensor.dtypes import byte_count
from layoutlab.tensor.orders import essential, order_of

_MOST_WORK: Any = 10_000  # on whether two views overlap, after which they are taken to; NumPy's stubs lack it


class Hazard(NamedTuple):
    """A wrong result. `conversion` is the pin that causes it, if one does, and `fix` has pins that may undo it."""

    problem: Problem
    conversion: PinKey | None
    fix: Pins


class _Write(NamedTuple):
    """A write in place. It is `apart` if it goes to a converted broadcast, whose elements no longer share memory."""

    node: str
    slot: int
    apart: bool


class _Copy(NamedTuple):
    """How a storage came to be: by a pin's conversion, or in a node."""

    source: StridedTensor
    conversion: PinKey | None
    node: Node | None


_Reader = tuple[str, int] | str  # an operand, or a tensor that the caller sees afterwards


class WriteFlow:
    """The writes that reach each read of one replay."""

    def __init__(self, state: ReplayState) -> None:
        self.graph, self.strided_tensors = state.graph, dict(state.strided_tensors)
        self.visits: dict[str, Visit] = {}
        self.copies: dict[str, _Copy] = {}
        self.reads: dict[_Reader, tuple[StridedTensor, frozenset[_Write]]] = {}
        self._writes_to: dict[str, frozenset[_Write]] = {}
        for event in state.events:
            if isinstance(event, Converted):
                self._copy(event.goal, _Copy(event.source, event.key, None))
            else:
                self._visit(event)
        for name in (*self.graph.outputs, *self.graph.inputs, *self.graph.program.weights):
            self._read(name, self.strided_tensors[name])

    def _read(self, reader: _Reader, tensor: StridedTensor) -> None:
        self.reads[reader] = tensor, self._writes_to.get(tensor.storage, frozenset())

    def _copy(self, goal: StridedTensor, copy: _Copy) -> None:
        if goal.storage != copy.source.storage:
            self.copies[goal.storage] = copy
            self._writes_to[goal.storage] = self._writes_to.get(copy.source.storage, frozenset())

    def _visit(self, visit: Visit) -> None:
        node, operands = visit.step.node, visit.step.operands
        self.visits[node.name] = visit
        written = [_Write(node.name, slot, self._is_apart(operands[slot])) for slot in written_slots(node)]
        if operands and visit.results and not written:
            if passes_through(node):
                self._copy(visit.results[0], _Copy(operands[0], None, node))
            if passes_through(node) or visit.results[0].storage == operands[0].storage:
                return
        for slot, tensor in enumerate(operands):
            self._read((node.name, slot), tensor)
        for write in written:
            storage = operands[write.slot].storage
            self._writes_to[storage] = self._writes_to.get(storage, frozenset()) | {write}

    def _is_apart(self, tensor: StridedTensor) -> bool:
        copy = self.copies.get(tensor.storage)
        if copy is None or copy.conversion is None:
            return False
        return _overlaps_itself(copy.source) or self._is_apart(copy.source)

    def target(self, write: _Write) -> StridedTensor:
        return self.visits[write.node].step.operands[write.slot]

    def lineage(self, tensor: StridedTensor) -> list[StridedTensor]:
        """The tensor, then what it is a copy of, and so on."""
        found = [tensor]
        while found[-1].storage in self.copies:
            found.append(self.copies[found[-1].storage].source)
        return found

    def touches(self, write: _Write, tensor: StridedTensor) -> bool:
        """Whether a write that has reached the tensor's storage may change its elements."""
        target = self.target(write)
        seen = next((each for each in self.lineage(tensor) if each.storage == target.storage), target)
        return self.share(seen, target)

    def share(self, one: StridedTensor, other: StridedTensor) -> bool:
        """Whether two tensors may share elements. Views that lie apart at the example sizes may meet at others."""
        return one.storage == other.storage and (bool(self.graph.sizes) or _overlap(one, other))


@per_graph
def depends_on_aliasing(graph: TypedGraph) -> bool:
    return any(written_slots(node) or reads_storage(node) for node in graph.nodes.values())


def hazards_of(original: WriteFlow, state: ReplayState) -> list[Hazard]:
    """The hazards of a replay: one for each node whose effect differs from the original's."""
    found: dict[str, Hazard] = {}
    for hazard in _Comparison(original, WriteFlow(state), state).hazards():
        found.setdefault(hazard.problem.at, hazard)
    return list(found.values())


@dataclass(frozen=True)
class _Comparison:
    original: WriteFlow
    planned: WriteFlow
    state: ReplayState

    def hazards(self) -> Iterator[Hazard]:
        for reader, (tensor, writes) in self.planned.reads.items():
            before, wanted = self.original.reads.get(reader, (tensor, writes))
            if writes == wanted:
                continue
            for write in sorted(wanted - writes):
                if self.original.touches(write, before):
                    yield from self._hazard(write, tensor, f"no longer reaches {self._spell(reader)}")
            for write in sorted(writes - wanted):
                if self.planned.touches(write, tensor):
                    yield from self._hazard(write, tensor, f"now also changes {self._spell(reader)}")
        for name, visit in self.planned.visits.items():
            yield from self._overwritten_operands(visit, self.original.visits[name])
            if reads_storage(visit.step.node):
                yield from self._moved_storage(visit, self.original.visits[name])

    def _overwritten_operands(self, visit: Visit, before: Visit) -> Iterator[Hazard]:
        """The hazards of a node that now overwrites its own operand, as `x[1:] += x[:-1].clone()` without the clone."""
        now, then = visit.step.operands, before.step.operands
        for written in written_slots(visit.step.node):
            for slot, tensor in enumerate(now):
                if then[slot].storage != then[written].storage and self.planned.share(tensor, now[written]):
                    write = _Write(visit.step.node.name, written, False)
                    yield from self._hazard(write, tensor, f"now also changes its own operand {tensor.name!r}")

    def _moved_storage(self, visit: Visit, before: Visit) -> Iterator[Hazard]:
        now, then, node = visit.step.first, before.step.first, visit.step.node
        owner, old_owner = (
            self.planned.strided_tensors.get(now.storage, now),
            self.original.strided_tensors[then.storage],
        )
        if (_place(now), _place(owner)) != (_place(then), _place(old_owner)):
            text = f"{node} reads the memory of {now.name!r} by strides that were meant for another layout"
            problem = Problem(node.name, "wrong-result", f"{text}. Cause: {layout_cause(self.state.graph, now).text}.")
            yield Hazard(problem, None, self._as_exported(then))

    def _hazard(self, write: _Write, tensor: StridedTensor, effect: str) -> Iterator[Hazard]:
        node, target = self.planned.visits[write.node].step.node, self.planned.target(write)
        cut, fix = self._cut(target, tensor), self._as_exported(self.original.target(write))
        if cut is None:
            cause = "a tensor that the exported model copies is no longer copied"
        elif cut.node is None:
            assert cut.conversion is not None
            cause = f"the conversion of {subject(cut.conversion)} leaves a copy where the model has one tensor"
            fix = self._converting_owner(cut.conversion, cut.source) or fix
        elif self.planned.visits[cut.node.name].step.fault is not None:
            return  # it raises first
        else:
            layout = layout_cause(self.state.graph, cut.source)
            cause = f"{cut.node} copies where the exported model has a view, since {layout.text}"
        text = f"{node} writes in place, and that {effect}: {cause}."
        yield Hazard(Problem(node.name, "wrong-result", text), cut and cut.conversion, fix)

    def _cut(self, *tensors: StridedTensor) -> _Copy | None:
        """A copy that the original lacks, preferably one that lies behind just one of the tensors."""
        first, second = ([each.storage for each in self.planned.lineage(tensor)[:-1]] for tensor in tensors)
        storages = sorted([*first, *second], key=lambda storage: storage in first and storage in second)
        copies = ((storage, self.planned.copies[storage]) for storage in storages)
        return next((copy for storage, copy in copies if copy.conversion or storage not in self.original.copies), None)

    def _converting_owner(self, key: PinKey, source: StridedTensor) -> Pins:
        """A pin for the same conversion where the memory is first written, if the tensor is all of that memory."""
        owner = self.planned.strided_tensors.get(source.storage)
        if owner is None or _place(owner) != _place(source):
            return {}
        return {owner.name: self.state.conversions[key].order}

    def _as_exported(self, tensor: StridedTensor) -> Pins:
        """A pin that lays out the owner of the tensor's memory as in the original, which restores all its views."""
        owner = self.original.strided_tensors[tensor.storage]
        return {owner.name: order_of(owner.strides, owner.shape)}

    def _spell(self, reader: _Reader) -> str:
        graph = self.state.graph
        if not isinstance(reader, str):
            node = graph.nodes[reader[0]]
            return f"{node.operands[reader[1]]!r}, which {node} reads"
        role = "input" if reader in graph.inputs else "state" if reader in graph.program.weights else "output"
        return f"the {role} {reader!r}"


def _place(tensor: StridedTensor) -> tuple[object, ...]:
    axes = essential(tuple(range(len(tensor.shape))), tensor.shape)
    return tensor.shape, tensor.offset, [tensor.strides[axis] for axis in axes]


def _overlaps_itself(tensor: StridedTensor) -> bool:
    reach = 0
    for stride, size in sorted(zip(tensor.strides, tensor.shape, strict=True)):
        if size > 1 and stride <= reach:
            return True
        reach += stride * max(size - 1, 0)
    return False


def _overlap(one: StridedTensor, other: StridedTensor) -> bool:
    """Whether two views share an address. NumPy works that out from the strides, so the arrays need no memory."""

    def addresses(tensor: StridedTensor) -> np.ndarray:
        size = byte_count(tensor.dtype, 1) or 1
        layout = {"shape": tensor.shape, "strides": tuple(stride * size for stride in tensor.strides)}
        start = (tensor.offset * size + 64, True)
        interface = {**layout, "typestr": f"|V{size}", "data": start, "version": 3}
        return np.asarray(SimpleNamespace(__array_interface__=interface))

    try:
        return bool(np.shares_memory(addresses(one), addresses(other), max_work=_MOST_WORK))
    except (np.exceptions.TooHardError, OverflowError, ValueError):
        return True
