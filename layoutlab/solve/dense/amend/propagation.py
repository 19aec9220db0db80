"""`propagate` under pins, without running it all again.

A run is a series of floods: a seed, and the sites that its orders reach. A flood of the run without pins stays as it
was, unless one of its sites has lost the way by which it was reached, or it can now reach a site that it could not.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from heapq import heappop, heappush
from typing import TypeAlias, TypeVar, cast

from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.solve.dense.amend.network import PinnedNetwork
from layoutlab.solve.dense.problem.choices import Option
from layoutlab.solve.dense.problem.network import End, Solution
from layoutlab.solve.dense.result import DenseResult
from layoutlab.solve.dense.strategies.decisions import Decision, Propagated
from layoutlab.solve.dense.strategies.propagate import flood, propagate_among, ranks, solve_propagate
from layoutlab.solve.dense.strategies.trails import Record, Trail, trails_of
from layoutlab.support.patched import PatchedDict, PatchedList

_Doubt = TypeVar("_Doubt")
_Turn: TypeAlias = tuple[tuple[int, int], int]  # a seed's rank and number


def amended_propagation(network: PinnedNetwork, base: DenseResult) -> tuple[Solution, Record]:
    target, solution = network.target, PatchedList(base.solution, len(network.sites))
    if target.tiler.precedence or any(demand.spreads_back for demand in target.demands):
        # There all orders travel at once, or off the wires, so a run does not fall into floods.
        decided, steps = propagate_among(network, network.sites, range(len(network.sites)))
    else:
        decided, steps = _Rerun(network, base).run()
    for site, option in decided.items():
        solution[site] = option
    return solution, _AmendedRecord(network, base.record, steps)


class _AmendedRecord(Record):
    """It is given the steps of the floods that were run again."""

    def __init__(self, network: PinnedNetwork, base: Record, steps: Sequence[Decision]) -> None:
        super().__init__(steps)
        self._network, self._base = network, base

    @cached_property
    def steps(self) -> Sequence[Decision]:
        return solve_propagate(self._network)[1].steps

    @cached_property
    def spread_from(self) -> Mapping[int, Trail]:
        found = PatchedDict(self._base.spread_from)
        found.update(trails_of(self._steps))
        for step in self._steps:
            if step.action == "seed":
                del found[step.site]
        return found


class _Floods:
    """Of a run without pins: each site's seed and the step that reached it, each seed's sites, and each site's next."""

    def __init__(self, steps: Sequence[Decision]) -> None:
        self.seed_of: dict[int, int] = {}
        self.reached_by: dict[int, End] = {}
        self.members: dict[int, list[int]] = {}
        self.onward: dict[int, list[int]] = {}
        for action, site, origin, _ in steps:
            if origin is None:
                self.seed_of[site], self.members[site] = site, [site]
            elif action == "spread":
                self.seed_of[site], self.reached_by[site] = self.seed_of[origin.site], origin
                self.members[self.seed_of[site]].append(site)
                self.onward.setdefault(origin.site, []).append(site)


@per_graph
def _floods_of(_: TypedGraph, record: Record) -> _Floods:
    return _Floods(record.steps)


class _Rerun:
    """Goes through just those turns at which something may differ."""

    def __init__(self, network: PinnedNetwork, base: DenseResult) -> None:
        self._network, self._before = network, base.solution
        self._floods = _floods_of(base.graph, base.record)
        self._ranks, self._ranks_before = ranks(network), ranks(network.base)
        self._outcome = Propagated({}, [])
        self._now: _Turn = (-1, 0), 0
        self._turns: list[_Turn] = []
        self._dropped: set[int] = set()
        self._cut_off = defaultdict[int, list[int]](list)  # by seed: its sites that may have lost their way
        self._openings = defaultdict[int, list[tuple[End, End]]](list)  # by seed: its ends that face a free site's

    def run(self) -> Propagated:
        network, floods = self._network, self._floods
        for site in network.sites.patch:
            self._free(site)
        for site in network.touched:
            if site in floods.reached_by and network.base.port(floods.reached_by[site]).tensor in network.pins:
                self._watch(self._cut_off, floods.seed_of[site]).append(site)
        while self._turns:
            if (turn := heappop(self._turns)) > self._now:
                self._now = turn
                self._take_turn(*turn)
        return self._outcome

    def _take_turn(self, rank: tuple[int, int], seed: int) -> None:
        decided, steps = self._outcome
        floods, members = self._floods, list[int]()
        if seed in floods.members and rank == self._ranks_before[seed]:
            if self._stays(seed):
                return
            self._dropped.add(seed)
            members = floods.members[seed]
        if self._settled_as(seed) is None:
            first = len(steps)
            flood(self._network, self._network.sites, seed, self._outcome, self._settled_as)
            for site in [step.site for step in steps[first:] if step.action != "stop"]:
                for other in floods.onward.get(site, ()):
                    if other not in decided and floods.seed_of[other] not in self._dropped:
                        self._watch(self._cut_off, floods.seed_of[other]).append(other)
        for site in members:
            if site not in decided:
                self._free(site)

    def _stays(self, seed: int) -> bool:
        decided, sites = self._outcome.decided, self._network.sites
        if any(site not in decided for site in self._cut_off[seed]):
            return False
        return not any(
            sites[free.site].choices.fit((free.port, self._before[own.site][own.port] or ())) is not None
            for own, free in self._openings[seed]
            if own.site not in decided and free.site not in decided
        )

    def _settled_as(self, site: int) -> Option | None:
        """By this turn."""
        if (option := self._outcome.decided.get(site)) is not None:
            return option
        seed = self._floods.seed_of.get(site)
        is_settled = seed is not None and seed not in self._dropped and (self._ranks_before[seed], seed) < self._now
        return cast("Option", self._before[site]) if is_settled else None

    def _free(self, site: int) -> None:
        """It is new, or its flood has not reached it again. So a later flood may, or else it is a seed."""
        heappush(self._turns, (self._ranks[site], site))
        if self._network.sites[site].choices.is_fixed:
            return
        for offer in self._network.offers[site]:
            if (seed := self._floods.seed_of.get(offer.other.site)) is not None:
                self._watch(self._openings, seed).append((offer.other, offer.end))

    def _watch(self, doubts: defaultdict[int, list[_Doubt]], seed: int) -> list[_Doubt]:
        """That flood's list, which is looked at in its turn."""
        if not doubts[seed]:
            heappush(self._turns, (self._ranks_before[seed], seed))
        return doubts[seed]
