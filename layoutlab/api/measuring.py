"""Timing a plan in its real runtime, or opening a timing that was taken elsewhere."""

from __future__ import annotations

import os

from layoutlab.api.graph import Graph, load
from layoutlab.api.loading import plan_from
from layoutlab.api.plan import Plan
from layoutlab.api.requests import request_for
from layoutlab.api.timings.measured import MeasuredTiming
from layoutlab.api.timings.opening import timing_or
from layoutlab.api.timings.timing import Timing
from layoutlab.api.waiting import progress_shown
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import Request
from layoutlab.readers.feeds import GivenFeeds, read_feeds
from layoutlab.readers.saved import is_saved_plan
from layoutlab.runtimes.runtime import Settings
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.paths import user_path
from layoutlab.timing import measuring

_MOST_THREADS = 1024


def checked_threads(threads: object) -> int | None:
    if threads is None or (type(threads) is int and 1 <= threads <= _MOST_THREADS):
        return threads
    raise LayoutLabError(f"`threads` is a whole number from 1 to {_MOST_THREADS}, not {threads!r}.")


def measure(
    plan: object, feeds: GivenFeeds | None = None, threads: int | None = None, *, model: object = None
) -> Timing:
    """Run a plan in its target's real runtime, and time the whole run, each node and each copy.

    Args:
        plan: A plan or a saved one; or a graph or a model, which is measured as it is, on the target that really runs.
            The path of a saved timing, of a profiler's trace or of a folder of traces is opened, and nothing is run.
        feeds: Real inputs by name, or the path of an `.npz`. By default the traced example, or else random ones.
        threads: How many threads a kernel may use. By default the runtime decides.
        model: The ONNX model to draw a profile of ONNX Runtime on.
    """
    threads = checked_threads(threads)
    if isinstance(opened := timing_or(plan, model), Timing):
        if feeds is not None or threads is not None:
            raise LayoutLabError("A timing or a trace has run already, so it takes no `feeds` and no `threads`.")
        return opened
    with progress_shown():
        if isinstance(plan, Plan) or (isinstance(plan, str | os.PathLike) and is_saved_plan(user_path(plan))):
            result = plan_from(plan)._result
            return MeasuredTiming(measuring.measure(result, Settings(read_feeds(result.graph, feeds), threads)))
        graph = (plan if isinstance(plan, Graph) else load(plan))._typed
        return measure_request(graph, measuring.as_run(graph, request_for(graph)), feeds, threads)


def measure_request(
    graph: TypedGraph, request: Request, feeds: GivenFeeds | None, threads: int | None
) -> MeasuredTiming:
    """Solve a request and measure its plan. An observed target is observed on the feeds."""
    settings = Settings(read_feeds(request.sized(graph), feeds), checked_threads(threads))
    with progress_shown():
        return MeasuredTiming(measuring.measure(measuring.plan_for_run(graph, request, settings), settings))
