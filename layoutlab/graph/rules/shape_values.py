"""Ops that take or give sizes in the forms that TOSA has them."""

from dataclasses import dataclass

from layoutlab.graph.call import Call, InvalidNodeError, Operand
from layoutlab.graph.conditions import Condition
from layoutlab.graph.rules.pieces import Pad, Tile
from layoutlab.graph.rules.sources import ShapeOf
from layoutlab.graph.signature import Output, Signature, labels
from layoutlab.tensor.sizes import Size


@dataclass(frozen=True)
class OneSize:
    """The rule of an op that gives the size of one axis."""

    axis: int

    def __call__(self, call: Call) -> Signature:
        axis = call.axis(self.axis, call.rank(0))
        return ShapeOf(axis, axis + 1)(call)


def slice_by_sizes(call: Call) -> Signature:
    """The rule of TOSA's slice.

    Operands: the tensor, a start for each axis, and a size for each, where -1 means the rest. Nothing is clamped.
    """
    starts, wanted = call.sizes(Operand(1)), call.sizes(Operand(2))
    if len(starts) != len(wanted):
        raise InvalidNodeError(f"it has {len(starts)} starts for {len(wanted)} sizes")
    shape, axes, content = call.shape(0, len(starts)), labels(len(starts)), call.content(0)
    sizes: dict[str, Size | None] = {}
    for axis, (whole, start, size) in enumerate(zip(shape, starts, wanted, strict=True)):
        start = None if start is None or start == -1 else call.at_least(start, 0, f"its start on axis {axis}")
        size = size if size != -1 else None if start is None else whole - start
        size = None if size is None else call.at_least(size, 0, f"axis {axis} of its result")
        if start is not None and size is not None:
            failure = f"it ends at {start + size} on axis {axis} of {call.names[0]!r}, which has size {whole}"
            call.require(Condition(whole, ">=", start + size), failure)
        is_known = content is not None and not call.conflicts
        if content is not None and is_known and isinstance(start, int) and isinstance(size, int):
            content = content.take(range(start, start + size), axis)
        else:
            content = None
        sizes[axes[axis]] = size
    along = tuple(label for label, whole in zip(axes, shape, strict=True) if sizes[label] != whole)
    return Signature("slice", [axes], [Output(axes, call.dtype(), sizes, content)], {"along": along})


def pad_by_pairs(call: Call) -> Signature:
    """The rule of TOSA's pad.

    Operand 1 has what is added before and after the first axis, then the second, and so on.
    """
    pads = _or_unknown(call, Operand(1))
    call.shape(0, len(pads) // 2)
    return Pad([*pads[::2], *pads[1::2]])(call)


def tile_by_counts(call: Call) -> Signature:
    """The rule of TOSA's tile. Operand 1 has how often each axis is repeated."""
    return Tile(_or_unknown(call, Operand(1)))(call)


def _or_unknown(call: Call, operand: Operand) -> list[Size | None]:
    """Read -1 as unknown, which is how MLIR writes a number that only a run will tell."""
    return [None if size == -1 else size for size in call.sizes(operand)]
