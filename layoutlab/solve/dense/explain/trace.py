"""Tracing a layout back to what decided it: a pin, a kernel's demand, or the graph's boundary."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from layoutlab.solve.dense.problem.network import Edge, Endpoint
from layoutlab.solve.dense.result import DenseResult
from layoutlab.solve.dense.strategies.current import solve_current
from layoutlab.solve.dense.strategies.provenance import Provenance, provenances
from layoutlab.tensor.orders import DimOrder

_MOST_VISITS = {"current": 48, "optimal": 400}  # `current` seldom has a deeper reason than the file
ANYWHERE = -1  # among the variables looked at, it stands for all
_LONGEST_PATH = 24


@dataclass(frozen=True)
class Chain:
    """A cause, and the variables from it to the place asked about. Unless `is_forced`, the cause had a choice."""

    cause: Endpoint
    path: tuple[int, ...]
    is_forced: bool
    left_out: int = 0  # how many variables a long path has lost from its start
    has_spread: bool = False  # the cause is a pin, which the variables on the path follow since that costs less


class Tracer:
    """The search for the cause of a layout. `looked_at` gathers the variables on which its answers depend."""

    def __init__(self, result: DenseResult) -> None:
        self._result, self._network, self._solution = result, result.network, result.solution
        self.looked_at: set[int] = set()

    def trace(self, ends: Sequence[Endpoint], instead: DimOrder | None) -> Chain:
        """Find why these endpoints of one edge have their order, and not the order `instead`."""
        self.looked_at.update(end.variable for end in ends)
        if self._result.strategy == "propagate":
            return self._follow(ends[0], self._result.record.spread_from)
        if self._is_turned(ends[0]):
            return replace(self._follow(ends[0], self._result.turned), has_spread=True)
        chain = None if instead is None else self._refusal(ends, instead)
        if chain is None and self._result.strategy == "optimal":
            if (ways := self._path_to_demand(ends[0].variable)) is None:
                self.looked_at.add(ANYWHERE)
            chain = self._follow(ends[0], self._towards_demand if ways is None else ways)
        return chain or Chain(ends[0], (), self._network.variables[ends[0].variable].choices.is_fixed)

    def _is_turned(self, end: Endpoint) -> bool:
        """Whether a pin has spread to this endpoint under `current`."""
        number, port = end
        return (
            number in self._result.turned and self._solution[number][port] != solve_current(self._network)[number][port]
        )

    def _refusal(self, ends: Sequence[Endpoint], instead: DimOrder) -> Chain | None:
        """Spread the other order through the copy-free surroundings, nearest first, until a variable refuses it."""
        queue: deque[tuple[Endpoint, DimOrder, tuple[int, ...]]] = deque((end, instead, ()) for end in ends)
        seen, most = {end.variable for end in ends}, _MOST_VISITS[self._result.strategy]
        while queue and len(seen) < most:
            end, order, path = queue.popleft()
            self.looked_at.add(end.variable)
            option = self._network.variables[end.variable].choices.fit((end.port, order))
            if option is None:
                return Chain(end, path, is_forced=True)
            for own, other in self._joined(end.variable):
                if other.variable not in seen and option[own.port] != self._solution[own.variable][own.port]:
                    seen.add(other.variable)
                    queue.append((other, option[own.port], (end.variable, *path)))
                    if len(seen) >= most:
                        return None
        return None

    def _path_to_demand(self, start: int) -> Mapping[int, Provenance] | None:
        """The path from the nearest variable without a choice, or else with a limited one; None if that is far away."""
        queue, came_by, is_whole = [start], dict[int, tuple[int, Endpoint] | None]({start: None}), True
        for variable in queue:
            self.looked_at.add(variable)
            if self._network.variables[variable].choices.is_fixed:
                break
            for own, edge in self._network.incident_edges(variable):
                if len(edge.readers) + len(queue) > _MOST_VISITS["optimal"]:
                    is_whole = False
                    continue
                for other in self._alike(own, edge):
                    if other.variable not in came_by:
                        came_by[other.variable] = variable, other
                        queue.append(other.variable)
        else:
            if not is_whole:
                return None
            variable = next(filter(self._is_demanding, queue), start)
        parents = {}
        while step := came_by[variable]:
            variable, parents[step[0]] = step
        return provenances(parents)

    def _joined(self, variable: int) -> Iterator[tuple[Endpoint, Endpoint]]:
        """This variable's endpoints, each paired with another variable's that has the same tensor in the same order."""
        return (
            (own, other) for own, edge in self._network.incident_edges(variable) for other in self._alike(own, edge)
        )

    def _alike(self, own: Endpoint, edge: Edge) -> Iterator[Endpoint]:
        solution = self._solution
        order = solution[own.variable][own.port]
        is_direct = order == solution[edge.writer.variable][edge.writer.port]
        others = [edge.writer] if is_direct and own != edge.writer else edge.readers
        return (other for other in others if solution[other.variable][other.port] == order)

    def _follow(self, end: Endpoint, ways: Mapping[int, Provenance]) -> Chain:
        way, path = ways.get(end.variable), list[int]()
        cause, length = (way.cause, way.length) if way else (end, 0)
        while way and len(path) < _LONGEST_PATH:
            path.append(end.variable)
            end = way.previous
            way = ways.get(end.variable)
        self.looked_at.update(path, (cause.variable,))
        return Chain(cause, tuple(path[::-1]), self._is_demanding(cause.variable), length - len(path))

    def _is_demanding(self, index: int) -> bool:
        return self._network.variables[index].choices.is_demanding

    @cached_property
    def _towards_demand(self) -> dict[int, Provenance]:
        """For each variable, a step towards the nearest one without a choice, or failing that with a limited one."""
        variables = range(len(self._network.variables))
        fixed = [index for index in variables if self._network.variables[index].choices.is_fixed]
        parents: dict[int, Endpoint] = {}
        seen: set[int] = set()
        for roots in (fixed, filter(self._is_demanding, variables)):
            queue = [root for root in roots if root not in seen]
            seen.update(queue)
            for variable in queue:
                for own, other in self._joined(variable):
                    if other.variable not in seen:
                        seen.add(other.variable)
                        parents[other.variable] = own
                        queue.append(other.variable)
        return provenances(parents)
