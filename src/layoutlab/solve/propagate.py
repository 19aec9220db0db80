"""Strategy `propagate`, after XLA: decide the most important site, spread its orders as far as they go, repeat."""

from dataclasses import dataclass
from typing import Literal

from layoutlab.solve.choices import Option
from layoutlab.solve.network import End, Network, Solution, Wire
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
    decided: dict[int, Option] = {}
    steps: list[Step] = []
    for seed in sorted(range(len(network.sites)), key=lambda index: _rank(network, network.sites[index])):
        if seed not in decided:
            decided[seed] = network.sites[seed].choices.default
            steps.append(Step("seed", seed))
            _spread(network, seed, decided, steps)
    return [decided[index] for index in range(len(network.sites))], steps


def _rank(network: Network, site: Site) -> tuple[int, int]:
    """Pins; then convolutions, products and reshapes, heaviest first; then other demands; then whatever is left."""
    if site.kind == "pin" or (site.node is not None and site.choices.required):
        return 0, 0
    if site.node is None:
        return (3 if site.choices.is_fixed else 4), 0
    if site.choices.is_transparent or not (site.choices.is_fixed or site.kind == "view" or _is_picky(site)):
        return 4, 0
    graph = network.graph
    weight = sum(graph.bytes[name] or 0 for name in site.node.reads + site.node.writes if name is not None)
    is_leading = graph.axes[site.node.name].family.partition(".")[0] in _LEADING_FAMILIES
    return (1 if is_leading else 2), -weight


def _is_picky(site: Site) -> bool:
    return all(any(block.labels for block in blocks) for blocks in site.choices.alternatives)


def _spread(network: Network, seed: int, decided: dict[int, Option], steps: list[Step]) -> None:
    """Depth first. A site with only one option decides nothing by taking it, so it waits for its own turn."""
    pending = [seed]
    while pending:
        site = pending.pop()
        for end in network.wired_ends(site):
            order = decided[site][end.port]
            for other in _neighbours(network.wire_at[end], end):
                choices = network.sites[other.site].choices
                option = decided.get(other.site) or choices.fit((other.port, order))
                if option is None or option[other.port] != order:
                    steps.append(Step("stop", other.site, end, other.port))
                elif other.site not in decided and not choices.is_fixed:
                    decided[other.site] = option
                    steps.append(Step("spread", other.site, end, other.port))
                    pending.append(other.site)


def _neighbours(wire: Wire, end: End) -> list[End]:
    """A writer tells its readers. A reader tells only the writer, which then tells the others."""
    return wire.readers if end == wire.writer else [wire.writer]
