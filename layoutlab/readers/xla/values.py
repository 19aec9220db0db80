"""What an instruction gives: one tensor, or a tuple of them to any depth."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from layoutlab.readers.xla.shapes import Array, Shape

Value: TypeAlias = "str | list[Value]"  # a tensor's name, or a tuple
_ALIAS = re.compile(r"\{([0-9,\s]*)\}\s*:\s*\(\s*([0-9]+)\s*,\s*\{([0-9,\s]*)\}")


def flat(value: Value) -> Iterator[str]:
    yield from [value] if isinstance(value, str) else (name for inner in value for name in flat(inner))


def nested(shape: Shape, names: Iterator[str]) -> Value:
    return next(names) if isinstance(shape, Array) else [nested(inner, names) for inner in shape]


def aliased(text: str, result: Value, operands: list[Value]) -> Iterator[tuple[str, str]]:
    """Each result with the operand whose buffer it takes, from entries such as `{0}: (1, {})`."""
    for result_index, number, operand_index in _ALIAS.findall(text):
        own, other = _part(result, result_index), _part(operands[int(number)], operand_index)
        yield from zip(flat(own), flat(other), strict=True)


def _part(value: Value, index: str) -> Value:
    for place in re.findall(r"[0-9]+", index):
        if isinstance(value, str):
            raise ValueError(f"{value!r} is no tuple")
        value = value[int(place)]
    return value
