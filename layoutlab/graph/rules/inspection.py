"""Ops that ask a tensor about itself while the graph runs, as those of TVM's Relax do.

A field that is not certain is a symbol spelled as the read is, `x.ndim`, so checks on it read as Python.
"""

from dataclasses import dataclass, replace
from math import inf

from layoutlab.graph.call import Call, InvalidNodeError
from layoutlab.graph.conditions import Condition
from layoutlab.graph.signature import OPAQUE, Output, Signature, labels
from layoutlab.tensor.content import make_content
from layoutlab.tensor.dlpack import DataType, data_type
from layoutlab.tensor.sizes import Size, symbol
from layoutlab.tensor.types import TensorType

DTYPE_FIELDS = tuple(f"dtype.{name}" for name in DataType._fields)
LAYOUT_FIELDS = ("strides", "byte_offset", "elem_offset")
INDEXED_FIELDS = ("shape", "strides")
FIELDS = (*DTYPE_FIELDS, "ndim", "shape", *LAYOUT_FIELDS)


@dataclass(frozen=True)
class Read:
    """The rule of an op that reads a field of a tensor.

    One field. Strides and offsets never follow from a type: only a plan can bind their symbols.
    """

    field: str
    axis: int | None = None

    def spelled(self, tensor: str) -> str:
        return f"{tensor}.{self.field}" if self.axis is None else f"{tensor}.{self.field}[{self.axis}]"

    def __call__(self, call: Call) -> Signature:
        value = call.known.normal(self._value(call, call.names[0] or "", call.type(0)))
        return Signature("fill", [], [Output((), "int64", content=make_content(value))], is_random=True)

    def _value(self, call: Call, name: str, type_: TensorType) -> Size:
        rank = symbol(f"{name}.ndim", 0) if type_.shape is None else len(type_.shape)
        if self.axis is not None and call.at_least(rank, self.axis + 1, f"the rank of {name!r}") is None:
            raise InvalidNodeError(f"{name!r} has {rank} axes, and so no axis {self.axis}")
        if self.field == "shape" and self.axis is not None:
            return call.context.new_size(name, self.axis) if type_.shape is None else type_.shape[self.axis]
        if self.field in DTYPE_FIELDS and (known := data_type(type_.dtype or "")):
            return known[DTYPE_FIELDS.index(self.field)]
        if self.field == "ndim":
            return rank
        return call.context.bind(symbol(self.spelled(name), -inf if self.field == "strides" else 0))


@dataclass(frozen=True)
class MatchCast:
    """The operand itself, checked against a type. None in `shape` takes any size.

    Each of `binds` is an axis, the symbol by which later nodes know its size, and the name to show for that.
    """

    shape: tuple[Size | None, ...] | None
    dtype: str | None
    binds: tuple[tuple[int, str, str], ...] = ()

    def __call__(self, call: Call) -> Signature:
        name, type_ = call.names[0] or "", call.type(0)
        self._check_dtype(call, name, type_.dtype)
        cast = replace(type_, dtype=self.dtype or type_.dtype)
        if self.shape is not None:
            cast = replace(cast, shape=self._matched(call, name, self.shape))
        if type_.shape is None or call.conflicts:
            return Signature(OPAQUE, [], [Output(None, exactly=cast)])
        axes = labels(len(type_.shape))
        return Signature("reshape", [axes], [Output(axes, exactly=cast)])

    def _check_dtype(self, call: Call, name: str, dtype: str | None) -> None:
        if self.dtype is not None and dtype is None:
            for field, value in zip(DTYPE_FIELDS, data_type(self.dtype) or (), strict=False):
                call.require(Condition(symbol(f"{name}.{field}", 0), "==", value), f"{name!r} is no {self.dtype}")
        elif self.dtype not in (None, dtype):
            call.conflicts.append(f"{name!r} is {dtype}, not {self.dtype}")

    def _matched(self, call: Call, name: str, wanted: tuple[Size | None, ...]) -> tuple[Size, ...]:
        shape, shown = call.type(0).shape, {axis: text for axis, _, text in self.binds}
        if shape is None or len(shape) != len(wanted):
            rank = symbol(f"{name}.ndim", 0) if shape is None else len(shape)
            call.require(Condition(rank, "==", len(wanted)), f"{name!r} does not have {len(wanted)} axes")
            shape = tuple(call.context.new_size(name, axis, shown.get(axis)) for axis in range(len(wanted)))
        for axis, key, _ in self.binds:
            call.context.define(key, shape[axis])
        return tuple(
            size
            if asked is None
            else call.same(call.context.bind(asked), size, f"its size and axis {axis} of {name!r}")
            for axis, (size, asked) in enumerate(zip(shape, wanted, strict=True))
        )
