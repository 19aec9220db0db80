"""Which tuner serves a target. A runtime's libraries are imported only when it is needed."""

from collections.abc import Callable
from dataclasses import replace
from time import perf_counter

from layoutlab.backends.registry import ONNX, backend_of, find_target
from layoutlab.backends.torch_cpu.backend import TORCH
from layoutlab.backends.xnnpack.backend import XNNPACK
from layoutlab.cost.time import Stopwatch
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds
from layoutlab.support.errors import TargetError
from layoutlab.timing.runtimes import require
from layoutlab.timing.tuning.outcome import Task, Tuning

# A tuner lists its candidates, the model as written first, and hands them to `hold_contest`.
Tuner = Callable[[Task], Tuning]


def as_written(request: Request) -> Request:
    """Under the same pins, on the target that is tuned: an ONNX file has no speed but that of its runtime."""
    request = request.with_strategy("current")
    return request.with_target(find_target("onnxruntime")) if backend_of(request.target) is ONNX else request


def can_tune(result: Result) -> bool:
    request = as_written(result.request)
    return prices_kernels(result) or _is_onnx(result.graph, request) or _is_xnnpack(result.graph, request)


def prices_kernels(result: Result) -> bool:
    return _is_eager(result.graph, result.request) and not result.graph.is_training


def tune(task: Task) -> Tuning:
    task = task._replace(request=as_written(task.request))
    if task.feeds is not None:  # so that the bytes are those of the runs
        task = task._replace(request=task.request.with_sizes(task.graph, task.feeds.sizes))
    tuning = _tuner_for(task.graph, task.request)(task)
    return replace(tuning, seconds=task.budget.spent, feeds=task.feeds, asked_threads=task.threads)


def stopwatch_for(result: Result, feeds: Feeds | None = None, threads: int | None = None) -> Stopwatch | None:
    """Times the kernels of the plan's graph as written, which takes a few runs. None where kernels have no prices."""
    if not prices_kernels(result):
        return None
    require("torch", "PyTorch")
    from layoutlab.timing.tuning.kernels import KernelTimes
    from layoutlab.timing.tuning.programs import EagerModel

    return KernelTimes(EagerModel(result, feeds, threads), perf_counter)


def _is_onnx(graph: TypedGraph, request: Request) -> bool:
    return graph.program.format == "ONNX" and backend_of(request.target).observes


def _is_eager(graph: TypedGraph, request: Request) -> bool:
    return graph.program.dialect == "aten" and backend_of(request.target) is TORCH


def _is_xnnpack(graph: TypedGraph, request: Request) -> bool:
    return graph.program.dialect == "aten" and not graph.is_training and backend_of(request.target) is XNNPACK


def _tuner_for(graph: TypedGraph, request: Request) -> Tuner:
    if _is_onnx(graph, request):
        from layoutlab.timing.tuning import onnx_files

        return onnx_files.tune
    if _is_eager(graph, request):
        require("torch", "PyTorch")
        from layoutlab.timing.tuning import eager

        return eager.tune
    if _is_xnnpack(graph, request):
        require("executorch", "ExecuTorch")
        from layoutlab.timing.tuning import xnnpack

        return xnnpack.tune
    raise TargetError(
        f"{graph.program.name} ({graph.program.format}) cannot be tuned for the target {request.target.name!r}. "
        "An exported PyTorch program can be tuned for 'torch' or 'xnnpack', and an ONNX model for 'onnxruntime'."
    )
