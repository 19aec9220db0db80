"""The user's demands, checked against a graph."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from layoutlab.graph.configs import MOST_AXES, Configs, Slot, order_from_columns
from layoutlab.graph.typed import TypedGraph
from layoutlab.support.errors import LayoutLabError, PinError, suggestion
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.spelling import Spelling, describe, parse_order
from layoutlab.tensor.tiles import tiling_of

PinKey: TypeAlias = str | tuple[str, int]
Pins: TypeAlias = Mapping[PinKey, DimOrder]


class ConfigPins(dict[PinKey, DimOrder]):
    """The pins of one recorded configuration. Any edit makes a plain dict of them, whose runtime is not known."""

    def __init__(self, pins: Pins, number: int) -> None:
        super().__init__(pins)
        self.number = number


def configs_of(graph: TypedGraph) -> Configs:
    if graph.program.configs is None:
        raise PinError(f"{graph.program.name} has no configurations. Only a TpuGraphs file does.")
    return graph.program.configs


def config_pins(graph: TypedGraph, number: int) -> ConfigPins:
    configs = configs_of(graph)
    if isinstance(number, bool) or not hasattr(number, "__index__") or not 0 <= number < len(configs.runtimes):
        raise PinError(f"There is no configuration {number!r}. They go from 0 to {len(configs.runtimes) - 1}.")
    row = next(configs.read(int(number)))[0]
    orders = {slot.key: slot_order(slot, row[slot.node, slot.column :][:MOST_AXES]) for slot in configs.slots}
    return ConfigPins(resolve_pins(graph, {key: order for key, order in orders.items() if order}), int(number))


def slot_order(slot: Slot, columns: Iterable[int]) -> DimOrder | None:
    try:
        return order_from_columns(columns, slot.rank)
    except ValueError as error:
        raise PinError(f"A configuration is damaged at {subject(slot.key)}: {error}.") from None


def pinned_by(pins: Pins) -> str:
    return f"configuration {pins.number} sets" if isinstance(pins, ConfigPins) else "you pinned"


def resolve_pins(graph: TypedGraph, pins: Mapping[PinKey, Spelling]) -> dict[PinKey, DimOrder]:
    """Each layout as a dim order, sorted so that the order of the user's edits leaves no trace."""
    if not isinstance(pins, Mapping):
        raise PinError(f"Pins are a dict, such as {{'x': 'NHWC'}}, not {pins!r}.")
    if isinstance(pins, ConfigPins):
        return pins
    resolved = {}
    for key, spelling in pins.items():
        tensor = pinned_tensor(graph, key)
        if graph.types[tensor].shape is None:
            raise PinError(f"Cannot pin {subject(key)}: the number of its axes is unknown.")
        if tensor in graph.fused:
            raise PinError(
                f"Cannot pin {subject(key)}: it is inside the fusion {graph.fused[tensor]!r}, and never stored."
            )
        try:
            resolved[key] = parse_order(spelling, graph.axis_names[tensor])
        except LayoutLabError as error:
            raise PinError(f"Cannot pin {subject(key)}, {graph.types[tensor]}: {error}") from None
    return {key: resolved[key] for key in sorted(resolved, key=repr)}


def pinned_tensor(graph: TypedGraph, key: PinKey) -> str:
    """The tensor that a pin is about."""
    match key:
        case str() if key in graph.types:
            return key
        case str() if key in graph.nodes:
            results = " or ".join(repr(name) for name in graph.nodes[key].results if name is not None)
            raise PinError(f"{key!r} is a node. Pin its result {results}, or one of its operands, as in ({key!r}, 0).")
        case str():
            raise PinError(f"There is no tensor called {key!r}.{suggestion(key, graph.types)}")
        case (str(name), int(index)):
            if name not in graph.nodes:
                producer = graph.producers.get(name)
                hint = f" That tensor is written by {producer.name!r}." if producer else suggestion(name, graph.nodes)
                raise PinError(f"There is no node called {name!r}.{hint}")
            operands = graph.nodes[name].operands
            tensor = operands[index] if 0 <= index < len(operands) else None
            if tensor is None:
                present = ", ".join(str(slot) for slot, operand in enumerate(operands) if operand is not None)
                raise PinError(f"{graph.nodes[name]} has no operand {index}. Its operands are: {present or 'none'}.")
            return tensor
    raise PinError(f"A pin names a tensor, as in 'x', or an operand, as in ('conv1', 0); {key!r} does neither.")


def subject(key: PinKey) -> str:
    return repr(key) if isinstance(key, str) else f"operand {key[1]} of {key[0]!r}"


def describe_pin(graph: TypedGraph, key: PinKey, order: DimOrder) -> str:
    return (
        f"{subject(key)} to {describe(order, graph.axis_names[pinned_tensor(graph, key)])} {tiling_of(order)}".strip()
    )
