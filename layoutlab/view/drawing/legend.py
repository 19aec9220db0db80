"""How a tensor's order is labelled in a drawing."""

from functools import lru_cache

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.result import Result
from layoutlab.tensor.orders import DimOrder, row_major
from layoutlab.tensor.spelling import AxisNames, letters, tag
from layoutlab.tensor.tiles import tiling_of
from layoutlab.view.palette import PLAIN_ORDER


def legend_entry(result: Result, tensor: str) -> tuple[str, str, str]:
    return order_entry(result.graph, tensor, result.dim_order(tensor))


def order_entry(graph: TypedGraph, tensor: str, order: DimOrder | None) -> tuple[str, str, str]:
    """The name in the legend, if the order matters; the axis letters, if all axes have one; and the dim order."""
    key, spelled, digits = _spelled(order, graph.axis_names.get(tensor, ()))
    return key if tensor in graph.copyable else "", spelled, digits


@lru_cache(maxsize=4096)
def _spelled(order: DimOrder | None, names: AxisNames) -> tuple[str, str, str]:
    if order is None or len(order) < 2:
        return "", "", ""
    if tiling_of(order).blocks:
        return tag(order, names), "", tag(order, names)
    spelled, digits = letters(order, names) if all(names) else "", letters(order, (None,) * len(order))
    return spelled or (PLAIN_ORDER if tuple(order) == row_major(len(order)) else digits), spelled, digits
