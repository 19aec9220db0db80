"""The options that the solver considers for each site.

An optimal plan falls into regions without a copy. A transparent site maps orders one to one, so a region's orders
all follow from those of any one member. It is therefore enough to give every other site all of its options, give each
transparent site the file's, and close that set under spreading: some optimal plan lies inside.

That holds while no order is cheaper than another. Where prices vary with the order, every site gets all its options.
Where those would be too many, each site starts from its default alone, and the proof covers only the candidates that
spread from there.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations, product
from math import prod

from layoutlab.solve.dense.problem.network import End
from layoutlab.solve.dense.strategies.components import Amendment, Candidate, Cell, Fixed, Puzzle, from_nothing
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.tiles import TiledOrder

MOST_FOR_FULL_PROOF = 12_000
_MOST_PER_SITE = 24


def candidates_for(puzzle: Puzzle) -> Candidates:
    everything = from_nothing(puzzle)
    found = Candidates(is_exhaustive=True).amended(everything) or Candidates(is_exhaustive=False).amended(everything)
    assert found is not None
    return found


@dataclass
class Candidates:
    """The options of a puzzle.

    `found` has each cell's options, its default first, and `offered` each link's orders.

    `grown` are the cells whose options differ from those in the set that this one amends.
    """

    is_exhaustive: bool
    is_capped: bool = False
    leaves_blocks_open: bool = False
    count: int = 0
    found: dict[int, dict[Candidate, None]] = field(default_factory=dict)
    offered: dict[int, dict[DimOrder, None]] = field(default_factory=dict)
    link_at: dict[tuple[int, int], int] = field(default_factory=dict)
    grown: set[int] = field(default_factory=set)
    _queue: list[tuple[int, DimOrder]] = field(default_factory=list)

    @property
    def hold_an_optimum(self) -> bool:
        return self.is_exhaustive and not self.leaves_blocks_open

    @property
    def is_closed(self) -> bool:
        """Whether every order that spreads from the defaults is among them."""
        return not (self.is_exhaustive or self.is_capped)

    def links_of(self, puzzle: Puzzle, cell: int) -> list[int]:
        ends = ((cell, port) for port in range(len(puzzle.cells[cell].preferred)))
        return [self.link_at[end] for end in ends if end in self.link_at]

    def amended(self, amendment: Amendment) -> Candidates | None:
        """None if they would be too many to be exhaustive."""
        found, offered, link_at = dict(self.found), dict(self.offered), dict(self.link_at)
        new = replace(self, found=found, offered=offered, link_at=link_at, grown=set(amendment.cells), _queue=[])
        return new if new._seed(amendment) and new._spread(amendment.puzzle) else None

    def _seed(self, amendment: Amendment) -> bool:
        puzzle, cells, links = amendment
        for index in links:
            self.offered[index] = {}
            for end in puzzle.links[index].ends:
                if isinstance(end, Fixed):
                    self._offer(index, end.order)
                else:
                    self.link_at[end] = index
        seeds = [self._first_options(puzzle, site) for site in cells]
        if self.is_exhaustive and (None in seeds or sum(len(own or ()) for own in seeds) > MOST_FOR_FULL_PROOF):
            return False
        kept = {index for site in cells if site in self.found for index in self.links_of(puzzle, site)} - {*links}
        self._queue += [(index, order) for index in sorted(kept) for order in self.offered[index]]
        for site, own in zip(cells, seeds, strict=True):
            self.found[site], cell = {}, puzzle.cells[site]
            for seed in own or ():
                self._add(site, seed)
                if cell.can_move:
                    self._add(site, (None, cell.preferred[-1] or seed[-1]))
            if cell.can_move and self.is_exhaustive and puzzle.variation == "any":
                for order in permutations(cell.choices.default[-1]):
                    self._add(site, (None, order))
        joint = sum(prod(len(self.found[cell]) for cell in coupling.cells) for coupling in puzzle.couplings)
        return not self.is_exhaustive or joint <= MOST_FOR_FULL_PROOF

    def _first_options(self, puzzle: Puzzle, site: int) -> Sequence[Candidate] | None:
        cell = puzzle.cells[site]
        choices = cell.choices
        if self.is_exhaustive:
            return (choices.default,) if choices.is_transparent and puzzle.variation == "none" else choices.options
        options = [choices.default]
        for port, wanted in enumerate(cell.preferred):
            if wanted is not None:
                options += filter(None, [choices.fit((port, wanted))])  # as `current` has it
                if puzzle.variation == "footprint":
                    price = puzzle.links[self.link_at[site, port]].price
                    options.append(min(choices.options or options, key=lambda o: price.copy(None, o[port]) or 0))
        if puzzle.variation == "any":
            options += (choices.options or ())[:_MOST_PER_SITE]
        return options

    def _spread(self, puzzle: Puzzle) -> bool:
        for index, order in self._queue:
            if self.is_exhaustive and self.count > MOST_FOR_FULL_PROOF:
                return False
            link = puzzle.links[index]
            for end in link.ends:
                if isinstance(end, End):
                    self._reach(puzzle.cells[end.site], end, order, end == link.writer)
        reached = {end.site for index, _ in self._queue for end in puzzle.links[index].ends if isinstance(end, End)}
        for site in sorted(reached | self.grown):
            self._add_free_pairs(puzzle.cells[site], site)
        if self.is_exhaustive:
            self.leaves_blocks_open |= any(_leaves_blocks_open(puzzle.cells[s], self.found[s]) for s in self.grown)
        self._queue = []
        return True

    def _reach(self, cell: Cell, end: End, order: DimOrder, is_writer: bool) -> None:
        is_open = cell.choices.is_transparent if self.is_exhaustive else len(self.found[end.site]) < _MOST_PER_SITE
        self.is_capped |= not (is_open or self.is_exhaustive)
        if (is_open or isinstance(order, TiledOrder)) and (option := cell.choices.fit((end.port, order))) is not None:
            self._add(end.site, option)
        if cell.can_move and is_writer:
            self._add(end.site, (None, order))

    def _add_free_pairs(self, cell: Cell, site: int) -> None:
        """Tiles and blocks can make a reshape free between two orders that no choice of labels pairs."""
        if not (cell.price and cell.price.view) or cell.choices.given or cell.choices.required:
            return
        reads = self.offered[self.link_at[site, 0]] if (site, 0) in self.link_at else {}
        onward = self.offered[self.link_at[site, 1]] if (site, 1) in self.link_at else {}
        writes = dict.fromkeys([*(option[-1] or () for option in self.found[site]), *onward])
        pairs = (
            (read, written)
            for read, written in product(reads, writes)
            if cell.can_move or cell.choices.fit((0, read)) or cell.choices.fit((1, written))
        )
        self.found[site] = self.found[site] | dict.fromkeys(pair for pair in pairs if cell.cost(pair) == 0)
        self.grown.add(site)

    def _offer(self, link: int, order: DimOrder) -> None:
        if order not in self.offered[link]:
            self.offered[link] = self.offered[link] | {order: None}
            self._queue.append((link, order))

    def _add(self, site: int, option: Candidate) -> None:
        if option in self.found[site]:
            return
        if site not in self.grown:
            self.grown.add(site)
            self.found[site] = dict(self.found[site])
        self.found[site][option] = None
        self.count += 1
        for port, order in enumerate(option):
            if order is not None and (link := self.link_at.get((site, port))) is not None:
                self._offer(link, order)


def _leaves_blocks_open(cell: Cell, options: dict[Candidate, None]) -> bool:
    """A blocked order is only ever taken from a neighbour, which misses some options unless one port decides all."""
    ports = (port for port, costly in zip(cell.choices.ports, cell.choices.costly, strict=True) if costly)
    is_blocked = any(isinstance(order, TiledOrder) for option in options for order in option)
    return is_blocked and any(len(port) < cell.choices.label_count for port in ports)
