"""The user's demands, checked against a graph."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from layoutlab.graph.typed import TypedGraph
from layoutlab.support.errors import LayoutLabError, PinError, suggestion
from layoutlab.support.spans import Inline, Name, Text
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.spelling import Spelling, describe, parse_order
from layoutlab.tensor.tiles import tiling_of

PinKey: TypeAlias = str | tuple[str, int]
Pins: TypeAlias = Mapping[PinKey, DimOrder]


def resolve_pins(graph: TypedGraph, pins: Mapping[PinKey, Spelling]) -> dict[PinKey, DimOrder]:
    """Parse and check pins. They are sorted, so that the order of the user's edits leaves no trace."""
    if not isinstance(pins, Mapping):
        raise PinError(f"Pins are a dict, such as {{'x': 'NHWC'}}, not {pins!r}.")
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
    """What a pin is on, as plain text: `'x'`, or `operand 0 of 'conv1'`."""
    return str(_mention_subject(key))


def describe_pin(graph: TypedGraph, key: PinKey, order: DimOrder) -> str:
    """A pin as plain text: `'x' to NHWC`."""
    return str(mention_pin(graph, key, order))


def mention_pin(graph: TypedGraph, key: PinKey, order: DimOrder) -> Text:
    """A pin as a sentence names it, with the name typed."""
    layout = f"{describe(order, graph.axis_names[pinned_tensor(graph, key)])} {tiling_of(order)}".strip()
    return Text(_mention_subject(key), f" to {layout}")


def _mention_subject(key: PinKey) -> Inline:
    return Name(key) if isinstance(key, str) else Text(f"operand {key[1]} of ", Name(key[0]))


def pin_subject_record(key: PinKey) -> dict[str, Any]:
    """What a pin is about, as JSON has it."""
    return {"tensor": key} if isinstance(key, str) else {"node": key[0], "operand": key[1]}
