"""What a runtime's tuner is asked, and what it finds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from layoutlab.cost.time import Stopwatch
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds
from layoutlab.timing.measurement import machine_name
from layoutlab.timing.tuning.budget import Budget
from layoutlab.timing.tuning.contest import Contest

AS_WRITTEN, FEWEST_BYTES = "as written", "fewest bytes"


class Task(NamedTuple):
    """What to tune. `request` asks for the model as written, under the user's pins."""

    graph: TypedGraph
    request: Request
    feeds: Feeds | None
    threads: int | None
    budget: Budget


@dataclass(frozen=True, eq=False)
class Candidate:
    """A plan that might be the fastest, or the `failure` that keeps it out of the race.

    `advice` says in one clause what to change, which takes so many `edits`. A candidate that turned out to be the
    `same_as` an earlier one is raced only once. `predicted` is the sum of its kernels' measured seconds.
    """

    name: str
    result: Result | None
    advice: str = ""
    edits: int = 0
    predicted: float | None = None
    failure: str | None = None
    same_as: str | None = None


@dataclass(frozen=True, eq=False)
class Tuning:
    """The candidates, of which the first is the model as written, and how they did.

    `edits` say how to make the winner in the model's source. Unless it `is_verified`, a note says why its results were
    not compared. Where kernels were timed, the `stopwatch` predicts any other plan of the graph.
    """

    candidates: Sequence[Candidate]
    contest: Contest
    runtime: str
    threads: int | None
    is_verified: bool
    edits: Sequence[str] = ()
    notes: Sequence[str] = ()
    stopwatch: Stopwatch | None = field(default=None, repr=False)
    seconds: float = 0.0  # that tuning took
    feeds: Feeds | None = None
    asked_threads: int | None = None
    machine: str = field(default_factory=machine_name)

    @property
    def winner(self) -> Candidate:
        return next(each for each in self.candidates if each.name == self.contest.winner)

    @property
    def result(self) -> Result:
        assert self.winner.result is not None
        return self.winner.result

    def is_for(self, asked: Request) -> bool:
        """Whether it answers this request for the model as written, at whatever level and with any passes."""
        own = self.result.request.with_strategy("current")
        return own.with_optimization_level(asked.optimization_level).with_passes(asked.passes) == asked

    def __getstate__(self) -> dict[str, object]:
        """A stopwatch holds the runtime's own objects, and its times are true of this process alone."""
        return {**self.__dict__, "stopwatch": None}


def runnable(candidates: Iterable[Candidate]) -> list[Candidate]:
    return [candidate for candidate in candidates if candidate.failure is None and candidate.same_as is None]
