"""How a strategy's solution becomes an assignment."""

from collections.abc import Collection, Mapping

from layoutlab.plan.assignment import Assignment
from layoutlab.solve.dense.problem.network import End, Network, Solution
from layoutlab.solve.dense.problem.sites import Site
from layoutlab.tensor.orders import DimOrder


def to_assignment(
    network: Network, solution: Solution, tensors: Collection[str], start: Assignment | None, *, share_view_copies: bool
) -> Assignment:
    """Works out these tensors and their uses, and takes the rest from `start`."""
    start = start or Assignment(network.file_orders, network.file_orders, {})
    assignment, views = Assignment(dict(start.layouts), dict(start.written), dict(start.reads)), []
    wanted: dict[str, list[DimOrder]] = {}
    for tensor in tensors:
        _lay_out(network, solution, tensor, assignment)
        for end in network.ends_of.get(tensor, ()):
            site, order = network.sites[end.site], solution[end.site][end.port]
            if site.node is None or (slot := site.ports[end.port].slot) is None:
                continue
            if site.kind == "view" and len(site.ports) == 2 and end.port == 0:
                views.append(end.site)
            if order is not None:
                assignment.reads[site.node.name, slot] = order
                wanted.setdefault(tensor, []).append(order)
            else:
                assignment.reads.pop((site.node.name, slot), None)
    for number in sorted(views):
        _let_view_copy(network, network.sites[number], assignment, wanted, share_view_copies)
    return assignment


def _lay_out(network: Network, solution: Solution, tensor: str, assignment: Assignment) -> None:
    graph, ends = network.graph, network.ends_of.get(tensor, ())
    held = written = network.file_orders[tensor]
    if tensor in graph.copyable:
        held = written = order_at(solution, network.wires_of[tensor][0].writer)
        for end in ends:
            if network.sites[end.site].kind == "output":
                held = order_at(solution, end)
    elif graph.types[tensor].constant and graph.program.conventions.folds_constants:
        # It is stored as its first use wants.
        held = written = next((order for site, port in ends if (order := solution[site][port]) is not None), held)
    if tensor in network.pins:
        held = network.preferred_order(tensor)
    assignment.layouts[tensor], assignment.written[tensor] = held, written if tensor in graph.copyable else held


def order_at(solution: Solution, end: End) -> DimOrder:
    """The order at a port that has one of its own."""
    order = solution[end.site][end.port]
    assert order is not None
    return order


def _let_view_copy(
    network: Network, site: Site, assignment: Assignment, wanted: Mapping[str, list[DimOrder]], share: bool
) -> None:
    """Solvers keep every view free and copy beside it. Where only the view needs that copy, it makes it itself."""
    assert site.node is not None
    graph, use, (operand, result) = network.graph, (site.node.name, 0), (port.tensor for port in site.ports)
    held = assignment.layouts[operand]
    if use not in assignment.reads or (operand not in graph.copyable and not graph.types[operand].constant):
        assignment.reads[use] = held
        return
    if operand not in graph.copyable or use in network.pins or site.node.is_alias:
        return
    if share and network.cost.variation != "none":
        return  # the two differ in price, and the strategy has chosen between them
    needed, written = assignment.reads[use], assignment.written[result]
    if needed != held and (operand in network.pins or needed != assignment.written[operand]):
        is_hoisted = graph.tensor_trips[operand] != graph.trips[site.node.name]
        if not share or (wanted[operand].count(needed) == 1 and not is_hoisted):
            assignment.reads[use] = held
    elif graph.bytes[operand] == graph.bytes[result] and (
        result in network.pins or written not in wanted.get(result, ())
    ):
        assignment.written[result] = assignment.layouts[result]
