"""The one cost function: which copies an assignment makes. It knows nothing of how the assignment was found."""

from collections.abc import Iterator

from layoutlab.graph.ir import Node
from layoutlab.graph.signature import VIEW_FAMILIES, Labels
from layoutlab.graph.typed import TypedGraph
from layoutlab.solve.assignment import Assignment
from layoutlab.solve.copies import Copy
from layoutlab.solve.network import copy_bytes
from layoutlab.solve.pins import Pins
from layoutlab.solve.sites import runs
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.reshaping import Group, reshaped


def find_copies(graph: TypedGraph, assignment: Assignment, pins: Pins) -> tuple[Copy, ...]:
    """In graph order. Uses that need one order share a copy, made as often as the tensor is."""
    copies = [copy for name in graph.inputs for copy in _copy_after(graph, assignment, name, name)]
    made: set[tuple[str, DimOrder]] = set()
    for node in graph.nodes.values():
        if not runs(graph, node):
            continue
        for slot, tensor in enumerate(node.reads):
            needed = assignment.reads.get((node.name, slot))
            if tensor is None or needed is None or tensor not in graph.copyable or (tensor, needed) in made:
                continue
            held = assignment.layouts[tensor]
            if needed != held and (tensor in pins or needed != assignment.written[tensor]):
                made.add((tensor, needed))
                trips = graph.tensor_trips[tensor]
                size = copy_bytes(graph, tensor, trips)
                copies.append(Copy(node.name, "before", slot, tensor, held, needed, tensor, size, trips))
        if graph.axes[node.name].family in VIEW_FAMILIES:
            copies += _copy_in_view(graph, assignment, node)
        copies += [copy for name in node.writes if name for copy in _copy_after(graph, assignment, node.name, name)]
    return tuple(copies)


def view_groups(graph: TypedGraph, node: Node) -> list[Group]:
    """A view's essential axes, paired by label. A transpose is a view whose groups are single axes."""
    axes = graph.axes[node.name]
    sides: list[tuple[Labels, DimOrder]] = [
        (labels or (), graph.file_orders[tensor or ""])
        for labels, tensor in ((axes.reads[0], node.reads[0]), (axes.writes[0], node.writes[0]))
    ]
    names = dict.fromkeys(labels[axis] for labels, order in sides for axis in order)
    return [Group(*(tuple(a for a in order if labels[a] == name) for labels, order in sides)) for name in names]


def _copy_in_view(graph: TypedGraph, assignment: Assignment, node: Node) -> Iterator[Copy]:
    operand, result = node.reads[0], node.writes[0]
    if operand is None or result is None or operand not in graph.copyable:
        return
    read, written, groups = assignment.reads[node.name, 0], assignment.written[result], view_groups(graph, node)
    # An axis in no pair is one that a run-time check has shown to be 1.
    paired = [group for group in groups if group.before and group.after]
    lying = tuple(axis for axis in read if any(axis in group.before for group in paired))
    wanted = tuple(axis for axis in written if any(axis in group.after for group in paired))
    if reshaped(lying, paired) == wanted:
        return
    goal = reshaped(wanted, [Group(group.after, group.before) for group in paired])
    trips = graph.trips[node.name]
    goal, owner = (written, result) if goal is None else (goal, operand)
    yield Copy(node.name, "in", 0, operand, read, goal, owner, copy_bytes(graph, operand, trips), trips)


def _copy_after(graph: TypedGraph, assignment: Assignment, at: str, tensor: str) -> Iterator[Copy]:
    if tensor in graph.copyable and assignment.written[tensor] != assignment.layouts[tensor]:
        trips = graph.tensor_trips[tensor]
        source, goal = assignment.written[tensor], assignment.layouts[tensor]
        yield Copy(at, "after", None, tensor, source, goal, tensor, copy_bytes(graph, tensor, trips), trips)
