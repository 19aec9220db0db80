"""A model that is ready for its runtime, and what a caller can see of it. It is light, for child processes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, TypeVar

from layoutlab.support.child import in_child

_Value = TypeVar("_Value")
RANDOM_INPUTS, OTHER_SIZES = "random inputs", "random inputs of other sizes"
AS_WRITTEN, AS_PINNED = "as written", "as pinned"
HOW_TO_FEED = "Give real inputs with feeds=, or with --feeds INPUTS.npz."
_LONGEST_CAUSE = 400


class InputSet(NamedTuple):
    """The inputs of some calls in a row, each by name and as the original model takes them.

    `purpose` names them in a sentence. A set that `is_fallback` is skipped once an earlier one of that purpose has run.
    If the original refuses a set, so must a rewrite, unless it `may_be_taken`.
    """

    purpose: str
    calls: Sequence[Mapping[str, Any]]
    is_fallback: bool = False
    with_gradients: bool = False
    may_be_taken: bool = False


class Gradient(NamedTuple):
    """A sample of a gradient's elements. It `is_narrow` if 16-bit floats had a part in it."""

    sample: Any
    is_narrow: bool


class Behaviour(NamedTuple):
    """All that a caller can see after one call, as NumPy arrays by name. A part that a runtime cannot show is None.

    `state` has the weights and buffers that differ from their first values. `gradients` has None for a frozen weight.
    """

    results: Mapping[str, Any]
    inputs: Mapping[str, Any] | None = None
    state: Mapping[str, Any] | None = None
    gradients: Mapping[str, Gradient | None] | None = None


class Session(ABC):
    """A model that is loaded in its runtime. `runtime` names that with its version, and `device` any but the CPU."""

    runtime: str
    threads: int | None = None
    device: str | None = None

    @abstractmethod
    def __call__(self) -> object:
        """Run the model once, as its user would, and wait for it."""

    def reset(self) -> None:  # noqa: B027  (most runs leave nothing behind)
        """Undo what a run leaves behind. A benchmark calls this before each run, and does not time it."""

    @abstractmethod
    def observe(self, inputs: InputSet, seed: int = 0) -> Iterator[Behaviour]:
        """Make the calls, starting from the model's first state. Raises where the model does."""

    def observe_in_float64(self, inputs: InputSet) -> Iterator[Behaviour]:
        """Make the same calls with next to no rounding. A runtime that cannot do so yields nothing."""
        return iter(())

    def trace(self, runs: int) -> Any:
        """Make that many runs under the runtime's profiler. Returns data that pickles, or None if it has none."""
        return None


class Executable(ABC):
    """A model with its inputs and settings, which can be started any number of times.

    One that `needs_child` pickles, and starts only in a child process: its runtime may crash, or it would disturb the
    user's process. `runtime` is for messages.
    """

    name: str
    runtime: str
    needs_child: bool

    @abstractmethod
    def start(self, *, is_alone: bool = False) -> AbstractContextManager[Session]:
        """Load it. Unless it `is_alone`, it leaves the processor idle between its runs, for the other sessions."""


class Entry(NamedTuple):
    """What to time for one candidate. Its speed-up is over the entry called `baseline`, which is of the same form.

    One that is its own baseline is the model as written. Unless it `is_compared`, its results cannot be verified.
    Unless it `may_win`, it is only timed.
    """

    name: str
    executable: Executable
    edits: int = 0
    baseline: str = AS_WRITTEN
    is_compared: bool = True
    may_win: bool = True


def hosted(executables: Iterable[Executable], function: Callable[..., _Value], *arguments: Any) -> _Value:
    """Call a function in a process in which these executables may start."""
    isolated = next((each for each in executables if each.needs_child), None)
    return function(*arguments) if isolated is None else in_child(isolated.runtime, function, *arguments)


def cause_of(error: BaseException) -> str:
    """Give the first line of a runtime's error, for a message of ours."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0][:_LONGEST_CAUSE]
