"""Starting and stopping PyTorch's profiler, quietly, and setting its clock beside that of the log of lines."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import torch
from torch._C._profiler import _ExperimentalConfig, _RecordFunctionFast
from torch._C._profiler import _get_approximate_time as ticks

CLOCK_MARK = "layoutlab clock"
_MARKS = 24


class Clock(NamedTuple):
    """The run's start and end in the profiler's nanoseconds, the tick of that start, and the ticks in a second."""

    start: int
    end: int
    first_tick: float
    rate: float


class Profiler:
    """One use of the profiler. It reports allocations only when it follows a single thread."""

    def __init__(self, *, details: bool, all_threads: bool, device: str | None = None) -> None:
        self.has_allocations = details and not all_threads
        self.device = device
        self._is_stopped = False
        self._marks: list[tuple[int, int]] = []
        self._profile = torch.autograd.profiler.profile(
            use_device=self.device,
            use_kineto=True,
            record_shapes=details,
            profile_memory=self.has_allocations,
            experimental_config=_ExperimentalConfig(profile_all_threads=all_threads, capture_overload_names=details),
        )

    def start(self) -> int:
        """Start it, and return the fewest ticks that an event takes."""
        older = torch.UntypedStorage(1)
        with _quietly():
            self._profile.__enter__()
            del older  # PyTorch warns of the first block that it sees freed and did not see allocated
        self._mark_clock()
        return min(after - before for before, after in self._marks)

    def pause(self) -> None:
        """Take no more events. Unlike `stop`, this is safe on any thread and inside an op."""
        self._mark_clock()
        with _quietly():
            torch.autograd._toggle_collection_dynamic(False, self._profile.kineto_activities)

    def stop(self) -> Any:
        """Stop it if it still runs, and return what it found."""
        if not self._is_stopped:
            self._is_stopped = True
            if len(self._marks) == _MARKS:
                self._mark_clock()
            with _quietly(), suppress(RuntimeError):  # something else has stopped it
                self._profile.__exit__(None, None, None)
        return self._profile.kineto_results

    def _mark_clock(self) -> None:
        for _ in range(_MARKS):
            mark = _RecordFunctionFast(CLOCK_MARK)
            before = ticks()
            with mark:
                pass
            self._marks.append((before, ticks()))

    def clock(self, roots: list[Any]) -> Clock | None:
        """Find the marks among the events. They are gone if something else has stopped the profiler."""
        events = sorted(_clock_marks(roots), key=lambda event: event.start_time_ns)
        pairs = [
            (after - before, (before + after) // 2, (event.start_time_ns + event.end_time_ns) // 2)
            for (before, after), event in zip(self._marks, events, strict=False)
        ]
        if len(pairs) <= _MARKS:
            return None
        (_, first_tick, first), (_, last_tick, last) = min(pairs[:_MARKS]), min(pairs[_MARKS:])
        rate, start = (last_tick - first_tick) / (last - first), events[_MARKS - 1].end_time_ns
        return Clock(start, events[_MARKS].start_time_ns, first_tick + (start - first) * rate, rate * 1e9)


def _clock_marks(events: list[Any]) -> Iterator[Any]:
    """They are outermost, unless the limit was reached inside a label or an op that runs Python."""
    found = 0
    while events and found < 2 * _MARKS:
        marks = [event for event in events if event.name == CLOCK_MARK]
        found += len(marks)
        yield from marks
        events = [child for event in events for child in event.children] if found < 2 * _MARKS else []


def is_profiling() -> bool:
    return bool(torch.autograd._profiler_enabled() or torch.autograd.profiler._is_profiler_enabled)


@contextmanager
def _quietly() -> Iterator[None]:
    """Drop what the profiler prints from C++, which goes past `sys.stderr`."""
    if sys.stderr:
        sys.stderr.flush()
    kept = os.dup(2)
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
