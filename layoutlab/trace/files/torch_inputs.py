"""The inputs of an op, as a trace of PyTorch's profiler spells them."""

from functools import lru_cache
from itertools import zip_longest
from typing import Any

import msgspec

from layoutlab.trace.events import Tensor

_DTYPES = {
    "bool": "bool",
    "signed char": "int8",
    "unsigned char": "uint8",
    **dict.fromkeys(("short int", "short"), "int16"),
    "int": "int32",
    **dict.fromkeys(("long int", "long", "long long", "__int64"), "int64"),
    **dict.fromkeys(("short unsigned int", "unsigned short"), "uint16"),
    "unsigned int": "uint32",
    **dict.fromkeys(("long unsigned int", "unsigned long", "unsigned long long"), "uint64"),
    "c10::Half": "float16",
    "c10::BFloat16": "bfloat16",
    "float": "float32",
    "double": "float64",
    "c10::complex<c10::Half>": "complex32",
    "c10::complex<float>": "complex64",
    "c10::complex<double>": "complex128",
}
_NO_TENSORS = ("", "Scalar", "ScalarList", "GenericList")
_MOST_AXES = 64
_decode = msgspec.json.Decoder().decode


def inputs_of(dims: bytes, types: bytes, strides: bytes, numbers: bytes) -> tuple[Any, ...]:
    """Read the four lists, which are JSON or empty. What is malformed in them is unknown."""
    columns = [
        column if type(column := _decode(each or b"[]")) is list else [] for each in (dims, types, strides, numbers)
    ]
    return tuple([_input(*row) for row in zip_longest(*columns)])


def _input(dims: Any, kind: Any, strides: Any, number: Any) -> Any:
    if type(kind) is not str or kind in _NO_TENSORS:
        return _number(number) if number and type(number) is str else None
    if kind != "TensorList":
        return _tensor(dims, strides, _DTYPES.get(kind) or _narrow_float(kind))
    if type(dims) is not list or not dims:
        return None
    listed = [_tensor(*pair, None) for pair in zip_longest(dims, strides if type(strides) is list else ())]
    return tuple(listed) if all(listed) else None


def _narrow_float(kind: str) -> str | None:
    return kind.removeprefix("c10::").lower() if kind.startswith("c10::Float8_") else None


def _tensor(dims: Any, strides: Any, dtype: str | None) -> Tensor | None:
    if not are_sizes(dims):
        return None
    return Tensor(tuple(dims), tuple(strides) if are_sizes(strides) and len(strides) == len(dims) else None, dtype)


def are_sizes(values: Any) -> bool:
    """Whether a value from a file can be a shape, or strides."""
    if type(values) not in (list, tuple) or len(values) > _MOST_AXES:
        return False
    return not values or ({int}.issuperset(map(type, values)) and min(values) >= 0 and max(values) < 1 << 63)


@lru_cache(maxsize=4096)
def _number(text: str) -> Any:
    try:
        value = _decode(text.lower().removesuffix("."))
    except (msgspec.DecodeError, RecursionError):
        return None
    if type(value) is list:
        return tuple(value) if all(type(each) in (int, bool) for each in value) else None
    return value if type(value) in (int, float, bool) else None
