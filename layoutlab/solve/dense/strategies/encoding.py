"""A puzzle as a linear program for HiGHS.

There is a 0/1 variable for each candidate of each site, and one for each order that a tensor might be copied to. What
a reader wants must be covered by the writer or by a copy. On real graphs the relaxation is nearly always integral,
which proves it optimal; otherwise branch and bound takes over.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product

from layoutlab.cost.model import TensorPrice
from layoutlab.solve.dense.problem.network import End
from layoutlab.solve.dense.strategies.candidates import Candidates
from layoutlab.solve.dense.strategies.components import Amendment, Candidate, Coupling, Fixed, Link, Puzzle
from layoutlab.solve.lp import LinearProgram, OneOf
from layoutlab.tensor.orders import DimOrder


@dataclass(frozen=True)
class Answer:
    """A puzzle's options as picked; None if time ran out before any were. `bound` is at most the least cost."""

    picks: list[Candidate] | None
    bound: int
    finished: bool


@dataclass
class Encoding:
    """A puzzle's columns and rows. An amended one starts from where its base's search ended."""

    puzzle: Puzzle
    candidates: Candidates
    model: LinearProgram = field(default_factory=LinearProgram)
    groups: dict[int, OneOf] = field(default_factory=dict)  # by cell
    link_parts: dict[int, tuple[range, OneOf | None]] = field(default_factory=dict)  # its rows, and a fixed buffer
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
        for coupling in self.puzzle.couplings:
            self._add_coupling(coupling)
        return self

    def solve(self, deadline: float) -> Answer:
        picked = self.model.minimise(deadline)
        if picked.columns is None:
            return Answer(None, picked.bound, picked.finished)
        picks = dict(filter(None, map(self.meanings.get, picked.columns)))
        return Answer(list(map(picks.__getitem__, range(len(picks)))), picked.bound, picked.finished)

    def _add_cell(self, site: int) -> None:
        cell, links = self.puzzle.cells[site], self.puzzle.links
        if site in self.groups:
            self.model.withdraw(self.groups[site])
        own = (links[index] for index in self.candidates.links_of(self.puzzle, site) if self.puzzle.variation != "none")
        written = {link.writer.port: link for link in own if isinstance(link.writer, End) and link.writer.site == site}
        costs = []
        for option, tie in zip(self.candidates.found[site], cell.ties(self.candidates.found[site]), strict=True):
            weight = cell.cost(option)
            if written:
                weight = (weight or 0) + sum(link.buffer_cost(option[port] or ()) for port, link in written.items())
            costs.append((weight, tie))
        self.groups[site] = self.model.pick_one(costs)
        for column, option in zip(self.groups[site].columns, self.candidates.found[site], strict=True):
            self.meanings[column] = site, option

    def _add_link(self, index: int) -> None:
        link, model = self.puzzle.links[index], self.model
        rows, buffer = self.link_parts.get(index, (range(0), None))
        model.release(rows)
        if buffer is not None:
            model.withdraw(buffer)
        buffer = None
        if self.puzzle.variation != "none" and isinstance(link.writer, Fixed):
            buffer = model.pick_one([(link.buffer_cost(link.writer.order), 0)])
        first = model.row_count
        self._cover_readers(link)
        self.link_parts[index] = range(first, model.row_count), buffer

    def _cover_readers(self, link: Link) -> None:
        written, copies = self._by_order(link.writer), dict[DimOrder, list[int]]()
        for reader in dict.fromkeys(link.readers):
            for order, wanting in self._by_order(reader).items():
                if written.get(order) == []:
                    continue
                if order not in copies:
                    copies[order] = self._copies(link.price, written, order)
                self.model.cover(wanting, [*copies[order], *written.get(order, ())])

    def _copies(self, price: TensorPrice, written: Mapping[DimOrder, list[int]], goal: DimOrder) -> list[int]:
        """A column for each price at which the tensor can be copied to this order, open only if a source is written."""
        if self.puzzle.variation != "any":
            return [self.model.column(price.copy(None, goal))]
        sources = defaultdict[int | None, list[int]](list)
        for source, columns in written.items():
            if source != goal:
                sources[price.copy(source, goal)] += columns
        copies = [self.model.column(cost) for cost in sources]
        for copy, writers in zip(copies, sources.values(), strict=True):
            if writers:
                self.model.cover([copy], writers)
        return copies

    def _add_coupling(self, coupling: Coupling) -> None:
        """A column for each combination of its cells' options, which must agree with the cells' own."""
        cells = coupling.cells
        combinations = list(product(*(self.groups[cell].columns for cell in cells)))
        costs = [(coupling.cost(dict(map(self.meanings.__getitem__, each))), 0) for each in combinations]
        having = defaultdict[int, list[int]](list)
        for joint, combination in zip(self.model.pick_one(costs).columns, combinations, strict=True):
            for column in combination:
                having[column].append(joint)
        for column, joints in having.items():
            self.model.cover(joints, [column])

    def _by_order(self, end: End | Fixed) -> dict[DimOrder, list[int]]:
        """The columns that give an end each order; no column for an order that is certain."""
        if isinstance(end, Fixed):
            return {end.order: []}
        found = defaultdict(list)
        for column, option in zip(self.groups[end.site].columns, self.candidates.found[end.site], strict=True):
            if (order := option[end.port]) is not None:
                found[order].append(column)
        return found
