"""What tuning found."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from layoutlab.cost.time import Stopwatch
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.runtimes.machine import machine_name
from layoutlab.runtimes.runtime import Candidate, Settings
from layoutlab.support.spans import Inline
from layoutlab.timing.selection import Selection


@dataclass(frozen=True, eq=False)
class Tuning:
    """The candidates, of which the first is the model as written, and how they did.

    Unless the winner `is_verified`, a note says why its results were not compared. Where kernels were timed, the
    `stopwatch` predicts any other plan of the graph. `seconds` is the time that tuning took.
    """

    candidates: Sequence[Candidate]
    selection: Selection
    runtime: str
    threads: int | None
    is_verified: bool
    settings: Settings
    seconds: float
    notes: Sequence[Inline] = ()
    stopwatch: Stopwatch | None = field(default=None, repr=False)
    machine: str = field(default_factory=machine_name)

    @property
    def winner(self) -> Candidate:
        return next(each for each in self.candidates if each.name == self.selection.winner)

    @property
    def result(self) -> Result:
        assert self.winner.result is not None
        return self.winner.result

    @property
    def edits(self) -> Sequence[Inline]:
        """How to make the winner in the model's source."""
        return self.winner.source_edits

    def is_for(self, asked: Request) -> bool:
        """Tell whether it answers this request for the model as written, with whatever options."""
        own = self.result.request.with_strategy("current")
        return own.with_options(asked.options) == asked

    def __getstate__(self) -> dict[str, object]:
        """Leave out the stopwatch, which holds the runtime's own objects and is true of this process alone."""
        return {**self.__dict__, "stopwatch": None}
