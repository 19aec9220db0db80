"""An estimate of the time that recording adds to a run.

The user's code runs only once, so there is no plain run to set it beside. Instead a tiny loop is timed with and without
the profiler and the log of lines, and those prices are multiplied by the run's counts of ops, calls and lines.
"""

from collections.abc import Sequence
from functools import cache
from time import perf_counter
from types import CodeType
from typing import Any

import torch

from layoutlab.runtimes.torch_eager.recording.lines import LineTracer, ThreadLog
from layoutlab.runtimes.torch_eager.recording.modules import Modules
from layoutlab.runtimes.torch_eager.recording.profiler import Profiler

_ROUNDS, _LENGTH = 7, 50
_OPS_IN_A_TURN = 8  # `t` is three ops, and `contiguous` five
_COLD = 3  # how much more an event costs in a real model, with its cold caches; see benchmarks/recording.py
# The tracer skips our own files, so the loops have a file name of their own.
_OPS, _CALLS, _LINES = (
    compile(f"for _ in range({_LENGTH}):\n    {body}", "<loop>", "exec")
    for body in ("tensor.t().contiguous()", "skipped(); " * 10, "\n    ".join(["line = 0"] * 10))
)


def overhead_of(op_count: int, logs: Sequence[ThreadLog]) -> float:
    """Estimate the seconds that recording added."""
    for_an_op, for_a_call, for_a_line = _prices()
    return _COLD * (op_count * for_an_op + sum(log.calls * for_a_call + log.moves * for_a_line for log in logs))


@cache
def _prices() -> tuple[float, float, float]:
    names: dict[str, Any] = {"tensor": torch.empty(2, 2, device="cpu"), "skipped": lambda: None}
    plain = [_least(loop, names) for loop in (_OPS, _CALLS, _LINES)]
    profiler = Profiler(details=True, all_threads=False)
    tracer = LineTracer(Modules(), profiler.start(), 1 << 62, lambda _: None)
    try:
        ops = _least(_OPS, names)
        tracer.start(all_threads=False)
        try:
            calls, lines = _least(_CALLS, names), _least(_LINES, names)
        finally:
            tracer.stop()
    finally:
        profiler.stop()
    for_an_op = (ops - plain[0]) / (_LENGTH * _OPS_IN_A_TURN)
    for_a_line = (lines - plain[2]) / (_LENGTH * 11)
    for_a_call = (calls - plain[1] - 2 * _LENGTH * for_a_line) / (_LENGTH * 10)
    return max(for_an_op, 0), max(for_a_call, 0), max(for_a_line, 0)


def _least(loop: CodeType, names: dict[str, Any]) -> float:
    """Time a loop at its best, since any disturbance here would be multiplied by the whole run's counts."""
    times = []
    for _ in range(_ROUNDS):
        start = perf_counter()
        exec(loop, names)
        times.append(perf_counter() - start)
    return min(times)
