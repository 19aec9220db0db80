"""A plan for `onnx` or `onnxruntime`, in ONNX Runtime."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from layoutlab.backends.onnxruntime.model import case_of
from layoutlab.backends.onnxruntime.observation import KernelSeen, observation_of
from layoutlab.backends.onnxruntime.session import RUNTIME, OnnxCase, Recording
from layoutlab.plan.copies import Copy
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds
from layoutlab.support.benchmark import Speedup
from layoutlab.support.child import in_child
from layoutlab.timing.duel import BASE, OWN, speedup_of
from layoutlab.timing.measurement import Measurement, profiled_run_count, whole_runs
from layoutlab.timing.profile import ObservedCopy, Profile, Work, paired
from layoutlab.timing.runnable import Runnable


def _case(result: Result, feeds: Feeds | None, threads: int | None) -> AbstractContextManager[OnnxCase]:
    return case_of(result.for_writing, result.request.optimization_level, feeds, threads)


@contextmanager
def runnable(result: Result, feeds: Feeds | None, threads: int | None) -> Iterator[Runnable]:
    with _case(result, feeds, threads) as case:
        run = case.start(has_rivals=True)
    yield Runnable(run, RUNTIME, notes=case.notes)


def measure(result: Result, feeds: Feeds | None, threads: int | None) -> Measurement:
    with _case(result, feeds, threads) as case:
        times, recording = in_child(RUNTIME, _time_and_record, case)
        observation = observation_of(result.for_writing, recording, case.level)
    works = [Work(each.op, each.nodes, each.seconds, each.copy is not None) for each in observation.kernels]
    copies = paired(
        result.all_copies,
        [_seen(each, each.copy) for each in observation.kernels if each.copy],
        (lambda copy: (copy.at, copy.kind, copy.tensor), lambda seen: (seen.at, seen.kind, seen.tensor)),
        (lambda copy: (copy.at, copy.kind), lambda seen: (seen.at, seen.kind)),
        # On `onnx` the copies are transposes. The runtime may make one a node earlier or later than the file does.
        (lambda copy: copy.tensor, lambda seen: seen.tensor if seen.op == "Transpose" else None),
    )
    notes = (*observation.traffic(), *case.notes)
    profile = Profile(tuple(works), tuple(copies))
    return Measurement(result, observation.runtime, threads or recording.threads, times, profile, notes)


def speedup(result: Result, base: Result, feeds: Feeds | None, threads: int | None) -> Speedup:
    with _case(result, feeds, threads) as own, _case(base, feeds, threads) as other:
        return in_child(RUNTIME, _speedup, own, other)


def _speedup(own: OnnxCase, base: OnnxCase) -> Speedup:
    return speedup_of({OWN: own.start(has_rivals=True), BASE: base.start(has_rivals=True)}, RUNTIME)


def _time_and_record(case: OnnxCase) -> tuple[tuple[float, ...], Recording]:
    times = whole_runs(case.start(has_rivals=False), RUNTIME, case.name)
    return times, case.record(profiled_run_count(times))


def _seen(kernel: KernelSeen, copy: Copy) -> ObservedCopy:
    return ObservedCopy(kernel.op, copy.kind, copy.at, copy.tensor, copy.bytes, kernel.seconds, str(copy.reason))
