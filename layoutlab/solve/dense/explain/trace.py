"""Tracing a layout back to what decided it: a pin, a kernel's demand, or the graph's boundary."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from layoutlab.solve.dense.problem.network import End, Wire
from layoutlab.solve.dense.result import DenseResult
from layoutlab.solve.dense.strategies.trails import Trail, trails
from layoutlab.tensor.orders import DimOrder

_MOST_VISITS = {"current": 48, "optimal": 400}  # `current` seldom has a deeper reason than the file
ANYWHERE = -1  # among the sites looked at, it stands for all
_LONGEST_PATH = 24


@dataclass(frozen=True)
class Chain:
    """A cause, and the sites from it to the place asked about. Unless `is_forced`, the cause had a choice."""

    cause: End
    path: tuple[int, ...]
    is_forced: bool
    left_out: int = 0  # how many sites a long path has lost from its start


class Tracer:
    """A finder of chains. `looked_at` gathers the sites on which its answers depend."""

    def __init__(self, result: DenseResult) -> None:
        self._result, self._network, self._solution = result, result.network, result.solution
        self.looked_at: set[int] = set()

    def trace(self, ends: Sequence[End], instead: DimOrder | None) -> Chain:
        """Why these ends of one wire have their order, and not the order `instead`."""
        self.looked_at.update(end.site for end in ends)
        if self._result.strategy == "propagate":
            return self._follow(ends[0], self._result.record.spread_from)
        chain = None if instead is None else self._refusal(ends, instead)
        if chain is None and self._result.strategy == "optimal":
            if (ways := self._way_to_demand(ends[0].site)) is None:
                self.looked_at.add(ANYWHERE)
            chain = self._follow(ends[0], self._towards_demand if ways is None else ways)
        return chain or Chain(ends[0], (), self._network.sites[ends[0].site].choices.is_fixed)

    def _refusal(self, ends: Sequence[End], instead: DimOrder) -> Chain | None:
        """Offer the other order to the copy-free surroundings, nearest first, until a site cannot take it."""
        queue: deque[tuple[End, DimOrder, tuple[int, ...]]] = deque((end, instead, ()) for end in ends)
        seen, most = {end.site for end in ends}, _MOST_VISITS[self._result.strategy]
        while queue and len(seen) < most:
            end, order, path = queue.popleft()
            self.looked_at.add(end.site)
            option = self._network.sites[end.site].choices.fit((end.port, order))
            if option is None:
                return Chain(end, path, is_forced=True)
            for own, other in self._joined(end.site):
                if other.site not in seen and option[own.port] != self._solution[own.site][own.port]:
                    seen.add(other.site)
                    queue.append((other, option[own.port], (end.site, *path)))
                    if len(seen) >= most:
                        return None
        return None

    def _way_to_demand(self, start: int) -> Mapping[int, Trail] | None:
        """From a site near by without a choice, or failing that with a limited one; None if one is far to seek."""
        queue, came_by, is_whole = [start], dict[int, tuple[int, End] | None]({start: None}), True
        for site in queue:
            self.looked_at.add(site)
            if self._network.sites[site].choices.is_fixed:
                break
            for own, wire in self._network.wired_ends(site):
                if len(wire.readers) + len(queue) > _MOST_VISITS["optimal"]:
                    is_whole = False
                    continue
                for other in self._alike(own, wire):
                    if other.site not in came_by:
                        came_by[other.site] = site, other
                        queue.append(other.site)
        else:
            if not is_whole:
                return None
            site = next(filter(self._is_demanding, queue), start)
        parents = {}
        while step := came_by[site]:
            site, parents[step[0]] = step
        return trails(parents)

    def _joined(self, site: int) -> Iterator[tuple[End, End]]:
        """This site's ends, each with another site's that has the same tensor in the same order."""
        return ((own, other) for own, wire in self._network.wired_ends(site) for other in self._alike(own, wire))

    def _alike(self, own: End, wire: Wire) -> Iterator[End]:
        solution = self._solution
        order = solution[own.site][own.port]
        is_direct = order == solution[wire.writer.site][wire.writer.port]
        others = [wire.writer] if is_direct and own != wire.writer else wire.readers
        return (other for other in others if solution[other.site][other.port] == order)

    def _follow(self, end: End, ways: Mapping[int, Trail]) -> Chain:
        way, path = ways.get(end.site), list[int]()
        cause, length = (way.cause, way.length) if way else (end, 0)
        while way and len(path) < _LONGEST_PATH:
            path.append(end.site)
            end = way.previous
            way = ways.get(end.site)
        self.looked_at.update(path, (cause.site,))
        return Chain(cause, tuple(path[::-1]), self._is_demanding(cause.site), length - len(path))

    def _is_demanding(self, index: int) -> bool:
        return self._network.sites[index].choices.is_demanding

    @cached_property
    def _towards_demand(self) -> dict[int, Trail]:
        """For each site, a step towards the nearest one without a choice, or failing that with a limited one."""
        sites = range(len(self._network.sites))
        fixed = [index for index in sites if self._network.sites[index].choices.is_fixed]
        parents: dict[int, End] = {}
        seen: set[int] = set()
        for roots in (fixed, filter(self._is_demanding, sites)):
            queue = [root for root in roots if root not in seen]
            seen.update(queue)
            for site in queue:
                for own, other in self._joined(site):
                    if other.site not in seen:
                        seen.add(other.site)
                        parents[other.site] = own
                        queue.append(other.site)
        return trails(parents)
