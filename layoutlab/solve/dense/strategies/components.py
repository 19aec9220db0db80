"""Cutting a network into independent puzzles at the sites that have no choice.

A puzzle holds no names, so repeated blocks, and the parts that an edit did not touch, are equal and solved once.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from layoutlab.cost.padded import TensorPrice, ViewPrice
from layoutlab.solve.dense.problem.choices import Choices
from layoutlab.solve.dense.problem.network import End, Network, Wire, copy_bytes
from layoutlab.solve.dense.problem.sites import Site
from layoutlab.tensor.orders import DimOrder


class Fixed(NamedTuple):
    """The end of a wire whose order is given."""

    order: DimOrder


class Cell(NamedTuple):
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

    @property
    def ends(self) -> tuple[End | Fixed, ...]:
        return self.writer, *self.readers

    def copy_cost(self, order: DimOrder) -> int | None:
        return self.price.copy(order) if self.price else self.weight


class Puzzle(NamedTuple):
    cells: tuple[Cell, ...]
    links: tuple[Link, ...]


class Cut(NamedTuple):
    """A puzzle, with the place in it of each of the network's sites, and of each tensor's first wire."""

    puzzle: Puzzle
    places: dict[int, int]
    links: dict[str, int]


class Amendment(NamedTuple):
    """A puzzle that equals an earlier one but for these cells and links."""

    puzzle: Puzzle
    cells: Sequence[int]
    links: Sequence[int]


def puzzles(network: Network, tensors: Iterable[str]) -> Iterator[Cut]:
    """Those that these tensors' wires are in."""
    seen: set[Wire] = set()
    for start in (wire for tensor in tensors for wire in network.wires_of[tensor]):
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
        cells = tuple(_cell(network, site) for site in numbers)
        puzzle = Puzzle(cells, tuple(_link(network, wire, numbers) for wire in wires))
        yield Cut(puzzle, numbers, {wire.tensor: place for place, wire in enumerate(wires)})


def touched_tensors(network: Network) -> set[str]:
    """A tensor, at least, of each puzzle that its pins bear on."""
    sites = filter(_is_open, map(network.sites.__getitem__, network.touched))
    return {*network.rewired, *(tensor for site in sites for tensor, _ in site.ports)} & network.graph.copyable


def opens_a_site(network: Network) -> bool:
    """Whether its pins give a site a choice that it lacked, which may join two puzzles."""
    before = network.base.sites if network.base else []
    return any(_is_open(network.sites[n]) and not (n < len(before) and _is_open(before[n])) for n in network.touched)


def amended(cut: Cut, network: Network) -> Amendment:
    """`cut` is of the network's base."""
    cells, links = list(cut.puzzle.cells), list(cut.puzzle.links)
    sites = [site for site in network.touched if site in cut.places]
    for site in sites:
        cells[cut.places[site]] = _cell(network, site)
    tensors = [tensor for tensor in network.rewired if tensor in cut.links]
    for tensor in tensors:
        links[cut.links[tensor]], *rest = (_link(network, wire, cut.places) for wire in network.wires_of[tensor])
        links += rest
    new_links = [*map(cut.links.__getitem__, tensors), *range(len(cut.puzzle.links), len(links))]
    return Amendment(Puzzle(tuple(cells), tuple(links)), [cut.places[site] for site in sites], new_links)


def from_nothing(puzzle: Puzzle) -> Amendment:
    return Amendment(puzzle, range(len(puzzle.cells)), range(len(puzzle.links)))


def _is_open(site: Site) -> bool:
    """A configured view has no choice, but it has a price."""
    return site.can_move or not site.choices.is_fixed or (site.kind == "view" and site.is_configurable)


def _cell(network: Network, index: int) -> Cell:
    site, graph = network.sites[index], network.graph
    preferred = tuple(
        network.preferred_order(tensor) if slot is None and costly else None
        for (tensor, slot), costly in zip(site.ports, site.choices.costly, strict=True)
    )
    weight = copy_bytes(graph, site.ports[0].tensor, graph.trips[site.node.name]) if site.can_move and site.node else 0
    return Cell(site.choices, preferred, site.can_move, weight, network.view_price(site))


def _link(network: Network, wire: Wire, numbers: dict[int, int]) -> Link:
    def local(end: End) -> End | Fixed:
        if end.site in numbers:
            return End(numbers[end.site], end.port)
        return Fixed(network.sites[end.site].choices.default[end.port])

    return Link(wire.weight, local(wire.writer), tuple(map(local, wire.readers)), wire.price)
