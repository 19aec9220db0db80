"""A recipe's inputs and weights, and the sizes that it spells."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import ml_dtypes  # noqa: F401  (teaches NumPy the names of bfloat16 and the float8 types)
import numpy as np

from layoutlab.readers.built.operators import checked_dtype
from layoutlab.readers.names import unique
from layoutlab.support.errors import ModelError
from layoutlab.support.fields import many, one, optional
from layoutlab.tensor.content import make_content, small_shape
from layoutlab.tensor.dtypes import is_integer
from layoutlab.tensor.formulas import parse_size, symbol_name
from layoutlab.tensor.sizes import Size, symbol
from layoutlab.tensor.types import TensorType

Record: TypeAlias = Mapping[str, Any]
MOST_AXES = 32


def size_from(size: object, symbols: Mapping[str, Size], least: int | None = 0) -> Size | None:
    """A number, a formula of known symbols, or None for any size."""
    if size is None or (type(size) is int and (least is None or size >= least) and abs(size) < 1 << 63):
        return size
    if not isinstance(size, str):
        raise ModelError(f"{size!r} is no size. Write a whole number, a symbol such as 'n', or a formula.")
    if (parsed := parse_size(size, symbols)) is None:
        known = ", ".join(symbols) or "none"
        raise ModelError(
            f"{size!r} is no formula of the symbols bound so far ({known}). A symbol is bound where it stands alone."
        )
    return parsed


class Declarations:
    """A recipe's inputs and weights, and the symbols that they bring in."""

    def __init__(self, recipe: Record) -> None:
        self.symbols: dict[str, Size] = {}
        self.inputs: dict[str, TensorType] = {}
        self.weights: dict[str, TensorType] = {}
        self.values: dict[str, Any] = {}
        self._numbers: dict[str, str] = {}
        for key, types, read in (("inputs", self.inputs, self._input), ("weights", self.weights, self._weight)):
            for record in many(recipe, key, dict):
                name = one(record, "name", str)
                if name in self.inputs or name in self.weights:
                    raise ModelError(f"the name {name!r} is used twice.")
                try:
                    types[name] = read(name, record)
                except ModelError as error:
                    raise ModelError(f"in {name!r}: {error}") from None

    def number(self, value: int | float, taken: set[str]) -> str:
        """The weight that stands for a number in the recipe."""
        if repr(value) not in self._numbers:
            name = self._numbers[repr(value)] = unique(repr(value), taken)
            dtype = "bool" if isinstance(value, bool) else "int64" if isinstance(value, int) else "float64"
            self.weights[name], self.values[name] = TensorType((), dtype, make_content(value), constant=True), value
        return self._numbers[repr(value)]

    def _input(self, name: str, record: Record) -> TensorType:
        if optional(record, "is_size", bool):
            if symbol_name(name) != name or name in self.symbols:
                raise ModelError("a size needs a name that can stand in a formula, and that no other size has.")
            self.symbols[name] = symbol(name, least=0)
            return TensorType((), "int64", make_content(self.symbols[name]))
        dtype, written = checked_dtype(optional(record, "dtype", str)), _shape(record)
        if written is None:
            return TensorType(None, dtype)
        spare = (symbol_name(f"{symbol_name(name)}_{axis}") for axis in range(len(written)))
        sizes = [
            unique(own, set(self.symbols)) if size is None else size for own, size in zip(spare, written, strict=True)
        ]
        for size in sizes:
            if isinstance(size, str) and symbol_name(size) == size:
                self.symbols.setdefault(size, symbol(size))
        return TensorType(tuple(size_from(size, self.symbols) or 0 for size in sizes), dtype)

    def _weight(self, name: str, record: Record) -> TensorType:
        dtype, shape, content = checked_dtype(one(record, "dtype", str)), _shape(record), None
        if shape is None or not all(type(size) is int and size >= 0 for size in shape):
            raise ModelError(f"a weight's sizes are whole numbers, not {shape}.")
        if record.get("values") is not None:
            try:
                values = self.values[name] = np.array(record["values"], dtype).reshape(shape)
            except (TypeError, ValueError, OverflowError) as error:
                raise ModelError(f"its values do not make a {dtype}{shape}: {error}.") from None
            if small_shape(shape) is not None and (is_integer(dtype) or dtype == "bool"):
                content = make_content(values.tolist(), shape)
        return TensorType(tuple(shape), dtype, content, constant=True)


def _shape(record: Record) -> list[Any] | None:
    shape = optional(record, "shape", list)
    if shape is not None and len(shape) > MOST_AXES:
        raise ModelError(f"it has {len(shape)} axes, and {MOST_AXES} is the most.")
    return shape
