"""The steps of a trace, the phases of generating text, and a timeline of one step."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

from layoutlab.trace.analysis.moves import Move
from layoutlab.trace.events import Call, Region, Trace

Phase: TypeAlias = Literal["prompt", "decode"]
_FIRST_CALLS = 64  # of a pass, among which it looks up its tokens


class Timeline(NamedTuple):
    """One step, cut into equal slices. Each list has the share of each slice that went to that kind of work."""

    name: str
    start: float
    seconds: float
    busy: list[float]
    copies: list[float]
    traffic: list[float]


def profiler_steps(trace: Trace) -> list[Region]:
    """The steps that the profiler marked, but for an empty one that it began as it stopped."""
    steps = [region for region in trace.regions if region.kind == "step"]
    return [step for step in steps if _calls_in(trace, step)] or steps


def main_passes(trace: Trace) -> list[Region]:
    """The passes through the outermost module that took longest."""
    seconds = Counter[str]()
    for region in trace.regions:
        if region.kind == "pass":
            seconds[region.name] += round(region.seconds * 1e9)
    main = seconds.most_common(1)[0][0] if seconds else None
    return [region for region in trace.regions if region.kind == "pass" and region.name == main]


def _calls_in(trace: Trace, region: Region) -> range:
    def start(call: Call) -> float:
        return call.op.start

    end = region.start + region.seconds
    return range(bisect_left(trace.calls, region.start, key=start), bisect_right(trace.calls, end, key=start))


def phases(trace: Trace) -> list[Phase | None]:
    """The phase of each call. A pass that looks up one token in each row decodes, and one of more reads a prompt."""
    found: list[Phase | None] = [None] * len(trace.calls)
    passes: list[tuple[range, Phase]] = []
    for calls in (_calls_in(trace, region) for region in trace.regions if region.kind == "pass"):
        ops = (trace.calls[index].op for index in calls[:_FIRST_CALLS])
        tokens = next((op.tensors[1:] for op in ops if op.name == "aten::embedding"), None)
        if tokens and len(tokens[0].shape) == 2:
            passes.append((calls, "decode" if tokens[0].shape[1] == 1 else "prompt"))
    if len({phase for _, phase in passes}) == 2:
        for calls, phase in passes:
            found[calls.start : calls.stop] = [phase] * len(calls)
    return found


def timeline(trace: Trace, moves: Sequence[Move], slices: int = 120) -> Timeline:
    """The step of median length, on the device's clock if there is one; the whole trace if it has no steps."""
    steps = sorted(profiler_steps(trace), key=lambda step: step.seconds)
    step = steps[len(steps) // 2] if steps else Region("step", "the whole trace", 0.0, trace.seconds)
    ops = [trace.calls[index].op for index in _calls_in(trace, step)]
    work = [(op.start, op.seconds) for op in ops]
    if trace.on_device:
        loose = [each for each in trace.loose if each.launch and 0 <= each.launched_at - step.start <= step.seconds]
        kernels = [kernel for op in ops for each in op.walk() for kernel in each.kernels]
        work = [(kernel.start, kernel.seconds) for kernel in (*kernels, *(each.kernel for each in loose))]
    start = min((begun for begun, _ in work), default=step.start)
    seconds = max((begun + length for begun, length in work), default=start) - start

    def shares(spans: Sequence[tuple[float, float]]) -> list[float]:
        filled = [0.0] * slices
        for begun, length in spans if seconds > 0 else ():
            low, high = (begun - start) / seconds * slices, (begun + length - start) / seconds * slices
            for index in range(max(0, int(low)), min(slices, int(high) + 1)):
                filled[index] += max(0.0, min(high, index + 1) - max(low, index))
        return [min(1.0, each) for each in filled]

    copies, traffic = (
        [(each.start, each.seconds) for each in moves if each.category == c] for c in ("copy", "traffic")
    )
    return Timeline(step.name, start, seconds, shares(work), shares(copies), shares(traffic))
