"""Strategy `optimal`: the least cost under the target's model, with a lower bound."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from time import monotonic
from typing import NamedTuple

from layoutlab.plan.result import Bound
from layoutlab.solve.dense.problem.network import Network, Solution
from layoutlab.solve.dense.strategies.candidates import candidates_for
from layoutlab.solve.dense.strategies.components import (
    Candidate,
    Excerpt,
    Puzzle,
    amended,
    from_nothing,
    opens_a_site,
    puzzles,
    settled_cost,
    touched_tensors,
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
class _Solved:
    """A puzzle's answer. `is_closed` if every order that spreads was a candidate. A large one keeps its encoding."""

    picks: Sequence[Candidate] | None
    bound: Bound
    is_closed: bool = True
    encoding: Encoding | None = None


class _Part(NamedTuple):
    cut: Excerpt
    solved: _Solved


@dataclass(frozen=True)
class Optimum:
    """The cheapest solution found. Without pins, `part_of` has the place among `parts` of each tensor's puzzle."""

    solution: Solution
    bound: Bound
    parts: list[_Part]
    part_of: dict[str, int]

    def __reduce__(self) -> tuple[object, ...]:
        """The parts hold HiGHS's own objects, and only a remembered plan needs them."""
        return Optimum, (self.solution, self.bound, [], {})


_remembered: dict[Puzzle, _Solved] = {}


def solve_optimal(network: Network, base: Optimum | None, deadline: float) -> Optimum:
    """`base` is the optimum without the network's pins. Only the puzzles that they touch are solved again."""
    if network.priced_kernels or (network.base and network.has_blocks != network.base.has_blocks):
        base = None  # a pin can change the prices of sites that it does not touch
    solution, parts = solve_current(network), list[_Part]()
    touched = sorted({base.part_of[name] for name in touched_tensors(network)}) if base else []
    if base is not None:
        own = solution
        solution = base.solution + own[len(base.solution) :]
        for site in network.touched:
            solution[site] = own[site]
    simpler = cache(lambda: (solve_current(network), solve_propagate(network)[0]))
    for cut, solved in _solved_parts(network, [base.parts[place] for place in touched] if base else None, deadline):
        reached(f"Solving for the optimum: part {len(parts) + 1:,}")
        best = solved.picks
        if best is None or not _beats_simpler(network, solved):
            plans = [*([] if best is None else [best]), *([whole[site] for site in cut.places] for whole in simpler())]
            best = min(plans, key=cut.puzzle.cost)
            solved = replace(solved, bound=replace(solved.bound, cost=min(solved.bound.cost, cut.puzzle.cost(best))))
        for site, option in zip(cut.places, best, strict=True):
            solution[site] = option
        parts.append(_Part(cut, solved))
    kept = [base.parts[place] for place in set(range(len(base.parts))).difference(touched)] if base else []
    bounds = [part.solved.bound for part in (*kept, *parts)]
    bound = Bound(
        settled_cost(network) + sum(each.cost for each in bounds),
        over_all_orders=all(each.over_all_orders or each.cost == 0 for each in bounds),
        timed_out=any(each.timed_out for each in bounds),
    )
    if network.pins:
        return Optimum(solution, bound, [], {})
    return Optimum(solution, bound, parts, {name: n for n, part in enumerate(parts) for name in part.cut.links})


def _beats_simpler(network: Network, solved: _Solved) -> bool:
    """Whether the other strategies' plans are among those that were searched."""
    demands = (*network.target.by_family.values(), *network.target.by_op.values())
    holds_them = solved.bound.over_all_orders or (solved.is_closed and not any(d.spreads_back for d in demands))
    return holds_them and not solved.bound.timed_out


def _solved_parts(network: Network, touched: Sequence[_Part] | None, deadline: float) -> Iterator[_Part]:
    """Of the whole network, or else of these parts of its base."""
    afresh = list(network.wires_of) if touched is None else []
    can_amend = not opens_a_site(network)
    for cut, solved in touched or ():
        if can_amend and solved.encoding is not None:
            amendment = amended(cut, network)
            if (candidates := solved.encoding.candidates.amended(amendment)) is not None:
                encoding = solved.encoding.amended(amendment, candidates)
                yield _Part(cut._replace(puzzle=amendment.puzzle), _run(encoding, deadline))
                continue
        afresh += cut.links
    for cut in puzzles(network, afresh):
        yield _Part(cut, _solve(cut.puzzle, deadline))


def _solve(puzzle: Puzzle, deadline: float) -> _Solved:
    """From a cold start, so that the answer depends on the puzzle alone."""
    is_small = len(puzzle.cells) < LEAST_FOR_WARM_START
    if is_small and (solved := _remembered.get(puzzle)) is not None:
        return solved
    defaults = [cell.choices.default for cell in puzzle.cells]
    if is_small and (not defaults or (puzzle.cost(defaults, unknown=1) == 0 and _wins_every_tie(puzzle))):
        return _Solved(defaults, Bound(puzzle.cost(defaults)))
    if monotonic() >= deadline:
        return _Solved(None, Bound(timed_out=True))
    candidates = candidates_for(puzzle)
    if not is_small and candidates.count >= LEAST_OPTIONS_TO_ELIMINATE * len(puzzle.cells):
        picks = solve_by_elimination(puzzle, [list(candidates.found[cell]) for cell in range(len(puzzle.cells))])
        if picks is not None:
            return _Solved(picks, Bound(puzzle.cost(picks), candidates.hold_an_optimum), candidates.is_closed)
    encoding = Encoding(puzzle, candidates).built(from_nothing(puzzle))
    solved = _run(encoding, deadline)
    if solved.bound.timed_out:
        return solved
    if not is_small:
        return replace(solved, encoding=encoding)
    if len(_remembered) >= _MOST_REMEMBERED:
        _remembered.clear()
    _remembered[puzzle] = solved
    return solved


def _run(encoding: Encoding, deadline: float) -> _Solved:
    answer, candidates = encoding.solve(deadline), encoding.candidates
    bound = Bound(answer.bound, candidates.hold_an_optimum, timed_out=not answer.finished)
    return _Solved(answer.picks, bound, candidates.is_closed)


def _wins_every_tie(puzzle: Puzzle) -> bool:
    return all(
        wanted in (None, order)
        for cell in puzzle.cells
        for wanted, order in zip(cell.preferred, cell.choices.default, strict=True)
    )
