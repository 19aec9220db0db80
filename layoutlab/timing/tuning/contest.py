"""Racing candidates as whole runs, and naming the winner. It knows no runtime, and is light enough for a child."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from layoutlab.support.benchmark import LEAST_GAIN, LEAST_ROUNDS, Benchmark, Speedup, interleave
from layoutlab.support.errors import MeasureError
from layoutlab.support.progress import reached
from layoutlab.timing.tuning.budget import Budget

Run: TypeAlias = Callable[[], object]
RUNS_TO_RACE = 1.2 * (LEAST_ROUNDS + 2)  # with the warm-up, and room for a slow spell
NO_TIME = "the budget ran out before it could be tried"
_WORTH_AN_EDIT = 1.015
_IN_REACH = 1.06  # of the leader, after a race of few rounds
_MOST_FINALISTS = 3
_ROUNDS = (12, 30, 90)  # of the heat, the final, and its repeat if the final leaves the answer open
_SHORT_RUN, _MOST_STRETCH = 0.02, 10  # a run of fewer seconds gets more rounds, up to this many times
_LONGEST_CAUSE = 300


class Entry(NamedTuple):
    """A candidate that is ready to start. `start` builds it, checks its results, and returns one run of it."""

    name: str
    edits: int
    start: Callable[[], Run]


class Standing(NamedTuple):
    """How a candidate did in the last race that it ran. `speedup` is over the model as written, in that same race.

    A machine's speed drifts, so the times of an earlier race are scaled by the drift of the model as written.
    """

    seconds: float
    spread: float | None
    runs: int
    speedup: Speedup


@dataclass
class Contest:
    """What the races showed. Each entry is in `standings` or in `failures`, unless there was no time for any race."""

    winner: str
    standings: dict[str, Standing] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    seconds_per_run: float = 0.0  # a first, rough figure


def hold_contest(entries: Sequence[Entry], budget: Budget) -> Contest:
    """The first entry is the model as written. The others come likeliest first, since the last may find no time.

    The winner of a heat among many is partly the luckiest, so its figure comes from a fresh race of the best few.
    """
    written, edits = entries[0].name, {entry.name: entry.edits for entry in entries}
    contest = Contest(written)
    runs = _admitted(entries, budget, contest)
    stretch = min(max(_SHORT_RUN / max(contest.seconds_per_run, 1e-9), 1), _MOST_STRETCH)
    for number, rounds in enumerate(_ROUNDS):
        if budget.left < len(runs) * RUNS_TO_RACE * contest.seconds_per_run:
            break
        share = 0.5 if number == 0 else 0.9
        raced = interleave(runs, share * budget.left, most_rounds=round(rounds * stretch), clock=budget.clock)
        speedups = _enter_results(raced, written, contest)
        contest.winner = _winner(speedups, edits) or written
        runs = {name: runs[name] for name in (written, *_finalists(speedups, edits))}
        if len(runs) == 1 or (number > 0 and _is_settled(speedups, contest.winner)):
            break
    for name in edits.keys() - contest.standings.keys() - contest.failures.keys() - {written}:
        contest.failures[name] = NO_TIME
    return contest


def _admitted(entries: Sequence[Entry], budget: Budget, contest: Contest) -> dict[str, Run]:
    runs: dict[str, Run] = {}
    starting = 0.0
    for entry in entries:
        if runs and budget.left < starting + (len(runs) + 1) * RUNS_TO_RACE * contest.seconds_per_run:
            break
        reached(f"Checking the candidate {entry.name!r}")
        before = budget.spent
        try:
            run = entry.start()
        except MeasureError as error:
            if not runs:
                raise
            contest.failures[entry.name] = cause_of(error)
            continue
        starting = budget.spent - before
        if not runs:
            contest.seconds_per_run = _seconds_of(run, budget)
        runs[entry.name] = run
    return runs


def _seconds_of(run: Run, budget: Budget) -> float:
    before = budget.spent
    try:
        run()
    except Exception as error:  # runtimes' errors share no base class
        raise _not_repeatable(error) from None
    return budget.spent - before


def _enter_results(raced: Benchmark[str], written: str, contest: Contest) -> dict[str, Speedup]:
    """Returns the speedups of the rivals."""
    if written in raced.failures:
        raise _not_repeatable(raced.failures[written])
    for name, error in raced.failures.items():
        contest.standings.pop(name, None)
        contest.failures[name] = f"it raises: {cause_of(error)}"
    if written in contest.standings:
        drift = raced.seconds(written) / contest.standings[written].seconds
        contest.standings = {name: _scaled(each, drift) for name, each in contest.standings.items()}
    speedups = {name: raced.speedup(name, over=written) for name in raced.times}
    for name, speedup in speedups.items():
        contest.standings[name] = Standing(raced.seconds(name), raced.spread(name), len(raced.times[name]), speedup)
    del speedups[written]
    return speedups


def _scaled(standing: Standing, drift: float) -> Standing:
    return standing._replace(seconds=standing.seconds * drift, spread=standing.spread and standing.spread * drift)


def _not_repeatable(error: Exception) -> MeasureError:
    return MeasureError(f"The model as written cannot be run again and again, which timing needs: {cause_of(error)}")


def _winner(speedups: Mapping[str, Speedup], edits: Mapping[str, int]) -> str | None:
    """Of those that are faster beyond the noise, the one with the fewest edits that is as good as any."""
    ratios = {name: each.ratio for name, each in speedups.items() if each.is_faster and each.ratio >= LEAST_GAIN}
    equals = [name for name, ratio in ratios.items() if ratio * _WORTH_AN_EDIT >= max(ratios.values())]
    return min(equals, key=lambda name: (edits[name], -ratios[name]), default=None)


def _is_settled(speedups: Mapping[str, Speedup], winner: str) -> bool:
    """Among several rivals one often wins narrowly by luck, so a narrow win is raced again, as a near miss is."""
    if winner in speedups:
        return (speedups[winner].low or 0) >= LEAST_GAIN
    return all(each.ratio < LEAST_GAIN for each in speedups.values())


def _finalists(speedups: Mapping[str, Speedup], edits: Mapping[str, int]) -> list[str]:
    """The fastest of those that may still win, and the simplest of them."""
    hopeful = [name for name, each in speedups.items() if (each.high or each.ratio) >= LEAST_GAIN]
    hopeful.sort(key=lambda name: -speedups[name].ratio)
    near = [name for name in hopeful if speedups[name].ratio * _IN_REACH >= speedups[hopeful[0]].ratio]
    simplest = sorted(near, key=edits.__getitem__)[:1]
    return list(dict.fromkeys([*simplest, *near]))[:_MOST_FINALISTS]


def cause_of(error: Exception) -> str:
    return " ".join(str(error).split())[:_LONGEST_CAUSE] or type(error).__name__
