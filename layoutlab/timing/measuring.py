"""Measuring a plan in its runtime, and comparing the speed of two."""

from contextlib import ExitStack
from dataclasses import replace

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.runtimes.registry import runtime_for, runtimes_of
from layoutlab.runtimes.runtime import Prepared, Runtime, Settings
from layoutlab.runtimes.sessions import HOW_TO_FEED, hosted
from layoutlab.support.benchmark import Speedup
from layoutlab.support.errors import MeasureError
from layoutlab.support.progress import reached
from layoutlab.support.spans import Inline, Name, Text, listed_spans
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.runs import speedup_over, time_and_trace
from layoutlab.timing.targets import solve


def why_not_runnable(result: Result) -> str | None:
    """Say why no runtime could run a plan, whatever is installed."""
    program = result.graph.program
    if (runtime := runtime_for(program, result.target)) is not None:
        return runtime.why_not(result)
    if not (runtimes := runtimes_of(program)):
        return f"No runtime is asked about a {program.format} graph: only ONNX, PyTorch and ExecuTorch ones are run."
    targets = " or ".join(repr(each.targets[0].name) for each in runtimes)
    return f"Target {result.target.name!r} has no runtime to ask. Measure a plan on {targets}."


def can_compare(result: Result) -> bool:
    """Tell whether a plan can be timed beside another of its model."""
    runtime = runtime_for(result.graph.program, result.target)
    return runtime is not None and runtime.can_time(result)


def as_run(graph: TypedGraph, request: Request) -> Request:
    """Move a request to the target that shows what really runs, such as from `onnx` to `onnxruntime`."""
    runtime = runtime_for(graph.program, request.target)
    return request if runtime is None else runtime.as_run(request)


def plan_for_run(graph: TypedGraph, request: Request, settings: Settings) -> Result:
    """Solve a request at the feeds' sizes, so that its bytes are those of the run."""
    if settings.feeds is not None:
        request = request.with_sizes(graph, settings.feeds.sizes)
    runtime = runtime_for(graph.program, request.target)
    return solve(graph, request) if runtime is None else runtime.plan(graph, request, settings)


def measure(result: Result, settings: Settings) -> Measurement:
    """Time and profile a plan. One that changes the model is also timed beside the model as written."""
    feeds = settings.feeds
    if reason := why_not_runnable(result):
        return Measurement(result, notes=(reason,), settings=settings)
    if feeds is not None and result.request.with_sizes(result.graph, feeds.sizes) != result.request:
        result = plan_for_run(result.graph, result.request, settings)
    runtime = installed_runtime(result.graph, result.request)
    reached(f"Preparing {result.graph.program.name}")
    with runtime.prepare(result, settings) as own:
        measurement = replace(
            _measured(own), settings=settings, rewritten_from=None if own.result is result else result
        )
        written = Request(result.target, "current", dims=result.request.dims, shapes=result.request.shapes)
        if result.request == written or own.executable is None:
            return measurement
        try:
            base = runtime.plan(result.graph, written, settings)
            return replace(measurement, over_written=_speedup(runtime, result, own, base, settings))
        except MeasureError as error:  # the plan may be the fix for a model that fails
            note = f"It could not be timed beside the model as written. {error}"
            return replace(measurement, notes=(*measurement.notes, note))


def speedup(result: Result, base: Result, settings: Settings) -> Speedup:
    """Measure how many times as fast a plan is as another of its model, on its target, from whole runs in turn."""
    if not can_compare(result):
        raise MeasureError(why_not_runnable(result) or f"Target {result.target.name!r} cannot be timed here.")
    runtime = installed_runtime(result.graph, result.request)
    with runtime.prepare(result, settings) as own:
        return _speedup(runtime, result, own, base, settings)


def installed_runtime(graph: TypedGraph, request: Request) -> Runtime:
    """Give the runtime of a target that has one. Raises if it is not installed."""
    runtime = runtime_for(graph.program, request.target)
    assert runtime is not None
    if missing := runtime.why_missing():
        raise MeasureError(missing)
    return runtime


def about_random_inputs(names: tuple[str, ...]) -> tuple[Inline, ...]:
    """Give the note that a time needs if it was taken on random inputs."""
    inputs = listed_spans([Name(name) for name in names])
    return (
        (Text("It ran on random values for ", inputs, f", which may change its work. {HOW_TO_FEED}"),) if names else ()
    )


def _measured(prepared: Prepared) -> Measurement:
    result, executable = prepared.result, prepared.executable
    measurement = Measurement(result, notes=prepared.notes, lowered=prepared.lowered, seen=prepared.copies)
    if executable is None:
        return measurement
    try:
        runs = hosted([executable], time_and_trace, executable)
    except MeasureError as error:
        if not result.problems:
            raise
        raise MeasureError(f"{error} The plan predicts it: {result.problems[0].message}") from error
    profile, notes = None, list[Inline]([runs.note] if runs.note else [])
    if runs.trace is not None and prepared.profile is not None:
        profile, found = prepared.profile(runs.trace)
        notes += found
    if runs.device is not None:
        notes.append(f"It ran on {runs.device}, while the plan's copies are those of the CPU's kernels.")
    return replace(
        measurement,
        runtime=runs.runtime,
        threads=runs.threads,
        times=runs.times,
        profile=profile,
        notes=(*notes, *prepared.notes, *about_random_inputs(prepared.random_inputs)),
        machine=runs.device or measurement.machine,
    )


def _speedup(runtime: Runtime, result: Result, own: Prepared, base: Result, settings: Settings) -> Speedup:
    """Time two plans in one form, since a module and its export differ in speed by themselves."""
    with ExitStack() as stack:
        other = stack.enter_context(runtime.prepare(base, settings, own.form))
        if other.form != own.form:
            own = stack.enter_context(runtime.prepare(result, settings, other.form))
        assert own.executable is not None
        assert other.executable is not None
        pair = own.executable, other.executable
        return hosted(pair, speedup_over, *pair)
