"""Attributing a change in score to the moves that caused it, when many were replayed at once.

A node does the same whenever it is given the same tensors. So the tensors that differ between two replays join the
nodes into zones, and what happens in one zone owes nothing to the moves in another.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.effects import written_slots
from layoutlab.solve.replay.moves import Move
from layoutlab.solve.replay.walk import Walk


class Score(NamedTuple):
    """What a search minimises, in this order. `hazards` are the wrong results that come of shared memory."""

    hazards: int
    problems: int
    cost: int
    edits: int


@dataclass(frozen=True)
class Scored:
    """A replay with its cost by node."""

    walk: Walk
    costs: Counter[str]

    @property
    def score(self) -> Score:
        walk = self.walk
        return Score(len(walk.hazards), len(walk.state.problems), self.costs.total(), len(walk.edits))


@dataclass
class Zone:
    """Moves whose effects meet, and what they add together to each part of the score."""

    moves: list[Move] = field(default_factory=list)
    added: Counter[str] = field(default_factory=Counter)
    is_unsafe: bool = False

    @property
    def gains(self) -> bool:
        return not self.is_unsafe and tuple(self.added[part] for part in Score._fields) < Score(0, 0, 0, 0)


def zones_of(before: Scored, after: Scored, moves: Sequence[Move]) -> list[Zone]:
    """Group the moves that lead from `before` to `after` into zones. A node and a tensor of one name are one place."""
    changed = _changed_tensors(before.walk, after.walk)
    sets = _joined(before.walk, after.walk, changed, moves)
    zones: dict[Hashable, Zone] = {}
    for move in moves:
        zones.setdefault(sets.find(move.places[0]), Zone()).moves.append(move)
    for sign, scored in ((-1, before), (1, after)):
        for part, amounts in zip(Score._fields, _by_place(scored), strict=True):
            for place, amount in amounts.items():
                if zone := zones.get(sets.find(place)):
                    zone.added[part] += sign * amount
    for name in _guarded(before.walk, after.walk, changed):
        if (zone := zones.get(sets.find(name))) and any(move.added.removed for move in zone.moves):
            zone.is_unsafe = True
    return list(zones.values())


def _by_place(scored: Scored) -> tuple[Mapping[str, int], ...]:
    walk, edits = scored.walk, scored.walk.edits
    hazards = Counter(hazard.problem.at for hazard in walk.hazards)
    return hazards, Counter(each.at for each in walk.state.problems), scored.costs, Counter(Move(edits).places)


def _memory(tensor: StridedTensor) -> tuple[object, ...]:
    return tensor.strides, tensor.offset, tensor.storage


def _changed_tensors(before: Walk, after: Walk) -> set[str]:
    """The tensors that lie differently in two replays, or in the traced replays from which those were lowered."""
    pairs = {(before, after), (before.traced or before, after.traced or after)}
    return {
        name
        for old, new in pairs
        for name, tensor in old.state.strided_tensors.items()
        if _memory(tensor) != _memory(new.state.strided_tensors[name])
    }


def _joined(before: Walk, after: Walk, changed: set[str], moves: Sequence[Move]) -> "_Sets":
    graph, sets = before.graph, _Sets()
    keys = before.changes.keys() ^ after.changes.keys()
    converted = {graph.nodes[key[0]].operands[key[1]] or "" for key in keys if not isinstance(key, str)}
    for name in changed | converted | {key for key in keys if isinstance(key, str)}:
        nodes = [*graph.readers[name], *filter(None, [graph.producers.get(name)])]
        sets.join([name, *(node.name for node in nodes)])
    for walk in (before.traced or before, after.traced or after):
        for name, visit in walk.visits.items():
            for slot in written_slots(visit.step.node):  # a write joins all who share the memory, changed or not
                sets.join([name, visit.step.operands[slot].storage])
        for name in changed:
            if not walk.state.strided_tensors[name].is_weight or walk.state.strided_tensors[name].storage in changed:
                sets.join([name, walk.state.strided_tensors[name].storage])
    for move in moves:
        sets.join(move.places)
    return sets


def _guarded(before: Walk, after: Walk, changed: set[str]) -> Iterable[str]:
    """The places where a removal would show: in an output's strides or storage, or at a poorly modelled node."""
    graph, old, new = before.graph, before.state.strided_tensors, after.state.strided_tensors
    outside = (*graph.inputs, *graph.program.weights, *graph.outputs)
    sharing = [Counter(strided[name].storage for name in outside) for strided in (old, new)]
    for name in changed.intersection(graph.outputs):
        if old[name].strides != new[name].strides or sharing[1][new[name].storage] > sharing[0][old[name].storage]:
            yield name
    for name in after.state.unmodelled | after.state.doubts.keys():
        if any(old[tensor].strides != new[tensor].strides for tensor in graph.nodes[name].reads if tensor):
            yield name


class _Sets:
    """Disjoint sets of names."""

    def __init__(self) -> None:
        self._parents: dict[str, str] = {}

    def find(self, name: str) -> str:
        parents = self._parents
        while (parent := parents.get(name, name)) != name:
            parents[name] = parents.get(parent, parent)
            name = parent
        return name

    def join(self, names: Sequence[str]) -> None:
        for name in names[1:]:
            self._parents[self.find(name)] = self.find(names[0])
