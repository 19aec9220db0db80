"""Cutting a network into independent puzzles at the sites that have no choice.

A puzzle holds no names, so repeated blocks, and the parts that an edit did not touch, are equal and solved once.
"""

from collections.abc import Iterator
from typing import NamedTuple

from layoutlab.solve.choices import Choices
from layoutlab.solve.network import End, Network, Wire, copy_bytes
from layoutlab.solve.padding import TensorPrice, ViewPrice
from layoutlab.solve.sites import Site
from layoutlab.tensor.orders import DimOrder


class Fixed(NamedTuple):
    """The end of a wire whose order is given."""

    order: DimOrder


class Piece(NamedTuple):
    """A site. `preferred` has the order that wins a tie for each port that is written."""

    choices: Choices
    preferred: tuple[DimOrder | None, ...]
    can_move: bool
    move_weight: int | None
    price: ViewPrice | None

    def cost(self, option: tuple[DimOrder | None, ...]) -> int | None:
        return self.price.of(option) if self.price else self.move_weight if None in option else 0


class Link(NamedTuple):
    """A wire."""

    weight: int | None
    writer: End | Fixed
    readers: tuple[End | Fixed, ...]
    price: TensorPrice | None

    def copy_cost(self, order: DimOrder) -> int | None:
        return self.price.copy(order) if self.price else self.weight


class Puzzle(NamedTuple):
    pieces: tuple[Piece, ...]
    links: tuple[Link, ...]


def puzzles(network: Network) -> Iterator[tuple[list[int], Puzzle]]:
    """Each puzzle, with the network's numbers of its sites."""
    seen: set[Wire] = set()
    for start in network.wires:
        if start in seen:
            continue
        seen.add(start)
        wires, numbers = [start], dict[int, int]()
        for wire in wires:
            for site, _ in (wire.writer, *wire.readers):
                if site not in numbers and _is_open(network.sites[site]):
                    numbers[site] = len(numbers)
                    found = dict.fromkeys(network.wire_at[end] for end in network.wired_ends(site))
                    wires += [other for other in found if other not in seen]
                    seen.update(found)
        pieces = tuple(_piece(network, site) for site in numbers)
        yield list(numbers), Puzzle(pieces, tuple(_link(network, wire, numbers) for wire in wires))


def _is_open(site: Site) -> bool:
    """A configured view has no choice, but it has a price."""
    return site.can_move or not site.choices.is_fixed or (site.kind == "view" and site.is_configurable)


def _piece(network: Network, index: int) -> Piece:
    site, graph = network.sites[index], network.graph
    preferred = tuple(
        network.preferred_order(tensor) if slot is None and costly else None
        for (tensor, slot), costly in zip(site.ports, site.choices.costly, strict=True)
    )
    weight = copy_bytes(graph, site.ports[0].tensor, graph.trips[site.node.name]) if site.can_move and site.node else 0
    return Piece(site.choices, preferred, site.can_move, weight, network.view_price(site))


def _link(network: Network, wire: Wire, numbers: dict[int, int]) -> Link:
    def local(end: End) -> End | Fixed:
        if end.site in numbers:
            return End(numbers[end.site], end.port)
        return Fixed(network.sites[end.site].choices.default[end.port])

    return Link(wire.weight, local(wire.writer), tuple(map(local, wire.readers)), wire.price)
