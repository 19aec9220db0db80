"""A puzzle as a linear program for HiGHS.

There is a 0/1 variable for each candidate of each site that has a choice, and one for each order that a tensor might
be copied to. What a reader wants must be covered by the writer or by a copy. On real graphs the relaxation is nearly
always integral, which proves it optimal; otherwise branch and bound takes over.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from layoutlab.cost.model import TensorPrice
from layoutlab.solve.dense.problem.network import End
from layoutlab.solve.dense.strategies.candidates import Candidates
from layoutlab.solve.dense.strategies.components import Amendment, Candidate, Coupling, Fixed, Link, Puzzle
from layoutlab.solve.lp import Group, LinearProgram, OneOf
from layoutlab.tensor.orders import DimOrder


@dataclass(frozen=True)
class Answer:
    """A puzzle's options as picked; None if time ran out before any were. `bound` is at most the least cost."""

    picks: list[Candidate] | None
    bound: int
    finished: bool


class _Menu(NamedTuple):
    """A cell's options. `by_order` has, for each port, the places of those that give it each order.

    One option that costs nothing is certain, and has no columns: no `group`, and no places.
    """

    options: tuple[Candidate, ...]
    group: Group | None
    by_order: list[dict[DimOrder, list[int]]]


@dataclass
class Encoding:
    """A puzzle's columns and rows. An amended one starts from where its base's search ended."""

    puzzle: Puzzle
    candidates: Candidates
    model: LinearProgram = field(default_factory=LinearProgram)
    menus: dict[int, _Menu] = field(default_factory=dict)  # by cell
    groups: dict[int, OneOf] = field(default_factory=dict)  # by cell
    link_parts: dict[int, tuple[range, OneOf | None]] = field(default_factory=dict)  # its rows, and a fixed buffer

    def amended(self, amendment: Amendment, candidates: Candidates) -> Encoding:
        parts = dict(self.menus), dict(self.groups), dict(self.link_parts)
        return Encoding(amendment.puzzle, candidates, LinearProgram(self.model), *parts).built(amendment)

    def built(self, amendment: Amendment) -> Encoding:
        cells, known = sorted(self.candidates.grown), dict[object, _Menu]()
        for cell in cells:
            options = tuple(self.candidates.found[cell])
            key = self.puzzle.cells[cell], options
            if self.puzzle.variation != "none" or (menu := known.get(key)) is None:
                menu = known[key] = self._menu(cell, options)
            self.menus[cell] = menu
            if cell in self.groups:
                self.model.withdraw(self.groups.pop(cell))
            if menu.group is not None:
                self.groups[cell] = self.model.pick_one(menu.group)
        beside = (link for cell in cells for link in self.candidates.link_at[cell].values())
        for link in sorted({*amendment.links, *beside}) if self.model.base else amendment.links:
            self._add_link(link)
        for coupling in self.puzzle.couplings:
            self._add_coupling(coupling)
        return self

    def solve(self, deadline: float) -> Answer:
        picked = self.model.minimise(deadline)
        if picked.columns is None:
            return Answer(None, picked.bound, picked.finished)
        picks = [menu.options[0] for menu in self.menus.values()]
        for cell, (columns, _) in self.groups.items():
            chosen = picked.columns[bisect_left(picked.columns, columns.start)]
            picks[cell] = self.menus[cell].options[chosen - columns.start]
        return Answer(picks, picked.bound, picked.finished)

    def _menu(self, site: int, options: tuple[Candidate, ...]) -> _Menu:
        cell, links = self.puzzle.cells[site], self.puzzle.links
        own = self.candidates.link_at[site].items() if self.puzzle.variation != "none" else ()
        written = {port: links[index] for port, index in own if links[index].writer == (site, port)}
        weights = [cell.cost(option) for option in options]
        if written:
            buffers = (sum(link.buffer_cost(each[port] or ()) for port, link in written.items()) for each in options)
            weights = [(weight or 0) + buffer for weight, buffer in zip(weights, buffers, strict=True)]
        is_certain = weights == [0] and not self.puzzle.couplings
        by_order: list[dict[DimOrder, list[int]]] = [{} for _ in cell.preferred]
        for place, option in enumerate(options):
            for port, order in enumerate(option):
                if order is not None:
                    by_order[port].setdefault(order, []).extend(() if is_certain else (place,))
        group = None if is_certain else Group.of(list(zip(weights, cell.ties(options), strict=True)))
        return _Menu(options, group, by_order)

    def _add_link(self, index: int) -> None:
        link, model, buffer = self.puzzle.links[index], self.model, None
        if index in self.link_parts:
            rows, old_buffer = self.link_parts.pop(index)
            model.release(rows)
            if old_buffer is not None:
                model.withdraw(old_buffer)
        if self.puzzle.variation != "none" and isinstance(link.writer, Fixed):
            buffer = model.pick_one(Group.of([(link.buffer_cost(link.writer.order), 0)]))
        first = model.row_count
        self._cover_readers(link)
        if buffer is not None or model.row_count > first:
            self.link_parts[index] = range(first, model.row_count), buffer

    def _cover_readers(self, link: Link) -> None:
        written, copies = self._by_order(link.writer), dict[DimOrder, list[int]]()
        for reader in link.readers:
            for order, wanting in self._by_order(reader).items():
                if (writing := written.get(order)) == []:
                    continue
                if order not in copies:
                    copies[order] = self._copies(link.price, written, order)
                if writing and wanting and reader[0] == link.writer[0]:  # a loop reads what it writes
                    writing, wanting = (
                        [c for c in writing if c not in wanting],
                        [c for c in wanting if c not in writing],
                    )
                    if not wanting:
                        continue
                self.model.cover(wanting, copies[order] + writing if writing else copies[order])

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
        picks = product(*(self.menus[cell].options for cell in cells))
        costs = [(coupling.cost(dict(zip(cells, each, strict=True))), 0) for each in picks]
        having = defaultdict[int, list[int]](list)
        for joint, combination in zip(self.model.pick_one(Group.of(costs)).columns, combinations, strict=True):
            for column in combination:
                having[column].append(joint)
        for column, joints in having.items():
            self.model.cover(joints, [column])

    def _by_order(self, end: End | Fixed) -> dict[DimOrder, list[int]]:
        """The columns that give an end each order; no column for an order that is certain."""
        if isinstance(end, Fixed):
            return {end.order: []}
        site, port = end
        places = self.menus[site].by_order[port]
        if site not in self.groups:
            return places
        first = self.groups[site].columns.start
        return {order: [first + place for place in own] for order, own in places.items()}
