"""HLO's shapes, such as `bf16[3,5]{1,0:T(8,128)(2,1)}`, and tuples of them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from layoutlab.readers.limits import DEEPEST_NESTING
from layoutlab.readers.text import split_list
from layoutlab.support.errors import LayoutLabError
from layoutlab.tensor.orders import DimOrder, row_major
from layoutlab.tensor.tiles import parse_tiling, tiled
from layoutlab.tensor.types import UNNAMED, TensorType

ARRAY = r"(\w+)\[([^\]]*)\](?:\s*\{([\d,\s]*)(?::((?:[^{}]|\{[^{}]*\})*))?\})?"
_KINDS = {"s": "int", "u": "uint", "f": "float", "bf": "bfloat", "c": "complex"}


class Array(NamedTuple):
    """One array's type and layout. A token has no shape. `is_bounded` says that a dynamic size stands at its bound."""

    type: TensorType
    order: DimOrder
    is_bounded: bool = False


Shape: TypeAlias = "Array | list[Shape]"


def dtype_called(name: str) -> str | None:
    if found := re.fullmatch(r"(s|u|f|bf|c)([0-9]{1,3})(e[0-9]\w*)?", name):
        return _KINDS[found[1]] + found[2] + (f"_{found[3]}" if found[3] else "")
    return "bool" if name == "pred" else None


def parse_shape(text: str, depth: int = 0) -> Shape:
    if text.startswith("b("):  # a buffer that custom calls write in place; it lies as its array does
        return _parse_array(text[2:-1].strip())
    if not text.startswith("("):
        return _parse_array(text)
    if depth > DEEPEST_NESTING:
        raise ValueError(f"tuples nest more than {DEEPEST_NESTING} deep")
    return [parse_shape(item, depth + 1) for item in split_list(text[1:-1])]


@lru_cache(maxsize=1 << 14)
def _parse_array(text: str) -> Array:
    found = re.fullmatch(ARRAY, text)
    sizes = [size.strip() for size in found[2].split(",") if size.strip()] if found else []
    if found is None or not all(re.fullmatch(r"\?|(<=)?[0-9]{1,18}", size) for size in sizes):
        raise ValueError(f"{text[:80]!r} is no shape")
    if found[1] in ("token", "opaque"):
        return Array(TensorType(foreign=found[1]), ())
    shape = tuple(UNNAMED if size == "?" else int(size.removeprefix("<=")) for size in sizes)
    order = tuple(map(int, re.findall(r"\d+", found[3])))[::-1] if found[3] is not None else row_major(len(shape))
    if sorted(order) != list(range(len(shape))):
        raise ValueError(f"the layout of {text!r} is no permutation of its {len(shape)} axes")
    try:
        return Array(
            TensorType(shape, dtype_called(found[1])), tiled(order, parse_tiling(found[4] or "")), "<=" in text
        )
    except LayoutLabError as error:
        raise ValueError(str(error).rstrip(".")) from None


def leaves(shape: Shape, index: tuple[int, ...] = ()) -> Iterator[tuple[str, Array]]:
    """Each array, with its place as XLA writes it: nothing, `{1}` or `{1,0}`."""
    if isinstance(shape, Array):
        yield ("{" + ",".join(map(str, index)) + "}" if index else ""), shape
    else:
        for place, inner in enumerate(shape):
            yield from leaves(inner, (*index, place))
