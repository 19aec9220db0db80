"""Which copies an assignment makes, and how much padding. It knows nothing of how the assignment was found."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from layoutlab.cost.model import CostModel, Setting
from layoutlab.cost.padded import has_own_buffer
from layoutlab.graph.ir import Node
from layoutlab.graph.signature import VIEW_FAMILIES
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.assignment import Assignment
from layoutlab.plan.copies import Copy, copy_bytes
from layoutlab.plan.orders import storage_of
from layoutlab.plan.pins import Pins
from layoutlab.plan.views import View, needed_for, reorders, view_groups
from layoutlab.solve.dense.evaluate.scope import Scope
from layoutlab.solve.dense.problem.variables import node_variables
from layoutlab.targets.target import Target
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.tiles import tiling_of


def find_copies(setting: Setting, cost: CostModel, assignment: Assignment, scope: Scope) -> list[Copy]:
    """The copies of a scope's tensors. Uses that need one order share a copy, made as often as the tensor is."""
    graph, target, pins = setting
    copies = [
        _copy_after(graph, assignment, name, name) for name in graph.inputs if _is_reordered(graph, assignment, name)
    ]
    made: set[tuple[str, DimOrder]] = set()
    running, reads, layouts = node_variables(graph, target), assignment.reads, assignment.layouts
    for node in scope.nodes:
        if node.name not in running:
            continue
        for slot, tensor in enumerate(node.reads):
            if tensor is None or tensor not in graph.copyable:
                continue
            needed, layout = reads.get((node.name, slot)), layouts[tensor]
            if needed is None or needed == layout or (tensor, needed) in made:
                continue
            if tensor in pins or needed != assignment.written[tensor]:
                made.add((tensor, needed))
                trips = graph.tensor_trips[tensor]
                size = copy_bytes(graph, tensor, trips)
                # An output lies in two orders. Where the source matters, the network has priced the written one.
                source = assignment.written[tensor] if cost.variation == "any" and tensor not in pins else layout
                copies.append(Copy(node.name, "before", slot, tensor, source, needed, tensor, size, trips))
        if graph.axes[node.name].family in VIEW_FAMILIES:
            copies += _copy_in_view(graph, target, pins, assignment, node)
        for name in node.writes:
            if name and _is_reordered(graph, assignment, name):
                copies.append(_copy_after(graph, assignment, node.name, name))
    return [copy for copy in copies if copy.tensor in scope.tensors]


def padding_bytes(setting: Setting, tensors: Iterable[str], written: Mapping[str, DimOrder]) -> dict[str, int]:
    """The bytes of padding that are written with each tensor that has any, over all its trips."""
    (graph, target, pins), found = setting, {}
    for tensor in tensors:
        order = written[tensor]
        is_cut = target.tiler.keeps_stated or tiling_of(order) or (tensor in pins and tiling_of(pins[tensor]))
        if is_cut and has_own_buffer(graph, tensor):
            waste = (storage_of(graph, target, pins, tensor).padded_bytes(order) or 0) - (graph.bytes[tensor] or 0)
            if waste > 0:
                found[tensor] = waste * (graph.tensor_trips[tensor] or 1)
    return found


def with_padding(graph: TypedGraph, target: Target, pins: Pins, assignment: Assignment, copy: Copy) -> Copy:
    """The copy, with the padding of the buffer that it fills."""
    tensor, order = copy.tensor, copy.goal
    if copy.where == "in":
        tensor = graph.nodes[copy.at].results[0] or ""
        order = assignment.written[tensor]
    if not (target.tiler.keeps_stated or tiling_of(order)) or copy.fusion:
        return copy
    waste = (storage_of(graph, target, pins, tensor).padded_bytes(order) or 0) - (graph.bytes[copy.tensor] or 0)
    return replace(copy, padding=max(waste, 0) * (copy.trips or 1))


def _copy_in_view(graph: TypedGraph, target: Target, pins: Pins, assignment: Assignment, node: Node) -> Iterator[Copy]:
    operand, result = node.reads[0], node.writes[0]
    if (
        operand is None
        or result is None
        or graph.copyable.isdisjoint((operand, result))
        or graph.types[operand].constant
    ):
        return
    read, written = assignment.reads[node.name, 0], assignment.written[result]
    groups = view_groups(graph, node)
    moves = reorders(groups, read, written)
    is_cut = target.tiler.retiles or tiling_of(read) or tiling_of(written)
    if is_cut and not moves:
        # A transpose takes its operand's tiles along, and a bitcast is free by definition.
        is_reshape = graph.axes[node.name].family == "reshape" and not node.is_alias
        view = View(groups, *(storage_of(graph, target, pins, name) for name in (operand, result)))
        moves = view.moves(read, written) if is_reshape else _reblocks(graph, node, read, written)
    if moves:
        goal, trips = needed_for(groups, written), graph.trips[node.name]
        goal, owner = (written, result) if goal is None or tiling_of(written) else (goal, operand)
        yield Copy(node.name, "in", 0, operand, read, goal, owner, copy_bytes(graph, operand, trips), trips)


def _reblocks(graph: TypedGraph, node: Node, read: DimOrder, written: DimOrder) -> bool:
    """Whether a transpose's blocks end up on other axes than they were on, or with other sizes."""
    axes = graph.axes[node.name]
    sides = ((axes.reads[0] or (), read), (axes.writes[0] or (), written))
    before, after = ([(labels[axis], size) for axis, size in tiling_of(order).blocks] for labels, order in sides)
    return before != after and not node.is_alias


def _is_reordered(graph: TypedGraph, assignment: Assignment, tensor: str) -> bool:
    return tensor in graph.copyable and assignment.written[tensor] != assignment.layouts[tensor]


def _copy_after(graph: TypedGraph, assignment: Assignment, at: str, tensor: str) -> Copy:
    trips, source, goal = graph.tensor_trips[tensor], assignment.written[tensor], assignment.layouts[tensor]
    return Copy(at, "after", None, tensor, source, goal, tensor, copy_bytes(graph, tensor, trips), trips)
