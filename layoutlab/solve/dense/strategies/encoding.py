"""A puzzle as a linear program for HiGHS.

There is a 0/1 variable for each candidate of each site, and one for each order that a tensor might be copied to. What
a reader wants must be covered by the writer or by a copy. On real graphs the relaxation is nearly always integral,
which proves it optimal; otherwise branch and bound takes over.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field

from layoutlab.solve.dense.problem.network import End
from layoutlab.solve.dense.strategies.candidates import Candidate, Candidates
from layoutlab.solve.dense.strategies.components import Amendment, Fixed, Link, Puzzle
from layoutlab.solve.lp import LinearProgram, OneOf
from layoutlab.tensor.orders import DimOrder

_WRITE_TIE = 3  # a tensor that leaves the file's order outweighs a node that merely works in another


@dataclass(frozen=True)
class Answer:
    """`picks` is None if time ran out before any was found. `bound` is at most the least cost, in bytes."""

    picks: list[Candidate] | None
    bound: int
    finished: bool


@dataclass
class Encoding:
    """An amended one keeps what is unchanged, and starts from where its base's search ended."""

    puzzle: Puzzle
    candidates: Candidates
    model: LinearProgram = field(default_factory=LinearProgram)
    groups: dict[int, OneOf] = field(default_factory=dict)  # by cell
    link_parts: dict[int, tuple[range, OneOf | None]] = field(default_factory=dict)  # its rows, and a fixed padding
    meanings: dict[int, tuple[int, Candidate]] = field(default_factory=dict)  # by column

    def amended(self, amendment: Amendment, candidates: Candidates) -> Encoding:
        parts = dict(self.groups), dict(self.link_parts), dict(self.meanings)
        return Encoding(amendment.puzzle, candidates, LinearProgram(self.model), *parts).built(amendment)

    def built(self, amendment: Amendment) -> Encoding:
        cells = sorted(self.candidates.grown)
        for cell in cells:
            self._add_cell(cell)
        beside = (link for cell in cells for link in self.candidates.links_of(self.puzzle, cell))
        for link in sorted({*amendment.links, *beside}) if self.model.base else amendment.links:
            self._add_link(link)
        return self

    def solve(self, seconds: float) -> Answer:
        picked = self.model.minimise(seconds)
        if picked.columns is None:
            return Answer(None, picked.bound, picked.finished)
        picks = dict(filter(None, map(self.meanings.get, picked.columns)))
        return Answer(list(map(picks.__getitem__, range(len(picks)))), picked.bound, picked.finished)

    def _add_cell(self, site: int) -> None:
        cell, links = self.puzzle.cells[site], self.puzzle.links
        if site in self.groups:
            self.model.withdraw(self.groups[site])
        written = (links[index] for index in self.candidates.links_of(self.puzzle, site) if self.candidates.is_padded)
        prices = {
            link.writer.port: link.price
            for link in written
            if link.price and isinstance(link.writer, End) and link.writer.site == site
        }
        costs = []
        for index, option in enumerate(self.candidates.found[site]):
            changed = sum([wanted not in (None, order) for wanted, order in zip(cell.preferred, option, strict=True)])
            weight = cell.cost(option)
            if prices:
                weight = (weight or 0) + sum(price.padding(option[port] or ()) for port, price in prices.items())
            costs.append((weight, _WRITE_TIE * changed + bool(index)))
        self.groups[site] = self.model.pick_one(costs)
        for column, option in zip(self.groups[site].columns, self.candidates.found[site], strict=True):
            self.meanings[column] = site, option

    def _add_link(self, index: int) -> None:
        link, model = self.puzzle.links[index], self.model
        rows, padding = self.link_parts.get(index, (range(0), None))
        model.release(rows)
        if padding is not None:
            model.withdraw(padding)
        padding = None
        if link.price and isinstance(link.writer, Fixed):
            padding = model.pick_one([(link.price.padding(link.writer.order), 0)])
        first = model.row_count
        self._cover_readers(link)
        self.link_parts[index] = range(first, model.row_count), padding

    def _cover_readers(self, link: Link) -> None:
        written, copies = self._by_order(link.writer), dict[DimOrder, int]()
        for reader in dict.fromkeys(link.readers):
            for order, wanting in self._by_order(reader).items():
                if written.get(order) == []:
                    continue
                if order not in copies:
                    copies[order] = self.model.column(link.copy_cost(order))
                self.model.cover(wanting, [copies[order], *written.get(order, ())])

    def _by_order(self, end: End | Fixed) -> dict[DimOrder, list[int]]:
        """The columns that give an end each order; no column for an order that is certain."""
        if isinstance(end, Fixed):
            return {end.order: []}
        found = defaultdict(list)
        for column, option in zip(self.groups[end.site].columns, self.candidates.found[end.site], strict=True):
            if (order := option[end.port]) is not None:
                found[order].append(column)
        return found
