"""The texts of MLIR's types and attributes: what they mean, and how the generic form spells them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from math import prod

import numpy as np

from layoutlab.tensor.content import Content, make_content, small_shape
from layoutlab.tensor.dtypes import bit_width, is_integer
from layoutlab.tensor.types import UNNAMED, TensorType

_ENUMS = {"mode": "resize_mode", "nan_mode": "nan_mode", "rounding_mode": "rounding_mode", "block_size": "block_size"}
_TENSOR = re.compile(r"tensor<\s*(\*\s*x|(?:(?:[0-9]{1,18}|\?)\s*x\s*)*)(.*)>", re.DOTALL)
_SHAPE = re.compile(r"!tosa\.shape<([0-9]{1,4})>")
_NAMED = {"i1": "bool", "index": "int64", "bf16": "bfloat16", "!tosa.mxint8": "int8"}


def generic(key: str, text: str) -> str:
    """Spell an attribute in generic form. LLVM 22 leaves the dialect's name off an enum's value."""
    return f"#tosa.{_ENUMS[key]}<{text}>" if key in _ENUMS and re.fullmatch(r"[A-Z]\w*", text) else text


def from_clause(key: str, text: str) -> str:
    """Turn a clause into a generic attribute.

    LLVM 24 writes `perms([1, 0])` and `axis(2)`, and leaves their integer types to the op's definition.
    """
    if text.startswith("["):
        listed = text[1:-1].strip()
        kind = "i32" if key == "perms" else "i64"
        return f"array<{kind}: {listed}>" if listed else f"array<{kind}>"
    return f"{text} : i32" if key == "axis" and ":" not in text else generic(key, text)


def integers(text: str) -> tuple[int, ...]:
    """The integers in `array<i64: 1, 2>`, `[1, 2]` or `2 : i32`."""
    listed = text.partition(":")[2 if text.startswith("array") else 0]
    return tuple(int(number) for number in re.findall(r"-?[0-9]{1,18}", listed))


def parse_type(text: str, aliases: Mapping[str, str]) -> TensorType:
    """Parse an MLIR type. An alias may stand for the whole type, or for its elements."""
    text = aliases.get(text, text)
    if found := _SHAPE.fullmatch(text):
        return TensorType((int(found[1]),), "int64")
    if not (found := _TENSOR.fullmatch(text)):
        return TensorType(foreign=text)
    sizes = tuple(UNNAMED if size == "?" else int(size) for size in re.findall(r"[0-9]+|\?", found[1]))
    element = found[2].partition(",")[0].strip()
    return TensorType(None if "*" in found[1] else sizes, _dtype(aliases.get(element, element)))


def refined_type(text: str, type_: TensorType) -> str:
    """The written type with the sizes that are known. Its element type stays as it was spelled."""
    found = _TENSOR.fullmatch(text)
    if found is None or type_.shape is None:
        return text
    return f"tensor<{''.join(f'{size}x' if isinstance(size, int) else '?x' for size in type_.shape)}{found[2]}>"


def _dtype(text: str) -> str | None:
    stored = re.match(r"!quant\.\w+<(\w+)", text)
    word = stored[1] if stored else text
    if word in _NAMED:
        return _NAMED[word]
    if found := re.fullmatch(r"(s?i|ui?|f)([0-9]{1,3})(E\w+)?", word):
        kind = "float" if found[1] == "f" else "uint" if found[1][0] == "u" else "int"
        return kind + found[2] + (f"_{found[3].lower()}" if found[3] else "")
    return None


def dense_content(text: str, type_: TensorType) -> Content | None:
    """The values of a small integer constant: a list, one value for all, or hexadecimal bytes."""
    shape, found = small_shape(type_.shape), re.match(r'dense<([^<>"]*|"0x[0-9A-Fa-f]*")>', text)
    if shape is None or found is None or not (is_integer(type_.dtype) or type_.dtype == "bool"):
        return None
    words = re.findall(r"-?0x[0-9A-Fa-f]{1,16}|-?[0-9]{1,20}|true|false", found[1])
    values = [word == "true" if word.isalpha() else int(word, 16 if "x" in word else 10) for word in words]
    if found[1].startswith('"'):
        values = []
        with suppress(ValueError):
            if is_integer(type_.dtype) and bit_width(type_.dtype) in (8, 16, 32, 64):
                values = np.frombuffer(bytes.fromhex(found[1][3:-1]), type_.dtype).tolist()
    values = values * prod(shape) if len(values) == 1 else values
    return make_content(values, shape) if len(values) == prod(shape) else None
