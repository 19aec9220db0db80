"""Strategy `current` under pins: a pinned order spreads as far as that lowers the cost, and the rest stays as written.

Each pin that changes something offers its order to the variables around it, which offer theirs in turn. Every variable
so reached either keeps its option or takes an offered one. The cheapest such choice is solved for exactly, and a tie
goes to keeping. A variable may turn only if it takes its order from a pin or from one that has turned, so a saving
that has nothing to do with the pin is left alone.

A pin looks `HORIZON` offers ahead, so that its time does not depend on the size of the graph. Where that lowers the
cost, it looks as far again from the variables that turned.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple, TypeAlias

from layoutlab.solve.dense.problem.network import Edge, Endpoint, Network, Solution
from layoutlab.solve.dense.strategies.candidates import Candidates
from layoutlab.solve.dense.strategies.current import changed_by_pins, solve_current
from layoutlab.solve.dense.strategies.elimination import solve_by_elimination
from layoutlab.solve.dense.strategies.encoding import Encoding
from layoutlab.solve.dense.strategies.provenance import Provenance, provenances
from layoutlab.solve.dense.strategies.subproblems import (
    Candidate,
    Coupling,
    Fixed,
    LocalEdge,
    LocalVariable,
    Subproblem,
    full_update,
)
from layoutlab.support.patched import PatchedList
from layoutlab.support.progress import reached

HORIZON = 128

_Offers: TypeAlias = dict[int, dict[Candidate, None]]  # by variable: the options that it may take in place of its own


class Spread(NamedTuple):
    """A solution, with the way from a pin to each variable that turned."""

    solution: Solution
    turned: Mapping[int, Provenance]


def spread_pins(network: Network) -> Spread:
    spreader, fronts = _Spreader(network), defaultdict[int, list[Endpoint]](list)
    for end in changed_by_pins(network):
        fronts[end.variable].append(end)
    pending: list[list[Endpoint]] = list(fronts.values())
    while pending:
        pending = spreader.advance(pending)
    return Spread(spreader.solution, provenances(spreader.parents))


class _Spreader:
    """The solution so far. `parents` has each variable that has turned, after the one whose endpoint turned it."""

    def __init__(self, network: Network) -> None:
        self._network, unspread = network, solve_current(network)
        assert isinstance(unspread, PatchedList), "only a network with pins has anything to spread"
        self.solution: PatchedList[Candidate] = unspread.copy()
        self.parents: dict[int, Endpoint] = {}

    def advance(self, fronts: Sequence[Sequence[Endpoint]]) -> list[list[Endpoint]]:
        """Spread from each pin's front as far as the horizon. Returns the new fronts of those that may go further."""
        reached("Spreading the pins")
        offers: _Offers = {}
        are_cut_short = [self._offer_from(front, offers) for front in fronts]
        while True:
            picks = {number: option for part in self._parts(offers) for number, option in self._solved(part).items()}
            taken = self._taken_from(fronts, picks)
            joined = {number for own in taken for number in own}
            if len(joined) == len(picks):
                break
            offers = {number: own for number, own in offers.items() if number in joined}
        for own in taken:
            self.parents.update(own)
        onward = [
            [end for number in own for end in self._differing(number, picks[number])]
            for own, is_cut_short in zip(taken, are_cut_short, strict=True)
            if is_cut_short and own
        ]
        for number, option in picks.items():
            self.solution[number] = option
        return onward

    def _offer_from(self, front: Sequence[Endpoint], offers: _Offers) -> bool:
        """Add the options that spread from these endpoints, nearest first. Returns whether the horizon hid some."""
        queue = [(end, self.solution[end.variable][end.port]) for end in front]
        seen: set[tuple[int, Candidate]] = set()
        for end, order in queue:
            for other in self._across(end):
                option = self._taking(other, order)
                if option is None or (other.variable, option) in seen:
                    continue
                if len(seen) == HORIZON:
                    return True
                seen.add((other.variable, option))
                offers.setdefault(other.variable, {})[option] = None
                queue += [(own, option[own.port]) for own in self._differing(other.variable, option)]
        return False

    def _across(self, end: Endpoint) -> Sequence[Endpoint]:
        """Where an order goes from an endpoint: from a writer to its readers, and from a reader to the writer."""
        edge = self._network.edge_at(end)
        return () if edge is None else edge.readers if end == edge.writer else (edge.writer,)

    def _differing(self, number: int, option: Candidate) -> list[Endpoint]:
        orders = enumerate(zip(option, self.solution[number], strict=True))
        return [Endpoint(number, port) for port, (new, old) in orders if new is not None and new != old]

    def _taking(self, end: Endpoint, order: tuple[int, ...] | None) -> Candidate | None:
        """The option with which a variable takes an order; None if it has that already, or cannot turn."""
        variable, present = self._network.variables[end.variable], self.solution[end.variable]
        if order is None or present[end.port] == order or end.variable in self.parents:
            return None
        option: Candidate | None = variable.choices.fit((end.port, order))
        if option is None and variable.can_move:
            option = (None, order if end.port else present[-1])
        return None if option == present else option

    def _taken_from(
        self, fronts: Iterable[Sequence[Endpoint]], picks: Mapping[int, Candidate]
    ) -> list[dict[int, Endpoint]]:
        """For each front, the picked variables that its orders lead to, each with the endpoint that it follows."""
        found, left = [], dict(picks)
        for front in fronts:
            parents: dict[int, Endpoint] = {}
            queue = [(end, picks.get(end.variable, self.solution[end.variable])[end.port]) for end in front]
            for end, order in queue:
                for other in self._across(end) if left else ():
                    if other.variable in left and left[other.variable][other.port] in (order, None):
                        parents[other.variable], option = end, left.pop(other.variable)
                        queue += [(own, option[own.port]) for own in self._differing(other.variable, option)]
            found.append(parents)
        return found

    def _parts(self, offers: _Offers) -> Iterator[_Offers]:
        """The offers in groups whose costs are independent, so that each is solved, and remembered, by itself."""
        network, sharing, left = self._network, defaultdict[object, list[int]](list), dict(offers)
        costs: dict[int, list[object]] = {}
        for number in offers:
            costs[number] = [*(edge for _, edge in network.incident_edges(number)), *self._priced_kernel(number)]
            for each in costs[number]:
                sharing[each].append(number)
        for start in filter(left.__contains__, offers):
            part, queue = {}, [start]
            for number in filter(left.__contains__, queue):
                part[number] = left.pop(number)
                queue += [other for each in costs[number] for other in sharing.pop(each, ())]
            yield part

    def _priced_kernel(self, number: int) -> list[str]:
        node = self._network.variables[number].node
        return [node.name] if node and node.name in self._network.priced_kernels else []

    def _solved(self, offers: _Offers) -> dict[int, Candidate]:
        """The variables that turn in the cheapest choice among these offers, with their options."""
        options = tuple((self.solution[number], *own) for number, own in offers.items())
        picks = _cheapest(self._subproblem(list(offers)), options)
        return {number: pick for number, pick in zip(offers, picks, strict=True) if pick != self.solution[number]}

    def _subproblem(self, numbers: Sequence[int]) -> Subproblem:
        """These variables, with all others held as they are."""
        network, places = self._network, {number: place for place, number in enumerate(numbers)}

        def local(end: Endpoint) -> Endpoint | Fixed | None:
            if end.variable in places:
                return Endpoint(places[end.variable], end.port)
            order = self.solution[end.variable][end.port]
            return None if order is None else Fixed(order)

        variables = tuple(
            LocalVariable(each.choices, (None,) * len(each.ports), each.can_move, network.view_price(each))
            for each in map(network.variables.__getitem__, numbers)
        )
        edges = dict.fromkeys(edge for number in numbers for _, edge in network.incident_edges(number))
        names = dict.fromkeys(name for number in numbers for name in self._priced_kernel(number))
        kernels = map(network.priced_kernels.__getitem__, names)
        couplings = tuple(Coupling(price, tuple(end and local(end) for end in ends)) for price, ends in kernels)
        local_edges = tuple(own for edge in edges for own in self._local_edges(edge, local))
        return Subproblem(variables, local_edges, couplings, network.cost.variation)

    def _local_edges(self, edge: Edge, local: Callable[[Endpoint], Endpoint | Fixed | None]) -> Iterator[LocalEdge]:
        """An edge for the readers that share their copies, and one for each view, which as written makes its own."""
        writer, sharing = local(edge.writer), dict[Endpoint | Fixed, None]()
        assert writer is not None
        for end in edge.readers:
            if (reader := local(end)) is None:
                continue
            if not self._copies_by_itself(end):
                sharing[reader] = None
            elif isinstance(reader, Endpoint) or isinstance(writer, Endpoint):
                yield LocalEdge(edge.price, writer, (reader,), False)
        yield LocalEdge(edge.price, writer, tuple(sharing), edge.has_buffer)

    def _copies_by_itself(self, reader: Endpoint) -> bool:
        variable = self._network.variables[reader.variable]
        if variable.kind != "view" or variable.node is None or len(variable.ports) != 2:
            return False
        return not variable.node.is_alias and (variable.node.name, 0) not in self._network.pins


@lru_cache(maxsize=1024)
def _cheapest(subproblem: Subproblem, options: tuple[tuple[Candidate, ...], ...]) -> Sequence[Candidate]:
    """The cheapest of each variable's options. Among equals, that in which the most keep their first."""
    picks = solve_by_elimination(subproblem, options)
    if picks is None:
        given = Candidates.given(subproblem, options)
        picks = Encoding(subproblem, given).built(full_update(subproblem)).solve(inf).picks
    assert picks is not None, "there is no time limit"
    return picks
