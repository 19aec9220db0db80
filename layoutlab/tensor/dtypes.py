"""Element types, under NumPy's and ml_dtypes' names."""

import re
from functools import cache

_SIZED = re.compile(r"(bfloat|float|uint|int|complex)(\d+)(.*)")
_PREFIXES = {"bfloat": "bf", "float": "f", "uint": "u", "int": "i", "complex": "c"}


@cache
def bit_width(dtype: str | None) -> int | None:
    """The bits of one stored element; None for strings and unknown types."""
    if dtype == "bool":
        return 8
    match = _SIZED.fullmatch(dtype or "")
    return int(match[2]) if match else None


def byte_count(dtype: str | None, elements: int) -> int | None:
    """The bytes of a dense tensor; elements narrower than a byte are packed."""
    bits = bit_width(dtype)
    return None if bits is None else (elements * bits + 7) // 8


def is_integer(dtype: str | None) -> bool:
    return dtype is not None and dtype.startswith(("int", "uint"))


def short_name(dtype: str | None) -> str:
    """A dtype's short name, such as `f32` for `float32`."""
    match = _SIZED.fullmatch(dtype or "")
    return _PREFIXES[match[1]] + match[2] + match[3].replace("_", "") if match else dtype or "?"
