"""Strategy `current`: each node works in the file's order, or in the nearest one that the target takes."""

from layoutlab.solve.network import Network, Solution
from layoutlab.tensor.orders import DimOrder


def solve_current(network: Network) -> Solution:
    solution: Solution = []
    for site in network.sites:
        option: tuple[DimOrder | None, ...] = site.choices.default
        result = site.ports[-1].tensor
        if site.kind == "view" and not site.is_configured and site.ports[-1].slot is None:
            # A view writes the file's order, or a pinned one, as cheaply as any.
            wanted = network.preferred_order(result)
            moving = (None, wanted) if site.can_move and network.graph.program.as_written else option
            option = site.choices.fit((len(site.ports) - 1, wanted)) or moving
        solution.append(option)
    return solution
