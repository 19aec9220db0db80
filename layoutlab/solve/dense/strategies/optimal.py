"""Strategy `optimal`: the least cost under the target's model, with a lower bound."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from time import monotonic
from typing import NamedTuple

from layoutlab.plan.result import Bound
from layoutlab.solve.dense.problem.network import Network, Solution
from layoutlab.solve.dense.strategies.candidates import candidates_for
from layoutlab.solve.dense.strategies.current import solve_current
from layoutlab.solve.dense.strategies.elimination import solve_by_elimination
from layoutlab.solve.dense.strategies.encoding import Encoding
from layoutlab.solve.dense.strategies.propagate import solve_propagate
from layoutlab.solve.dense.strategies.spreading import spread_pins
from layoutlab.solve.dense.strategies.subproblems import (
    Candidate,
    Component,
    Subproblem,
    full_update,
    settled_cost,
    subproblems,
)
from layoutlab.support.progress import reached

LEAST_FOR_WARM_START = 64  # variables; a smaller subproblem is solved cold, and cached
LEAST_OPTIONS_TO_ELIMINATE = 12  # for each variable; with fewer the linear program is quick, and can be updated
_MOST_CACHED = 4096


@dataclass(frozen=True)
class Solved:
    """A subproblem's solution.

    It `is_closed` if every order that spreads was a candidate. A large one keeps its encoding, for warm starts.
    """

    picks: Sequence[Candidate] | None
    bound: Bound
    is_closed: bool = True
    encoding: Encoding | None = None


class SolvedPart(NamedTuple):
    """A subproblem of the network, with its answer."""

    component: Component
    solved: Solved


class BoundSum(NamedTuple):
    """The sum of some subproblems' bounds, and how many of them fall short of a full proof."""

    cost: int
    unproven: int
    timed_out: int

    @classmethod
    def of(cls, parts: Iterable[SolvedPart]) -> BoundSum:
        bounds = [part.solved.bound for part in parts]
        unproven = sum(not (each.over_all_orders or each.cost == 0) for each in bounds)
        return cls(sum(each.cost for each in bounds), unproven, sum(each.timed_out for each in bounds))

    def bound(self, network: Network) -> Bound:
        return Bound(settled_cost(network) + self.cost, not self.unproven, bool(self.timed_out))


@dataclass(frozen=True)
class Optimum:
    """The cheapest solution found. Only one that was solved from scratch has its `parts`."""

    solution: Solution
    bound: Bound
    parts: Sequence[SolvedPart] = ()

    @cached_property
    def part_of(self) -> dict[str, int]:
        """For each tensor, the index of its subproblem among `parts`."""
        return {name: place for place, part in enumerate(self.parts) for name in part.component.edges}

    @cached_property
    def bound_sum(self) -> BoundSum:
        return BoundSum.of(self.parts)

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle without the parts, which hold HiGHS's own objects and which only a cached plan needs."""
        return Optimum, (self.solution, self.bound)


_cache: dict[Subproblem, Solved] = {}


def solve_optimal(network: Network, deadline: float) -> Optimum:
    solution, parts = list(solve_current(network)), list[SolvedPart]()
    for part, picks in picked(network, solved_cold(network, network.edges_of, deadline)):
        for variable, option in zip(part.component.places, picks, strict=True):
            solution[variable] = option
        parts.append(part)
    return Optimum(solution, BoundSum.of(parts).bound(network), parts)


def solved_cold(network: Network, tensors: Iterable[str], deadline: float) -> Iterator[SolvedPart]:
    """Solve the subproblems that these tensors are in, without a warm start."""
    return (
        SolvedPart(component, _solve(component.subproblem, deadline)) for component in subproblems(network, tensors)
    )


def picked(network: Network, parts: Iterable[SolvedPart]) -> Iterator[tuple[SolvedPart, Sequence[Candidate]]]:
    """Each part with its options, which never cost more than another strategy's."""
    simpler = cache(lambda: list(_simpler_solutions(network)))
    for count, (component, solved) in enumerate(parts, 1):
        reached(f"Solving for the optimum: part {count:,}")
        best = solved.picks
        if best is None or not _beats_simpler(network, solved):
            plans = [
                *([] if best is None else [best]),
                *([whole[variable] for variable in component.places] for whole in simpler()),
            ]
            best = min(plans, key=component.subproblem.cost)
            solved = replace(
                solved, bound=replace(solved.bound, cost=min(solved.bound.cost, component.subproblem.cost(best)))
            )
        yield SolvedPart(component, solved), best


def _simpler_solutions(network: Network) -> Iterator[Solution]:
    yield solve_current(network)
    yield solve_propagate(network)[0]
    if network.pins:
        yield spread_pins(network).solution


def _beats_simpler(network: Network, solved: Solved) -> bool:
    """Whether the other strategies' plans are among those that were searched."""
    demands = network.target.demands
    holds_them = solved.bound.over_all_orders or (solved.is_closed and not any(d.spreads_back for d in demands))
    return holds_them and not solved.bound.timed_out


def _solve(subproblem: Subproblem, deadline: float) -> Solved:
    """Solve a subproblem from a cold start, so that the answer depends on nothing else."""
    is_small = len(subproblem.variables) < LEAST_FOR_WARM_START
    if is_small and (solved := _cache.get(subproblem)) is not None:
        return solved
    defaults = [variable.choices.default for variable in subproblem.variables]
    if is_small and (not defaults or (subproblem.cost(defaults, unknown=1) == 0 and _defaults_win_ties(subproblem))):
        return Solved(defaults, Bound(subproblem.cost(defaults)))
    if monotonic() >= deadline:
        return Solved(None, Bound(timed_out=True))
    candidates = candidates_for(subproblem)
    if not is_small and candidates.count >= LEAST_OPTIONS_TO_ELIMINATE * len(subproblem.variables):
        picks = solve_by_elimination(
            subproblem, [list(candidates.found[variable]) for variable in range(len(subproblem.variables))]
        )
        if picks is not None:
            return Solved(picks, Bound(subproblem.cost(picks), candidates.hold_an_optimum), candidates.is_closed)
    encoding = Encoding(subproblem, candidates).built(full_update(subproblem))
    solved = solve_encoded(encoding, deadline)
    if solved.bound.timed_out:
        return solved
    if not is_small:
        return replace(solved, encoding=encoding)
    if len(_cache) >= _MOST_CACHED:
        _cache.clear()
    _cache[subproblem] = solved
    return solved


def solve_encoded(encoding: Encoding, deadline: float) -> Solved:
    answer, candidates = encoding.solve(deadline), encoding.candidates
    bound = Bound(answer.bound, candidates.hold_an_optimum, timed_out=not answer.finished)
    return Solved(answer.picks, bound, candidates.is_closed)


def _defaults_win_ties(subproblem: Subproblem) -> bool:
    return all(
        wanted in (None, order)
        for variable in subproblem.variables
        for wanted, order in zip(variable.preferred, variable.choices.default, strict=True)
    )
