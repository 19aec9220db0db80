"""Turning a strategy's solution into an assignment."""

from collections.abc import Collection, Mapping

from layoutlab.plan.assignment import Assignment
from layoutlab.solve.dense.problem.network import Endpoint, Network, Solution
from layoutlab.solve.dense.problem.variables import Variable
from layoutlab.tensor.orders import DimOrder


def lay_out(
    network: Network, solution: Solution, tensors: Collection[str], assignment: Assignment, *, share_view_copies: bool
) -> None:
    """Fill in `assignment` for these tensors and their uses, and leave the rest of it as it is."""
    graph, variables, pins, reads = network.graph, network.variables, network.pins, assignment.reads
    views, wanted = list[int](), dict[str, list[DimOrder]]()
    for tensor in tensors:
        written = layout = None
        orders = wanted[tensor] = []
        for number, port in network.ends_of.get(tensor, ()):
            variable, order = variables[number], solution[number][port]
            if (slot := variable.ports[port].slot) is None:
                written = order
            elif variable.node is None:
                layout = order if variable.kind == "output" else layout
            else:
                if port == 0 and variable.kind == "view" and len(variable.ports) == 2:
                    views.append(number)
                if order is None:
                    reads.pop((variable.node.name, slot), None)
                else:
                    reads[variable.node.name, slot] = order
                    orders.append(order)
        if tensor not in graph.copyable:
            written = layout = network.preferred_order(tensor) if tensor in pins else _stored(network, solution, tensor)
        elif tensor in pins:
            written, layout = order_at(solution, network.edges_of[tensor][0].writer), network.preferred_order(tensor)
        assert written is not None
        assignment.layouts[tensor], assignment.written[tensor] = written if layout is None else layout, written
    for number in sorted(views):
        _let_view_copy(network, variables[number], assignment, wanted, share_view_copies)


def _stored(network: Network, solution: Solution, tensor: str) -> DimOrder:
    """The order of a tensor that is never copied. A constant is stored as its first use wants."""
    if network.graph.types[tensor].constant and network.graph.program.conventions.folds_constants:
        for variable, port in network.ends_of.get(tensor, ()):
            if (order := solution[variable][port]) is not None:
                return order
    return network.file_orders[tensor]


def order_at(solution: Solution, end: Endpoint) -> DimOrder:
    """The order at a port that has one of its own."""
    order = solution[end.variable][end.port]
    assert order is not None
    return order


def _let_view_copy(
    network: Network, variable: Variable, assignment: Assignment, wanted: Mapping[str, list[DimOrder]], share: bool
) -> None:
    """Move a copy into the view beside it, if only that view needs it. Strategies keep every view free."""
    assert variable.node is not None
    graph, use, (operand, result) = (
        network.graph,
        (variable.node.name, 0),
        (variable.ports[0].tensor, variable.ports[1].tensor),
    )
    layout = assignment.layouts[operand]
    if use not in assignment.reads or (operand not in graph.copyable and not graph.types[operand].constant):
        assignment.reads[use] = layout
        return
    if operand not in graph.copyable or use in network.pins or variable.node.is_alias:
        return
    if share and network.cost.variation != "none":
        return  # the two differ in price, and the strategy has chosen between them
    needed, written = assignment.reads[use], assignment.written[result]
    if needed != layout and (operand in network.pins or needed != assignment.written[operand]):
        is_hoisted = graph.tensor_trips[operand] != graph.trips[variable.node.name]
        if not share or (wanted[operand].count(needed) == 1 and not is_hoisted):
            assignment.reads[use] = layout
    elif graph.bytes[operand] == graph.bytes[result] and (
        result in network.pins or written not in wanted.get(result, ())
    ):
        assignment.written[result] = assignment.layouts[result]
