"""Ops that look along whole axes: reductions, normalisations, softmax, running sums, top-k."""

from dataclasses import dataclass

from layoutlab.graph.call import FIRST, Call, DType, Parameter
from layoutlab.graph.rules.arithmetic import apply
from layoutlab.graph.signature import Labels, Output, Signature, image_roles, labels, trailing
from layoutlab.tensor.content import Content, make_content


@dataclass(frozen=True)
class Reduce:
    """The rule of a reduction. With no axes given it reduces all, or nothing if `empty_is_identity`."""

    axes: Parameter
    keep_axes: bool
    empty_is_identity: bool = False
    dtype: DType = FIRST
    operation: str | None = None
    result_count: int = 1
    operand_count: int = 1

    def __call__(self, call: Call) -> Signature:
        axes = labels(call.rank(0))
        reduced = call.axes(self.axes, len(axes)) or (() if self.empty_is_identity else tuple(range(len(axes))))
        along = tuple(label for axis, label in enumerate(axes) if axis in reduced)
        kept = axes if self.keep_axes else tuple(label for label in axes if label not in along)
        output = Output(kept, call.dtype(self.dtype), dict.fromkeys(along, 1), self._content(call, reduced))
        return Signature("reduction", [axes] * self.operand_count, [output] * self.result_count, {"along": along})

    def _content(self, call: Call, reduced: tuple[int, ...]) -> Content | None:
        content = call.content(0)
        if self.operation is None or content is None or content.size == 0 or len(set(reduced)) != content.ndim:
            return None
        value = apply(self.operation, list(content.flat), call.dtype(), call.known)
        return make_content(value, (1,) * content.ndim if self.keep_axes else ())


@dataclass(frozen=True)
class Along:
    """The rule of an op such as softmax or a cumulative sum.

    The result has the operand's shape, and each element depends on a whole line along `axes`.
    """

    family: str
    axes: Parameter
    dtype: DType = FIRST

    def __call__(self, call: Call) -> Signature:
        axes = labels(call.rank(0))
        along = tuple(axes[axis] for axis in sorted(set(call.axes(self.axes, len(axes)))))
        return Signature(self.family, [axes], [Output(axes, call.dtype(self.dtype))], {"along": along})


@dataclass(frozen=True)
class AlongTrailing:
    """Normalise over the axes from `axis` on. Other operands broadcast; further results are the statistics."""

    family: str
    axis: int
    dtype: DType = FIRST
    statistics: str = "float32"

    def __call__(self, call: Call) -> Signature:
        axes = labels(call.rank(0))
        along = axes[call.axis(self.axis, len(axes)) :]
        operands = [_aligned(call, index, axes) for index in range(len(call.names))]
        statistic = Output(axes, self.statistics, dict.fromkeys(along, 1))
        results = [Output(axes, call.dtype(self.dtype)), statistic, statistic]
        return Signature(self.family, operands, results, {"along": along}, broadcast=axes)


def _aligned(call: Call, index: int, axes: Labels) -> Labels | None:
    return trailing(axes, min(call.rank(index), len(axes))) if call.has(index) else None


@dataclass(frozen=True)
class ChannelNorm:
    """Batch, instance, group and local response norms, with channels on axis 1. Further results are statistics."""

    per_channel: bool = True
    states_statistics: bool = True  # if not, their shapes are left to the file

    def __call__(self, call: Call) -> Signature:
        axes = labels(call.rank(0, least=1))
        channel = axes[1:2] if self.per_channel and len(axes) > 1 else None
        operands = [axes, *[channel] * (len(call.names) - 1)]
        statistics = [Output(channel if self.states_statistics else None, call.type(call.present[-1]).dtype)] * 4
        return Signature("norm.channel", operands, [Output(axes, call.dtype()), *statistics], image_roles(axes))


@dataclass(frozen=True)
class TopK:
    """The rule of an op that keeps the largest few along one axis, with their indices."""

    count: Parameter
    axis: int

    def __call__(self, call: Call) -> Signature:
        shape, count = call.shape(0), call.size(self.count)
        axis, axes = call.axis(self.axis, len(shape)), labels(len(shape))
        if count is not None:
            call.at_least(shape[axis], count, f"axis {axis} of {call.names[0]!r}")
            count = call.at_least(count, 0, "the number of elements to keep")
        results = [Output(axes, dtype, {axes[axis]: count}) for dtype in (call.dtype(), "int64")]
        return Signature("sort", [axes], results, {"along": (axes[axis],)})
