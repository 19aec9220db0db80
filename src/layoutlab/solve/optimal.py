"""Strategy `optimal`: the least cost under the target's model, with a lower bound."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from time import monotonic

from layoutlab.progress import reached
from layoutlab.solve.candidates import Candidate, candidate_options
from layoutlab.solve.components import Fixed, Puzzle, puzzles
from layoutlab.solve.current import solve_current
from layoutlab.solve.network import End, Network, Solution, copy_bytes
from layoutlab.solve.program import solve_program
from layoutlab.solve.propagate import solve_propagate
from layoutlab.solve.result import Bound
from layoutlab.tensor.orders import DimOrder

TIME_LIMIT = 30.0  # seconds, for a whole network
_MOST_REMEMBERED = 4096


@dataclass(frozen=True)
class _Solved:
    picks: Sequence[Candidate] | None
    bound: Bound
    finished: bool


_remembered: dict[Puzzle, _Solved] = {}


def solve_optimal(network: Network) -> tuple[Solution, Bound]:
    graph, deadline = network.graph, monotonic() + TIME_LIMIT
    solution = solve_current(network)
    simpler = cache(lambda: (solve_current(network), solve_propagate(network)[0]))
    moved = (graph.nodes[name] for name in network.forced_moves)
    least = sum(copy_bytes(graph, node.reads[0] or "", graph.trips[node.name]) or 0 for node in moved)
    over_all_orders = True
    for number, (sites, puzzle) in enumerate(puzzles(network), 1):
        reached(f"Solving for the optimum: part {number:,}")
        solved = _solve(puzzle, max(deadline - monotonic(), 0))
        plans = [] if solved.picks is None else [solved.picks]
        if not (solved.finished and solved.bound.over_all_orders):  # then a simpler strategy might still be better
            plans += [[whole[site] for site in sites] for whole in simpler()]
        best = min(plans, key=partial(_cost, puzzle))
        for site, option in zip(sites, best, strict=True):
            solution[site] = option
        least += min(solved.bound.bytes, _cost(puzzle, best))
        over_all_orders &= solved.bound.over_all_orders or solved.bound.bytes == 0
    return solution, Bound(least, over_all_orders)


def _solve(puzzle: Puzzle, seconds: float) -> _Solved:
    """Always from a cold start, so that the answer depends on the puzzle alone."""
    if (solved := _remembered.get(puzzle)) is not None:
        return solved
    defaults = [piece.choices.default for piece in puzzle.pieces]
    if not defaults or (_cost(puzzle, defaults, unknown=1) == 0 and _wins_every_tie(puzzle)):
        return _Solved(defaults, Bound(_cost(puzzle, defaults), True), True)
    candidates, complete = candidate_options(puzzle)
    answer = solve_program(puzzle, candidates, seconds)
    solved = _Solved(answer.picks, Bound(answer.bound, complete), answer.finished)
    if answer.finished:
        if len(_remembered) >= _MOST_REMEMBERED:
            _remembered.clear()
        _remembered[puzzle] = solved
    return solved


def _wins_every_tie(puzzle: Puzzle) -> bool:
    return all(
        wanted in (None, order)
        for piece in puzzle.pieces
        for wanted, order in zip(piece.preferred, piece.choices.default, strict=True)
    )


def _cost(puzzle: Puzzle, picks: Sequence[Candidate], unknown: int = 0) -> int:
    """The solver's own view of the cost. The plan's figure comes from `costs`, and is compared with the bound."""

    def order(end: End | Fixed) -> DimOrder | None:
        return end.order if isinstance(end, Fixed) else picks[end.site][end.port]

    cost = sum(piece.cost(pick) or 0 for piece, pick in zip(puzzle.pieces, picks, strict=True))
    for link in puzzle.links:
        written = order(link.writer) or ()
        copies = [link.copy_cost(o) for o in set(map(order, link.readers)) if o is not None and o != written]
        cost += sum(unknown if size is None else size for size in copies)
        cost += link.price.padding(written) if link.price else 0
    return cost
