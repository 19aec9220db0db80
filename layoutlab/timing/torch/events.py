"""Watching runs with PyTorch's profiler: the calls that the model makes, and the copies and reorders inside them."""

import os
import sys
import tempfile
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from statistics import median
from typing import IO, Any, NamedTuple

import torch

from layoutlab.support.progress import reached
from layoutlab.timing.alignment import aligned
from layoutlab.timing.runnable import Runnable
from layoutlab.timing.torch.places import MARK, Place, marking

ACCUMULATE = "torch::autograd::AccumulateGrad"
_BACKWARD = "autograd::engine::evaluate_function"


@dataclass(eq=False)
class TopOp:
    """An op that Python or autograd called itself. `event` is the profiler's, and `copies` are its `copy_` events.

    `seconds` and `copy_seconds` have one entry for each timed run, and `reorders` the time of each of oneDNN's.
    """

    event: Any
    copies: list[Any]
    place: Place | None
    is_backward: bool
    seconds: list[float] = field(default_factory=list)
    copy_seconds: list[list[float]] = field(default_factory=list)
    reorders: list[float] = field(default_factory=list)

    def median(self, copy: int | None = None) -> float:
        """Its own time, or that of one of its copies. A call of the first run alone has none."""
        times = self.seconds if copy is None else [run[copy] for run in self.copy_seconds]
        return median(times or [0.0])


class Watched(NamedTuple):
    """The calls of one run, and the seconds of each of oneDNN's reorders that belongs to no known call."""

    calls: list[TopOp]
    other_reorders: list[float]


def watch(run: Runnable, module: Any | None, run_count: int, device: Any) -> Watched:
    """One run with shapes, places and oneDNN's log, which slow it; then plain runs, for the times."""
    reached("Profiling")
    with tempfile.TemporaryFile() as log:
        run.reset()
        with (
            _printing_to(log),
            _profiler(device, record_shapes=True) as profiler,
            _onednn_logging(),
            marking(module, lambda: os.fstat(log.fileno()).st_size) as places,
        ):
            run()
        calls = list(_calls(profiler.function_events, places))
        log.seek(0)
        other_reorders = _add_reorders(calls, log, [place.printed for place in places])
        for number in range(run_count):
            reached(f"Profiling: run {number + 1} of {run_count}")
            run.reset()
            with _printing_to(log), _profiler(device, record_shapes=False) as profiler:
                run()
            _add_times(calls, list(_calls(profiler.function_events, ())), device)
    return Watched(calls, other_reorders)


def _profiler(device: Any, *, record_shapes: bool) -> Any:
    if torch.autograd._profiler_enabled():
        raise RuntimeError("another one is running.")
    on_device = {"use_device": device.type, "use_kineto": True} if device.type == "cuda" else {}
    return torch.autograd.profiler.profile(record_shapes=record_shapes, **on_device)


def _onednn_logging() -> Any:
    """Not where the user has set it, since the end of this block would turn it off."""
    is_the_users = any(name in os.environ for name in ("ONEDNN_VERBOSE", "DNNL_VERBOSE"))
    if is_the_users or not torch.backends.mkldnn.is_available():
        return nullcontext()
    return torch.backends.mkldnn.verbose(torch.backends.mkldnn.VERBOSE_ON)


@contextmanager
def _printing_to(log: IO[bytes]) -> Iterator[None]:
    """oneDNN and the profiler print from C++, past `sys.stdout`."""
    streams = list(filter(None, (sys.stdout, sys.stderr)))
    kept = {number: os.dup(number) for number in (1, 2)}
    try:
        for stream in streams:
            stream.flush()
        for number in kept:
            os.dup2(log.fileno(), number)
        yield
    finally:
        for stream in streams:
            stream.flush()
        for number, original in kept.items():
            os.dup2(original, number)
            os.close(original)


def _calls(events: Sequence[Any], places: Sequence[Place]) -> Iterator[TopOp]:
    place = None

    def visit(event: Any, is_backward: bool) -> Iterator[TopOp]:
        nonlocal place
        if event.name.startswith(MARK):
            place = places[int(event.name.removeprefix(MARK))]
        elif event.name == ACCUMULATE or (event.name.count("::") == 1 and not event.name.startswith("profiler::")):
            copies = [each for each in descendants(event) if each.name == "aten::copy_"]
            yield TopOp(event, copies, place, is_backward)
        else:
            for child in event.cpu_children:
                yield from visit(child, is_backward or event.name.startswith(_BACKWARD))

    roots = [each for each in events if each.cpu_parent is None and each.device_type == torch.autograd.DeviceType.CPU]
    for root in sorted(roots, key=lambda event: event.time_range.start):
        yield from visit(root, False)


def descendants(event: Any) -> Iterator[Any]:
    """With the event itself."""
    yield event
    for child in event.cpu_children:
        yield from descendants(child)


def _add_times(calls: Sequence[TopOp], timed: Sequence[TopOp], device: Any) -> None:
    def seconds(event: Any) -> float:
        return float(event.device_time_total if device.type == "cuda" else event.cpu_time_total) / 1e6

    keys = ([(call.event.name, len(call.copies)) for call in each] for each in (calls, timed))
    for own, other in aligned(*keys):
        calls[own].seconds.append(seconds(timed[other].event))
        calls[own].copy_seconds.append(list(map(seconds, timed[other].copies)))


def _add_reorders(calls: Sequence[TopOp], log: IO[bytes], printed: Sequence[int]) -> list[float]:
    """The log's length at each mark tells which line of the model made a primitive. Returns those left without a call.

    Autograd runs no lines, so nothing tells which of its calls made one.
    """
    by_start: dict[int, TopOp] = {}
    for call in calls:
        if call.place and not call.is_backward and any("mkldnn" in each.name for each in descendants(call.event)):
            by_start.setdefault(call.place.printed, call)
    offset, others = 0, list[float]()
    for line in log:
        fields = line.decode(errors="replace").strip().split(",")
        if fields[0] == "onednn_verbose" and "exec" in fields and "reorder" in fields:
            marks = bisect_right(printed, offset)
            owner = by_start.get(printed[marks - 1]) if 0 < marks < len(printed) else None
            (owner.reorders if owner else others).append(float(fields[-1]) / 1e3)
        offset += len(line)
    return others
