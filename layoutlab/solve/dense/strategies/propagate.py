"""Strategy `propagate`, after XLA: decide the most important site, spread its orders as far as they go, repeat."""

from collections.abc import Callable, Mapping, Sequence
from math import inf

from layoutlab.solve.dense.problem.choices import Option
from layoutlab.solve.dense.problem.network import Network, Solution
from layoutlab.solve.dense.problem.sites import Site
from layoutlab.solve.dense.strategies.claims import ClaimQueue, has_pinned_operand
from layoutlab.solve.dense.strategies.decisions import Decision, Propagated, offered_order
from layoutlab.solve.dense.strategies.trails import Record
from layoutlab.support.progress import tracked

_LEADING_FAMILIES = ("convolution", "matmul", "reshape")


def solve_propagate(network: Network) -> tuple[Solution, Record]:
    numbers = range(len(network.sites))
    decided, steps = propagate_among(network, network.sites, numbers)
    return list(map(decided.__getitem__, numbers)), Record(steps)


def propagate_among(network: Network, sites: Sequence[Site] | Mapping[int, Site], numbers: Sequence[int]) -> Propagated:
    """Over the sites with these numbers. `sites` are the network's, or those with other orders configured."""
    if precedence := network.target.tiler.precedence:
        return ClaimQueue(network, sites, precedence).run(numbers)
    if sites is network.sites:
        return _spread(network, sites, sorted(numbers, key=ranks(network).__getitem__))
    return _spread(network, sites, sorted(numbers, key=lambda number: _rank(network, sites[number])))


def _spread(network: Network, sites: Sequence[Site] | Mapping[int, Site], seeds: Sequence[int]) -> Propagated:
    outcome = Propagated({}, [])
    for seed in tracked(seeds, "Propagating"):
        if seed not in outcome.decided:
            flood(network, sites, [sow(sites, seed, outcome)], outcome, outcome.decided.get)
    return outcome


def sow(sites: Sequence[Site] | Mapping[int, Site], seed: int, outcome: Propagated) -> int:
    outcome.decided[seed] = sites[seed].choices.default
    outcome.steps.append(Decision("seed", seed))
    return seed


def flood(
    network: Network,
    sites: Sequence[Site] | Mapping[int, Site],
    pending: list[int],
    outcome: Propagated,
    settled_as: Callable[[int], Option | None],
    most: float = inf,
) -> None:
    """Depth first, until nothing is `pending` or `most` sites have made their offers.

    A site with only one option decides nothing by taking it, so it waits for its own turn.
    """
    offers, (decided, steps) = network.offers, outcome
    while pending and (most := most - 1) >= 0:
        site = pending.pop()
        for offer in offers[site]:
            (other, port), order = offer.other, offered_order(offer, decided[site])
            settled = settled_as(other)
            option = settled or sites[other].choices.fit((port, order))
            if option is None or option[port] != order:
                if offer.axes is None:
                    steps.append(Decision("stop", other, offer.end, port))
            elif settled is None and not sites[other].choices.is_fixed:
                decided[other] = option
                steps.append(Decision("spread", other, offer.end, port))
                pending.append(other)


def ranks(network: Network) -> Sequence[tuple[int, int]]:
    """Seeds take their turns by these, and then by their numbers."""
    return network.by_site(_own_rank)


def _own_rank(network: Network, number: int) -> tuple[int, int]:
    return _rank(network, network.sites[number])


def _rank(network: Network, site: Site) -> tuple[int, int]:
    """Pins; then convolutions, products and reshapes, heaviest first; then other demands; then whatever is left."""
    graph, node = network.graph, site.node
    if node is None:
        return (0 if site.kind == "pin" else 3 if site.choices.is_fixed else 4), 0
    is_pinned = site.is_configured or (bool(network.pins) and has_pinned_operand(network, site))
    if not (is_pinned or site.is_configurable) and (
        site.choices.is_transparent or not (site.choices.is_fixed or site.kind == "view" or _is_picky(site))
    ):
        return 4, 0
    weight = sum(graph.bytes[tensor] or 0 for tensor in node.reads + node.writes if tensor)
    is_leading = graph.axes[node.name].family.partition(".")[0] in _LEADING_FAMILIES
    return (0 if is_pinned else 1 if is_leading else 2), -weight


def _is_picky(site: Site) -> bool:
    return all(any(stretch.labels for stretch in stretches) for stretches in site.choices.alternatives)
