"""The options that the solver considers for each variable.

An optimal plan falls into regions without a copy. A transparent variable maps orders one to one, so a region's orders
all follow from those of any one member. It is therefore enough to give every other variable all of its options, give
each transparent variable the file's, and close that set under spreading: some optimal plan lies inside.

That holds while no order is cheaper than another. Where prices vary with the order, every variable gets all its
options. Where those would be too many, each variable starts from its default alone, and the proof covers only the
candidates that spread from there.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations, product
from math import prod

from layoutlab.solve.dense.problem.network import Endpoint
from layoutlab.solve.dense.strategies.subproblems import (
    Candidate,
    Fixed,
    LocalEdge,
    LocalVariable,
    Subproblem,
    Update,
    full_update,
)
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.tiles import TiledOrder

MOST_FOR_FULL_PROOF = 12_000
_MOST_PER_VARIABLE = 24


def candidates_for(subproblem: Subproblem) -> Candidates:
    everything = full_update(subproblem)
    found = Candidates(is_exhaustive=True).updated(everything) or Candidates(is_exhaustive=False).updated(everything)
    assert found is not None
    return found


@dataclass
class Candidates:
    """The options that are considered in a subproblem.

    `found` has each variable's options, its default first, and `offered` each edge's orders. `edge_at` has, by
    variable, the edge at each port.

    `grown` are the variables whose options differ from those in the set that this one was updated from.
    """

    is_exhaustive: bool
    is_capped: bool = False
    leaves_blocks_open: bool = False
    count: int = 0
    found: dict[int, dict[Candidate, None]] = field(default_factory=dict)
    offered: dict[int, dict[DimOrder, None]] = field(default_factory=dict)
    edge_at: dict[int, dict[int, int]] = field(default_factory=dict)
    grown: set[int] = field(default_factory=set)
    _queue: list[tuple[int, DimOrder]] = field(default_factory=list)

    @classmethod
    def given(cls, subproblem: Subproblem, options: Sequence[Sequence[Candidate]]) -> Candidates:
        """Just these options for each variable."""
        found = {number: dict.fromkeys(own) for number, own in enumerate(options)}
        new = cls(is_exhaustive=False, found=found, edge_at={number: {} for number in found}, grown=set(found))
        for index, edge in enumerate(subproblem.edges):
            if edge.has_buffer:  # a writer may be on further edges, which do not pay for its buffer
                new._connect(index, edge)
        return new

    @property
    def hold_an_optimum(self) -> bool:
        return self.is_exhaustive and not self.leaves_blocks_open

    @property
    def is_closed(self) -> bool:
        """Whether every order that spreads from the defaults is among them."""
        return not (self.is_exhaustive or self.is_capped)

    def updated(self, update: Update) -> Candidates | None:
        """These candidates, extended to a changed subproblem; None if they would be too many to be exhaustive."""
        subproblem, variables, edges = update
        if self.is_exhaustive and not self._are_few_enough(update):
            return None
        found, offered, edge_at = dict(self.found), dict(self.offered), dict(self.edge_at)
        new = replace(self, found=found, offered=offered, edge_at=edge_at, grown=set(variables), _queue=[])
        edge_at.update({number: dict(edge_at.get(number, ())) for number in variables})
        for index in edges:
            new._connect(index, subproblem.edges[index])
        kept = {index for number in variables if number in found for index in edge_at[number].values()}.difference(
            edges
        )
        new._queue += [(index, order) for index in sorted(kept) for order in offered[index]]
        return new if new._seed(update) and new._spread(subproblem) else None

    def _are_few_enough(self, update: Update) -> bool:
        room = MOST_FOR_FULL_PROOF
        for number in update.variables:
            options = self._first_options(update.subproblem, number)
            if options is None or (room := room - len(options)) < 0:
                return False
        return True

    def _connect(self, index: int, edge: LocalEdge) -> None:
        self.offered[index] = {}
        for end in edge.ends:
            if isinstance(end, Fixed):
                self._offer(index, end.order)
            else:
                self.edge_at[end.variable][end.port] = index

    def _seed(self, update: Update) -> bool:
        subproblem, known = update.subproblem, dict[LocalVariable, list[Candidate]]()
        for number in update.variables:
            variable, self.found[number] = subproblem.variables[number], {}
            if (
                subproblem.variation == "footprint" or (seeds := known.get(variable)) is None
            ):  # only there do edges matter
                seeds = known[variable] = self._seeds(subproblem, number)
            for seed in seeds:
                self._add(number, seed)
        joint = sum(
            prod(len(self.found[variable]) for variable in coupling.variables) for coupling in subproblem.couplings
        )
        return not self.is_exhaustive or joint <= MOST_FOR_FULL_PROOF

    def _seeds(self, subproblem: Subproblem, number: int) -> list[Candidate]:
        variable, seeds = subproblem.variables[number], list[Candidate]()
        for seed in self._first_options(subproblem, number) or ():
            seeds += [seed, (None, variable.preferred[-1] or seed[-1])] if variable.can_move else [seed]
        if variable.can_move and self.is_exhaustive and subproblem.variation == "any":
            seeds += [(None, order) for order in permutations(variable.choices.default[-1])]
        return list(dict.fromkeys(seeds))

    def _first_options(self, subproblem: Subproblem, number: int) -> Sequence[Candidate] | None:
        variable = subproblem.variables[number]
        choices = variable.choices
        if self.is_exhaustive:
            return (choices.default,) if choices.is_transparent and subproblem.variation == "none" else choices.options
        options = [choices.default]
        for port, wanted in enumerate(variable.preferred):
            if wanted is not None:
                options += filter(None, [choices.fit((port, wanted))])  # as `current` has it
                if subproblem.variation == "footprint":
                    price = subproblem.edges[self.edge_at[number][port]].price
                    options.append(min(choices.options or options, key=lambda o: price.copy(None, o[port]) or 0))
        if subproblem.variation == "any":
            options += (choices.options or ())[:_MOST_PER_VARIABLE]
        return options

    def _spread(self, subproblem: Subproblem) -> bool:
        variables = subproblem.variables
        for index, order in self._queue:
            if self.is_exhaustive and self.count > MOST_FOR_FULL_PROOF:
                return False
            edge = subproblem.edges[index]
            if isinstance(edge.writer, Endpoint):
                self._reach(variables[edge.writer.variable], edge.writer, order)
                if variables[edge.writer.variable].can_move:
                    self._add(edge.writer.variable, (None, order))
            for end in edge.readers:
                if isinstance(end, Endpoint):
                    self._reach(variables[end.variable], end, order)
        spread_over = {index for index, _ in self._queue}
        for number, variable in enumerate(variables):
            depends_on_addresses = variable.price is not None and variable.price.view is not None
            if depends_on_addresses and (
                number in self.grown or not spread_over.isdisjoint(self.edge_at[number].values())
            ):
                self._add_free_pairs(variable, number)
        if self.is_exhaustive:
            self.leaves_blocks_open |= any(
                _leaves_blocks_open(subproblem.variables[s], self.found[s]) for s in self.grown
            )
        self._queue = []
        return True

    def _reach(self, variable: LocalVariable, end: Endpoint, order: DimOrder) -> None:
        (number, port), choices = end, variable.choices
        if self.is_exhaustive:
            is_open = choices.is_transparent
        elif not (is_open := len(self.found[number]) < _MOST_PER_VARIABLE):
            self.is_capped = True
        if is_open or isinstance(order, TiledOrder):
            option = choices.fit((port, order))
            if option is not None and option not in self.found[number]:
                self._add(number, option)

    def _add_free_pairs(self, variable: LocalVariable, number: int) -> None:
        """Add the pairs of orders between which tiles or blocks make a reshape free, which labels do not show."""
        if variable.choices.given or variable.choices.required:
            return
        reads, onward = (self.offered.get(self.edge_at[number].get(port, -1), {}) for port in (0, 1))
        writes = dict.fromkeys([*(option[-1] or () for option in self.found[number]), *onward])
        pairs = (
            (read, written)
            for read, written in product(reads, writes)
            if variable.can_move or variable.choices.fit((0, read)) or variable.choices.fit((1, written))
        )
        self.found[number] = self.found[number] | dict.fromkeys(pair for pair in pairs if variable.cost(pair) == 0)
        self.grown.add(number)

    def _offer(self, edge: int, order: DimOrder) -> None:
        if order not in self.offered[edge]:
            self.offered[edge] = self.offered[edge] | {order: None}
            self._queue.append((edge, order))

    def _add(self, number: int, option: Candidate) -> None:
        if option in self.found[number]:
            return
        if number not in self.grown:
            self.grown.add(number)
            self.found[number] = dict(self.found[number])
        self.found[number][option] = None
        self.count += 1
        for port, edge in self.edge_at[number].items():
            if (order := option[port]) is not None and order not in self.offered[edge]:
                self._offer(edge, order)


def _leaves_blocks_open(variable: LocalVariable, options: dict[Candidate, None]) -> bool:
    """Whether blocked options may be missing: they only come from neighbours, so one port must decide all."""
    ports = (port for port, costly in zip(variable.choices.ports, variable.choices.costly, strict=True) if costly)
    is_blocked = any(isinstance(order, TiledOrder) for option in options for order in option)
    return is_blocked and any(len(port) < variable.choices.label_count for port in ports)
