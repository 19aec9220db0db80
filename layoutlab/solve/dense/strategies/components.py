"""Cutting a network into independent puzzles at the sites that have no choice.

A puzzle holds no names, so repeated blocks, and the parts that an edit did not touch, are equal and solved once.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple, TypeAlias

from layoutlab.cost.model import KernelPrice, TensorPrice, Variation, copying_cost
from layoutlab.graph.ir import Node
from layoutlab.solve.dense.problem.choices import Choices
from layoutlab.solve.dense.problem.network import End, Network, ViewPrice, Wire
from layoutlab.tensor.orders import DimOrder

Candidate: TypeAlias = tuple[DimOrder | None, ...]  # an order for each port; None where a view moves data
Picks: TypeAlias = Sequence[Candidate] | Mapping[int, Candidate]  # by cell
_WRITE_TIE = 3  # a tensor that leaves the file's order outweighs a node that merely works in another


class Fixed(NamedTuple):
    """The end of a wire whose order is given."""

    order: DimOrder


class Cell(NamedTuple):
    """A site in a puzzle. `preferred` has the order that wins a tie for each port that is written."""

    choices: Choices
    preferred: Candidate
    can_move: bool
    price: ViewPrice | None

    def cost(self, option: Candidate) -> int | None:
        return self.price.of(option) if self.price else 0

    def ties(self, options: Iterable[Candidate]) -> Iterator[int]:
        """Among equally cheap plans, the one with the least sum of these wins. The first option is the default."""
        for index, option in enumerate(options):
            changed = [wanted not in (None, order) for wanted, order in zip(self.preferred, option, strict=True)]
            yield _WRITE_TIE * sum(changed) + min(index, 1)


class Link(NamedTuple):
    """A wire in a puzzle."""

    price: TensorPrice
    writer: End | Fixed
    readers: tuple[End | Fixed, ...]
    has_buffer: bool

    @property
    def ends(self) -> tuple[End | Fixed, ...]:
        return self.writer, *self.readers

    def buffer_cost(self, order: DimOrder) -> int:
        return self.price.buffer(order) if self.has_buffer else 0


class Coupling(NamedTuple):
    """A priced kernel in a puzzle."""

    price: KernelPrice
    ends: tuple[End | Fixed | None, ...]

    @property
    def cells(self) -> list[int]:
        return list(dict.fromkeys(end.site for end in self.ends if isinstance(end, End)))

    def cost(self, picks: Picks) -> int:
        return self.price.of(tuple(end and _order_at(end, picks) for end in self.ends))


class Puzzle(NamedTuple):
    """A part of a network on which no other part bears."""

    cells: tuple[Cell, ...]
    links: tuple[Link, ...]
    couplings: tuple[Coupling, ...]
    variation: Variation

    def cost(self, picks: Sequence[Candidate], unknown: int = 0) -> int:
        """A copy of unknown size counts as `unknown`."""
        cost = sum(cell.cost(pick) or 0 for cell, pick in zip(self.cells, picks, strict=True))
        for link in self.links:
            written, wanted = _order_at(link.writer, picks) or (), (_order_at(end, picks) for end in link.readers)
            cost += link.buffer_cost(written) + copying_cost(link.price, written, wanted, unknown)
        return cost + sum(coupling.cost(picks) for coupling in self.couplings)


def _order_at(end: End | Fixed, picks: Picks) -> DimOrder | None:
    return end.order if isinstance(end, Fixed) else picks[end.site][end.port]


class Excerpt(NamedTuple):
    """A puzzle, with the place in it of each of the network's sites, and of each tensor's first wire."""

    puzzle: Puzzle
    places: dict[int, int]
    links: dict[str, int]


class Amendment(NamedTuple):
    """A puzzle that equals an earlier one but for these cells and links."""

    puzzle: Puzzle
    cells: Sequence[int]
    links: Sequence[int]


def puzzles(network: Network, tensors: Iterable[str]) -> Iterator[Excerpt]:
    """Those that these tensors' wires are in."""
    seen: set[Wire] = set()
    is_open, priced, known = network.by_site(has_a_choice), network.priced_kernels, dict[Cell, Cell]()
    for start in (wire for tensor in tensors for wire in network.wires_of[tensor]):
        if start in seen:
            continue
        seen.add(start)
        wires, numbers = [start], dict[int, int]()
        for wire in wires:
            for reached, _ in (wire.writer, *wire.readers):
                if reached in numbers or not is_open[reached]:
                    continue
                for site in _priced_with(network, reached) if priced else (reached,):
                    numbers[site] = len(numbers)
                    for _, other in network.wired_ends(site):
                        if other not in seen:
                            seen.add(other)
                            wires.append(other)
        cells = tuple([known.setdefault(cell := cell_of(network, site), cell) for site in numbers])
        links = tuple([link_of(network, wire, numbers) for wire in wires])
        kernels = dict.fromkeys(node.name for site in numbers if priced and (node := _priced_node(network, site)))
        couplings = tuple(_coupling(network, name, numbers) for name in kernels)
        puzzle = Puzzle(cells, links, couplings, network.cost.variation)
        yield Excerpt(puzzle, numbers, {wire.tensor: place for place, wire in enumerate(wires)})


