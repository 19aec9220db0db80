"""`propagate` under pins, without running all of it again.

A spread tree of the run without pins stays as it was, unless one of its variables has lost the path by which it was
reached, or it can now reach a variable that it could not. Even then a large symmetric tree keeps its options, and only
its steps differ. Those are worked out when a reason needs them.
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
from layoutlab.solve.dense.incremental.network import PinnedNetwork
from layoutlab.solve.dense.incremental.trees import NEAR, SpreadTree, trees_by_variable
from layoutlab.solve.dense.problem.choices import Option
from layoutlab.solve.dense.problem.network import Endpoint, Solution
from layoutlab.solve.dense.result import DenseResult
from layoutlab.solve.dense.strategies.decisions import Decision, Propagated
from layoutlab.solve.dense.strategies.propagate import decide_seed, propagate_among, ranks, solve_propagate, spread
from layoutlab.solve.dense.strategies.provenance import PropagationLog, Provenance, provenances_of
from layoutlab.support.patched import PatchedDict, PatchedList

_FIRST_STEPS = 8  # after so many variables, a spread checks whether it can reuse a later tree
_MOST_PIECES = 256
_Change = TypeVar("_Change")
_Turn: TypeAlias = tuple[tuple[int, int], int]  # a seed's rank and number


def updated_propagation(network: PinnedNetwork, base: DenseResult) -> tuple[Solution, PropagationLog]:
    target, solution = network.target, PatchedList(base.solution, len(network.variables))
    if target.tiler.precedence or any(demand.spreads_back for demand in target.demands):
        # There all orders travel at once, or not along edges, so a run does not fall into trees.
        outcome, has_steps = propagate_among(network, network.variables, range(len(network.variables))), True
    else:
        rerun = _Rerun(network, base, may_reuse=True)
        outcome, has_steps = rerun.run(), not rerun.reused
    for variable, option in outcome.decided.items():
        solution[variable] = option
    return solution, _IncrementalLog(network, base, outcome.steps if has_steps else None)


class _IncrementalLog(PropagationLog):
    """The log of a run with pins, made on demand. `own` are the steps of the trees that differ, if they are known."""

    def __init__(self, network: PinnedNetwork, base: DenseResult, own: Sequence[Decision] | None) -> None:
        self._network, self._base, self._own = network, base, own

    @cached_property
    def steps(self) -> Sequence[Decision]:
        return solve_propagate(self._network)[1].steps

    @cached_property
    def spread_from(self) -> Mapping[int, Provenance]:
        own = _Rerun(self._network, self._base, may_reuse=False).run().steps if self._own is None else self._own
        found = PatchedDict(self._base.record.spread_from)
        for variable, provenance in provenances_of(own).items():
            found[variable] = provenance
        for step in own:
            if step.action == "seed":
                del found[step.variable]
        return found


@per_graph
def _trees_of(_: TypedGraph, base: DenseResult) -> dict[int, SpreadTree]:
    return trees_by_variable(base.network, base.solution, base.record.steps)


class _Rerun:
    """A run of `propagate` that visits only the seeds at which something may differ from the run without pins.

    A tree in `reused` has kept its options without being run, except at the variables listed there.
    """

    def __init__(self, network: PinnedNetwork, base: DenseResult, *, may_reuse: bool) -> None:
        self._network, self._before, self._may_reuse = network, base.solution, may_reuse
        self._tree_of = _trees_of(base.graph, base)
        self._ranks, self._ranks_before = ranks(network), ranks(network.base)
        self._outcome = Propagated({}, [])
        self._now: _Turn = (-1, 0), 0
        self._turns: list[_Turn] = []
        self._dropped: set[SpreadTree] = set()
        self.reused: dict[SpreadTree, set[int]] = {}
        # By tree: its variables that may have lost their path, and its endpoints that face a free variable's.
        self._cut_off = defaultdict[SpreadTree, list[int]](list)
        self._openings = defaultdict[SpreadTree, list[tuple[Endpoint, Endpoint]]](list)

    def run(self) -> Propagated:
        network = self._network
        self._take(network.variables.patch)
        for variable in network.variables.patch:
            self._free(variable)
        for variable in network.touched:
            own = self._tree_of.get(variable)
            if own and variable != own.seed and network.base.port(own.reached_by[variable]).tensor in network.pins:
                self._watch(self._cut_off, own).append(variable)
        while self._turns:
            if (turn := heappop(self._turns)) > self._now:
                self._now = turn
                self._take_turn(turn[1])
        return self._outcome

    def _take_turn(self, seed: int) -> None:
        own, decided, dropped = self._tree_of.get(seed), self._outcome.decided, list[int]()
        if own and own not in self._dropped and self._turn_of(own) == self._now:
            if all(variable in decided for variable in self._cut_off[own]) and not self._has_opening(own):
                return
            if seed not in decided and self._reuse(own, {seed}):
                return
            self._dropped.add(own)
            dropped = own.variables
        if self._settled_as(seed) is None:
            pending = [decide_seed(self._network.variables, seed, self._outcome)]
            self._take(pending)
            self._spread_pending(pending, _FIRST_STEPS)
            if pending and not self._reuses_later_tree(pending):
                self._spread_pending(pending, inf)
        for variable in dropped:
            if variable not in decided:
                self._free(variable)

    def _spread_pending(self, pending: list[int], most: float) -> None:
        steps, first = self._outcome.steps, len(self._outcome.steps)
        spread(self._network, self._network.variables, pending, self._outcome, self._settled_as, most)
        self._take([step.variable for step in steps[first:] if step.action == "spread"])

    def _reuses_later_tree(self, pending: list[int]) -> bool:
        """Finish the current spread by reusing a later tree that it has entered. False if that is not possible."""
        own, decided = self._tree_of.get(pending[0]), self._outcome.decided
        if own is None or own in self._dropped:
            return False
        is_alike = (
            variable in own and not self._is_new(variable) and decided[variable] == self._before[variable]
            for variable in pending
        )
        return all(is_alike) and self._reuse(own, set(pending))

    def _reuse(self, own: SpreadTree, sources: set[int]) -> bool:
        """Keep the options of the tree's variables that `sources` reach.

        False if the tree has to be run to know them.
        """
        network, decided = self._network, self._outcome.decided
        if not self._may_reuse or len(own.variables) <= NEAR or own.contested is None:
            return False
        if self._has_opening(own, sources) or any(self._settled_as(variable) is None for variable in own.contested):
            return False

        def is_gap(variable: int) -> bool:
            return variable not in sources and (
                variable in decided or self._is_new(variable) or network.variables[variable].choices.is_fixed
            )

        after_seed = own.onward[own.seed] if is_gap(own.seed) else [own.seed]
        roots = set(filterfalse(is_gap, [*after_seed, *self._cut_off[own]]))
        unreached = own.unreached(network, sources, roots, is_gap) if len(roots) <= _MOST_PIECES else None
        if unreached is None:
            return False
        self._dropped.add(own)
        self.reused[own] = unreached | ({own.seed} if is_gap(own.seed) else set())
        for variable in self.reused[own].difference(decided):
            self._free(variable)
        return True

    def _has_opening(self, own: SpreadTree, pending: Container[int] = ()) -> bool:
        decided, variables = self._outcome.decided, self._network.variables
        return any(
            variables[free.variable].choices.fit((free.port, self._before[end.variable][end.port] or ())) is not None
            for end, free in self._openings[own]
            if (end.variable not in decided or end.variable in pending) and free.variable not in decided
        )

    def _settled_as(self, variable: int) -> Option | None:
        """The option that a variable has at the current turn; None if it is still undecided."""
        if (option := self._outcome.decided.get(variable)) is not None or self._is_new(variable):
            return option
        own = self._tree_of[variable]
        if own in self._dropped:
            is_settled = own in self.reused and variable not in self.reused[own]
        else:
            is_settled = self._turn_of(own) < self._now
        return cast("Option", self._before[variable]) if is_settled else None

    def _is_new(self, variable: int) -> bool:
        return variable in self._network.variables.patch

    def _turn_of(self, own: SpreadTree) -> _Turn:
        return self._ranks_before[own.seed], own.seed

    def _take(self, variables: Iterable[int]) -> None:
        """Note that these variables are decided otherwise, so their old trees no longer pass through them."""
        for variable in variables:
            if (own := self._tree_of.get(variable)) and own not in self._dropped and variable in own.onward:
                self._watch(self._cut_off, own).extend(own.onward[variable])

    def _free(self, variable: int) -> None:
        """Queue a variable that is new, or that its tree has not reached again.

        A later tree may reach it, or it is a seed.
        """
        heappush(self._turns, (self._ranks[variable], variable))
        if self._network.variables[variable].choices.is_fixed:
            return
        for arc in self._network.arcs[variable]:
            if (own := self._tree_of.get(arc.other.variable)) and own not in self._dropped:
                self._watch(self._openings, own).append((arc.other, arc.end))

    def _watch(self, changes: defaultdict[SpreadTree, list[_Change]], own: SpreadTree) -> list[_Change]:
        """Queue the tree's turn if need be, and return its list of changes to look at then."""
        if not changes[own]:
            heappush(self._turns, self._turn_of(own))
        return changes[own]
