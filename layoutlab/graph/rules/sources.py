"""Ops that make a tensor from nothing but sizes."""

import math
from dataclasses import dataclass

from layoutlab.graph.call import Call, DType, InvalidNodeError, Parameter
from layoutlab.graph.rules.arithmetic import apply
from layoutlab.graph.signature import Output, Signature, labels
from layoutlab.tensor.content import MOST_ELEMENTS, Element, as_ratio, make_content, small_shape
from layoutlab.tensor.sizes import Size, ceil_divide, product
from layoutlab.tensor.types import TensorType


@dataclass(frozen=True)
class Constant:
    """The rule of an op that gives a tensor which the file holds."""

    type: TensorType

    def __call__(self, call: Call) -> Signature:
        return Signature("fill", [], [Output(labels(len(self.type.shape or ())), exactly=self.type)])


@dataclass(frozen=True)
class Fill:
    """A tensor of a given shape, with one value throughout or with random ones."""

    shape: Parameter
    dtype: DType
    value: Element = None
    is_random: bool = False

    def __call__(self, call: Call) -> Signature:
        shape = call.sizes(self.shape)
        if any(isinstance(size, int) and size < 0 for size in shape):
            raise InvalidNodeError(f"its shape {shape} has a negative size")
        axes, small = labels(len(shape)), None if self.value is None else small_shape(shape)
        content = None if small is None else make_content([self.value] * math.prod(small), small)
        output = Output(axes, call.dtype(self.dtype), dict(zip(axes, shape, strict=True)), content)
        return Signature("fill", [], [output], is_random=self.is_random)


@dataclass(frozen=True)
class ShapeOf:
    """A run of the operand's sizes. It reads no element, so the operand's layout does not matter."""

    start: int = 0
    end: int | None = None

    def __call__(self, call: Call) -> Signature:
        shape = call.shape(0)[self.start : self.end]
        return Signature("fill", [], [Output(("a0",), "int64", {"a0": len(shape)}, make_content(list(shape)))])


@dataclass(frozen=True)
class Steps:
    """The rule of an op like `arange`, with the three numbers as parameters."""

    start_limit_step: Parameter

    def __call__(self, call: Call) -> Signature:
        count = _range_length(call, *call.elements(self.start_limit_step))
        return Signature("fill", [], [Output(("a0",), None, {"a0": count})])


def fill_like(call: Call) -> Signature:
    """A new tensor with the operand's shape."""
    axes = labels(call.rank(0))
    return Signature("fill", [], [Output(axes, None, dict(zip(axes, call.shape(0), strict=True)))], types_only=(0,))


def size_of(call: Call) -> Signature:
    return Signature("fill", [], [Output((), "int64", content=make_content(product(call.shape(0))))])


def arange(call: Call) -> Signature:
    """The rule of a range from operand 0 up to operand 1, in steps of operand 2 or else of 1."""
    contents = [call.content(0), call.content(1), call.content(2) if call.has(2) else make_content(1)]
    start, limit, step = (content.item() if content is not None and content.size == 1 else None for content in contents)
    count, content = _range_length(call, start, limit, step), None
    if isinstance(count, int) and count <= MOST_ELEMENTS:
        offsets = (apply("multiply", (index, step), call.dtype(), call.known) for index in range(count))
        content = make_content([apply("add", (start, offset), call.dtype(), call.known) for offset in offsets])
    return Signature("fill", [], [Output(("a0",), call.dtype(), {"a0": count}, content)])


def _range_length(call: Call, start: Element, limit: Element, step: Element) -> Size | None:
    if step == 0:
        raise InvalidNodeError("its step is 0")
    if isinstance(start, int | float) and isinstance(limit, int | float) and isinstance(step, float):
        steps = (limit - start) / step
        return max(math.ceil(steps), 0) if math.isfinite(steps) else None
    first, last, stride = as_ratio(start), as_ratio(limit), as_ratio(step)
    if first is None or last is None or stride is None:
        return None
    span = (last.numerator * first.denominator - first.numerator * last.denominator) * stride.denominator
    unit = stride.numerator * first.denominator * last.denominator
    rises = call.known.at_least(unit, 0)
    if rises is None:
        return None
    return call.known.maximum(ceil_divide(span, unit) if rises else ceil_divide(-span, -unit), 0)
