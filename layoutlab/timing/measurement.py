"""The result of measuring a plan."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from layoutlab.plan.copies import Copy
from layoutlab.plan.result import Result
from layoutlab.runtimes.lowered import LoweredProgram
from layoutlab.runtimes.machine import machine_name
from layoutlab.runtimes.profile import ObservedCopy, Profile
from layoutlab.runtimes.runtime import Settings
from layoutlab.support.benchmark import Benchmark, Speedup
from layoutlab.support.spans import Inline
from layoutlab.trace.analysis.report import Report

_RUN = "run"


@dataclass(frozen=True, eq=False)
class Measurement:
    """A plan's whole runs with the profiler off, in `times`, and then its profile.

    It has no times if its target has no runtime to ask, and no profile if the runtime tells nothing; `notes` say why.
    A plan that changes the model may also have been timed beside the model as written, which gives `over_written`.
    One that was made from a trace, to draw it, has that trace's `report`.
    A delegate runs a rewrite of the model: `result` is then the plan of that program, and `rewritten_from` the user's.
    """

    result: Result
    runtime: str | None = None
    threads: int | None = None
    times: tuple[float, ...] = ()
    profile: Profile | None = None
    notes: tuple[Inline, ...] = ()
    machine: str = field(default_factory=machine_name)
    over_written: Speedup | None = None
    settings: Settings = field(default_factory=Settings)
    lowered: LoweredProgram | None = None
    seen: tuple[ObservedCopy, ...] | None = None
    report: Report | None = None
    rewritten_from: Result | None = None

    @property
    def asked(self) -> Result:
        """The plan of the user's own model, which is the one to show and to advise on."""
        return self.rewritten_from or self.result

    @property
    def observed(self) -> tuple[ObservedCopy, ...] | None:
        """The copies of the run, or else those `seen` in the `lowered` program. None if neither shows them."""
        return self.profile.copies if self.profile else self.seen

    @property
    def seconds(self) -> float | None:
        return Benchmark({_RUN: self.times}, {}).seconds(_RUN) if self.times else None

    @property
    def spread(self) -> float | None:
        return Benchmark({_RUN: self.times}, {}).spread(_RUN)

    @property
    def layout_share(self) -> float | None:
        """The share of the kernels' time that goes to copies, and to the reorders inside oneDNN."""
        profile = self.profile
        if profile is None or not profile.seconds:
            return None
        return min((profile.copy_seconds + profile.reorder_seconds) / profile.seconds, 1.0)

    @cached_property
    def unobserved(self) -> tuple[Copy, ...]:
        """The plan's copies that were not seen. Where none can be, that is all of them."""
        left = Counter(self.result.all_copies)
        left.subtract(copy.predicted for copy in self.observed or () if copy.predicted)
        return tuple(left.elements())
