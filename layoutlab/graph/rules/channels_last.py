"""Image ops that are defined on NHWC tensors, as TOSA's are, where no channels-first rule can be turned to fit."""

from dataclasses import dataclass, replace

from layoutlab.graph.call import Call, InvalidNodeError, Operand, Rule
from layoutlab.graph.conditions import Condition
from layoutlab.graph.rules.windows import Window
from layoutlab.graph.signature import Output, Signature
from layoutlab.tensor.sizes import Size

AS_NCHW = (0, 3, 1, 2)
_IMAGE = ("n", "h", "w", "c")


@dataclass(frozen=True)
class WithBias:
    """A convolution whose operand 2 has one value for all filters, or one for each, which tells their number."""

    rule: Rule

    def __call__(self, call: Call) -> Signature:
        signature, (bias,) = self.rule(call), call.shape(2, 1)
        result = signature.results[0]
        filters = result.sizes["o"]
        if filters is not None and isinstance(bias, int) and bias != 1:
            filters = call.same(bias, filters, "the length of its bias and the number of its filters")
        return replace(signature, results=[replace(result, sizes={**result.sizes, "o": filters})])


@dataclass(frozen=True)
class Depthwise:
    """The rule of a depthwise convolution, whose weight is height x width x channels x multiplier."""

    window: Window

    def __call__(self, call: Call) -> Signature:
        image, weight = call.shape(0, 4), call.shape(1, 4)
        channels = call.same(image[3], weight[2], "the channels of its input and those that its weight expects")
        height, width = self.window.positions(call, image[1:3], weight[:2], least=1)
        output = Output(("n", "h", "w", "o"), call.dtype(), {"h": height, "w": width, "o": channels * weight[3]})
        roles = {"batch": ("n",), "channel": ("c", "o"), "spatial": ("h", "w", "y", "x"), "depth": ("in", "times")}
        return Signature("convolution", [_IMAGE, ("y", "x", "in", "times")], [output], roles)


def resize_by_fractions(call: Call) -> Signature:
    """The rule of TOSA's resize.

    Operands: the image; a numerator and a denominator for each axis; the offsets; the borders.
    """
    image = call.shape(0, 4)
    scales, offsets, borders = (call.sizes(Operand(index)) for index in (1, 2, 3))
    if (len(scales), len(offsets), len(borders)) != (4, 2, 2):
        raise InvalidNodeError("it needs four numbers for its scale, two offsets and two borders")
    sizes: dict[str, Size | None] = dict.fromkeys("hw")
    for axis, label in enumerate("hw"):
        times, over, offset, border = *scales[2 * axis : 2 * axis + 2], offsets[axis], borders[axis]
        if times is not None and over is not None and offset is not None and border is not None:
            span = (image[axis + 1] - 1) * times - offset + border
            if image[axis + 1] != 1:  # one pixel is simply repeated
                failure = f"along axis {axis + 1} it spans {span}, which its scale's denominator {over} does not divide"
                call.require(Condition(span, "==", span // over * over), failure)
            sizes[label] = call.at_least(span // over + 1, 1, f"axis {axis + 1} of its result")
    roles = {"batch": ("n",), "channel": ("c",), "spatial": ("h", "w")}
    return Signature("resize.2d", [_IMAGE], [Output(_IMAGE, call.dtype(), sizes)], roles)


def real_fourier(call: Call) -> Signature:
    """The real and imaginary parts of a batch of planes' spectra, without the half that mirrors the other."""
    part = Output(("n", "h", "w"), call.dtype(), {"w": call.shape(0, 3)[2] // 2 + 1})
    return Signature("fourier", [("n", "h", "w")], [part, part])
