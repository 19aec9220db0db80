"""Convolutions and pools over any number of spatial axes. Activations are channels-first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from layoutlab.graph.call import FIRST, Call, DType, InvalidNodeError, Parameter
from layoutlab.graph.conditions import Condition
from layoutlab.graph.signature import Labels, Output, Signature, image_roles, labels
from layoutlab.tensor.sizes import Size, ceil_divide


@dataclass(frozen=True)
class Window:
    """The sliding window of a convolution or a pool.

    An empty field takes its default. `pads` lists the beginnings, then the ends; `same` pads to size / stride.
    """

    kernel: tuple[int, ...] = ()
    strides: tuple[int, ...] = ()
    dilations: tuple[int, ...] = ()
    pads: tuple[int, ...] = ()
    same: bool = False
    round_up: bool = False
    spacings: tuple[int, ...] = ()  # how far the operand's elements are spread apart first
    exact: bool = False  # the last window must end where the padding does
    may_overhang: bool = False  # a window that is too large by less than a stride still counts once

    def steps(self, kernel: Sequence[Size]) -> list[tuple[Size, int, int, int]]:
        """For each axis: the window's reach, the stride, and the padding before and after."""
        count = len(kernel)
        strides, dilations = self.strides or (1,) * count, self.dilations or (1,) * count
        pads = self.pads or (0,) * (2 * count)
        if not len(strides) == len(dilations) == count or len(pads) != 2 * count or min(strides, default=1) < 1:
            raise InvalidNodeError(f"its strides, dilations and pads do not fit {count} spatial axes")
        reaches = [(size - 1) * dilation + 1 for size, dilation in zip(kernel, dilations, strict=True)]
        return list(zip(reaches, strides, pads[:count], pads[count:], strict=True))

    def positions(self, call: Call, sizes: Sequence[Size], kernel: Sequence[Size], least: int) -> list[Size | None]:
        """How many times the window fits along each axis."""
        counts = []
        for axis, (size, (reach, stride, before, after)) in enumerate(zip(sizes, self.steps(kernel), strict=True), 2):
            if len(self.spacings) == len(kernel):
                size = (size - 1) * self.spacings[axis - 2] + 1
            room = size + before + after - reach
            if self.exact:
                failure = f"its stride {stride} does not divide the {room} steps that its window has along {size}"
                call.require(Condition(room, "==", room // stride * stride), failure)
            if self.same:
                count = ceil_divide(size, stride)
            elif self.round_up:  # but no window starts in the padding at the end
                count = call.known.minimum(ceil_divide(room, stride) + 1, ceil_divide(size + before, stride))
            elif self.may_overhang and call.known.at_least(-1, room):  # the quotient is rounded towards zero
                count = 1 - -room // stride
            else:
                count = room // stride + 1
            counts.append(call.at_least(count, least, f"axis {axis} of its result"))
        return counts


@dataclass(frozen=True)
class Convolution:
    """The rule of a convolution. The weight is filters x depth x kernel; `weight` and `bias` are operand numbers."""

    window: Window
    groups: int = 1
    weight: int = 1
    bias: int = 2
    dtype: DType = FIRST
    batch_groups: int = 1
    may_be_empty: bool = False

    def __call__(self, call: Call) -> Signature:
        image, weight = _image_and_weight(call, self.weight)
        call.same(image[1], weight[1] * self.groups, "the channels of its input and those that its weight expects")
        sizes = self.window.positions(call, image[2:], weight[2:], least=int(not self.may_be_empty))
        signature = _signature(call, self, ("filters", "depth"), weight[0], sizes)
        result = signature.results[0]
        return replace(signature, results=[replace(result, sizes={**result.sizes, "n": image[0] // self.batch_groups})])


def stated_convolution(call: Call) -> Signature:
    """The rule of a convolution whose window is not fully known, so that its result's sizes are the file's."""
    signature = _signature(call, Convolution(Window()), ("filters", "depth"), 0, [None] * (call.rank(0, least=2) - 2))
    result = signature.results[0]
    return replace(signature, results=[replace(result, sizes=dict.fromkeys(result.labels or ()))])


@dataclass(frozen=True)
class TransposedConvolution:
    """The rule of a transposed convolution.

    The weight is depth x filters x kernel. `output_sizes` overrides the pads.
    """

    window: Window
    groups: int = 1
    output_pads: tuple[int, ...] = ()
    output_sizes: tuple[int, ...] = ()
    weight: int = 1
    bias: int = 2
    dtype: DType = FIRST

    def __call__(self, call: Call) -> Signature:
        image, weight = _image_and_weight(call, self.weight)
        call.same(image[1], weight[0], "the channels of its input and those that its weight expects")
        count = len(image) - 2
        extras = self.output_pads or (0,) * count
        if len(extras) != count or 0 < len(self.output_sizes) < count:
            raise InvalidNodeError(f"its output padding or shape does not fit {count} spatial axes")
        sizes: list[Size | None] = [
            size * stride if self.window.same else (size - 1) * stride + reach + extra - before - after
            for size, extra, (reach, stride, before, after) in zip(
                image[2:], extras, self.window.steps(weight[2:]), strict=True
            )
        ]
        sizes = list(self.output_sizes[-count:]) or sizes
        sizes = [None if size is None else call.at_least(size, 1, "a spatial size of its result") for size in sizes]
        return _signature(call, self, ("depth", "filters"), weight[1] * self.groups, sizes)


def _image_and_weight(call: Call, weight: int) -> tuple[Sequence[Size], Sequence[Size]]:
    rank = call.rank(weight if call.type(0).shape is None else 0, least=2)
    return call.shape(0, rank), call.shape(weight, rank)


def _signature(
    call: Call, rule: Convolution | TransposedConvolution, lead: Labels, channels: Size, sizes: Sequence[Size | None]
) -> Signature:
    spatial, kernel = labels(len(sizes), "s"), labels(len(sizes), "k")
    operands: list[Labels | None] = [None] * len(call.names)
    operands[0], operands[rule.weight] = ("n", "c", *spatial), (*lead, *kernel)
    if call.has(rule.bias):
        call.same(call.shape(rule.bias, 1)[0], channels, "the length of its bias and the number of its filters")
    output = Output(
        ("n", "o", *spatial), call.dtype(rule.dtype), {"o": channels, **dict(zip(spatial, sizes, strict=True))}
    )
    roles = {
        "batch": ("n",),
        "channel": ("c", "o"),
        "spatial": spatial + kernel,
        "filters": ("filters",),
        "depth": ("depth",),
    }
    return Signature("convolution", operands, [output], roles)


@dataclass(frozen=True)
class AdaptivePool:
    """Pool to these spatial sizes."""

    sizes: Parameter

    def __call__(self, call: Call) -> Signature:
        sizes = call.sizes(self.sizes)
        axes = labels(len(sizes) + 2)
        result = Output(axes, call.dtype(), dict(zip(axes[2:], sizes, strict=True)))
        return Signature("pool", [axes], [result, replace(result, dtype="int64")], image_roles(axes))


@dataclass(frozen=True)
class Pool:
    """The rule of a pool.

    A second result holds the indices of the maxima. Without a window it pools each whole channel.
    """

    window: Window | None = None

    def __call__(self, call: Call) -> Signature:
        if self.window is None:
            sizes: Sequence[Size | None] = [1] * (call.rank(0, least=2) - 2)
        else:
            shape = call.shape(0, len(self.window.kernel) + 2)
            sizes = self.window.positions(call, shape[2:], self.window.kernel, least=0)
        axes = labels(len(sizes) + 2)
        results = [Output(axes, dtype, dict(zip(axes[2:], sizes, strict=True))) for dtype in (call.dtype(), "int64")]
        return Signature("pool", [axes], results, image_roles(axes))
