"""Tiles and blocks: XLA's `T(8,128)(2,1)` and oneDNN's `nChw8c` as one kind of value.

Both cut axes into pieces and store the small pieces innermost, so a tiled layout is a dim order on those pieces.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import prod
from typing import NamedTuple, Self

from layoutlab.support.errors import LayoutLabError
from layoutlab.tensor.dtypes import bit_width
from layoutlab.tensor.orders import DimOrder

COMBINED = 0  # XLA's `*` for a side of a tile: that axis is merged into the next one
_TILE = re.compile(r"(?:(?:[1-9][0-9]{0,8}|\*),)*(?:[1-9][0-9]{0,8}|\*)")
_LANES, _MOST_ROWS, _WORD_BITS = 128, 8, 32


@dataclass(frozen=True)
class Tiling:
    """How a layout cuts its axes into pieces, and what else XLA writes after the colon.

    `tiles` cover the innermost axes, whichever those are. `blocks` name their axes, each with a size.
    `tail` rounds the element count up, `bits` overrides an element's width, and `space` is XLA's memory space.
    """

    tiles: tuple[tuple[int, ...], ...] = ()
    blocks: tuple[tuple[int, int], ...] = ()
    tail: int = 1
    bits: int = 0
    space: int = 0

    def __bool__(self) -> bool:
        return self is not UNTILED and self != UNTILED  # nearly every order has that very one

    def __str__(self) -> str:
        """The tiles as XLA prints them after the colon. Blocks are spelled with their order, as a tag."""
        tiles = "".join(f"({','.join(str(side or '*') for side in tile)})" for tile in self.tiles)
        extras = (("L", self.tail, 1), ("E", self.bits, 0), ("S", self.space, 0))
        marks = "".join(f"{key}({value})" for key, value, usual in extras if value != usual)
        return f"T{tiles}{marks}" if tiles else marks

    @property
    def cuts_axes(self) -> bool:
        return bool(self.tiles or self.blocks)

    @property
    def combines_axes(self) -> bool:
        return any(COMBINED in tile for tile in self.tiles)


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
    """A layout's levels of memory, from outermost to innermost.

    Axes that a tile combines are left whole, since no level is theirs alone.
    """
    tiling, levels = tiling_of(order), [Level(axis, 1, shape[axis]) for axis in order]
    for tile in tiling.tiles:
        levels[:0] = [Level(None, 1, 1)] * (len(tile) - len(levels))
        for place, (previous, size) in enumerate(pairwise((1, *tile)), len(levels) - len(tile)):
            if COMBINED not in (previous, size):
                _cut(levels, place, size)
    for axis, size in reversed(tiling.blocks):
        _cut(levels, order.index(axis), size)
        levels.insert(len(order), levels.pop())
    return levels


def _cut(levels: list[Level], place: int, size: int) -> None:
    axis, step, extent = levels[place]
    levels[place] = Level(axis, step * size, -(-extent // size))
    levels.append(Level(axis, step, size))


class _Digit(NamedTuple):
    value: int
    extent: int


def _digits(index: Sequence[int], shape: Sequence[int], order: DimOrder) -> list[_Digit]:
    """An element's place on each level of memory, from outermost to innermost."""
    if not tiling_of(order).combines_axes:
        return [
            _Digit(0 if axis is None or not extent else index[axis] // step % extent, extent)
            for axis, step, extent in levels_of(shape, order)
        ]
    digits = [_Digit(index[axis], shape[axis]) for axis in order]
    for tile in tiling_of(order).tiles:
        digits[:0] = [_Digit(0, 1)] * (len(tile) - len(digits))
        outer, inner, value, extent = digits[: -len(tile)], [], 0, 1
        for digit, side in zip(digits[-len(tile) :], tile, strict=True):
            value, extent = value * digit.extent + digit.value, extent * digit.extent
            if side != COMBINED:
                outer.append(_Digit(value // side, -(-extent // side)))
                inner.append(_Digit(value % side, side))
                value, extent = 0, 1
        digits = [*outer, _Digit(value, extent), *inner] if tile[-1] == COMBINED else outer + inner
    return digits


def offset_of(index: Sequence[int], shape: Sequence[int], order: DimOrder) -> int:
    offset = 0
    for value, extent in _digits(index, shape, order):
        offset = offset * extent + value
    return offset


def padded_shape(shape: Sequence[int], order: DimOrder) -> tuple[int, ...]:
    levels = levels_of(shape, order)
    return tuple(prod(level.extent for level in levels if level.axis == axis) for axis in range(len(shape)))


def padded_count(shape: Sequence[int], order: DimOrder) -> int:
    """The elements that the buffer has room for."""
    tail = tiling_of(order).tail
    return -(-prod(digit.extent for digit in _digits([0] * len(shape), shape, order)) // tail) * tail


def padded_bytes(shape: Sequence[int], order: DimOrder, dtype: str | None) -> int | None:
    bits = tiling_of(order).bits or bit_width(dtype)
    return None if bits is None else (padded_count(shape, order) * bits + 7) // 8


def parse_tiling(text: str) -> Tiling:
    """Parse what follows the colon in XLA's braces. Marks that move no element, such as `#(s32)`, are passed over."""
    text = "".join(text.split()).upper()
    found = re.match(r"(?:D\([^()]*\))?T((?:\([^()]*\))+)", text)
    tiles = re.findall(r"\(([^()]+)\)", found[1]) if found else []
    if not re.fullmatch(r"([A-Z#*]+\(.*\))?", text) or not all(map(_TILE.fullmatch, tiles)):
        raise LayoutLabError(f"{text!r} is no tile that can be read. Write one like T(8,128) or T(8,128)(2,1).")
    own = text.partition("P(")[0]  # a physical shape has marks of its own
    extras = {key: int(value) for key, value in re.findall(r"(?<![A-Z])([LES])\(([0-9]{1,9})\)", own)}
    sides = tuple(tuple(COMBINED if side == "*" else int(side) for side in tile.split(",")) for tile in tiles)
    return Tiling(sides, (), extras.get("L") or 1, extras.get("E", 0), extras.get("S", 0))


def tpu_tiling(shape: Sequence[int], order: DimOrder, dtype: str | None) -> Tiling:
    """The tile that XLA gives a tensor on a TPU v3: 128 lanes, and the fewest of 2, 4 or 8 rows that will do.

    Narrow elements are packed into 32-bit words across rows, and a tile has at least two rows of words.
    """
    packing = max(_WORD_BITS // max(bit_width(dtype) or _WORD_BITS, 8), 1)
    if len(shape) < 2:
        return Tiling(((2 * _LANES * packing,),))
    rows = min(max(1 << (shape[order[-2]] - 1).bit_length(), 2 * packing), _MOST_ROWS)
    return Tiling(((rows, _LANES), (packing, 1)) if packing > 1 else ((rows, _LANES),))


class _Run(NamedTuple):
    step: int
    length: int
    stride: int


def same_addresses(left: Sequence[int], left_order: DimOrder, right: Sequence[int], right_order: DimOrder) -> bool:
    """Whether two tiled layouts give each element one address, given that they would without their tiles.

    Where a tile combines axes, only equal sizes under equal tiles are taken to.
    """
    if tiling_of(left_order).combines_axes or tiling_of(right_order).combines_axes:
        is_alike = [left[axis] for axis in left_order] == [right[axis] for axis in right_order]
        return is_alike and tiling_of(left_order).tiles == tiling_of(right_order).tiles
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
