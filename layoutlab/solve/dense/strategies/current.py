"""Strategy `current`: each node works in the file's order, or in the nearest one that the target takes."""

from collections.abc import Iterator

from layoutlab.solve.dense.problem.network import Endpoint, Network, Solution
from layoutlab.tensor.orders import DimOrder


def solve_current(network: Network) -> Solution:
    """Each variable's option, before any pin has spread."""
    return network.by_variable(_nearest_to_file)


def layout_as_written(network: Network, tensor: str) -> DimOrder | None:
    """The order that a copyable tensor has under `current` without pins: its writer's, unless it is an output."""
    base = network.unpinned
    edge = base.edges_of[tensor][0]
    is_output = bool(edge.readers) and base.variables[edge.readers[-1].variable].kind == "output"
    number, port = edge.readers[-1] if is_output else edge.writer
    return solve_current(base)[number][port]


def changed_by_pins(network: Network) -> Iterator[Endpoint]:
    """The endpoints to which the pins themselves give another order than they have as written."""
    solution, written = solve_current(network), solve_current(network.unpinned)
    for number in network.touched:
        for end, edge in network.incident_edges(number):
            before = written[number][end.port] if number < len(written) else layout_as_written(network, edge.tensor)
            if solution[number][end.port] not in (before, None):
                yield end


def _nearest_to_file(network: Network, number: int) -> tuple[DimOrder | None, ...]:
    variable = network.variables[number]
    if variable.kind != "view" or variable.is_configured or variable.ports[-1].slot is not None:
        return variable.choices.default
    # A view writes the file's order, or a pinned one, as cheaply as any.
    wanted = network.preferred_order(variable.ports[-1].tensor)
    moving = (
        (None, wanted)
        if variable.can_move and network.graph.program.conventions.reshapes_reorder
        else variable.choices.default
    )
    return variable.choices.fit((len(variable.ports) - 1, wanted)) or moving
