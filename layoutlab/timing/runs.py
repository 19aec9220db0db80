"""Timing whole runs of executables, in the process that hosts them. A child process imports this, so it is light."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any, NamedTuple

from layoutlab.runtimes.sessions import Executable, InputSet, cause_of
from layoutlab.support.benchmark import Benchmark, Speedup, interleave
from layoutlab.support.errors import LayoutLabError, MeasureError
from layoutlab.support.progress import reached
from layoutlab.timing.verifying import RUNNING_THE_OTHER, Reference, Verdict, Verifier

_SECONDS_ALONE, _LEAST_RUNS = 1.5, 5
_MOST_PROFILED_RUNS = 7
_SECONDS_IN_TURN, _LEAST_ROUNDS = 3, 9
_MOST_ROUNDS_AFTER_VERIFYING = 200


class Runs(NamedTuple):
    """The times of whole runs, where they ran, and a trace of some more runs. `note` says why it has none."""

    times: tuple[float, ...]
    runtime: str
    threads: int | None
    device: str | None
    trace: Any
    note: str | None


def time_and_trace(executable: Executable) -> Runs:
    """Time whole runs with the profiler off, and then profile a few."""
    reached(f"loading {executable.name}")
    with executable.start(is_alone=True) as session:
        benchmark = interleave({executable: session}, _SECONDS_ALONE, least_rounds=_LEAST_RUNS)
        _raise_failure(benchmark)
        times, trace, note = benchmark.times[executable], None, None
        try:
            trace = session.trace(max(1, min(_MOST_PROFILED_RUNS, int(_SECONDS_ALONE / min(times)))))
        except MeasureError as error:
            note = f"It has no profile. {error}"
        return Runs(times, session.runtime, session.threads, session.device, trace, note)


def speedup_over(own: Executable, base: Executable) -> Speedup:
    """Measure how many times as fast `own` is as `base`, from runs in turn."""
    with own.start() as first, base.start() as second:
        benchmark = interleave({own: first, base: second}, _SECONDS_IN_TURN, least_rounds=_LEAST_ROUNDS)
    _raise_failure(benchmark)
    return benchmark.speedup(own, over=base)


def _raise_failure(benchmark: Benchmark[Executable]) -> None:
    for executable, error in benchmark.failures.items():
        if isinstance(error, LayoutLabError):
            raise error
        raise MeasureError(f"{executable.runtime} cannot run {executable.name}: {cause_of(error)}") from error


def verify_and_time(
    references: Sequence[Executable | Reference],
    rewritten: Executable,
    input_sets: Sequence[InputSet],
    timed: Mapping[str, Executable],
) -> tuple[Verdict, Benchmark[str]]:
    """Verify a rewritten model, and if it passes, time the executables in `timed`."""
    with ExitStack() as sessions:
        verifier = Verifier(references, input_sets, sessions)
        if obstacle := verifier.obstacle():
            return Verdict(obstacle=obstacle), Benchmark({}, {})
        reached(RUNNING_THE_OTHER)
        try:
            verdict = verifier.verify(sessions.enter_context(rewritten.start()), rewritten.name)
        except MeasureError as error:
            verdict = Verdict(str(error), raises=True)
    return verdict, _time_in_turn({} if verdict.mismatch or verdict.obstacle else timed)


def _time_in_turn(executables: Mapping[str, Executable]) -> Benchmark[str]:
    with ExitStack() as stack:
        sessions, failures = {}, dict[str, Exception]()
        for name, executable in executables.items():
            reached(f"loading {executable.name}")
            try:
                sessions[name] = stack.enter_context(executable.start())
            except MeasureError as error:
                failures[name] = error
        benchmark = interleave(sessions, _SECONDS_ALONE, most_rounds=_MOST_ROUNDS_AFTER_VERIFYING)
    failures |= benchmark.failures
    return Benchmark(benchmark.times, {name: MeasureError(cause_of(error)) for name, error in failures.items()})
