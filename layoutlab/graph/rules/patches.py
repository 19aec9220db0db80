"""Ops that cut a tensor into windows or regions, put windows back together, or sample it at computed places."""

from dataclasses import dataclass, replace

from layoutlab.graph.call import Call, InvalidNodeError, Operand, UndecidedError
from layoutlab.graph.rules.windows import Convolution, TransposedConvolution, Window
from layoutlab.graph.signature import Output, Signature, image_roles, labels
from layoutlab.tensor.sizes import Size, product


def columns_to_image(call: Call) -> Signature:
    """Sum blocks back into an image. Operands: batch x (channels * block) x positions, the image's sizes, a block's."""
    columns, image, block = call.shape(0, 3), call.sizes(Operand(1)), call.sizes(Operand(2))
    known = [size for size in block if size is not None]
    channels = columns[1] // product(known) if len(known) == len(block) else None
    image = [None if size is None else call.at_least(size, 0, "a size of its result") for size in image]
    axes = ("n", "c", *labels(len(image), "s"))
    output = Output(axes, call.dtype(), dict(zip(axes[1:], [channels, *image], strict=True)))
    return Signature("library", [("n", "block", "position")], [output])


@dataclass(frozen=True)
class Unpool:
    """Put maxima back where the indices at operand 1 say. Operand 2 may give the result's shape."""

    window: Window

    def __call__(self, call: Call) -> Signature:
        shape = call.shape(0, len(self.window.kernel) + 2)
        axes = labels(len(shape))
        sizes: list[Size | None] = [
            (size - 1) * stride + reach - before - after
            for size, (reach, stride, before, after) in zip(
                shape[2:], self.window.steps(self.window.kernel), strict=True
            )
        ]
        if call.has(2):
            sizes = call.sizes(Operand(2))[2:]
            if len(sizes) != len(shape) - 2:
                raise InvalidNodeError(f"its output shape does not have {len(shape)} sizes")
        sizes = [None if size is None else call.at_least(size, 0, "a size of its result") for size in sizes]
        output = Output(axes, call.dtype(), dict(zip(axes[2:], sizes, strict=True)))
        return Signature("pool", [axes, axes], [output], image_roles(axes))


@dataclass(frozen=True)
class DeformedConvolution:
    """The rule of a deformable convolution.

    Operands: image, weight, an offset for each tap and position, bias, and a mask like the offsets.
    """

    window: Window
    groups: int

    def __call__(self, call: Call) -> Signature:
        signature = Convolution(self.window, self.groups, bias=3)(call)
        per_position = signature.results[0].labels or ()
        operands = [per_position if index in (2, 4) else own for index, own in enumerate(signature.operands)]
        return replace(signature, operands=operands, unrelated=per_position)


@dataclass(frozen=True)
class TransposedWithPads:
    """A transposed convolution whose pads are operand 2."""

    rule: TransposedConvolution

    def __call__(self, call: Call) -> Signature:
        given = call.sizes(Operand(2))
        pads = tuple(pad for pad in given if isinstance(pad, int))
        if len(pads) < len(given):
            raise UndecidedError
        return replace(self.rule, window=replace(self.rule.window, pads=pads), bias=3)(call)


@dataclass(frozen=True)
class CausalConvolution:
    """A depthwise convolution over time. Operands: input, weight, bias, past samples. It also gives the last ones."""

    dilation: int

    def __call__(self, call: Call) -> Signature:
        axes, kept = ("n", "c", "t"), (call.shape(1, 3)[2] - 1) * self.dilation
        operands = [axes, ("filters", "depth", "k"), None, axes]
        results = [Output(axes, call.dtype()), Output(axes, call.dtype(), {"t": call.at_least(kept, 0, "its state")})]
        roles = {**image_roles(axes), "spatial": ("t", "k"), "filters": ("filters",), "depth": ("depth",)}
        return Signature("convolution", operands, results, roles, unrelated=("t",))


def affine_grid(call: Call) -> Signature:
    """The points at which to sample, for matrices at operand 0 and an image of the shape at operand 1."""
    sizes = call.sizes(Operand(1))[2:]
    points = labels(len(sizes), "p")
    output = Output(("n", *points, "xy"), call.dtype(), {"xy": len(sizes), **dict(zip(points, sizes, strict=True))})
    return Signature("library", [("n", "row", "column")], [output])


def crop_and_resize(call: Call) -> Signature:
    """A patch for each box of operand 1, of the height and width at operand 3."""
    sizes = call.sizes(Operand(3))
    if len(sizes) != 2:
        raise InvalidNodeError(f"its crop has {len(sizes)} sizes, not 2")
    output = Output(("box", "c", "h", "w"), call.dtype(), dict(zip("hw", sizes, strict=True)))
    roles = {"batch": ("n", "box"), "channel": ("c",), "spatial": ("h", "w")}
    return Signature("sample", [("n", "c", "h", "w"), ("box", "corner")], [output], roles)


@dataclass(frozen=True)
class CentreCrop:
    """Crop or pad these axes, by default all, to the sizes at operand 1."""

    axes: tuple[int, ...]

    def __call__(self, call: Call) -> Signature:
        axes, sizes = labels(call.rank(0)), call.sizes(Operand(1))
        changed = [axes[axis] for axis in call.axes(self.axes or range(len(axes)), len(axes))]
        if len(changed) != len(sizes):
            raise InvalidNodeError(f"it has {len(sizes)} sizes for {len(changed)} axes")
        sizes = [None if size is None else call.at_least(size, 0, "a size of its result") for size in sizes]
        return Signature("pad", [axes], [Output(axes, call.dtype(), dict(zip(changed, sizes, strict=True)))])


@dataclass(frozen=True)
class Unfold:
    """Windows of `size` along an axis, `step` apart. A window's elements get a new last axis."""

    axis: int
    size: int
    step: int

    def __call__(self, call: Call) -> Signature:
        axes = labels(call.rank(0, least=1))
        axis = call.axis(self.axis, len(axes))
        if self.size < 1 or self.step < 1:
            raise InvalidNodeError(f"it cannot take windows of {self.size} in steps of {self.step}")
        count = call.at_least((call.shape(0)[axis] - self.size) // self.step + 1, 1, "the number of windows")
        output = Output((*axes, "window"), call.dtype(), {axes[axis]: count, "window": self.size})
        return Signature("gather.nd", [axes], [output])


@dataclass(frozen=True)
class CropBorder:
    """Take the left, top, right and bottom `border` off an image, or cut `extent` from its top left one on."""

    border: tuple[int, ...]
    extent: tuple[int, ...]

    def __call__(self, call: Call) -> Signature:
        if len(self.border) != 4 or len(self.extent) not in (0, 2):
            raise InvalidNodeError("it needs four borders, and two sizes or none")
        axes, (left, top, right, bottom), shape = labels(4), self.border, call.shape(0, 4)
        kept = self.extent or (shape[2] - top - bottom, shape[3] - left - right)
        sizes = {
            label: call.at_least(size, 0, "a size of its result") for label, size in zip(axes[2:], kept, strict=True)
        }
        return Signature("slice", [axes], [Output(axes, call.dtype(), sizes)], {"along": axes[2:]})
