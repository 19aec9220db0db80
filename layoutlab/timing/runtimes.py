"""Which runtime runs a plan. A runtime's libraries are imported only when it is needed."""

from contextlib import AbstractContextManager
from dataclasses import replace
from importlib.util import find_spec
from typing import Protocol, TypeAlias, cast

from layoutlab.backends.backend import ReplayedBackend
from layoutlab.backends.delegates.backend import DelegateBackend
from layoutlab.backends.registry import ONNX, backend_of, solve
from layoutlab.backends.torch_cpu.backend import TORCH
from layoutlab.graph.ir import Program
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds
from layoutlab.support.benchmark import Speedup
from layoutlab.support.errors import MeasureError
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.runnable import Runnable

OptionalFeeds: TypeAlias = Feeds | None  # for the view, which hands them on unread


class Measuring(Protocol):
    """What the module for one runtime offers."""

    def runnable(
        self, result: Result, feeds: Feeds | None, threads: int | None
    ) -> AbstractContextManager[Runnable]: ...

    def measure(self, result: Result, feeds: Feeds | None, threads: int | None) -> Measurement: ...


class Racing(Protocol):
    """What the module for a runtime offers, if it can run two plans side by side."""

    def speedup(self, result: Result, base: Result, feeds: Feeds | None, threads: int | None) -> Speedup: ...


def has_runtime(program: Program) -> bool:
    return program.format == "ONNX" or bool(program.dialect)


def why_not_runnable(result: Result) -> str | None:
    """For a plan that no runtime could run, whatever is installed."""
    backend, program, request = backend_of(result.target), result.graph.program, result.request
    if program.format == "ONNX":
        if backend is ONNX or backend.observes:
            return None
        return f"Target {result.target.name!r} has no runtime to ask. Measure a plan on 'onnx' or 'onnxruntime'."
    if not has_runtime(program):
        return f"No runtime is asked about a {program.format} graph: only ONNX, PyTorch and ExecuTorch ones are run."
    if not isinstance(backend, ReplayedBackend):
        return f"Target {result.target.name!r} has no runtime to ask. Measure a plan on 'torch' or 'executorch'."
    if isinstance(backend, DelegateBackend) and backend.delegate.toolchain is None:
        return f"The lowering for {backend.delegate.title} needs its maker's SDK, so its copies cannot be observed."
    if isinstance(backend, DelegateBackend) and program.dialect == "edge":
        is_stock = backend.delegate.can_run and request.strategy == "current" and not request.passes
        return None if is_stock else "This plan needs the exported program, from before `to_edge`. Load that."
    if program.dialect == "lowered" and program.path is None:
        return "A lowered program is not kept once it is loaded. Save it as a .pte, and measure that."
    return None


def runnable(
    result: Result, feeds: Feeds | None = None, threads: int | None = None
) -> AbstractContextManager[Runnable]:
    """The plan, ready to run in this process until the block ends. Then the process's settings are as before."""
    if reason := why_not_runnable(result):
        raise MeasureError(reason)
    return _runtime_for(result).runnable(result, feeds, threads)


def measure(result: Result, feeds: Feeds | None, threads: int | None) -> Measurement:
    if reason := why_not_runnable(result):
        return Measurement(result, notes=(reason,), feeds=feeds, asked_threads=threads)
    if feeds is not None and (sized := result.request.with_sizes(result.graph, feeds.sizes)) != result.request:
        result = solve(result.graph, sized)  # so that its bytes are those of the run
    measurement = replace(_runtime_for(result).measure(result, feeds, threads), feeds=feeds, asked_threads=threads)
    written = Request(result.target, "current", dims=result.request.dims, shapes=result.request.shapes)
    if result.request == written or not can_race(result):
        return measurement
    try:
        return replace(measurement, over_written=speedup(result, solve(result.graph, written), feeds, threads))
    except MeasureError as error:  # the plan may be the mend for a model that fails
        note = f"It could not be raced against the model as written. {error}"
        return replace(measurement, notes=(*measurement.notes, note))


def can_race(result: Result) -> bool:
    is_raced = result.graph.program.format == "ONNX" or backend_of(result.target) is TORCH
    return is_raced and why_not_runnable(result) is None


def speedup(result: Result, base: Result, feeds: Feeds | None, threads: int | None) -> Speedup:
    """How many times as fast a plan is as another of its model, on its target, from whole runs taken in turn."""
    if not can_race(result):
        raise MeasureError(why_not_runnable(result) or "Plans are raced in PyTorch and ONNX Runtime only.")
    return cast(Racing, _runtime_for(result)).speedup(result, base, feeds, threads)


def _runtime_for(result: Result) -> Measuring:
    if result.graph.program.format == "ONNX":
        from layoutlab.timing import onnx_runs

        return onnx_runs
    if backend_of(result.target) is TORCH:
        require("torch", "PyTorch")
        from layoutlab.timing.torch import eager

        return eager
    require("executorch", "ExecuTorch")
    from layoutlab.timing.torch import lowered

    return lowered


def require(package: str, name: str) -> None:
    if find_spec(package) is None:
        raise MeasureError(f"Running this plan needs {name}. Install it with `pip install 'layoutlab[{package}]'`.")
