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
from layoutlab.solve.dense.strategies.components import Amendment, Candidate, Cell, Fixed, Link, Puzzle, from_nothing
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

    `found` has each cell's options, its default first, and `offered` each link's orders. `link_at` has, by cell, the
    link at each port.

    `grown` are the cells whose options differ from those in the set that this one amends.
    """

    is_exhaustive: bool
    is_capped: bool = False
    leaves_blocks_open: bool = False
    count: int = 0
    found: dict[int, dict[Candidate, None]] = field(default_factory=dict)
    offered: dict[int, dict[DimOrder, None]] = field(default_factory=dict)
    link_at: dict[int, dict[int, int]] = field(default_factory=dict)
    grown: set[int] = field(default_factory=set)
    _queue: list[tuple[int, DimOrder]] = field(default_factory=list)

    @property
    def hold_an_optimum(self) -> bool:
        return self.is_exhaustive and not self.leaves_blocks_open

    @property
    def is_closed(self) -> bool:
        """Whether every order that spreads from the defaults is among them."""
        return not (self.is_exhaustive or self.is_capped)

    def amended(self, amendment: Amendment) -> Candidates | None:
        """None if they would be too many to be exhaustive."""
        puzzle, cells, links = amendment
        if self.is_exhaustive and not self._are_few_enough(amendment):
            return None
        found, offered, link_at = dict(self.found), dict(self.offered), dict(self.link_at)
        new = replace(self, found=found, offered=offered, link_at=link_at, grown=set(cells), _queue=[])
        link_at.update({site: dict(link_at.get(site, ())) for site in cells})
        for index in links:
            new._connect(index, puzzle.links[index])
        kept = {index for site in cells if site in found for index in link_at[site].values()}.difference(links)
        new._queue += [(index, order) for index in sorted(kept) for order in offered[index]]
        return new if new._seed(amendment) and new._spread(puzzle) else None

    def _are_few_enough(self, amendment: Amendment) -> bool:
        room = MOST_FOR_FULL_PROOF
        for site in amendment.cells:
            options = self._first_options(amendment.puzzle, site)
            if options is None or (room := room - len(options)) < 0:
                return False
        return True

    def _connect(self, index: int, link: Link) -> None:
        self.offered[index] = {}
        for end in link.ends:
            if isinstance(end, Fixed):
                self._offer(index, end.order)
            else:
                self.link_at[end.site][end.port] = index

    def _seed(self, amendment: Amendment) -> bool:
        puzzle, known = amendment.puzzle, dict[Cell, list[Candidate]]()
        for site in amendment.cells:
            cell, self.found[site] = puzzle.cells[site], {}
            if puzzle.variation == "footprint" or (seeds := known.get(cell)) is None:  # only there do links matter
                seeds = known[cell] = self._seeds(puzzle, site)
            for seed in seeds:
                self._add(site, seed)
        joint = sum(prod(len(self.found[cell]) for cell in coupling.cells) for coupling in puzzle.couplings)
        return not self.is_exhaustive or joint <= MOST_FOR_FULL_PROOF

    def _seeds(self, puzzle: Puzzle, site: int) -> list[Candidate]:
        cell, seeds = puzzle.cells[site], list[Candidate]()
        for seed in self._first_options(puzzle, site) or ():
            seeds += [seed, (None, cell.preferred[-1] or seed[-1])] if cell.can_move else [seed]
        if cell.can_move and self.is_exhaustive and puzzle.variation == "any":
            seeds += [(None, order) for order in permutations(cell.choices.default[-1])]
        return list(dict.fromkeys(seeds))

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
                    price = puzzle.links[self.link_at[site][port]].price
                    options.append(min(choices.options or options, key=lambda o: price.copy(None, o[port]) or 0))
        if puzzle.variation == "any":
            options += (choices.options or ())[:_MOST_PER_SITE]
        return options

    def _spread(self, puzzle: Puzzle) -> bool:
        cells = puzzle.cells
        for index, order in self._queue:
            if self.is_exhaustive and self.count > MOST_FOR_FULL_PROOF:
                return False
            link = puzzle.links[index]
            if isinstance(link.writer, End):
                self._reach(cells[link.writer.site], link.writer, order)
                if cells[link.writer.site].can_move:
                    self._add(link.writer.site, (None, order))
            for end in link.readers:
                if isinstance(end, End):
                    self._reach(cells[end.site], end, order)
        spread_over = {index for index, _ in self._queue}
        for site, cell in enumerate(cells):
            minds_addresses = cell.price is not None and cell.price.view is not None
            if minds_addresses and (site in self.grown or not spread_over.isdisjoint(self.link_at[site].values())):
                self._add_free_pairs(cell, site)
        if self.is_exhaustive:
            self.leaves_blocks_open |= any(_leaves_blocks_open(puzzle.cells[s], self.found[s]) for s in self.grown)
        self._queue = []
        return True

    def _reach(self, cell: Cell, end: End, order: DimOrder) -> None:
        (site, port), choices = end, cell.choices
        if self.is_exhaustive:
            is_open = choices.is_transparent
        elif not (is_open := len(self.found[site]) < _MOST_PER_SITE):
            self.is_capped = True
        if is_open or isinstance(order, TiledOrder):
            option = choices.fit((port, order))
            if option is not None and option not in self.found[site]:
                self._add(site, option)

    def _add_free_pairs(self, cell: Cell, site: int) -> None:
        """Tiles and blocks can make a reshape free between two orders that no choice of labels pairs."""
        if cell.choices.given or cell.choices.required:
            return
        reads, onward = (self.offered.get(self.link_at[site].get(port, -1), {}) for port in (0, 1))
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
        for port, link in self.link_at[site].items():
            if (order := option[port]) is not None and order not in self.offered[link]:
                self._offer(link, order)


def _leaves_blocks_open(cell: Cell, options: dict[Candidate, None]) -> bool:
    """A blocked order is only ever taken from a neighbour, which misses some options unless one port decides all."""
    ports = (port for port, costly in zip(cell.choices.ports, cell.choices.costly, strict=True) if costly)
    is_blocked = any(isinstance(order, TiledOrder) for option in options for order in option)
    return is_blocked and any(len(port) < cell.choices.label_count for port in ports)
