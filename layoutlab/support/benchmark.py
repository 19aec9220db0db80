"""Timing several runs in turn, so that a busy machine slows them alike."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from math import comb
from random import Random
from statistics import median, quantiles
from time import perf_counter
from typing import Generic, NamedTuple, Protocol, TypeVar, runtime_checkable

from layoutlab.support.gc import collector_paused
from layoutlab.support.progress import reached

_Name = TypeVar("_Name", bound=Hashable)
CONFIDENCE = 0.95
LEAST_ROUNDS = 6  # the fewest whose extremes hold the median with that confidence
LEAST_GAIN = 1.02  # two copies of one program can differ by nearly this much, from where their memory lies
_MOST_ROUNDS = 1000
_WARM_UP_ROUNDS = 2  # runtimes build kernels in the first run, and settle their memory in the second


@runtime_checkable
class Resettable(Protocol):
    """A run that leaves something behind, such as gradients. `reset` is called before each run, and is not timed."""

    def reset(self) -> None: ...


class Speedup(NamedTuple):
    """How many times as fast one run is as another, with an interval for that. The ends are None after too few runs."""

    ratio: float
    low: float | None
    high: float | None

    @property
    def is_faster(self) -> bool:
        """Whether it is faster beyond the noise."""
        return self.low is not None and self.low > 1

    @property
    def is_slower(self) -> bool:
        """Whether it is slower beyond the noise."""
        return self.high is not None and self.high < 1

    def __str__(self) -> str:
        if self.low is None or self.high is None:
            return f"{self.ratio:.2f} times as fast, from too few runs to tell that from noise"
        if not self.is_faster and not self.is_slower:
            return f"no difference beyond the noise ({self.low:.2f} to {self.high:.2f} times as fast)"
        return f"{self.ratio:.2f} times as fast ({self.low:.2f} to {self.high:.2f})"


@dataclass(frozen=True)
class Benchmark(Generic[_Name]):
    """The seconds that each run took in each round. One that raised is in `failures` instead."""

    times: Mapping[_Name, tuple[float, ...]]
    failures: Mapping[_Name, Exception]

    def seconds(self, name: _Name) -> float:
        """Give the median time of a run."""
        return median(self.times[name])

    def spread(self, name: _Name) -> float | None:
        """The width of the middle half of the times, in seconds. One run has none."""
        if len(self.times[name]) < 2:
            return None
        low, _, high = quantiles(self.times[name], n=4, method="inclusive")
        return high - low

    def speedup(self, name: _Name, over: _Name) -> Speedup:
        """The median of the rounds' own ratios, from which a slow spell of the machine drops out."""
        ratios = sorted(base / own for base, own in zip(self.times[over], self.times[name], strict=True))
        if len(ratios) < LEAST_ROUNDS:
            return Speedup(median(ratios), None, None)
        outside = _left_outside(len(ratios))
        return Speedup(median(ratios), ratios[outside], ratios[-1 - outside])


def _left_outside(count: int) -> int:
    """How many sorted samples an interval for their median may leave out at each end.

    Each sample lies below the true median with a chance of one half, whatever their distribution. So the interval
    misses on one side only if at most that many of `count` fair coins show heads.
    """
    outside, misses = 0, 1
    while 2 * (misses + comb(count, outside + 1)) / 2**count <= 1 - CONFIDENCE:
        outside += 1
        misses += comb(count, outside)
    return outside


def interleave(
    runs: Mapping[_Name, Callable[[], object]],
    seconds: float,
    *,
    least_rounds: int = LEAST_ROUNDS,
    most_rounds: int = _MOST_ROUNDS,
    warm_up_rounds: int = _WARM_UP_ROUNDS,
    clock: Callable[[], float] = perf_counter,
) -> Benchmark[_Name]:
    """Warm the runs up, then take rounds of them while another fits into `seconds`, but `least_rounds` at least.

    Each round has another order, so that no run always finds the caches as one other run left them.
    """
    deadline, shuffler = clock() + seconds, Random(0)
    times: dict[_Name, list[float]] = {name: [] for name in runs}
    failures: dict[_Name, Exception] = {}

    def one_round(stage: str) -> float:
        start = clock()
        for name in shuffler.sample(list(times), len(times)):
            reached(stage)
            try:
                times[name].append(_timed(runs[name], clock))
            except Exception as error:  # runtimes' errors share no base class
                failures[name] = error
                del times[name]
        return clock() - start

    for _ in range(warm_up_rounds):
        latest = one_round("Warming up")
    times = {name: [] for name in times}
    for number in range(most_rounds):
        if not times or (number >= max(least_rounds, 1) and clock() + latest > deadline):
            break
        latest = one_round(f"Timing: round {number + 1}")
    return Benchmark({name: tuple(own) for name, own in times.items()}, failures)


def _timed(run: Callable[[], object], clock: Callable[[], float]) -> float:
    if isinstance(run, Resettable):
        run.reset()
    with collector_paused():
        start = clock()
        run()
        return clock() - start
