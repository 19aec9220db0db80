"""A plan's time, from the measured prices of its kernels."""

from layoutlab.backends.registry import solve
from layoutlab.cost.time import Stopwatch, Time
from layoutlab.plan.result import Result


def predicted_seconds(result: Result, stopwatch: Stopwatch) -> float | None:
    """Predict the kernels' time of any plan of the stopwatch's graph; None if it does not run, or has fixes.

    Only new kernels are timed. Converting an input counts unless it is pinned. The time between kernels does not, so
    compare two predictions with each other and not with a whole run.
    """
    if result.fails or result.fixed:
        return None
    cost = Time(stopwatch)
    return cost.seconds(solve(result.graph, result.request.with_edits(result.edits), cost).cost)
