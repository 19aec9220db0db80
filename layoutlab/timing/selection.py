"""Choosing the fastest of several candidates from interleaved runs. A child process imports this, so it is light."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from layoutlab.runtimes.budget import NO_TIME, Budget
from layoutlab.runtimes.sessions import cause_of
from layoutlab.support.benchmark import LEAST_GAIN, LEAST_ROUNDS, Benchmark, Speedup, interleave
from layoutlab.support.errors import MeasureError
from layoutlab.support.progress import reached

Run: TypeAlias = Callable[[], object]
LEAST_RUNS = 1.2 * (LEAST_ROUNDS + 2)  # of each candidate, with the warm-up and room for a slow spell
_WORTH_AN_EDIT = 1.015
_IN_REACH = 1.06  # of the leader, after few rounds
_MOST_CONFIRMED = 3
_ROUNDS = (12, 30, 90)  # to screen, to confirm, and to confirm again if the answer is still open
_SHORT_RUN, _MOST_STRETCH = 0.02, 10  # a run of fewer seconds gets more rounds, up to this many times


class Option(NamedTuple):
    """A candidate that is ready to start. `start` loads and verifies it, and returns one run of it.

    Its speed-up is over the option called `baseline`. One that is its own baseline is the model as written.
    """

    name: str
    edits: int
    start: Callable[[], Run]
    baseline: str
    may_win: bool = True


class Standing(NamedTuple):
    """How a candidate did in its last benchmark. `speedup` is over `baseline`, in that same benchmark.

    A machine's speed drifts, so the times of an earlier benchmark are scaled by the drift of the first baseline.
    """

    seconds: float
    spread: float | None
    runs: int
    speedup: Speedup
    baseline: str


@dataclass
class Selection:
    """What the benchmarks showed. Each option is in `standings` or in `failures`.

    `baseline` is the first option that runs: the model as written, unless that fails.
    """

    winner: str
    baseline: str
    standings: dict[str, Standing] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    seconds_per_run: float = 0.0  # a first, rough figure


def select_fastest(options: Sequence[Option], budget: Budget) -> Selection:
    """Screen all options, and then time the best few again, since the best of many is partly the luckiest.

    The first option is the model as written. The others come likeliest first, as the last may find no time, and each
    after its baseline.
    """
    selection, edits = Selection(options[0].name, options[0].name), {each.name: each.edits for each in options}
    runs = _started(options, budget, selection)
    first = selection.winner = selection.baseline = next(iter(runs), selection.baseline)
    baselines = {each.name: each.baseline if each.baseline in runs else first for each in options}
    only_timed = {each.name for each in options if not each.may_win}
    stretch = min(max(_SHORT_RUN / max(selection.seconds_per_run, 1e-9), 1), _MOST_STRETCH)
    for number, rounds in enumerate(_ROUNDS):
        if not runs or budget.left < len(runs) * LEAST_RUNS * selection.seconds_per_run:
            break
        share = 0.5 if number == 0 else 0.9
        benchmark = interleave(runs, share * budget.left, most_rounds=round(rounds * stretch), clock=budget.clock)
        speedups = _record(benchmark, baselines, selection)
        listed = [name for name in speedups if name in only_timed]
        speedups = {name: each for name, each in speedups.items() if name not in only_timed}
        selection.winner = _winner(speedups, edits) or first
        kept = _worth_confirming(speedups, edits)
        runs = {name: runs[name] for each in (first, *kept, *listed) for name in (baselines[each], each)}
        if not kept or (number > 0 and _is_settled(speedups, selection.winner)):
            break
    for name in edits.keys() - selection.standings.keys() - selection.failures.keys():
        selection.failures[name] = NO_TIME
    return selection


def _started(options: Sequence[Option], budget: Budget, selection: Selection) -> dict[str, Run]:
    runs: dict[str, Run] = {}
    starting = 0.0
    for option in options:
        if runs and budget.left < starting + (len(runs) + 1) * LEAST_RUNS * selection.seconds_per_run:
            break
        if not runs and not option.may_win:  # it must not become the baseline
            selection.failures[option.name] = "there is nothing to time it beside"
            continue
        reached(f"Checking the candidate {option.name!r}")
        before = budget.spent
        try:
            run = option.start()
            starting = budget.spent - before
            if not runs:
                selection.seconds_per_run = _seconds_of(run, budget)
        except MeasureError as error:
            selection.failures[option.name] = cause_of(error)
        else:
            runs[option.name] = run
    return runs


def _seconds_of(run: Run, budget: Budget) -> float:
    benchmark = interleave({"": run}, 0, least_rounds=1, warm_up_rounds=1, clock=budget.clock)
    for error in benchmark.failures.values():
        raise MeasureError(f"it raises: {cause_of(error)}")
    return benchmark.seconds("")


def _record(benchmark: Benchmark[str], baselines: Mapping[str, str], selection: Selection) -> dict[str, Speedup]:
    """Enter one benchmark's results. Returns the speed-ups of those that are no baseline."""
    first, standings = selection.baseline, selection.standings
    for name, error in benchmark.failures.items():
        if name == baselines[name]:
            raise MeasureError(f"The model cannot be run again and again, which timing needs: {cause_of(error)}")
        standings.pop(name, None)
        selection.failures[name] = f"it raises: {cause_of(error)}"
    if first in standings:
        drift = benchmark.seconds(first) / standings[first].seconds
        standings.update({name: _scaled(each, drift) for name, each in standings.items()})
    for name, times in benchmark.times.items():
        speedup = benchmark.speedup(name, over=baselines[name])
        standings[name] = Standing(
            benchmark.seconds(name), benchmark.spread(name), len(times), speedup, baselines[name]
        )
    return {name: standings[name].speedup for name in benchmark.times if name != baselines[name]}


def _scaled(standing: Standing, drift: float) -> Standing:
    return standing._replace(seconds=standing.seconds * drift, spread=standing.spread and standing.spread * drift)


def _winner(speedups: Mapping[str, Speedup], edits: Mapping[str, int]) -> str | None:
    """Choose, of those that are faster beyond the noise, the one with the fewest edits that is as good as any."""
    ratios = {name: each.ratio for name, each in speedups.items() if each.is_faster and each.ratio >= LEAST_GAIN}
    equals = [name for name, ratio in ratios.items() if ratio * _WORTH_AN_EDIT >= max(ratios.values())]
    return min(equals, key=lambda name: (edits[name], -ratios[name]), default=None)


def _is_settled(speedups: Mapping[str, Speedup], winner: str) -> bool:
    """Tell whether the answer is clear. A narrow win among several is often luck, and so is a near miss."""
    if winner in speedups:
        return (speedups[winner].low or 0) >= LEAST_GAIN
    return all(each.ratio < LEAST_GAIN for each in speedups.values())


def _worth_confirming(speedups: Mapping[str, Speedup], edits: Mapping[str, int]) -> list[str]:
    """List the fastest of those that may still win, and the simplest of them."""
    hopeful = [name for name, each in speedups.items() if (each.high or each.ratio) >= LEAST_GAIN]
    hopeful.sort(key=lambda name: -speedups[name].ratio)
    near = [name for name in hopeful if speedups[name].ratio * _IN_REACH >= speedups[hopeful[0]].ratio]
    simplest = sorted(near, key=edits.__getitem__)[:1]
    return list(dict.fromkeys([*simplest, *near]))[:_MOST_CONFIRMED]
