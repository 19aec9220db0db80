"""The edits that are worth trying on a replay, each for a copy that it might save."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from layoutlab.graph import aten
from layoutlab.graph.ir import Node, Region
from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import Copy
from layoutlab.plan.edits import Edits
from layoutlab.plan.pins import PinKey, Pins
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.effects import only_copies, relabels_in_place
from layoutlab.solve.replay.walk import Walk
from layoutlab.tensor.orders import DimOrder, channels_last, order_of, row_major, strides_of
from layoutlab.tensor.strided import CONTIGUOUS, suggested_format

_MOST_PLACES = 3  # above one copy, at which a conversion is tried
_NO_GRAD_BLOCK = "wrap_with_set_grad_enabled"


@dataclass(frozen=True)
class Move:
    """A candidate change in the search: edits to add, and edits to take back.

    Moves of one `kind` are the same edit in equal blocks of a model.
    """

    added: Edits = field(default_factory=Edits)
    undone: Edits = field(default_factory=Edits)
    kind: Hashable = field(default=None, compare=False)

    @cached_property
    def places(self) -> list[str]:
        """The nodes and tensors at which it starts to make a difference."""
        both = self.added | self.undone
        return [*(key if isinstance(key, str) else key[0] for key in both.changes), *both.removed]


@per_graph
def editable_nodes(graph: TypedGraph) -> frozenset[str]:
    """The nodes around which a program can be rewritten: none in a branch, a loop or an autocast region."""

    def inside(region: Region) -> Iterator[str]:
        for node in region.nodes:
            yield node.name
            if node.regions and node.invocation and node.invocation.kernel == _NO_GRAD_BLOCK:
                yield from inside(node.regions[0])

    return frozenset(inside(graph.program.body))


@dataclass(frozen=True)
class Moves:
    """The moves that one replay suggests."""

    walk: Walk
    pins: Pins
    chosen: Edits
    may_change_inputs: bool

    def whole_formats(self) -> Iterator[Edits]:
        """Edits that give one format to all the inputs, all the weights, or both; then to each input alone."""
        graph = self.walk.graph
        weights = tuple(graph.program.weights)
        for last in (True, False):
            yield from (self._formatted(names, last) for names in (graph.inputs, (*graph.inputs, *weights), weights))
        for name in graph.inputs:
            yield from (self._formatted((name,), last) for last in (True, False))

    def by_cause(self) -> list[list[Move]]:
        """For each decision that copies go back to, the moves that might save them, likeliest first."""
        state, groups = self.walk.state, dict[Hashable, list[Copy]]()
        for copy in sorted((*state.copies, *state.weight_copies), key=lambda copy: -(copy.bytes or 0)):
            groups.setdefault(state.strided_tensors[copy.tensor].origin[:2], []).append(copy)
        kinds = (self._stored_weights, self._removals, self._undoings, self._cat_operands, self._conversions)
        return [[move for kind in kinds for copy in copies for move in kind(copy)] for copies in groups.values()]

    def _stored_weights(self, copy: Copy) -> Iterator[Move]:
        """Moves that store a weight in the order that makes its view lie as the copy wants it."""
        visit = self.walk.visits.get(copy.at)
        for source, goal, *_ in visit.step.moved if visit else ():
            weight = self.walk.state.strided_tensors.get(source.storage)
            if source.is_weight and source.name == copy.tensor and weight and weight.name not in self.pins:
                edits = Edits({weight.name: _order_for_view(weight, source, goal)}, self._removable(copy.at))
                yield Move(edits, kind=self._kind("store", copy))

    def _removals(self, copy: Copy) -> Iterator[Move]:
        """Moves that remove the copying node: alone, and with the later calls that would take over its copy."""
        if copy.where == "in" and (nodes := self._removable(copy.at)):
            yield Move(Edits(removed=nodes), kind=self._kind("remove", copy))
            if later := self._idle_calls.get(copy.at):
                yield Move(Edits(removed=nodes.union(later)), kind=self._kind("remove all", copy))

    def _undoings(self, copy: Copy) -> Iterator[Move]:
        """Moves that take back an edit, since one that was taken together with others may do nothing, or harm."""
        for key in (copy.tensor, (copy.at, copy.slot or 0)):
            if copy.kind == "inserted" and key in self.chosen.changes:
                yield Move(undone=Edits({key: self.chosen.changes[key]}), kind=self._kind("undo", copy))
        for name in self.walk.state.strided_tensors[copy.tensor].origin.through:
            if name in self.chosen.removed:
                yield Move(undone=Edits(removed=frozenset([name])), kind=self._kind("keep", copy))

    def _cat_operands(self, copy: Copy) -> Iterator[Move]:
        """Moves that convert the operands which make a `cat` of a channels-last tensor write a contiguous result."""
        graph = self.walk.graph
        visit = self.walk.visits.get(self.walk.state.strided_tensors[copy.tensor].origin.node or "")
        if (
            visit is None
            or visit.step.call.kernel not in aten.CATS
            or visit.step.node.name not in editable_nodes(graph)
        ):
            return
        name, operands, order = visit.step.node.name, visit.step.operands, channels_last(len(visit.step.shape))
        keys: list[PinKey] = [
            each.name if each.name in graph.program.weights and each.name not in self.pins else (name, slot)
            for slot, each in enumerate(operands)
            if suggested_format(each) == CONTIGUOUS
        ]
        is_mixed = 0 < len(keys) < len(operands) and all(len(each.shape) == len(order) for each in operands)
        if is_mixed and not any(key in self.pins for key in keys):
            yield Move(Edits(dict.fromkeys(keys, order)), kind=self._kind("join", copy))

    def _conversions(self, copy: Copy) -> Iterator[Move]:
        """Moves that convert the smallest tensors that pass the layout on to the copy, earliest first."""
        graph, strided = self.walk.graph, self.walk.state.strided_tensors[copy.tensor]
        if strided.is_weight:
            return
        makers = (graph.nodes[name] for name in (strided.origin.node, *strided.origin.through) if name)
        upstream = [name for node in makers for name in node.results[:1] if name]
        names = sorted(dict.fromkeys([*upstream, copy.tensor]), key=lambda name: graph.bytes[name] or 0)
        for last in (False, True):
            found = filter(None, (self._formatted((name,), last) for name in names))
            for place, edits in zip(range(_MOST_PLACES), found, strict=False):
                yield Move(edits, kind=self._kind(("convert", last, place), copy))

    def _kind(self, edit: Hashable, copy: Copy) -> Hashable:
        node = self.walk.graph.nodes[copy.at]
        return edit, node.op, node.source, node.library_line, copy.source, copy.goal

    def _formatted(self, names: tuple[str, ...], last: bool) -> Edits:
        changes: dict[PinKey, DimOrder] = {}
        for name in filter(self._may_change, names):
            strided = self.walk.state.strided_tensors[name]
            order = channels_last(len(strided.shape)) if last else row_major(len(strided.shape))
            if (len(order) in (4, 5) or not last) and strided.strides != strides_of(order, strided.shape):
                changes[name] = order
        return Edits(changes)

    def _may_change(self, tensor: str) -> bool:
        graph = self.walk.graph
        if tensor in self.pins:
            return False
        if tensor in graph.producers:
            return graph.producers[tensor].name in editable_nodes(graph)
        return self.may_change_inputs or tensor not in graph.inputs

    def _removable(self, name: str) -> frozenset[str]:
        """The node, unless it does more than copy, the user has pinned it, or it may guard an unknown effect."""
        graph = self.walk.graph
        node = graph.nodes[name]
        if not only_copies(node) or name not in editable_nodes(graph) or self._is_pinned(node):
            return frozenset()
        if name in self.walk.replaced:
            return frozenset()
        visit = self.walk.visits[name]
        is_guard = visit.step.first.storage in self._exposed or visit.results[0].storage in self._exposed
        return frozenset() if is_guard else frozenset([name])

    def _is_pinned(self, node: Node) -> bool:
        return node.results[0] in self.pins or (node.name, 0) in self.pins

    @cached_property
    def _exposed(self) -> set[str]:
        """The storages that an op may write to, or view, in ways that the replay does not follow."""
        visits = self.walk.visits.values()
        unknown = (visit for visit in visits if not visit.is_modelled or relabels_in_place(visit.step.node))
        return {tensor.storage for visit in unknown for tensor in visit.step.operands}

    @cached_property
    def _idle_calls(self) -> dict[str, list[str]]:
        """The `.contiguous()` calls that copy nothing, by the node that gave them that layout."""
        found: dict[str, list[str]] = {}
        for name, visit in self.walk.visits.items():
            if not visit.step.moved and not visit.is_removed and self._removable(name):
                found.setdefault(visit.step.first.origin.node or "", []).append(name)
        return found


def _order_for_view(weight: StridedTensor, view: StridedTensor, goal: StridedTensor) -> DimOrder:
    """The weight's axes in the order in which the goal goes through those of the view.

    An axis of the view runs along those of the weight whose range of strides it meets. One of size 1 can only be
    recognised by its stride.
    """
    axes, found = order_of(weight.strides, weight.shape), list[int]()
    for own in order_of(goal.strides, goal.shape):
        size, stride = view.shape[own], view.strides[own]
        free = [(axis, weight.shape[axis], weight.strides[axis]) for axis in axes if axis not in found]
        if size == 1:
            found += [axis for axis, length, step in free if (length, step) == (1, stride)][:1]
        else:
            found += [axis for axis, length, step in free if max(step, stride) < min(step * length, stride * size)]
    return (*(axis for axis in axes if axis not in found), *found)
