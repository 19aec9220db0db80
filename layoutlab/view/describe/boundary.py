"""What a plan leaves to the model's caller."""

from collections.abc import Iterable

from layoutlab.plan.orders import file_orders
from layoutlab.plan.result import Result
from layoutlab.support.wording import format_bytes
from layoutlab.tensor.spelling import describe


def caller_conversions(result: Result) -> list[str]:
    """The inputs that the strategy, and not a pin, wants in another layout than the model takes today."""
    graph = result.graph
    unpinned = [name for name in graph.inputs if name not in result.pins and name in graph.copyable]
    if result.strided_tensors:
        return [name for name in unpinned if name in result.changes]
    if result.strategy == "current" and not result.pins:
        return []
    today = file_orders(graph, result.target)
    return [name for name in unpinned if name in result.layouts and tuple(result.layouts[name]) != tuple(today[name])]


def conversion_costs(result: Result, inputs: Iterable[str]) -> list[str]:
    return [
        f"{name!r} must be fed as {describe(result.dim_order(name) or (), result.graph.axis_names[name])}. "
        f"A caller who must convert it copies {format_bytes(result.graph.bytes[name])} on each call, "
        "which is not in the total."
        for name in inputs
    ]
