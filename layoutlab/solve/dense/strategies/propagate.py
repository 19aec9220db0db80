"""Strategy `propagate`, after XLA: decide the most important site, spread its orders as far as they go, repeat."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from layoutlab.solve.dense.problem.choices import Option
from layoutlab.solve.dense.problem.network import End, Network, Solution
from layoutlab.solve.dense.problem.sites import Site
from layoutlab.support.progress import tracked

_LEADING_FAMILIES = ("convolution", "matmul", "reshape")


class Decision(NamedTuple):
    """One step of the record.

    `seed`: the site decides by itself. `spread`: it takes an order from `origin`. `stop`: it refuses that order.
    """

    action: Literal["seed", "spread", "stop"]
    site: int
    origin: End | None = None
    port: int | None = None


def solve_propagate(network: Network) -> tuple[Solution, list[Decision]]:
    spreader, numbers = Spreader(network, network.sites), range(len(network.sites))
    spreader.run(sorted(numbers, key=network.by_site(_own_rank).__getitem__))
    return list(map(spreader.decided.__getitem__, numbers)), spreader.steps


@dataclass
class Spreader:
    """A run of propagation. `sites` are the network's, or those with other orders configured."""

    network: Network
    sites: Sequence[Site] | Mapping[int, Site]
    decided: dict[int, Option] = field(default_factory=dict)
    steps: list[Decision] = field(default_factory=list)

    def run(self, seeds: Sequence[int]) -> None:
        """Depth first. A site with only one option decides nothing by taking it, so it waits for its own turn."""
        sites, offers, decided, steps = self.sites, self.network.offers, self.decided, self.steps
        for seed in tracked(seeds, "Propagating"):
            if seed in decided:
                continue
            decided[seed], pending = sites[seed].choices.default, [seed]
            steps.append(Decision("seed", seed))
            while pending:
                site = pending.pop()
                own = decided[site]
                for end, (other, port), axes in offers[site]:
                    order = own[end.port] if axes is None else tuple(axes[a] for a in own[end.port] if a in axes)
                    settled = decided.get(other)
                    option = settled or sites[other].choices.fit((port, order))
                    if option is None or option[port] != order:
                        if axes is None:
                            steps.append(Decision("stop", other, end, port))
                    elif settled is None and not sites[other].choices.is_fixed:
                        decided[other] = option
                        steps.append(Decision("spread", other, end, port))
                        pending.append(other)


def _own_rank(network: Network, number: int) -> tuple[int, int]:
    return rank(network, network.sites[number])


def rank(network: Network, site: Site) -> tuple[int, int]:
    """Pins; then convolutions, products and reshapes, heaviest first; then other demands; then whatever is left."""
    graph, node = network.graph, site.node
    if node is None:
        return (0 if site.kind == "pin" else 3 if site.choices.is_fixed else 4), 0
    is_pinned = site.is_configured or any(
        slot is not None and (node.name, slot) in network.pins for _, slot in site.ports
    )
    if not (is_pinned or site.is_configurable) and (
        site.choices.is_transparent or not (site.choices.is_fixed or site.kind == "view" or _is_picky(site))
    ):
        return 4, 0
    weight = sum(graph.bytes[tensor] or 0 for tensor in node.reads + node.writes if tensor)
    is_leading = graph.axes[node.name].family.partition(".")[0] in _LEADING_FAMILIES
    return (0 if is_pinned else 1 if is_leading else 2), -weight


def _is_picky(site: Site) -> bool:
    return all(any(stretch.labels for stretch in stretches) for stretches in site.choices.alternatives)
