"""A layout for every tensor and use, and how a strategy's solution becomes one."""

from collections import Counter
from dataclasses import dataclass

from layoutlab.solve.network import End, Network, Solution
from layoutlab.tensor.orders import DimOrder


@dataclass(frozen=True)
class Assignment:
    """All orders are essential ones.

    `layouts` is how each ranked tensor is held. `written` is how its producer writes it, which differs where a copy
    follows to meet a pin or a graph output. `reads` is what a node needs at a slot; one that is absent takes any.
    """

    layouts: dict[str, DimOrder]
    written: dict[str, DimOrder]
    reads: dict[tuple[str, int], DimOrder]


def to_assignment(network: Network, solution: Solution, *, share_view_copies: bool) -> Assignment:
    graph = network.graph
    assignment = Assignment(dict(network.file_orders), dict(network.file_orders), {})
    laid_out: set[str] = set()
    for site, option in zip(network.sites, solution, strict=True):
        for (tensor, slot), order in zip(site.ports, option, strict=True):
            if order is None:
                continue
            if slot is not None and site.node is not None:
                assignment.reads[site.node.name, slot] = order
            # A constant is stored as its first use wants.
            if graph.types[tensor].constant and not graph.program.as_written and tensor not in laid_out:
                laid_out.add(tensor)
                assignment.layouts[tensor] = assignment.written[tensor] = order
    for tensor, wires in network.wires_of.items():
        assignment.layouts[tensor] = assignment.written[tensor] = order_at(solution, wires[0].writer)
    for site in network.sites:
        if site.kind == "output":
            assignment.layouts[site.ports[0].tensor] = site.choices.default[0]
    for key in network.pins:
        if isinstance(key, str):
            assignment.layouts[key] = network.preferred_order(key)
            if key not in graph.copyable:
                assignment.written[key] = assignment.layouts[key]
    _let_views_copy(network, assignment, share_view_copies)
    return assignment


def order_at(solution: Solution, end: End) -> DimOrder:
    """The order at a port that has one of its own."""
    order = solution[end.site][end.port]
    assert order is not None
    return order


def _let_views_copy(network: Network, assignment: Assignment, share: bool) -> None:
    """Solvers keep every view free and copy beside it. Where only the view needs that copy, it makes it itself."""
    graph = network.graph
    wanted = Counter((graph.nodes[node].reads[slot], order) for (node, slot), order in assignment.reads.items())
    for site in network.sites:
        if site.kind != "view" or site.node is None or len(site.ports) != 2:
            continue
        use, (operand, result) = (site.node.name, 0), (port.tensor for port in site.ports)
        if operand not in graph.copyable and not graph.types[operand].constant:
            assignment.reads[use] = assignment.layouts[operand]
        if operand not in graph.copyable or use in network.pins or site.node.is_alias:
            assignment.reads.setdefault(use, assignment.layouts[operand])
            continue
        held = assignment.layouts[operand]
        at_hand = {held} if operand in network.pins else {held, assignment.written[operand]}
        if use not in assignment.reads:
            assignment.reads[use] = held
        elif share and network.target.tiles == "tpu":
            continue  # the two differ in padding, and the strategy has chosen between them
        elif assignment.reads[use] not in at_hand:
            is_hoisted = graph.tensor_trips[operand] != graph.trips[site.node.name]
            if not share or (wanted[operand, assignment.reads[use]] == 1 and not is_hoisted):
                assignment.reads[use] = held
        elif graph.bytes[operand] == graph.bytes[result] and (
            result in network.pins or not wanted[result, assignment.written[result]]
        ):
            assignment.written[result] = assignment.layouts[result]
