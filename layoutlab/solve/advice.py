"""What to try next: the layouts that are worth offering for a tensor, and a better one at the boundary."""

from collections.abc import Callable

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.tensor.orders import DimOrder, channels_last, essential, row_major

MOST_OFFERS = 6
_MOST_NODES_FOR_TRIALS = 5000


def likely_orders(graph: TypedGraph, tensor: str) -> list[DimOrder]:
    """The familiar orders, then each axis innermost. No two of them describe the same bytes."""
    shape, names = graph.types[tensor].shape or (), graph.axis_names[tensor]
    plain = row_major(len(shape))
    orders = [plain]
    if "C" in names and len(shape) > 1:
        others = [axis for axis in plain if names[axis] != "C"]
        orders += [(*others, names.index("C")), (others[0], names.index("C"), *others[1:])]
    elif len(shape) > 3:
        orders += [(0, 2, 1, *plain[3:]), channels_last(len(shape))]
    orders += [(*(axis for axis in plain if axis != inner), inner) for inner in reversed(plain)]
    distinct: dict[DimOrder, DimOrder] = {}
    for order in orders:
        distinct.setdefault(essential(order, shape), order)
    return list(distinct.values())[:MOST_OFFERS]


def better_boundary(best: Result, tensor: str, solve: Callable[[TypedGraph, Request], Result]) -> Result | None:
    """The plan with an input or output pinned to the offer that saves the most; None if none saves anything."""
    graph = best.graph.unplanned
    if len(graph.nodes) > _MOST_NODES_FOR_TRIALS or best.bound.timed_out or tensor in best.pins:
        return None
    trials = (solve(graph, best.request.with_pin(graph, tensor, order)) for order in likely_orders(graph, tensor))
    better = min(trials, key=lambda trial: trial.cost)
    return better if better.cost < best.cost else None
