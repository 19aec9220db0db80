"""Strategy `current`: each node works in the file's order, or in the nearest one that the target takes."""

from layoutlab.solve.network import Network, Solution


def solve_current(network: Network) -> Solution:
    solution: Solution = []
    for site in network.sites:
        option = site.choices.default
        result = site.ports[-1].tensor
        if site.kind == "view" and result in network.pins:  # a view writes a pinned order as cheaply as any
            option = site.choices.fit((len(site.ports) - 1, network.preferred_order(result))) or option
        solution.append(option)
    return solution
