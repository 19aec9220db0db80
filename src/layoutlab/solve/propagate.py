"""Strategy `propagate`, after XLA: decide the most important site, spread its orders as far as they go, repeat."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from layoutlab.progress import tracked
from layoutlab.solve.choices import Option
from layoutlab.solve.network import End, Network, Solution
from layoutlab.solve.sites import Site

_LEADING_FAMILIES = ("convolution", "matmul", "reshape")


@dataclass(frozen=True)
class Step:
    """`seed`: the site decides by itself. `spread`: it takes an order from `origin`. `stop`: it refuses that order."""

    action: Literal["seed", "spread", "stop"]
    site: int
    origin: End | None = None
    port: int | None = None


def solve_propagate(network: Network) -> tuple[Solution, list[Step]]:
    spreader = Spreader(network, network.sites)
    spreader.run(range(len(network.sites)))
    return [spreader.decided[index] for index in range(len(network.sites))], spreader.steps


@dataclass
class Spreader:
    """`sites` are the network's, or those with other orders configured."""

    network: Network
    sites: Sequence[Site] | Mapping[int, Site]
    decided: dict[int, Option] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)

    def run(self, numbers: Iterable[int]) -> None:
        for seed in tracked(sorted(numbers, key=self._rank), "Propagating"):
            if seed not in self.decided:
                self.decided[seed] = self.sites[seed].choices.default
                self.steps.append(Step("seed", seed))
                self._spread(seed)

    def _rank(self, number: int) -> tuple[int, int]:
        """Pins; then convolutions, products and reshapes, heaviest first; then other demands; then whatever is left."""
        site, graph = self.sites[number], self.network.graph
        if site.node is None:
            return (0 if site.kind == "pin" else 3 if site.choices.is_fixed else 4), 0
        weight = self.network.weights[site.node.name]
        if site.is_configured or any(
            port.slot is not None and site.key(port) in self.network.pins for port in site.ports
        ):
            return 0, -weight
        if not site.is_configurable and (
            site.choices.is_transparent or not (site.choices.is_fixed or site.kind == "view" or _is_picky(site))
        ):
            return 4, 0
        is_leading = graph.axes[site.node.name].family.partition(".")[0] in _LEADING_FAMILIES
        return (1 if is_leading else 2), -weight

    def _spread(self, seed: int) -> None:
        """Depth first. A site with only one option decides nothing by taking it, so it waits for its own turn."""
        pending = [seed]
        while pending:
            site = pending.pop()
            for end, other, axes in self.network.offers[site]:
                order = self.decided[site][end.port]
                order = order if axes is None else tuple(axes[axis] for axis in order if axis in axes)
                choices = self.sites[other.site].choices
                option = self.decided.get(other.site) or choices.fit((other.port, order))
                if option is None or option[other.port] != order:
                    self.steps += [Step("stop", other.site, end, other.port)] * (axes is None)
                elif other.site not in self.decided and not choices.is_fixed:
                    self.decided[other.site] = option
                    self.steps.append(Step("spread", other.site, end, other.port))
                    pending.append(other.site)


def _is_picky(site: Site) -> bool:
    return all(any(block.labels for block in blocks) for blocks in site.choices.alternatives)
