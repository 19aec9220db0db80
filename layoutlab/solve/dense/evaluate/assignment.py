"""How a strategy's solution becomes an assignment."""

from collections.abc import Collection, Mapping

from layoutlab.plan.assignment import Assignment
from layoutlab.solve.dense.problem.network import End, Network, Solution
from layoutlab.solve.dense.problem.sites import Site
from layoutlab.tensor.orders import DimOrder


def lay_out(
    network: Network, solution: Solution, tensors: Collection[str], assignment: Assignment, *, share_view_copies: bool
) -> None:
    """Works out these tensors and their uses, and leaves the rest of the assignment as it is."""
    graph, sites, pins, reads = network.graph, network.sites, network.pins, assignment.reads
    views, wanted = list[int](), dict[str, list[DimOrder]]()
    for tensor in tensors:
        written = held = None
        orders = wanted[tensor] = []
        for number, port in network.ends_of.get(tensor, ()):
            site, order = sites[number], solution[number][port]
            if (slot := site.ports[port].slot) is None:
                written = order
            elif site.node is None:
                held = order if site.kind == "output" else held
            else:
                if port == 0 and site.kind == "view" and len(site.ports) == 2:
                    views.append(number)
                if order is None:
                    reads.pop((site.node.name, slot), None)
                else:
                    reads[site.node.name, slot] = order
                    orders.append(order)
        if tensor not in graph.copyable:
            written = held = network.preferred_order(tensor) if tensor in pins else _stored(network, solution, tensor)
        elif tensor in pins:
            written, held = order_at(solution, network.wires_of[tensor][0].writer), network.preferred_order(tensor)
        assert written is not None
        assignment.layouts[tensor], assignment.written[tensor] = written if held is None else held, written
    for number in sorted(views):
        _let_view_copy(network, sites[number], assignment, wanted, share_view_copies)


def _stored(network: Network, solution: Solution, tensor: str) -> DimOrder:
    """Of a tensor that is never copied. A constant is stored as its first use wants."""
    if network.graph.types[tensor].constant and network.graph.program.conventions.folds_constants:
        for site, port in network.ends_of.get(tensor, ()):
            if (order := solution[site][port]) is not None:
                return order
    return network.file_orders[tensor]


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
    graph, use, (operand, result) = network.graph, (site.node.name, 0), (site.ports[0].tensor, site.ports[1].tensor)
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
