"""Profiling a session: one run that shows everything, and then plain runs for the times."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import median
from typing import Any, NamedTuple

import torch
from msgspec.structs import replace

from layoutlab.runtimes.sessions import Session
from layoutlab.runtimes.torch_eager.profiling.alignment import aligned
from layoutlab.runtimes.torch_eager.profiling.onednn import logged_reorders, reorders_by_call
from layoutlab.runtimes.torch_eager.recording.recorder import Recorder
from layoutlab.support.progress import reached
from layoutlab.trace.events import Call, Op, Trace


class Profiled(NamedTuple):
    """One run, with the median time of each op over several. The calls before `first_own_call` convert inputs.

    `reorders` has the seconds of each of oneDNN's, by the index of its call, or by None if that is unknown.
    """

    trace: Trace
    first_own_call: int
    reorders: Mapping[int | None, Sequence[float]]


def profile(session: Session, module: Any | None, runs: int, converted_inputs: int) -> Profiled:
    """Trace a session whose model is `module`. Shapes and lines slow a run, so its times come from other runs."""
    reached("Profiling")
    session.reset()
    with Recorder(module, all_threads=False) as recorder:
        torch.empty(0)  # its stack is that of whoever is measuring, and no part of the model's
        session()
    trace = recorder.trace
    _cut_stacks(trace.calls, len(trace.calls.pop(0).place.frames))
    if not trace.on_device:  # a device's kernels are not slowed
        _take_times(trace.calls, list(_plain_runs(session, runs)))
    copies = [index for index, call in enumerate(trace.calls) if call.op.name == "aten::copy_"]
    first_own_call = copies[converted_inputs - 1] + 1 if converted_inputs else 0
    session.reset()
    return Profiled(trace, first_own_call, reorders_by_call(trace.calls, logged_reorders(session)))


def _cut_stacks(calls: Sequence[Call], outer_frames: int) -> None:
    places = {place: replace(place, frames=place.frames[outer_frames:]) for place in {call.place for call in calls}}
    for call in calls:
        call.place = places[call.place]


def _plain_runs(session: Session, runs: int) -> Iterator[list[Call]]:
    for number in range(runs):
        reached(f"Profiling: run {number + 1} of {runs}")
        session.reset()
        with Recorder(details=False, all_threads=False) as recorder:
            session()
        yield recorder.trace.calls


def _take_times(calls: Sequence[Call], timed_runs: Sequence[Sequence[Call]]) -> None:
    """Give each call and each copy the median of its times. A call of the first run alone gets none."""

    def parts(call: Call) -> list[Op]:
        return [call.op, *(op for op in call.op.walk() if op.name == "aten::copy_" and op is not call.op)]

    own = list(map(parts, calls))
    times: dict[Op, list[float]] = {op: [] for ops in own for op in ops}
    for run in timed_runs:
        timed = list(map(parts, run))
        for index, other in aligned(*([(ops[0].name, len(ops)) for ops in each] for each in (own, timed))):
            for op, twin in zip(own[index], timed[other], strict=True):
                times[op].append(twin.seconds)
    for op, seconds in times.items():
        op.seconds = median(seconds or [0.0])
