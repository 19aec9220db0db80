"""The memory widget's still picture."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from math import prod
from operator import mul
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from layoutlab.support.wording import counted, printable
from layoutlab.tensor.cache import LINE_BYTES, Way, count_loads, line_length, walk
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.tiles import Tiling, offset_of, padded_count, tiled
from layoutlab.view.hosts.svg import element, label, sheet
from layoutlab.view.palette import LIGHT

_ROW, _MOST_ROWS, _MOST_PIECES, _MOST_LOOKED_AT = 16, 9, 16, 4096
_MARGIN, _LINE, _CELL = 16, 20, 26


class Piece(NamedTuple):
    """A tensor as the user has left it, and the walk over its cache lines if there is one."""

    name: str
    spec: Mapping[str, Any]
    walk: Mapping[str, Any] | None


def caption(piece: Piece) -> list[str]:
    """What a piece is, and what its walk loads, in a line each."""
    spec = piece.spec
    facts = [f"in dim order {tuple(spec['order'])}"]
    if "strides" in spec:
        facts.append(f"a view with strides {tuple(spec['strides'])} from offset {spec.get('offset', 0)}")
    if cuts := [*spec.get("tiles", ()), *([size] for _, size in spec.get("blocks", ()))]:
        sides = " and ".join("×".join(map(str, cut)) for cut in cuts)
        cells = counted(padded_count(spec["shape"], _order(spec)), "cell")
        facts.append(f"in {'tiles' if 'tiles' in spec else 'blocks'} of {sides} that take {cells}")
    subject = f"{printable(piece.name)}:" if piece.name else "The memory of a tensor of"
    lines = [f"{subject} shape {tuple(spec['shape'])}, {', '.join(facts)}"]
    if piece.walk and prod(spec["shape"]) <= _MOST_LOOKED_AT:
        capacity = piece.walk["capacity"]
        rows, columns = (counted(_loads(spec, way, capacity), "line") for way in ("rows", "columns"))
        cache = f"{counted(capacity, 'line')} of {LINE_BYTES} bytes"
        lines.append(f"Modelled with a cache of {cache}, a walk loads {rows} by rows and {columns} by columns")
    return lines


def memory_picture(pieces: Sequence[Piece], chosen: int) -> Element:
    """The first cells of each piece's memory, each with the index of the element that lies there."""
    start = max(0, chosen + 1 - _MOST_PIECES)
    drawn, parts, y = pieces[start : start + _MOST_PIECES], list[Element](), 4
    cell_width = 16 + 10 * max(len(piece.spec["shape"]) for piece in drawn)
    width = 2 * _MARGIN + _ROW * cell_width

    def write(text: str, colour: str = LIGHT.ink) -> None:
        nonlocal y, width
        y, width = y + _LINE, max(width, 2 * _MARGIN + 7 * len(text))
        parts.append(label(_MARGIN, y, text, 13, colour, text_anchor="start"))

    for piece in drawn:
        for text in caption(piece):
            write(text)
        cells = _cells(piece.spec)
        end = max(max(cells, default=-1) + 1, _length(piece.spec))
        first = 0 if end <= _ROW * _MOST_ROWS else min(cells, default=0) // _ROW * _ROW
        shown = range(first, min(end, first + _ROW * _MOST_ROWS))
        parts += _strip(piece, cells, shown, cell_width, y + 8)
        y += 4 + _CELL * -(-len(shown) // _ROW)
        if len(shown) < end:
            write(f"Only the cells from offset {shown.start:,} to {shown.stop - 1:,} are drawn.", LIGHT.muted)
    if len(drawn) < len(pieces):
        write(f"Only {len(drawn)} of the {len(pieces)} pieces are drawn.", LIGHT.muted)
    bars = " A bar starts a cache line." if any(piece.walk for piece in drawn) else ""
    write(f"Each cell has its element's index.{bars} Run the cell to explore.", LIGHT.muted)
    return sheet(width, y + 12, parts)


def _strip(piece: Piece, cells: Mapping[int, Sequence[int]], shown: range, width: int, top: int) -> Iterator[Element]:
    for place, address in enumerate(shown):
        x, y, held = _MARGIN + place % _ROW * width, top + place // _ROW * _CELL, cells.get(address)
        colour = LIGHT.muted if held is None else _cell_colour(held)
        fill = "none" if held is None else colour
        yield element("rect", x=x, y=y, width=width - 4, height=22, rx=3, fill=fill, stroke=colour)
        yield label(x + width / 2 - 2, y + 15, ",".join(map(str, held or ())), 10, LIGHT.paper)
        if piece.walk and address % line_length(piece.spec.get("bits")) == 0:
            yield element("rect", x=x - 3.5, y=y - 1, width=3, height=24, fill=LIGHT.ink)


def _order(spec: Mapping[str, Any]) -> DimOrder:
    tiles, blocks = (tuple(map(tuple, spec.get(key, ()))) for key in ("tiles", "blocks"))
    return tiled(spec["order"], Tiling(tiles, blocks))


def _length(spec: Mapping[str, Any]) -> int:
    """The cells of a dense tensor, or of the memory that a view lies in, as far as that is known."""
    return int(spec.get("extent", 0)) if "strides" in spec else padded_count(spec["shape"], _order(spec))


def _address(spec: Mapping[str, Any], order: DimOrder, index: Sequence[int]) -> int:
    if "strides" in spec:
        return int(spec.get("offset", 0) + sum(map(mul, index, spec["strides"])))
    return offset_of(index, spec["shape"], order)


def _cells(spec: Mapping[str, Any]) -> dict[int, tuple[int, ...]]:
    """The first elements' indices, by their addresses."""
    shape, order, cells = spec["shape"], _order(spec), dict[int, tuple[int, ...]]()
    for turned in islice(product(*(range(shape[axis]) for axis in order)), _MOST_LOOKED_AT):
        index = tuple(turned[order.index(axis)] for axis in range(len(shape)))
        cells.setdefault(_address(spec, order, index), index)
    return cells


def _loads(spec: Mapping[str, Any], way: Way, capacity: int) -> int:
    order, length = _order(spec), line_length(spec.get("bits"))
    return count_loads((_address(spec, order, index) // length for index in walk(spec["shape"], way)), capacity)


def _cell_colour(index: Sequence[int]) -> str:
    """An element's colour, which goes by channel in an image, and else by row."""
    telling = index[1:2] if len(index) > 2 else index[:1]
    return LIGHT.orders[sum(telling) % len(LIGHT.orders)]
