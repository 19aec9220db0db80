"""Ops that join, slice, pad or repeat a tensor along its axes."""

from dataclasses import dataclass

import numpy as np

from layoutlab.graph.call import Call, DType, InvalidNodeError, Operand, Parameter, UndecidedError
from layoutlab.graph.conditions import Assumptions
from layoutlab.graph.signature import Output, Signature, labels
from layoutlab.tensor.content import Content, make_content, small_shape
from layoutlab.tensor.sizes import Size, ceil_divide, product, total

_OPEN_END = 10**9  # exporters write "to the end" as 1e9, or as the largest int32 or int64


@dataclass(frozen=True)
class Concat:
    """The rule of a join along one axis. `data` lists the operands that are joined, by default all."""

    axis: int
    data: tuple[int, ...] | None = None
    dtype: DType = None

    def __call__(self, call: Call) -> Signature:
        data = list(self.data or call.present or [0])
        ranked = [index for index in data if call.type(index).shape is not None]
        rank = call.rank((ranked or data)[0])
        axis, axes = call.axis(self.axis, rank), labels(rank)
        length = total(call.shape(index, rank)[axis] for index in data)
        dtype = call.dtype(self.dtype or Operand(data[0]))
        output = Output(axes, dtype, {axes[axis]: length}, _joined(call, data, axis))
        operands = [axes if index in data else None for index in range(len(call.names))]
        return Signature("concat", operands, [output], {"along": (axes[axis],)}, unrelated=[axes[axis]])


def _joined(call: Call, data: list[int], axis: int) -> Content | None:
    if all(call.content(index) is None for index in data):
        return None
    parts = []
    for index in data:
        content, shape = call.content(index), small_shape(call.shape(index))
        if shape is None:
            return None
        parts.append(np.full(shape, None) if content is None else content)
    try:
        joined = np.concatenate(parts, axis)
    except ValueError:
        return None
    return None if small_shape(joined.shape) is None else joined


@dataclass(frozen=True)
class Slice:
    """The rule of a slice, as in Python: a negative index counts from the end, and any index is clamped."""

    starts: Parameter
    ends: Parameter
    axes: Parameter = None
    steps: Parameter = None

    def __call__(self, call: Call) -> Signature:
        shape, starts, ends = call.shape(0), call.sizes(self.starts), call.sizes(self.ends)
        axes = labels(len(shape))
        sliced = call.axes(self.axes if call.given(self.axes) else range(len(starts)), len(shape))
        steps = call.sizes(self.steps) if call.given(self.steps) else [1] * len(starts)
        if not len(starts) == len(ends) == len(sliced) == len(steps) or 0 in steps:
            raise InvalidNodeError("it needs one start, end and non-zero step for each sliced axis")
        sizes: dict[str, Size | None] = {}
        content = call.content(0)
        for axis, start, end, step in zip(sliced, starts, ends, steps, strict=True):
            first, length = None, None
            if start is not None and end is not None and step is not None:
                first, length = slice_span(call.known, shape[axis], start, end, step)
            sizes[axes[axis]] = length
            if content is not None and isinstance(first, int) and isinstance(length, int) and isinstance(step, int):
                content = content.take([first + step * index for index in range(length)], axis)
            else:
                content = None
        roles = {"along": tuple(sizes)}
        return Signature("slice", [axes], [Output(axes, call.dtype(), sizes, content)], roles)


def slice_span(known: Assumptions, size: Size, start: Size, end: Size, step: Size) -> tuple[Size | None, Size | None]:
    """The first index and the length of a slice."""

    def position(index: Size, low: Size, high: Size) -> Size:
        if isinstance(index, int) and not isinstance(size, int) and abs(index) >= _OPEN_END:
            return high if index > 0 else low
        wraps = known.minimum(1, known.maximum(0, -index))  # 0 or 1, and a formula where the index is one
        return known.minimum(known.maximum(index + size * wraps, low), high)

    forwards = known.at_least(step, 0)
    if forwards is None:
        return None, None
    if forwards:
        first = position(start, 0, size)
        return first, ceil_divide(known.maximum(position(end, 0, size) - first, 0), step)
    first = position(start, 0, size - 1)
    return first, ceil_divide(known.maximum(first - position(end, -1, size - 1), 0), -step)


@dataclass(frozen=True)
class Pad:
    """The rule of an op that lengthens axes at their ends.

    `pads` lists what is added before each axis, then what is added after each. A negative amount crops.
    """

    pads: Parameter
    axes: Parameter = None

    def __call__(self, call: Call) -> Signature:
        shape = call.shape(0)
        axes = labels(len(shape))
        padded = call.axes(self.axes if call.given(self.axes) else range(len(shape)), len(shape))
        try:
            pads = call.sizes(self.pads)
        except UndecidedError:
            pads = [None] * (2 * len(padded))
        if len(pads) != 2 * len(padded):
            raise InvalidNodeError(f"it has {len(pads)} pads for {len(padded)} axes")
        sizes = {
            axes[axis]: None
            if before is None or after is None
            else call.at_least(shape[axis] + before + after, 0, f"axis {axis} of its result")
            for axis, before, after in zip(padded, pads, pads[len(padded) :], strict=False)
        }
        return Signature("pad", [axes], [Output(axes, call.dtype(), sizes)])


@dataclass(frozen=True)
class Tile:
    """The rule of an op that repeats a tensor along its axes."""

    repeats: Parameter

    def __call__(self, call: Call) -> Signature:
        repeats = call.sizes(self.repeats)
        shape, axes, content = call.shape(0, len(repeats)), labels(len(repeats)), call.content(0)
        sizes = [
            None if count is None or call.at_least(count, 0, "a repeat count") is None else size * count
            for size, count in zip(shape, repeats, strict=True)
        ]
        counts = small_shape(repeats) if small_shape(sizes) is not None else None
        content = None if content is None or counts is None else make_content(np.tile(content, counts))
        return Signature("tile", [axes], [Output(axes, call.dtype(), dict(zip(axes, sizes, strict=True)), content)])


@dataclass(frozen=True)
class Select:
    """The rule of an op whose results are each one index along the axis, which they do not keep."""

    axis: int

    def __call__(self, call: Call) -> Signature:
        axes = labels(call.rank(0, least=1))
        along = axes[call.axis(self.axis, len(axes))]
        result = Output(tuple(label for label in axes if label != along), call.dtype())
        return Signature("slice", [axes], [result] * len(call.result_names), {"along": (along,)})


@dataclass(frozen=True)
class Stack:
    """The rule of a join along a new axis."""

    axis: int

    def __call__(self, call: Call) -> Signature:
        axes = labels(call.rank(0))
        axis = call.axis(self.axis, len(axes) + 1)
        result = Output((*axes[:axis], "new", *axes[axis:]), call.dtype(), {"new": len(call.names)})
        return Signature("concat", [axes] * len(call.names), [result], {"along": ("new",)})


@dataclass(frozen=True)
class Resized:
    """The first operand's axes, of which the one at `axis` gets a length that the file states, or that of `like`."""

    family: str
    axis: int
    like: int | None = None

    def __call__(self, call: Call) -> Signature:
        axes = labels(call.rank(0, least=1))
        along = axes[call.axis(self.axis, len(axes))]
        length = None if self.like is None else product(call.shape(self.like))
        operands = [axes if call.rank(index) == len(axes) else None for index in call.present]
        results = [Output(axes, call.dtype(), {along: length})] * len(call.result_names)
        return Signature(self.family, operands, results, {"along": (along,)}, unrelated=axes)
