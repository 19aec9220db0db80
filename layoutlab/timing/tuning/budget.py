"""The time that tuning may take."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from time import perf_counter

from layoutlab.support.progress import listening, reached


class OutOfTimeError(Exception):
    """A part of the work has used up its share of the budget."""


class Budget:
    """Some seconds from now on. Whatever tuning times, it times by this `clock`."""

    def __init__(self, seconds: float, clock: Callable[[], float] = perf_counter) -> None:
        self.seconds, self.clock, self._start = seconds, clock, clock()

    @property
    def spent(self) -> float:
        return self.clock() - self._start

    @property
    def left(self) -> float:
        return self.seconds - self.spent

    @contextmanager
    def limited_to(self, seconds: float) -> Iterator[None]:
        """Work in the block raises `OutOfTimeError` where it next reports progress, once `seconds` have passed."""
        deadline, outside = self.clock() + seconds, copy_context()

        def listener(stage: str) -> None:
            outside.run(reached, stage)
            if self.clock() >= deadline:
                raise OutOfTimeError

        with listening(listener):
            yield
