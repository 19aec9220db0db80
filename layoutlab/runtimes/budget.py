"""The time that tuning may take."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from time import perf_counter, time
from typing import Any

from layoutlab.support.progress import listening, reached

NO_TIME = "the budget ran out before it could be tried"


class OutOfTimeError(Exception):
    """A part of the work has used up its share of the budget. Its text is the stage that it had reached."""


class Budget:
    """Some seconds from now on. Whatever tuning times, it times by this `clock`."""

    def __init__(self, seconds: float, clock: Callable[[], float] = perf_counter) -> None:
        self.seconds, self.clock, self._start = seconds, clock, clock()

    def __reduce__(self) -> tuple[Any, ...]:
        """Tell a child process when it ends, by the clock that all processes share."""
        return _ending_at, (time() + self.left,)

    @property
    def spent(self) -> float:
        return self.clock() - self._start

    @property
    def left(self) -> float:
        return self.seconds - self.spent

    @contextmanager
    def limited_to(self, seconds: float) -> Iterator[None]:
        """Make work in the block raise `OutOfTimeError` where it next reports progress, once `seconds` have passed."""
        deadline, outside = self.clock() + seconds, copy_context()

        def listener(stage: str) -> None:
            outside.run(reached, stage)
            if self.clock() >= deadline:
                raise OutOfTimeError(stage)

        with listening(listener):
            yield


def _ending_at(end: float) -> Budget:
    return Budget(end - time())
