"""The ways in which people write a dim order."""

import re
from collections.abc import Sequence
from functools import lru_cache
from operator import index
from typing import TypeAlias

from layoutlab.support.errors import LayoutLabError, suggestion
from layoutlab.tensor.orders import DimOrder, channels_last, row_major
from layoutlab.tensor.tiles import TiledOrder, Tiling, parse_tiling, tiled, tiling_of

Spelling: TypeAlias = str | Sequence[int]
AxisNames: TypeAlias = tuple[str | None, ...]

_CONVENTIONAL: dict[int, tuple[str, ...]] = {
    2: ("NC", "HW"),
    3: ("NCW", "NCL", "CHW"),
    4: ("NCHW", "OIHW"),
    5: ("NCDHW", "OIDHW"),
}
_ROW_MAJOR = ("contiguous", "contiguous_format", "row_major")
_CHANNELS_LAST = {"channels_last": (3, 4, 5), "channels_last_3d": (5,)}
_FORMAT_NAMES = (*_ROW_MAJOR, "column_major", *_CHANNELS_LAST)


def parse_order(spelling: Spelling, names: AxisNames) -> DimOrder:
    """Parse a layout for a tensor whose axes have these names; None stands for an axis without one."""
    rank = len(names)
    try:
        if isinstance(spelling, str):
            order = _parse_text(spelling.strip(), names)
        else:
            order = spelling if isinstance(spelling, TiledOrder) else tuple(map(index, spelling))
    except TypeError:
        raise LayoutLabError(
            f"{spelling!r} is not a layout. Write a dim order like (0, 2, 3, 1), letters like 'NHWC', "
            "'channels_last', or XLA's '{1,3,2,0}'."
        ) from None
    if len(order) != rank:
        raise LayoutLabError(f"{spelling!r} lists {len(order)} axes, but the tensor has {rank}.")
    if sorted(order) != list(range(rank)):
        raise LayoutLabError(f"{spelling!r} is no permutation: it must list each of the axes 0 to {rank - 1} once.")
    return order


def conventional_names(rank: int) -> AxisNames:
    """The usual axis names for a tensor of which only the rank is known."""
    return tuple(_CONVENTIONAL[rank][0]) if rank in (4, 5) else (None,) * rank


@lru_cache(maxsize=4096)
def letters(order: DimOrder, names: AxisNames) -> str:
    """The axes in memory order, each by its name or else its number: `NHWC`, `0213`."""
    return ("," if len(order) > 10 else "").join(names[axis] or str(axis) for axis in order)


@lru_cache(maxsize=4096)
def describe(order: DimOrder, names: AxisNames) -> str:
    """An order as it reads best in a sentence."""
    if tiling_of(order).blocks:
        return tag(order, names)
    return letters(order, names) if names and all(names) else f"({','.join(map(str, order))})"


def tag(order: DimOrder, names: AxisNames) -> str:
    """oneDNN's name for a blocked order: `nChw8c`, or `aBcd8b` where axes have no names."""
    alphabet = [name or "" for name in names] if all(names) else _generic(len(names))
    blocks = tiling_of(order).blocks
    outer = (alphabet[axis] if axis in dict(blocks) else alphabet[axis].lower() for axis in order)
    return "".join([*outer, *(f"{size}{alphabet[axis].lower()}" for axis, size in blocks)])


def exactly(order: DimOrder) -> DimOrder | str:
    """A spelling that gives this order again, with its tiling."""
    tiling = tiling_of(order)
    return tag(order, (None,) * len(order)) if tiling.blocks else braces(order) if tiling else order


def braces(order: DimOrder) -> str:
    """XLA's `minor_to_major`, which lists the innermost axis first."""
    tiles = str(tiling_of(order))
    return "{" + ",".join(map(str, reversed(order))) + (f":{tiles}" if tiles else "") + "}"


def _parse_text(text: str, names: AxisNames) -> DimOrder:
    rank, word = len(names), text.lower().removeprefix("torch.").replace("-", "_").replace(" ", "_")
    if word in _ROW_MAJOR:
        return row_major(rank)
    if word == "column_major":
        return row_major(rank)[::-1]
    if word in _CHANNELS_LAST:
        if rank not in _CHANNELS_LAST[word]:
            raise LayoutLabError(f"{text!r} does not apply to a tensor with {rank} axes.")
        return channels_last(rank)
    if found := re.fullmatch(r"\{([0-9,\s]*)(?::(.*))?\}", text):
        return tiled(_numbers(found[1])[::-1], parse_tiling(found[2] or ""))
    if (found := re.fullmatch(r"([A-Za-z]+)((?:[1-9][0-9]{0,3}[A-Za-z])+)", text)) and len(found[1]) == rank:
        return _parse_tag(found[1], found[2], names)
    if re.fullmatch(r"[0-9]+", text):
        return tuple(map(int, text))
    if re.fullmatch(r"[(\[]?[-0-9,\s]*[)\]]?", text):
        return _numbers(text)
    return _parse_letters(text, names)


def _parse_tag(outer: str, inner: str, names: AxisNames) -> DimOrder:
    outer, generic = outer.upper(), _generic(len(names))
    order = tuple(map(generic.index, outer)) if sorted(outer) == generic else _parse_letters(outer, names)
    blocks = re.findall(r"([0-9]+)([A-Z])", inner.upper())
    if stray := [letter for _, letter in blocks if letter not in outer]:
        raise LayoutLabError(f"The block {stray[0].lower()!r} is on none of the axes {outer}.")
    return tiled(order, Tiling(blocks=tuple((order[outer.index(letter)], int(size)) for size, letter in blocks)))


def _generic(rank: int) -> list[str]:
    """oneDNN's letters for axes without names."""
    return [chr(ord("A") + axis) for axis in range(rank)]


def _numbers(text: str) -> DimOrder:
    return tuple(int(number) for number in re.findall(r"-?[0-9]{1,9}", text))


def _parse_letters(text: str, names: AxisNames) -> DimOrder:
    own = [name or str(axis) for axis, name in enumerate(names)]
    # Conventional letters may stand in only where they contradict no inferred name.
    conventional = [
        list(convention)
        for convention in _CONVENTIONAL.get(len(names), ())
        if all(name in (None, letter) for name, letter in zip(names, convention, strict=True))
    ]
    typed = text.upper().replace(",", "")
    for alphabet in (own, *conventional, _generic(len(names))):
        if sorted(typed) == sorted(alphabet):
            return tuple(alphabet.index(letter) for letter in typed)
    raise LayoutLabError(
        f"{text!r} is no order of this tensor's {len(names)} axes, which are called {', '.join(own) or 'nothing'}."
        + suggestion(text.lower(), _FORMAT_NAMES)
    )
