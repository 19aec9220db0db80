"""TpuGraphs' recorded configurations: the pins that each stands for, and how long it ran."""

from collections.abc import Iterable
from dataclasses import replace

from layoutlab.graph.configs import MOST_AXES, Configs, Slot, order_from_columns
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.pins import resolve_pins, subject
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.support.errors import PinError
from layoutlab.tensor.orders import DimOrder


def configs_of(graph: TypedGraph) -> Configs:
    if graph.program.configs is None:
        raise PinError(f"{graph.program.name} has no configurations. Only a TpuGraphs file does.")
    return graph.program.configs


def with_config(graph: TypedGraph, request: Request, number: int) -> Request:
    """The request with this configuration's pins in place of its own."""
    configs = configs_of(graph)
    if isinstance(number, bool) or not hasattr(number, "__index__") or not 0 <= number < len(configs.runtimes):
        raise PinError(f"There is no configuration {number!r}. They go from 0 to {len(configs.runtimes) - 1}.")
    row = next(configs.read(int(number)))[0]
    orders = {slot.key: slot_order(slot, row[slot.node, slot.column :][:MOST_AXES]) for slot in configs.slots}
    pins = resolve_pins(graph, {key: order for key, order in orders.items() if order})
    return replace(request, pins=pins, config=int(number))


def slot_order(slot: Slot, columns: Iterable[int]) -> DimOrder | None:
    try:
        return order_from_columns(columns, slot.rank)
    except ValueError as error:
        raise PinError(f"A configuration is damaged at {subject(slot.key)}: {error}.") from None


def measured_ns(result: Result) -> int | None:
    """The runtime that the data set gives for a plan's configuration. One that was never run has 0 in its file."""
    configs, number = result.graph.program.configs, result.request.config
    return None if configs is None or number is None else int(configs.runtimes[number]) or None