def settled_cost(network: Network) -> int:
    """At least what lies outside every puzzle: kernels without a choice, and views that a pin makes move."""
    cost = 0
    for name, kernel in network.priced_kernels.items():
        if not any(end and has_a_choice(network, end.site) for end in kernel.ends):
            cost += _coupling(network, name, {}).cost({})
    for name in network.forced_moves:
        node = network.graph.nodes[name]
        price, axes = network.cost.view(network.setting, node), network.graph.essential_axes[node.writes[0] or ""]
        orders = [axes] if network.cost.variation == "none" else permutations(axes)
        cost += min(price.copy(None, order) or 0 for order in orders)
    return cost


def from_nothing(puzzle: Puzzle) -> Amendment:
    return Amendment(puzzle, range(len(puzzle.cells)), range(len(puzzle.links)))


def has_a_choice(network: Network, number: int) -> bool:
    """A configured view has no choice, but it has a price."""
    site = network.sites[number]
    return site.can_move or not site.choices.is_fixed or network.minds_addresses(site)


def _priced_node(network: Network, site: int) -> Node | None:
    node = network.sites[site].node
    return node if node and node.name in network.priced_kernels else None


def _priced_with(network: Network, site: int) -> Collection[int]:
    """A site that has a choice, with those that its kernel's price ties it to."""
    if (node := _priced_node(network, site)) is None:
        return (site,)
    others = (end.site for end in network.priced_kernels[node.name].ends if end)
    return dict.fromkeys([site, *(other for other in others if has_a_choice(network, other))])


def cell_of(network: Network, number: int) -> Cell:
    site, preferred = network.sites[number], list[DimOrder | None]()
    for port, (tensor, slot) in enumerate(site.ports):
        preferred.append(network.preferred_order(tensor) if slot is None and site.choices.costly[port] else None)
    return Cell(site.choices, tuple(preferred), site.can_move, network.view_price(site))


def link_of(network: Network, wire: Wire, numbers: Mapping[int, int]) -> Link:
    readers = tuple([_local(network, end, numbers) for end in wire.readers])
    return Link(wire.price, _local(network, wire.writer, numbers), readers, wire.has_buffer)


def _coupling(network: Network, node: str, numbers: Mapping[int, int]) -> Coupling:
    price, ends = network.priced_kernels[node]
    return Coupling(price, tuple(end and _local(network, end, numbers) for end in ends))


def _local(network: Network, end: End, numbers: Mapping[int, int]) -> End | Fixed:
    site, port = end
    return End(numbers[site], port) if site in numbers else Fixed(network.sites[site].choices.default[port])
