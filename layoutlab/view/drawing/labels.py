"""What is written on boxes and tensors, and the room that it takes."""

from typing import NamedTuple

from layoutlab.graph.typed import TypedGraph
from layoutlab.tensor.sizes import Formula
from layoutlab.tensor.types import TensorType
from layoutlab.view.drawing.geometry import Size

# The script draws text of these sizes; see drawing.css.
_TITLE_CHARACTER, _SMALL_CHARACTER = 7.6, 6.4
_BOX_WIDTH, _BOX_HEIGHT, _PILL_HEIGHT = 148, 36, 18
_LONGEST_TITLE, _LONGEST_NAME, _LONGEST_SHAPE = 26, 21, 30
_GROWTH_ROOM = 5  # characters, for the factor by which tiles pad a tensor


class Label(NamedTuple):
    """A text, and the size of the shape that holds it."""

    text: str
    size: Size


def box_label(title: str) -> Label:
    text = _shortened(title, _LONGEST_TITLE)
    return Label(text, Size(max(_BOX_WIDTH, round(len(text) * _TITLE_CHARACTER) + 24), _BOX_HEIGHT))


def stub_size(text: str) -> Size:
    return Size(round(len(text) * _SMALL_CHARACTER) + 14, _PILL_HEIGHT)


def tensor_label(graph: TypedGraph, type_: TensorType) -> Label:
    """A tensor's shape, with room for the axis letters and the dim order, whatever an edit makes of them."""
    text, rank = _spelled(graph, type_), len(type_.shape or ())
    growth = _GROWTH_ROOM if graph.program.conventions.states_tiles else 0
    room = 2 * rank + 3 + growth if rank > 1 else 0
    return Label(text, Size(round((len(text) + room) * _SMALL_CHARACTER) + 18, _PILL_HEIGHT))


def short_name(name: str) -> str:
    return _shortened(name, _LONGEST_NAME)


def _spelled(graph: TypedGraph, type_: TensorType) -> str:
    """A shape as formulas where they fit, and else as the example sizes, marked as such."""
    if type_.shape is None:
        return "rank unknown" if type_.foreign is None else "no tensor"
    if type_.shape == () and type_.content is not None and type_.content.item() is not None:
        return _shortened(f"= {type_.content.item()}", _LONGEST_SHAPE)
    shape = "×".join(map(_as_factor, type_.shape)) or "scalar"
    if len(shape) > _LONGEST_SHAPE and (example := type_.shape_at(graph.sizes)) not in (None, type_.shape):
        shape = "e.g. " + "×".join(map(str, example or ()))
    return _shortened(shape, _LONGEST_SHAPE)


def _as_factor(size: int | Formula) -> str:
    spelled = str(size).replace(" ", "")
    return f"({spelled})" if isinstance(size, Formula) and len(size.terms) > 1 else spelled


def _shortened(label: str, most: int) -> str:
    """The end of a long name tells the most."""
    return label if len(label) <= most else "…" + label[1 - most :]
