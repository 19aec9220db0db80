"""Tiles and blocks: XLA's `T(8,128)(2,1)` and oneDNN's `nChw8c` as one kind of value.

Both cut axes into pieces and store the small pieces innermost, so a tiled layout is a dim order on those pieces.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import NamedTuple, Self

from layoutlab.support.errors import LayoutLabError
from layoutlab.tensor.dtypes import bit_width
from layoutlab.tensor.orders import DimOrder

_NUMBERS = r"\(([1-9][0-9]{0,8}(?:,[1-9][0-9]{0,8})*)\)"
_LANES, _MOST_ROWS, _WORD_BITS = 128, 8, 32


@dataclass(frozen=True)
class Tiling:
    """`tiles` cover the innermost axes, whichever those are. `blocks` name their axes, each with a size.

    `tail` rounds the element count up, `bits` overrides an element's width, and `space` is XLA's memory space.
    """

    tiles: tuple[tuple[int, ...], ...] = ()
    blocks: tuple[tuple[int, int], ...] = ()
    tail: int = 1
    bits: int = 0
    space: int = 0

    def __bool__(self) -> bool:
        return self != UNTILED

    def __str__(self) -> str:
        """As XLA prints it after the colon. Blocks are spelled with their order, as a tag."""
        tiles = "".join(f"({','.join(map(str, tile))})" for tile in self.tiles)
        extras = (("L", self.tail, 1), ("E", self.bits, 0), ("S", self.space, 0))
        return "T" * bool(tiles) + tiles + "".join(f"{key}({value})" for key, value, usual in extras if value != usual)

    @property
    def cuts_axes(self) -> bool:
        return bool(self.tiles or self.blocks)


UNTILED = Tiling()


class TiledOrder(tuple[int, ...]):
    """A dim order that carries a tiling. It equals only an order with the same tiling."""

    tiling: Tiling

    def __new__(cls, order: Sequence[int], tiling: Tiling = UNTILED) -> Self:
        self = super().__new__(cls, order)
        self.tiling = tiling
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TiledOrder) and tuple.__eq__(self, other) and self.tiling == other.tiling

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((*self, self.tiling))


def tiled(order: Sequence[int], tiling: Tiling) -> DimOrder:
    return TiledOrder(order, tiling) if tiling else tuple(order)


def tiling_of(order: Sequence[int] | None) -> Tiling:
    return order.tiling if isinstance(order, TiledOrder) else UNTILED


class Level(NamedTuple):
    """One level of memory: it counts `index // step % extent` of an axis, or of none if a tile has too many sides."""

    axis: int | None
    step: int
    extent: int


def levels_of(shape: Sequence[int], order: DimOrder) -> list[Level]:
    """From outermost to innermost."""
    tiling, levels = tiling_of(order), [Level(axis, 1, shape[axis]) for axis in order]
    for tile in tiling.tiles:
        levels[:0] = [Level(None, 1, 1)] * (len(tile) - len(levels))
        for place, size in enumerate(tile, len(levels) - len(tile)):
            _cut(levels, place, size)
    for axis, size in reversed(tiling.blocks):
        _cut(levels, order.index(axis), size)
        levels.insert(len(order), levels.pop())
    return levels


def _cut(levels: list[Level], place: int, size: int) -> None:
    axis, step, extent = levels[place]
    levels[place] = Level(axis, step * size, -(-extent // size))
    levels.append(Level(axis, step, size))


def offset_of(index: Sequence[int], shape: Sequence[int], order: DimOrder) -> int:
    offset = 0
    for axis, step, extent in levels_of(shape, order):
        offset = offset * extent + (0 if axis is None else index[axis] // step % extent)
    return offset


def padded_shape(shape: Sequence[int], order: DimOrder) -> tuple[int, ...]:
    levels = levels_of(shape, order)
    return tuple(prod(level.extent for level in levels if level.axis == axis) for axis in range(len(shape)))


def padded_count(shape: Sequence[int], order: DimOrder) -> int:
    """The elements that the buffer has room for."""
    tail = tiling_of(order).tail
    return -(-prod(level.extent for level in levels_of(shape, order)) // tail) * tail


def padded_bytes(shape: Sequence[int], order: DimOrder, dtype: str | None) -> int | None:
    bits = tiling_of(order).bits or bit_width(dtype)
    return None if bits is None else (padded_count(shape, order) * bits + 7) // 8


def parse_tiling(text: str) -> Tiling:
    """What follows the colon in XLA's braces. Marks that move no element, such as `#(s32)`, are passed over."""
    text = "".join(text.split()).upper()
    found = re.match(r"(?:D\([^()]*\))?T((?:\([^()]*\))+)", text)
    tiles = re.findall(_NUMBERS, found[1]) if found else []
    if not re.fullmatch(r"([A-Z#*]+\(.*\))?", text) or len(tiles) != (found[1].count("(") if found else 0):
        raise LayoutLabError(f"{text!r} is no tile that can be read. Write one like T(8,128) or T(8,128)(2,1).")
    extras = {key: int(value) for key, value in re.findall(r"(?<![A-Z])([LES])\(([0-9]{1,9})\)", text)}
    sides = tuple(tuple(map(int, tile.split(","))) for tile in tiles)
    return Tiling(sides, (), extras.get("L") or 1, extras.get("E", 0), extras.get("S", 0))


def tpu_tiling(shape: Sequence[int], order: DimOrder, dtype: str | None) -> Tiling:
    """The tile that XLA gives a tensor on a TPU v3: 128 lanes, and the fewest of 2, 4 or 8 rows that will do.

    Narrow elements are packed into 32-bit words across rows, and a tile has at least two rows of words.
    """
    packing = max(_WORD_BITS // max(bit_width(dtype) or _WORD_BITS, 8), 1)
    if len(shape) < 2:
        return Tiling(((2 * _LANES * packing,),))
    rows = min(max(1 << (shape[order[-2]] - 1).bit_length(), 2 * packing), _MOST_ROWS)
    return Tiling(((rows, _LANES), (packing, 1))[: 1 + (packing > 1)])


class _Run(NamedTuple):
    step: int
    length: int
    stride: int


def same_addresses(left: Sequence[int], left_order: DimOrder, right: Sequence[int], right_order: DimOrder) -> bool:
    """For two shapes whose elements would lie alike without tiles: whether they still do with them."""
    return _address_map(left, left_order) == _address_map(right, right_order)


def _address_map(shape: Sequence[int], order: DimOrder) -> list[_Run]:
    """Runs of an element's untiled position, merged wherever one goes on in memory where another ends."""
    by_axis, stride = {axis: list[_Run]() for axis in order}, 1
    for each, step, extent in reversed(levels_of(shape, order)):
        if each is not None and extent > 1 and step < shape[each]:
            by_axis[each].append(_Run(step, extent, stride))
        stride *= extent
    runs, unit = [], 1
    for axis in reversed(order):
        for step, length, stride in _merged(sorted(by_axis[axis])):
            runs.append(_Run(unit * step, min(length, -(-shape[axis] // step)), stride))
        unit *= shape[axis]
    return _merged(runs)


def _merged(runs: Sequence[_Run]) -> list[_Run]:
    merged: list[_Run] = []
    for run in runs:
        last = merged[-1] if merged else None
        if last and (run.step, run.stride) == (last.step * last.length, last.stride * last.length):
            merged[-1] = last._replace(length=last.length * run.length)
        else:
            merged.append(run)
    return merged
