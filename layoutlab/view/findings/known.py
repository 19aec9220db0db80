"""All that is known about a plan, and a finding with its rank."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

from layoutlab.plan.copies import Copy
from layoutlab.plan.diff import copy_changes
from layoutlab.plan.request import TUNED, Request
from layoutlab.plan.result import Explainer, Result
from layoutlab.support.wording import format_bytes, format_seconds, percent
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.tuning.outcome import Tuning
from layoutlab.view.document import Button, Recommendation
from layoutlab.view.findings.commands import Commands, Names


class Rank(IntEnum):
    """What comes first: a failure, then a speed-up that was measured, then a possible gain, then what stays."""

    FAILURE = 0
    MEASURED = 1
    GAIN = 2
    STAYS = 3


@dataclass(frozen=True)
class Finding:
    """A recommendation with what is at stake, which is in `seconds` only if it was measured, and its `copies`."""

    rank: Rank
    shown: Recommendation
    bytes: int = 0
    seconds: float = 0.0
    copies: Collection[Copy] = ()

    @property
    def order(self) -> tuple[int, float, int]:
        return self.rank, -self.seconds, -self.bytes


@dataclass(frozen=True, eq=False)
class Known:
    """A plan, and whatever else has been worked out or measured for its pins and sizes.

    `best` is the optimal plan, and `others` are those on other targets. Unless `is_pending`, a `best` that is missing
    will not be solved. `measurement` is of this plan, and `best_measurement` of the optimal one.
    """

    result: Result
    best: Result | None = None
    measurement: Measurement | None = None
    tuning: Tuning | None = None
    best_measurement: Measurement | None = None
    others: Mapping[str, Result] = field(default_factory=dict)
    names: Names = field(default_factory=Names)
    in_report: bool = False
    is_pending: bool = False

    @cached_property
    def commands(self) -> Commands:
        return Commands(self.result, self.names, self.in_report)

    @cached_property
    def explainer(self) -> Explainer:
        return self.result.explainer()

    @property
    def is_decided_by_time(self) -> bool:
        """Whether tuning has spoken, after which a count of bytes is no reason to change anything."""
        return self.tuning is not None or self.result.strategy == TUNED

    @cached_property
    def avoided(self) -> Mapping[Copy, int]:
        """The copies that a cheaper optimal plan drops, shrinks or moves, with the bytes that it saves on each."""
        is_better = self.best is not None and self.best.cost < self.result.cost
        return savings(self.result, self.best) if self.best and is_better else {}

    def seconds_of(self, copies: Collection[Copy]) -> float:
        """The time that these copies took, where this plan was profiled."""
        return sum(self._seconds.get(copy, 0.0) for copy in copies)

    @cached_property
    def _seconds(self) -> Mapping[Copy, float]:
        found, profile = dict[Copy, float](), self.measurement and self.measurement.profile
        for copy in profile.copies if profile else ():
            if copy.predicted is not None:
                found[copy.predicted] = found.get(copy.predicted, 0.0) + (copy.seconds or 0.0)
        return found

    def time(self, seconds: float) -> str:
        """A measured time, with its share of the run."""
        profile = self.measurement and self.measurement.profile
        return format_seconds(seconds) + (f" ({percent(seconds / profile.seconds)})" if profile else "")

    def gain(self, size: int, seconds: float) -> str:
        """The figure of a gain. A time is the most that can be saved, since other work may take its place."""
        return f"Save up to {self.time(seconds)}" if seconds else f"Save {format_bytes(size)}"

    @property
    def optimal_request(self) -> Request:
        return self.result.request.with_strategy("optimal")

    def optimal_button(self, label: str, line: str | None = None) -> Button:
        request = {"action": "strategy", "name": "optimal"}
        return Button(label, request, line or self.commands.show(self.optimal_request))


def savings(before: Result, after: Result) -> dict[Copy, int]:
    """The copies of one plan that another does not leave as they are, with the bytes that it saves on each."""
    return {each.before: max(-each.bytes, 0) for each in copy_changes(before, after) if each.before}
