"""A subproblem as a linear program for HiGHS.

There is a 0/1 column for each candidate of each variable that has a choice, and one for each order that a tensor might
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
from layoutlab.solve.dense.problem.network import Endpoint
from layoutlab.solve.dense.strategies.candidates import Candidates
from layoutlab.solve.dense.strategies.subproblems import Candidate, Coupling, Fixed, LocalEdge, Subproblem, Update
from layoutlab.solve.lp import Group, LinearProgram, OneOf
from layoutlab.tensor.orders import DimOrder


@dataclass(frozen=True)
class Answer:
    """A subproblem's options as picked; None if time ran out before any were. `bound` is at most the least cost."""

    picks: list[Candidate] | None
    bound: int
    finished: bool


class _Columns(NamedTuple):
    """A variable's options. `by_order` has, for each port, the places of those that give it each order.

    One option that costs nothing is certain, and has no columns: no `group`, and no places.
    """

    options: tuple[Candidate, ...]
    group: Group | None
    by_order: list[dict[DimOrder, list[int]]]


@dataclass
class Encoding:
    """A subproblem's columns and rows. An updated one is warm-started from its base's solution."""

    subproblem: Subproblem
    candidates: Candidates
    model: LinearProgram = field(default_factory=LinearProgram)
    columns_of: dict[int, _Columns] = field(default_factory=dict)  # by variable
    groups: dict[int, OneOf] = field(default_factory=dict)  # by variable
    edge_parts: dict[int, tuple[range, OneOf | None]] = field(default_factory=dict)  # its rows, and a fixed buffer

    def updated(self, update: Update, candidates: Candidates) -> Encoding:
        parts = dict(self.columns_of), dict(self.groups), dict(self.edge_parts)
        return Encoding(update.subproblem, candidates, LinearProgram(self.model), *parts).built(update)

    def built(self, update: Update) -> Encoding:
        variables, known = sorted(self.candidates.grown), dict[object, _Columns]()
        for variable in variables:
            options = tuple(self.candidates.found[variable])
            key = self.subproblem.variables[variable], options
            if self.subproblem.variation != "none" or (own_columns := known.get(key)) is None:
                own_columns = known[key] = self._columns(variable, options)
            self.columns_of[variable] = own_columns
            if variable in self.groups:
                self.model.withdraw(self.groups.pop(variable))
            if own_columns.group is not None:
                self.groups[variable] = self.model.pick_one(own_columns.group)
        beside = (edge for variable in variables for edge in self.candidates.edge_at[variable].values())
        for edge in sorted({*update.edges, *beside}) if self.model.base else update.edges:
            self._add_edge(edge)
        for coupling in self.subproblem.couplings:
            self._add_coupling(coupling)
        return self

    def solve(self, deadline: float) -> Answer:
        picked = self.model.minimise(deadline)
        if picked.columns is None:
            return Answer(None, picked.bound, picked.finished)
        picks = [own_columns.options[0] for own_columns in self.columns_of.values()]
        for variable, (columns, _) in self.groups.items():
            chosen = picked.columns[bisect_left(picked.columns, columns.start)]
            picks[variable] = self.columns_of[variable].options[chosen - columns.start]
        return Answer(picks, picked.bound, picked.finished)

    def _columns(self, number: int, options: tuple[Candidate, ...]) -> _Columns:
        variable, edges = self.subproblem.variables[number], self.subproblem.edges
        own = self.candidates.edge_at[number].items() if self.subproblem.variation != "none" else ()
        written = {port: edges[index] for port, index in own if edges[index].writer == (number, port)}
        weights = [variable.cost(option) for option in options]
        if written:
            buffers = (sum(edge.buffer_cost(each[port] or ()) for port, edge in written.items()) for each in options)
            weights = [(weight or 0) + buffer for weight, buffer in zip(weights, buffers, strict=True)]
        is_certain = weights == [0] and not self.subproblem.couplings
        by_order: list[dict[DimOrder, list[int]]] = [{} for _ in variable.preferred]
        for place, option in enumerate(options):
            for port, order in enumerate(option):
                if order is not None:
                    by_order[port].setdefault(order, []).extend(() if is_certain else (place,))
        group = None if is_certain else Group.of(list(zip(weights, variable.ties(options), strict=True)))
        return _Columns(options, group, by_order)

    def _add_edge(self, index: int) -> None:
        edge, model, buffer = self.subproblem.edges[index], self.model, None
        if index in self.edge_parts:
            rows, old_buffer = self.edge_parts.pop(index)
            model.release(rows)
            if old_buffer is not None:
                model.withdraw(old_buffer)
        if self.subproblem.variation != "none" and isinstance(edge.writer, Fixed):
            buffer = model.pick_one(Group.of([(edge.buffer_cost(edge.writer.order), 0)]))
        first = model.row_count
        self._cover_readers(edge)
        if buffer is not None or model.row_count > first:
            self.edge_parts[index] = range(first, model.row_count), buffer

    def _cover_readers(self, edge: LocalEdge) -> None:
        written, copies = self._by_order(edge.writer), dict[DimOrder, list[int]]()
        for reader in edge.readers:
            for order, wanting in self._by_order(reader).items():
                if (writing := written.get(order)) == []:
                    continue
                if order not in copies:
                    copies[order] = self._copies(edge.price, written, order)
                if writing and wanting and reader[0] == edge.writer[0]:  # a loop reads what it writes
                    writing, wanting = (
                        [c for c in writing if c not in wanting],
                        [c for c in wanting if c not in writing],
                    )
                    if not wanting:
                        continue
                self.model.cover(wanting, copies[order] + writing if writing else copies[order])

    def _copies(self, price: TensorPrice, written: Mapping[DimOrder, list[int]], goal: DimOrder) -> list[int]:
        """A column for each price at which the tensor can be copied to this order, open only if a source is written."""
        if self.subproblem.variation != "any":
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
        """Add a column for each combination of a priced kernel's options, which must agree with its variables' own."""
        variables = coupling.variables
        combinations = list(product(*(self.groups[variable].columns for variable in variables)))
        picks = product(*(self.columns_of[variable].options for variable in variables))
        costs = [(coupling.cost(dict(zip(variables, each, strict=True))), 0) for each in picks]
        having = defaultdict[int, list[int]](list)
        for joint, combination in zip(self.model.pick_one(Group.of(costs)).columns, combinations, strict=True):
            for column in combination:
                having[column].append(joint)
        for column, joints in having.items():
            self.model.cover(joints, [column])

    def _by_order(self, end: Endpoint | Fixed) -> dict[DimOrder, list[int]]:
        """The columns that give an end each order; no column for an order that is certain."""
        if isinstance(end, Fixed):
            return {end.order: []}
        number, port = end
        places = self.columns_of[number].by_order[port]
        if number not in self.groups:
            return places
        first = self.groups[number].columns.start
        return {order: [first + place for place in own] for order, own in places.items()}
