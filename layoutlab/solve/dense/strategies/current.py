"""Strategy `current`: each node works in the file's order, or in the nearest one that the target takes."""

from layoutlab.solve.dense.problem.network import Network, Solution
from layoutlab.tensor.orders import DimOrder


def solve_current(network: Network) -> Solution:
    return network.by_site(_nearest_to_file)


def _nearest_to_file(network: Network, number: int) -> tuple[DimOrder | None, ...]:
    site = network.sites[number]
    if site.kind != "view" or site.is_configured or site.ports[-1].slot is not None:
        return site.choices.default
    # A view writes the file's order, or a pinned one, as cheaply as any.
    wanted = network.preferred_order(site.ports[-1].tensor)
    moving = (
        (None, wanted) if site.can_move and network.graph.program.conventions.reshapes_reorder else site.choices.default
    )
    return site.choices.fit((len(site.ports) - 1, wanted)) or moving
