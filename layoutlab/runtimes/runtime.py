"""What a runtime offers. `timing/` measures, compares, verifies and tunes through this alone."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from layoutlab.backends.registry import solve
from layoutlab.cost.time import Stopwatch
from layoutlab.graph.ir import Program
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds
from layoutlab.runtimes.budget import Budget
from layoutlab.runtimes.lowered import LoweredProgram
from layoutlab.runtimes.observed import ObservedBackend
from layoutlab.runtimes.profile import ObservedCopy, Profile
from layoutlab.runtimes.sessions import RANDOM_INPUTS, Entry, Executable, InputSet
from layoutlab.support.spans import Inline
from layoutlab.support.wording import listed
from layoutlab.targets.target import Target

BEFORE, AFTER = "before", "after"
FEWEST_BYTES = "fewest bytes"


class Settings(NamedTuple):
    """How the user wants a model run: on which inputs, and on how many threads."""

    feeds: Feeds | None = None
    threads: int | None = None


@dataclass(frozen=True, eq=False)
class Prepared:
    """A plan that is ready to run. It has no `executable` if it can only be lowered here.

    Times compare only within one `form`, such as a live module or its export. `profile` reads a session's trace, and
    gives notes with it. `lowered` and `copies` are what a lowering shows. `random_inputs` names those that we drew.
    """

    result: Result
    executable: Executable | None
    form: str = ""
    notes: tuple[Inline, ...] = ()
    random_inputs: tuple[str, ...] = ()
    profile: Callable[[Any], tuple[Profile, Sequence[Inline]]] | None = None
    lowered: LoweredProgram | None = None
    copies: tuple[ObservedCopy, ...] | None = None


class Check(NamedTuple):
    """One comparison that a rewritten model must pass: it behaves as one of the `references` does.

    The first reference is the original. `timed` has what to time afterwards, as `BEFORE` and `AFTER`. `advice` follows
    a mismatch. One that `is_extra` counts only if it shows something.
    """

    references: Sequence[Executable]
    rewritten: Executable
    input_sets: Sequence[InputSet]
    timed: Mapping[str, Executable]
    advice: str = ""
    is_extra: bool = False


class Job(NamedTuple):
    """Where to write a plan, and whether to verify it on `feeds` or on random inputs."""

    path: Path
    verify: bool = True
    feeds: Feeds | None = None


@dataclass
class Draft:
    """A rewritten model that has not taken its name yet, with the `checks` that it must pass.

    If it cannot be checked, `unverified` says why. `edits` are the same changes in the user's source. `lowered` has the
    real lowerings `BEFORE` and `AFTER`, and `program` is what was written, if the file is a lowered one.
    """

    notes: list[Inline] = field(default_factory=list)
    edits: list[Inline] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)
    unverified: str | None = None
    lowered: dict[str, LoweredProgram] = field(default_factory=dict)
    program: Program | None = None


class Task(NamedTuple):
    """What to tune. `request` asks for the model as written, under the user's pins."""

    graph: TypedGraph
    request: Request
    settings: Settings
    budget: Budget


@dataclass(frozen=True, eq=False)
class Candidate:
    """A plan that might be the fastest, or the `failure` that keeps it from being timed.

    `advice` says in one clause what to change, which takes so many `edits`; `source_edits` are those. A candidate that
    is the `same_as` an earlier one is timed only once. `predicted` is the sum of its kernels' measured seconds. One
    that `is_ruled_out` has a failure that shows it to be no better, where any other failure leaves that open.
    If it `can_apply`, `ll.apply` makes it. One with a `condition` changes what the model does, and is only listed.
    """

    name: str
    result: Result | None
    advice: Inline = ""
    edits: int = 0
    predicted: float | None = None
    failure: str | None = None
    same_as: str | None = None
    is_ruled_out: bool = False
    source_edits: Sequence[Inline] = ()
    can_apply: bool = False
    condition: Inline = ""

    @property
    def is_worth_timing(self) -> bool:
        return self.failure is None and self.same_as is None


@dataclass(frozen=True, eq=False)
class Search:
    """A runtime's candidates for `tune`, and their `entries`, likeliest first. Both begin with the model as written.

    An entry must behave as one of the `references` does on the `input_sets`. The `stopwatch` predicts other plans.
    """

    candidates: Sequence[Candidate]
    entries: Sequence[Entry]
    references: Sequence[Executable]
    input_sets: Sequence[InputSet]
    notes: Sequence[Inline] = ()
    random_inputs: tuple[str, ...] = ()
    stopwatch: Stopwatch | None = None
    form: str = ""  # that of the first entry


def random_input_names(graph: TypedGraph, feeds: Feeds | None) -> tuple[str, ...]:
    """Name the inputs that the user did not feed."""
    return tuple(name for name in graph.inputs if feeds is None or name not in feeds.arrays)


def describe_inputs(graph: TypedGraph, feeds: Feeds | None) -> str:
    """Say whose the inputs of a run are."""
    if feeds is None:
        return RANDOM_INPUTS
    others = listed([repr(name) for name in random_input_names(graph, feeds)])
    return f"your inputs, with random ones for {others}" if others else "your inputs"


class Runtime(ABC):
    """The code that really runs the plans of some `targets`, for programs of some `formats`.

    Importing a subclass imports no framework. `package` is both the module that it needs and the extra that installs
    it. `observed_backends` serve the targets that have no model, and ask this runtime.
    """

    title: str
    package: str
    formats: tuple[str, ...]
    targets: tuple[Target, ...]
    observed_backends: tuple[ObservedBackend, ...] = ()
    runs_modules: bool = False  # its users hold a live module, to which a plan can be applied

    def why_missing(self) -> str | None:
        """Say how to install it, if it is not there."""
        if find_spec(self.package) is not None:
            return None
        return f"{self.title} is not installed. Install it in layoutlab's folder with: pip install '.[{self.package}]'"

    def why_not(self, result: Result) -> str | None:
        """Say why it cannot run a plan on one of its targets, whatever is installed."""
        return None

    def can_time(self, result: Result) -> bool:
        return self.why_not(result) is None

    def as_run(self, request: Request) -> Request:
        """Move a request to the one of its targets that shows what really runs."""
        return request

    def plan(self, graph: TypedGraph, request: Request, settings: Settings) -> Result:
        """Solve a request. An observed target is observed with these settings."""
        return solve(graph, request)

    @abstractmethod
    def prepare(self, result: Result, settings: Settings, form: str = "") -> AbstractContextManager[Prepared]:
        """Make a plan ready to run until the block ends: in that `form` if it can be, and else as its user would."""

    @abstractmethod
    def draft(self, result: Result, job: Job) -> AbstractContextManager[Draft]:
        """Rewrite the model. The file takes its name when the block ends, unless that raises."""

    @abstractmethod
    def can_tune(self, graph: TypedGraph, request: Request) -> bool: ...

    @abstractmethod
    def search(self, task: Task) -> AbstractContextManager[Search]:
        """Find the candidates for `tune`. Their entries can run until the block ends."""

    def apply(self, result: Result, module: Any) -> None:
        """Make a plan's edits on a live module, where it `runs_modules`. If it raises, nothing has changed."""
        raise NotImplementedError

    def prices_kernels(self, result: Result) -> bool:
        return False

    def stopwatch(self, result: Result, settings: Settings) -> Stopwatch | None:
        """Time the kernels of the plan's graph one by one, where it `prices_kernels`."""
        return None
