"""`propagate` under pins, without running it all again.

A flood of the run without pins stays as it was, unless one of its sites has lost the way by which it was reached, or it
can now reach a site that it could not. Even then a large even flood keeps its options, and only its steps differ. Those
are worked out when a reason needs them.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import filterfalse
from math import inf
from typing import TypeAlias, TypeVar, cast

from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.solve.dense.amend.floods import NEAR, Flood, floods_by_site
from layoutlab.solve.dense.amend.network import PinnedNetwork
from layoutlab.solve.dense.problem.choices import Option
from layoutlab.solve.dense.problem.network import End, Solution
from layoutlab.solve.dense.result import DenseResult
from layoutlab.solve.dense.strategies.decisions import Decision, Propagated
from layoutlab.solve.dense.strategies.propagate import flood, propagate_among, ranks, solve_propagate, sow
from layoutlab.solve.dense.strategies.trails import Record, Trail, trails_of
from layoutlab.support.patched import PatchedDict, PatchedList

_FIRST_STEPS = 8  # after so many sites, a flood is asked whether the rest of it is a sweep
_MOST_PIECES = 256
_Doubt = TypeVar("_Doubt")
_Turn: TypeAlias = tuple[tuple[int, int], int]  # a seed's rank and number


def amended_propagation(network: PinnedNetwork, base: DenseResult) -> tuple[Solution, Record]:
    target, solution = network.target, PatchedList(base.solution, len(network.sites))
    if target.tiler.precedence or any(demand.spreads_back for demand in target.demands):
        # There all orders travel at once, or off the wires, so a run does not fall into floods.
        outcome, is_told = propagate_among(network, network.sites, range(len(network.sites))), True
    else:
        rerun = _Rerun(network, base, may_sweep=True)
        outcome, is_told = rerun.run(), not rerun.swept
    for site, option in outcome.decided.items():
        solution[site] = option
    return solution, _AmendedRecord(network, base, outcome.steps if is_told else None)


class _AmendedRecord(Record):
    """`own` are the steps of the floods that differ, if they are known."""

    def __init__(self, network: PinnedNetwork, base: DenseResult, own: Sequence[Decision] | None) -> None:
        self._network, self._base, self._own = network, base, own

    @cached_property
    def steps(self) -> Sequence[Decision]:
        return solve_propagate(self._network)[1].steps

    @cached_property
    def spread_from(self) -> Mapping[int, Trail]:
        own = _Rerun(self._network, self._base, may_sweep=False).run().steps if self._own is None else self._own
        found = PatchedDict(self._base.record.spread_from)
        for site, trail in trails_of(own).items():
            found[site] = trail
        for step in own:
            if step.action == "seed":
                del found[step.site]
        return found


@per_graph
def _floods_of(_: TypedGraph, base: DenseResult) -> dict[int, Flood]:
    return floods_by_site(base.network, base.solution, base.record.steps)


class _Rerun:
    """Goes through just those turns at which something may differ.

    A flood that is `swept` has kept its options without being run, but at the sites listed there.
    """

    def __init__(self, network: PinnedNetwork, base: DenseResult, *, may_sweep: bool) -> None:
        self._network, self._before, self._may_sweep = network, base.solution, may_sweep
        self._flood_of = _floods_of(base.graph, base)
        self._ranks, self._ranks_before = ranks(network), ranks(network.base)
        self._outcome = Propagated({}, [])
        self._now: _Turn = (-1, 0), 0
        self._turns: list[_Turn] = []
        self._dropped: set[Flood] = set()
        self.swept: dict[Flood, set[int]] = {}
        self._cut_off = defaultdict[Flood, list[int]](list)  # its sites that may have lost their way
        self._openings = defaultdict[Flood, list[tuple[End, End]]](list)  # its ends that face a free site's

    def run(self) -> Propagated:
        network = self._network
        self._take(network.sites.patch)
        for site in network.sites.patch:
            self._free(site)
        for site in network.touched:
            own = self._flood_of.get(site)
            if own and site != own.seed and network.base.port(own.reached_by[site]).tensor in network.pins:
                self._watch(self._cut_off, own).append(site)
        while self._turns:
            if (turn := heappop(self._turns)) > self._now:
                self._now = turn
                self._take_turn(turn[1])
        return self._outcome

    def _take_turn(self, seed: int) -> None:
        own, decided, dropped = self._flood_of.get(seed), self._outcome.decided, list[int]()
        if own and own not in self._dropped and self._turn_of(own) == self._now:
            if all(site in decided for site in self._cut_off[own]) and not self._has_opening(own):
                return
            if seed not in decided and self._sweep(own, {seed}):
                return
            self._dropped.add(own)
            dropped = own.sites
        if self._settled_as(seed) is None:
            pending = [sow(self._network.sites, seed, self._outcome)]
            self._take(pending)
            self._flood(pending, _FIRST_STEPS)
            if pending and not self._enters_a_flood(pending):
                self._flood(pending, inf)
        for site in dropped:
            if site not in decided:
                self._free(site)

    def _flood(self, pending: list[int], most: float) -> None:
        steps, first = self._outcome.steps, len(self._outcome.steps)
        flood(self._network, self._network.sites, pending, self._outcome, self._settled_as, most)
        self._take([step.site for step in steps[first:] if step.action == "spread"])

    def _enters_a_flood(self, pending: list[int]) -> bool:
        """Whether all that is left of this flood is a sweep of a later one."""
        own, decided = self._flood_of.get(pending[0]), self._outcome.decided
        if own is None or own in self._dropped:
            return False
        is_alike = (site in own and not self._is_new(site) and decided[site] == self._before[site] for site in pending)
        return all(is_alike) and self._sweep(own, set(pending))

    def _sweep(self, own: Flood, sources: set[int]) -> bool:
        """Settles the flood's sites that these reach, unless it has to be run to tell."""
        network, decided = self._network, self._outcome.decided
        if not self._may_sweep or len(own.sites) <= NEAR or own.rivals is None:
            return False
        if self._has_opening(own, sources) or any(self._settled_as(site) is None for site in own.rivals):
            return False

        def is_gap(site: int) -> bool:
            return site not in sources and (
                site in decided or self._is_new(site) or network.sites[site].choices.is_fixed
            )

        after_seed = own.onward[own.seed] if is_gap(own.seed) else [own.seed]
        tops = set(filterfalse(is_gap, [*after_seed, *self._cut_off[own]]))
        stranded = own.stranded(network, sources, tops, is_gap) if len(tops) <= _MOST_PIECES else None
        if stranded is None:
            return False
        self._dropped.add(own)
        self.swept[own] = stranded | ({own.seed} if is_gap(own.seed) else set())
        for site in self.swept[own].difference(decided):
            self._free(site)
        return True

    def _has_opening(self, own: Flood, pending: Container[int] = ()) -> bool:
        decided, sites = self._outcome.decided, self._network.sites
        return any(
            sites[free.site].choices.fit((free.port, self._before[end.site][end.port] or ())) is not None
            for end, free in self._openings[own]
            if (end.site not in decided or end.site in pending) and free.site not in decided
        )

    def _settled_as(self, site: int) -> Option | None:
        """By this turn."""
        if (option := self._outcome.decided.get(site)) is not None or self._is_new(site):
            return option
        own = self._flood_of[site]
        if own in self._dropped:
            is_settled = own in self.swept and site not in self.swept[own]
        else:
            is_settled = self._turn_of(own) < self._now
        return cast("Option", self._before[site]) if is_settled else None

    def _is_new(self, site: int) -> bool:
        return site in self._network.sites.patch

    def _turn_of(self, own: Flood) -> _Turn:
        return self._ranks_before[own.seed], own.seed

    def _take(self, sites: Iterable[int]) -> None:
        """Their floods no longer pass through them."""
        for site in sites:
            if (own := self._flood_of.get(site)) and own not in self._dropped and site in own.onward:
                self._watch(self._cut_off, own).extend(own.onward[site])

    def _free(self, site: int) -> None:
        """It is new, or its flood has not reached it again. So a later flood may, or else it is a seed."""
        heappush(self._turns, (self._ranks[site], site))
        if self._network.sites[site].choices.is_fixed:
            return
        for offer in self._network.offers[site]:
            if (own := self._flood_of.get(offer.other.site)) and own not in self._dropped:
                self._watch(self._openings, own).append((offer.other, offer.end))

    def _watch(self, doubts: defaultdict[Flood, list[_Doubt]], own: Flood) -> list[_Doubt]:
        """That flood's list, which is looked at in its turn."""
        if not doubts[own]:
            heappush(self._turns, self._turn_of(own))
        return doubts[own]
