"""Ops whose result at each index depends only on the operands at that index."""

from dataclasses import dataclass, replace
from math import prod

from layoutlab.graph.call import FIRST, Call, DType, InvalidNodeError, Operand, Parameter
from layoutlab.graph.rules.arithmetic import apply, fold
from layoutlab.graph.signature import Labels, Output, Signature, labels, trailing
from layoutlab.tensor.content import Content, make_content, small_shape


@dataclass(frozen=True)
class Elementwise:
    """The rule of an op that works on each element by itself.

    `data` lists the operands that broadcast together, by default all. The others are scalars such as scales.
    """

    operation: str | None = None
    dtypes: tuple[DType, ...] = (FIRST,)
    data: tuple[int, ...] | None = None
    is_random: bool = False
    equal_ranks: bool = False

    def __call__(self, call: Call) -> Signature:
        data = list(self.data or call.present or [0])
        if self.equal_ranks:
            rank = next((call.rank(index) for index in data if call.type(index).shape is not None), None)
            for index in data:
                call.shape(index, rank)
        axes = labels(max(call.rank(index) for index in data))
        operands = [trailing(axes, call.rank(index)) if index in data else None for index in range(len(call.names))]
        content = None
        if self.operation is not None:
            content = fold(self.operation, [call.content(i) for i in data], call.dtype(self.dtypes[0]), call.known)
        results = [Output(axes, call.dtype(dtype), content=content) for dtype in self.dtypes]
        return Signature("elementwise", operands, results, broadcast=axes, is_random=self.is_random)


def cast_like(call: Call) -> Signature:
    """The first operand, in the dtype of the second."""
    return replace(Elementwise("identity", (Operand(1),), data=(0,))(call), types_only=(1,))


@dataclass(frozen=True)
class Clip:
    """The rule of an op that holds each element between two bounds."""

    low: Parameter
    high: Parameter

    def __call__(self, call: Call) -> Signature:
        axes, content = labels(call.rank(0)), call.content(0)
        for operation, limit in (("maximum", self.low), ("minimum", self.high)):
            if content is not None and call.given(limit):
                bound = call.elements(limit)[:1] or [None]
                clipped = [apply(operation, (element, *bound), call.dtype(), call.known) for element in content.flat]
                content = make_content(clipped, content.shape)
        return Signature("elementwise", [axes], [Output(axes, call.dtype(), content=content)])


@dataclass(frozen=True)
class Quantize:
    """A cast to or from a quantised type. The scale and zero point are scalars, run along `axis`, or come in blocks."""

    axis: int
    dtype: DType
    blocked: bool = False

    def __call__(self, call: Call) -> Signature:
        axes = labels(call.rank(0))
        operands: list[Labels | None] = [axes]
        operands += [axes if self.blocked and call.has(index) else None for index in (1, 2)]
        blocks = [axes[call.axis(self.axis, len(axes))]] if self.blocked else []
        return Signature("elementwise", operands, [Output(axes, call.dtype(self.dtype))], unrelated=blocks)


@dataclass(frozen=True)
class QuantizeDynamically:
    """The quantised tensor, with the scale and the zero point that were chosen for it."""

    dtype: str

    def __call__(self, call: Call) -> Signature:
        axes = labels(call.rank(0))
        return Signature(
            "elementwise", [axes], [Output(axes, self.dtype), Output((), "float32"), Output((), self.dtype)]
        )


@dataclass(frozen=True)
class Expand:
    """Broadcast the operand against a shape."""

    shape: Parameter

    def __call__(self, call: Call) -> Signature:
        before, wanted = call.shape(0), call.sizes(self.shape)
        axes = labels(max(len(before), len(wanted)))
        sizes = dict(zip(trailing(axes, len(wanted)), wanted, strict=True))
        for axis, (label, old) in enumerate(zip(trailing(axes, len(before)), before, strict=True)):
            new = sizes.get(label, 1)
            if isinstance(new, int) and new < 0:
                raise InvalidNodeError(f"it would expand to a size of {new}")
            if new is not None:
                sizes[label] = call.broadcast(old, new, f"axis {axis} of {call.names[0]!r} and its new size")
            elif call.known.at_least(old, 2):
                sizes[label] = old
        content = _expanded(call.content(0), small_shape([sizes[label] for label in axes]))
        return Signature("expand", [trailing(axes, len(before))], [Output(axes, call.dtype(), sizes, content)])


def _expanded(content: Content | None, shape: tuple[int, ...] | None) -> Content | None:
    if content is None or shape is None:
        return None
    if any(old not in (1, new) for old, new in zip(content.shape[::-1], shape[::-1], strict=False)):
        return None
    expanded = make_content([None] * prod(shape), shape)
    expanded[...] = content
    return expanded


def triangle(call: Call) -> Signature:
    """Keep the upper or lower triangle of the last two axes."""
    axes = labels(call.rank(0, least=2))
    return Signature("triangle", [axes], [Output(axes, call.dtype())], {"rows": axes[-2:-1], "columns": axes[-1:]})
