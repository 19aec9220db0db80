"""Strategy `current`: each node works in the file's order, or in the nearest one that the target takes."""

from layoutlab.solve.dense.problem.network import Network, Solution
from layoutlab.tensor.orders import DimOrder


def solve_current(network: Network) -> Solution:
    return network.by_variable(_nearest_to_file)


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
