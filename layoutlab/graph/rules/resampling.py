"""Ops that change an image's resolution."""

from dataclasses import dataclass
from fractions import Fraction
from math import floor

from layoutlab.graph.call import Call, InvalidNodeError, Parameter, UndecidedError
from layoutlab.graph.conditions import Condition
from layoutlab.graph.rules.arithmetic import scaled
from layoutlab.graph.signature import Output, Signature, image_roles, labels
from layoutlab.tensor.dtypes import is_integer
from layoutlab.tensor.orders import Shape
from layoutlab.tensor.sizes import Size


@dataclass(frozen=True)
class Resize:
    """The rule of a resize.

    By `scales` or to `sizes`. `fit` is `stretch`, or keeps the aspect ratio: `not_larger`, `not_smaller`.
    """

    scales: Parameter
    sizes: Parameter = None
    axes: tuple[int, ...] | None = None
    mode: str = "nearest"
    fit: str = "stretch"

    def __call__(self, call: Call) -> Signature:
        shape = call.shape(0)
        axes = labels(len(shape))
        chosen = call.axes(range(len(shape)) if self.axes is None else self.axes, len(shape))
        try:
            new = self._new_sizes(call, [shape[axis] for axis in chosen])
        except UndecidedError:
            new = [None] * len(chosen)
        sizes = {axes[axis]: size for axis, size in zip(chosen, new, strict=True)}
        kept = [sizes.get(label, size) == size for label, size in zip(axes, shape, strict=True)]
        roles = image_roles(axes) if len(axes) > 2 else {"spatial": axes}
        if len(axes) > 3 and kept[-1] and not kept[1]:  # the file's image is channels-last
            roles = {"batch": axes[:1], "spatial": axes[1:-1], "channel": axes[-1:]}
        grows = all(
            size is not None and call.known.at_least(size, shape[axis]) for axis, size in zip(chosen, new, strict=True)
        )
        is_planar = len(axes) == 4 and (self.mode == "linear" or grows)
        family = "resize.nearest" if self.mode == "nearest" else "resize.2d" if is_planar else "resize"
        if self.mode != "nearest" and is_integer(call.dtype()):  # how it rounds depends on which axes are inner
            family = "resize.integer"
        elif self.mode != "nearest" and len(axes) > 3 and sizes.get(axes[1], 0) is None:
            family = "resize.open"  # only a run tells whether its image is channels-first
        return Signature(family, [axes], [Output(axes, call.dtype(), sizes)], roles)

    def _new_sizes(self, call: Call, old: list[Size]) -> list[Size | None]:
        wanted = call.sizes(self.sizes)
        scales = [] if wanted else call.elements(self.scales)
        if len(wanted or scales) != len(old):
            raise InvalidNodeError(f"it has {len(wanted or scales)} sizes or scales for {len(old)} axes")
        if not wanted:
            wanted = [scaled(size, scale) for size, scale in zip(old, scales, strict=True)]
        elif self.fit != "stretch":
            pairs = [(a, b) for a, b in zip(old, wanted, strict=True) if isinstance(a, int) and isinstance(b, int)]
            if len(pairs) < len(old):
                raise UndecidedError
            ratio = (min if self.fit == "not_larger" else max)(Fraction(b, a) for a, b in pairs)
            wanted = [floor(ratio * a + Fraction(1, 2)) for a, _ in pairs]
        return [None if size is None else call.at_least(size, 0, "a size of its result") for size in wanted]


@dataclass(frozen=True)
class DepthToSpace:
    """Trade channels for square blocks of pixels, or the other way round if `inverse`."""

    block: int
    inverse: bool = False

    def __call__(self, call: Call) -> Signature:
        if self.block < 1:
            raise InvalidNodeError(f"its block size is {self.block}")
        axes, shape = labels(4), call.shape(0, 4)
        sizes: dict[str, Size | None] = {}
        for axis, factor in ((1, self.block**2), (2, self.block), (3, self.block)):
            shrinks = (axis == 1) != self.inverse
            sizes[axes[axis]] = _divided(call, shape, axis, factor) if shrinks else shape[axis] * factor
        return Signature("depth_to_space", [axes], [Output(axes, call.dtype(), sizes)], image_roles(axes))


def _divided(call: Call, shape: Shape, axis: int, factor: int) -> Size:
    size = shape[axis]
    failure = f"axis {axis} of {call.names[0]!r} is {size}, not a multiple of {factor}"
    call.require(Condition(size, "==", size // factor * factor), failure)
    return size // factor


def grid_sample(call: Call) -> Signature:
    """Read the image at the points of a grid, whose last axis holds their coordinates."""
    count = call.rank(0, least=3) - 2
    source, points = labels(count, "s"), labels(count, "p")
    operands = [("n", "c", *source), ("n", *points, "xy")]
    roles = {"batch": ("n",), "channel": ("c",), "spatial": source + points}
    return Signature("sample", operands, [Output(("n", "c", *points), call.dtype())], roles)


@dataclass(frozen=True)
class RegionPool:
    """The rule of a pool that gives one patch of a fixed size for each box of operand 1."""

    height: int
    width: int

    def __call__(self, call: Call) -> Signature:
        output = Output(("box", "c", "h", "w"), call.dtype(), {"h": self.height, "w": self.width})
        roles = {"batch": ("n", "box"), "channel": ("c",), "spatial": ("h", "w")}
        return Signature("sample", [("n", "c", "h", "w"), ("box", "corner")], [output], roles)
