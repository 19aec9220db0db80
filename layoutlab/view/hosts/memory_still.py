"""The memory widget's still picture."""

from collections.abc import Mapping
from itertools import islice, product
from operator import mul
from typing import Any
from xml.etree.ElementTree import Element

from layoutlab.tensor.tiles import Tiling, offset_of, tiled
from layoutlab.view.hosts.svg import element, label, sheet
from layoutlab.view.palette import LIGHT

_ROW, _MOST_LOOKED_AT = 20, 4096


def memory_picture(spec: Mapping[str, Any], about: str) -> Element:
    """The first cells of a tensor's memory, each with the index of the element that lies there."""
    shape = spec["shape"]
    order = tiled(
        spec["order"], Tiling(tuple(map(tuple, spec.get("tiles", ()))), tuple(map(tuple, spec.get("blocks", ()))))
    )
    cells: dict[int, tuple[int, ...]] = {}
    for turned in islice(product(*(range(shape[axis]) for axis in order)), _MOST_LOOKED_AT):
        index = tuple(turned[order.index(axis)] for axis in range(len(shape)))
        strided = spec.get("offset", 0) + sum(map(mul, index, spec.get("strides", ())))
        cells.setdefault(strided if "strides" in spec else offset_of(index, shape, order), index)
    first, width = min(cells, default=0) // _ROW * _ROW, 16 + 9 * len(shape)
    count, parts = min(max(cells, default=0) + 1 - first, 4 * _ROW), []
    for place in range(count):
        x, y, held = 16 + place % _ROW * width, 36 + place // _ROW * 26, cells.get(first + place)
        colour = LIGHT.muted if held is None else _cell_colour(held)
        fill = "none" if held is None else colour
        parts.append(element("rect", x=x, y=y, width=width - 2, height=22, rx=3, fill=fill, stroke=colour))
        parts.append(label(x + width / 2 - 1, y + 15, ",".join(map(str, held or ())), 10, LIGHT.paper))
    title = label(16, 22, f"{about}, from offset {first}", 13, LIGHT.ink, text_anchor="start")
    return sheet(max(32 + _ROW * width, 680), 46 + 26 * -(-count // _ROW), [title, *parts])


def _cell_colour(index: tuple[int, ...]) -> str:
    """An element's colour, which goes by channel in an image, and else by row."""
    telling = index[1:2] if len(index) > 2 else index[:1]
    return LIGHT.orders[sum(telling) % len(LIGHT.orders)]
