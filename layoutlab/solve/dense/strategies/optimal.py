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
from layoutlab.solve.dense.strategies.components import (
    Candidate,
    Excerpt,
    Puzzle,
    from_nothing,
    puzzles,
    settled_cost,
)
from layoutlab.solve.dense.strategies.current import solve_current
from layoutlab.solve.dense.strategies.elimination import solve_by_elimination
from layoutlab.solve.dense.strategies.encoding import Encoding
from layoutlab.solve.dense.strategies.propagate import solve_propagate
from layoutlab.support.progress import reached

LEAST_FOR_WARM_START = 64  # cells; a smaller puzzle is solved afresh, and remembered
LEAST_OPTIONS_TO_ELIMINATE = 12  # for each cell; with fewer the linear program is quick, and can be amended
_MOST_REMEMBERED = 4096


@dataclass(frozen=True)
class Solved:
    """A puzzle's answer. `is_closed` if every order that spreads was a candidate. A large one keeps its encoding."""

    picks: Sequence[Candidate] | None
    bound: Bound
    is_closed: bool = True
    encoding: Encoding | None = None


class SolvedPart(NamedTuple):
    """A puzzle of the network, with its answer."""

    cut: Excerpt
    solved: Solved


class Tally(NamedTuple):
    """Of some parts: their bounds' sum, and how many fall short of a full proof."""

    cost: int
    unproven: int
    timed_out: int

    @classmethod
    def of(cls, parts: Iterable[SolvedPart]) -> Tally:
        bounds = [part.solved.bound for part in parts]
        unproven = sum(not (each.over_all_orders or each.cost == 0) for each in bounds)
        return cls(sum(each.cost for each in bounds), unproven, sum(each.timed_out for each in bounds))

    def bound(self, network: Network) -> Bound:
        return Bound(settled_cost(network) + self.cost, not self.unproven, bool(self.timed_out))


@dataclass(frozen=True)
class Optimum:
    """The cheapest solution found. Only one that was worked out whole has its `parts`."""

    solution: Solution
    bound: Bound
    parts: Sequence[SolvedPart] = ()

    @cached_property
    def part_of(self) -> dict[str, int]:
        """The place among `parts` of each tensor's puzzle."""
        return {name: place for place, part in enumerate(self.parts) for name in part.cut.links}

    @cached_property
    def tally(self) -> Tally:
        return Tally.of(self.parts)

    def __reduce__(self) -> tuple[object, ...]:
        """The parts hold HiGHS's own objects, and only a remembered plan needs them."""
        return Optimum, (self.solution, self.bound)


_remembered: dict[Puzzle, Solved] = {}


def solve_optimal(network: Network, deadline: float) -> Optimum:
    solution, parts = list(solve_current(network)), list[SolvedPart]()
    for part, picks in picked(network, solved_afresh(network, network.wires_of, deadline)):
        for site, option in zip(part.cut.places, picks, strict=True):
            solution[site] = option
        parts.append(part)
    return Optimum(solution, Tally.of(parts).bound(network), parts)


def solved_afresh(network: Network, tensors: Iterable[str], deadline: float) -> Iterator[SolvedPart]:
    """The puzzles that these tensors are in."""
    return (SolvedPart(cut, _solve(cut.puzzle, deadline)) for cut in puzzles(network, tensors))


def picked(network: Network, parts: Iterable[SolvedPart]) -> Iterator[tuple[SolvedPart, Sequence[Candidate]]]:
    """Each part with its picks, which are never dearer than another strategy's."""
    simpler = cache(lambda: (solve_current(network), solve_propagate(network)[0]))
    for count, (cut, solved) in enumerate(parts, 1):
        reached(f"Solving for the optimum: part {count:,}")
        best = solved.picks
        if best is None or not _beats_simpler(network, solved):
            plans = [*([] if best is None else [best]), *([whole[site] for site in cut.places] for whole in simpler())]
            best = min(plans, key=cut.puzzle.cost)
            solved = replace(solved, bound=replace(solved.bound, cost=min(solved.bound.cost, cut.puzzle.cost(best))))
        yield SolvedPart(cut, solved), best


def _beats_simpler(network: Network, solved: Solved) -> bool:
    """Whether the other strategies' plans are among those that were searched."""
    demands = network.target.demands
    holds_them = solved.bound.over_all_orders or (solved.is_closed and not any(d.spreads_back for d in demands))
    return holds_them and not solved.bound.timed_out


def _solve(puzzle: Puzzle, deadline: float) -> Solved:
    """From a cold start, so that the answer depends on the puzzle alone."""
    is_small = len(puzzle.cells) < LEAST_FOR_WARM_START
    if is_small and (solved := _remembered.get(puzzle)) is not None:
        return solved
    defaults = [cell.choices.default for cell in puzzle.cells]
    if is_small and (not defaults or (puzzle.cost(defaults, unknown=1) == 0 and _wins_every_tie(puzzle))):
        return Solved(defaults, Bound(puzzle.cost(defaults)))
    if monotonic() >= deadline:
        return Solved(None, Bound(timed_out=True))
    candidates = candidates_for(puzzle)
    if not is_small and candidates.count >= LEAST_OPTIONS_TO_ELIMINATE * len(puzzle.cells):
        picks = solve_by_elimination(puzzle, [list(candidates.found[cell]) for cell in range(len(puzzle.cells))])
        if picks is not None:
            return Solved(picks, Bound(puzzle.cost(picks), candidates.hold_an_optimum), candidates.is_closed)
    encoding = Encoding(puzzle, candidates).built(from_nothing(puzzle))
    solved = solve_encoded(encoding, deadline)
    if solved.bound.timed_out:
        return solved
    if not is_small:
        return replace(solved, encoding=encoding)
    if len(_remembered) >= _MOST_REMEMBERED:
        _remembered.clear()
    _remembered[puzzle] = solved
    return solved


def solve_encoded(encoding: Encoding, deadline: float) -> Solved:
    answer, candidates = encoding.solve(deadline), encoding.candidates
    bound = Bound(answer.bound, candidates.hold_an_optimum, timed_out=not answer.finished)
    return Solved(answer.picks, bound, candidates.is_closed)


def _wins_every_tie(puzzle: Puzzle) -> bool:
    return all(
        wanted in (None, order)
        for cell in puzzle.cells
        for wanted, order in zip(cell.preferred, cell.choices.default, strict=True)
    )
