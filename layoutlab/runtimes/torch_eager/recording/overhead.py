"""An estimate of the time that recording adds to a run.

The user's code runs only once, so there is no plain run to set it beside. Instead a tiny loop is timed with and without
the profiler and the log of lines, and those prices are multiplied by the run's counts of ops and of Python events.
A real run has colder caches than that loop, so the estimate tends to be low.
"""

from collections.abc import Callable
from functools import cache
from statistics import median
from time import perf_counter
from typing import Any

import torch

from layoutlab.runtimes.torch_eager.recording.lines import LineTracer
from layoutlab.runtimes.torch_eager.recording.modules import Modules
from layoutlab.runtimes.torch_eager.recording.profiler import Profiler

_ROUNDS, _LENGTH = 5, 20
_OPS_IN_A_TURN = 8  # `t` is three ops, and `contiguous` five
# The tracer skips our own files, so the loop has a file name of its own.
_LOOP = compile(f"for _ in range({_LENGTH}):\n    (lambda: tensor.t().contiguous())()", "<loop>", "exec")


def overhead_of(op_count: int, python_events: int) -> float:
    for_an_op, for_python = _prices()
    return op_count * for_an_op + python_events * for_python


@cache
def _prices() -> tuple[float, float]:
    names: dict[str, Any] = {"tensor": torch.empty(2, 2, device="cpu")}
    plain = _typical(lambda: exec(_LOOP, names))
    profiler = Profiler(details=True, all_threads=False)
    tracer = LineTracer(Modules(), profiler.start(), 1 << 62, lambda _: None)
    try:
        profiled = _typical(lambda: exec(_LOOP, names))
        tracer.start(all_threads=False)
        try:
            traced = _typical(lambda: exec(_LOOP, names))
        finally:
            tracer.stop()
    finally:
        profiler.stop()
    events = tracer.logs[0].callbacks / _ROUNDS
    return max(0.0, profiled - plain) / (_LENGTH * _OPS_IN_A_TURN), max(0.0, traced - profiled) / events


def _typical(run: Callable[[], None]) -> float:
    times = []
    for _ in range(_ROUNDS):
        start = perf_counter()
        run()
        times.append(perf_counter() - start)
    return median(times)
