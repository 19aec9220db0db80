"""The plans that are worth timing in eager PyTorch."""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from functools import cache, partial
from typing import TypeAlias

from layoutlab.backends.registry import solve
from layoutlab.cost.time import TICKS, Stopwatch, Time
from layoutlab.fixes.catalogue import fixes_beside, without_overlaps
from layoutlab.fixes.fix import Fix
from layoutlab.plan.edits import Edits
from layoutlab.plan.pins import PinKey
from layoutlab.plan.result import Result
from layoutlab.runtimes.runtime import FEWEST_BYTES
from layoutlab.tensor.orders import DimOrder, channels_last, strides_of

Finder: TypeAlias = Callable[[], Result]
ALL_LAST, INPUT_LAST, WEIGHTS_LAST = "weights and input channels-last", "input channels-last", "weights channels-last"
SOLVED = "solved for time"
BASELINES = (ALL_LAST, INPUT_LAST, FEWEST_BYTES)
# What a conversion must gain before the solver adds it, as a share of the whole run.
_SMALL_PENALTY, _LARGE_PENALTY = TICKS // 2000, TICKS // 100
_MOST_LINES = 3  # of one pattern, whose fixes are timed one line at a time too
_LEAST_GAIN_OF_MATRICES = TICKS // 200


def one_liners(written: Result, arguments: Collection[str]) -> dict[str, Finder]:
    """Give `model.to(memory_format=torch.channels_last)`, the same for the `arguments`, and both."""
    inputs = [name for name in written.graph.inputs if name in arguments]  # a training step has gradients too
    weights = tuple(written.graph.program.weights)

    def formatted(names: Iterable[str]) -> Result:
        return with_edits(written, written.edits | _channels_last(written, names))

    return {
        ALL_LAST: lambda: formatted((*inputs, *weights)),
        INPUT_LAST: lambda: formatted(inputs),
        WEIGHTS_LAST: lambda: formatted(weights),
    }


def fewest_bytes(written: Result) -> Result:
    return with_edits(written, solve(written.graph, written.request.with_strategy("optimal")).edits)


def solved_for_time(written: Result, stopwatch: Stopwatch) -> dict[str, Finder]:
    @cache
    def solved(penalty: int) -> Result:
        request = written.request.with_strategy("optimal")
        return with_edits(written, solve(written.graph, request, Time(stopwatch, penalty)).edits)

    return {
        f"{SOLVED}, with few conversions": lambda: solved(_LARGE_PENALTY),
        SOLVED: lambda: solved(_SMALL_PENALTY),
        f"{SOLVED}, with transposed weights": lambda: _with_transposed_weights(solved(_SMALL_PENALTY), Time(stopwatch)),
    }


def fixed(written: Result, layouts: Mapping[str, Result]) -> dict[str, Finder]:
    """Give each pattern's fixes alone, all fixes together, and those with each of the best `layouts`."""
    fixes, groups = fixes_beside(written.graph, written.pins), dict[str, list[Fix]]()
    for fix in fixes:
        groups.setdefault(f"the fix {fix.pattern.name}", []).append(fix)
    if len(groups) > 1:
        groups["all fixes"] = fixes
    for name, group in list(groups.items()):
        lines = list(dict.fromkeys(fix.line for fix in group))
        for line in lines if group is not fixes and 1 < len(lines) <= _MOST_LINES else ():
            groups[f"{name} at {line[2] or line[1]}"] = [fix for fix in group if fix.line == line]

    def made(base: Result, some: list[Fix]) -> Result:
        adapted = with_edits(written, base.edits | Edits.making(without_overlaps(some)))
        return with_edits(written, adapted.edits)

    found: dict[str, Finder] = {name: partial(made, written, group) for name, group in groups.items()}
    return found | {f"all fixes, and {name}": partial(made, base, fixes) for name, base in layouts.items() if fixes}


def with_edits(result: Result, edits: Edits) -> Result:
    return solve(result.graph, result.request.with_edits(edits))


def _channels_last(written: Result, names: Iterable[str]) -> Edits:
    changes: dict[PinKey, DimOrder] = {}
    for name in names:
        held = written.strided_tensors[name]
        order = channels_last(len(held.shape))
        if len(order) in (4, 5) and name not in written.pins and held.strides != strides_of(order, held.shape):
            changes[name] = order
    return Edits(changes)


def _with_transposed_weights(result: Result, cost: Time) -> Result:
    """Transpose the matrices that gain by it. A product takes either order, so no search for copies tries this."""

    def ticks(edits: Edits) -> int:
        return solve(result.graph, result.request.with_edits(edits), cost).cost

    best, least = result.edits, ticks(result.edits)
    for transposed in _matrices_alike(result):
        if (own := ticks(best | transposed)) <= least - _LEAST_GAIN_OF_MATRICES:
            best, least = best | transposed, own
    return with_edits(result, best)


def _matrices_alike(result: Result) -> list[Edits]:
    """List the edits that transpose the weight matrices of one shape and use."""
    graph, groups = result.graph, dict[Hashable, dict[PinKey, DimOrder]]()
    for name in graph.program.weights:
        held, readers = result.strided_tensors[name], graph.readers[name]
        if len(held.shape) == 2 and min(held.shape) > 1 and readers and name not in result.pins:
            key = held.shape, held.strides, tuple(node.op for node in readers)
            groups.setdefault(key, {})[name] = held.dim_order()[::-1]
    return list(map(Edits, groups.values()))
