"""The rules of conversions and views, and of the ops that cut, join or repeat tensors."""

from layoutlab.graph.aten.spec import CallSpec, stated
from layoutlab.graph.call import Operand, Rule
from layoutlab.graph.rules import pieces, views
from layoutlab.graph.rules.elementwise import Elementwise, Expand, cast_like
from layoutlab.graph.rules.splits import Split, Way
from layoutlab.support.modelling import UnmodelledError
from layoutlab.tensor.dtypes import bit_width
from layoutlab.tensor.orders import row_major

_OPEN_END = 2**63 - 1
_STACK_AXES = {"vstack": 0, "row_stack": 0, "hstack": 1, "column_stack": 1, "dstack": 2}
REINTERPRETED = "library"  # neighbouring elements become one, or the reverse, so no order passes through


def conversion(call: CallSpec) -> Rule:
    """The rule of `to` and `clone`. A change of memory format alone is a transpose that moves no axis."""
    if len(call.operands) > 1:
        return cast_like
    return views.Transpose(row_major(call.rank())) if call.operands[0].dtype == call.results[0].dtype else Elementwise()


def transpose(call: CallSpec) -> Rule:
    rank, kernel = call.rank(), call.invocation.kernel
    if kernel == "permute" or kernel in ("t", "numpy_T") or rank < 2:
        return views.Transpose(call.integers("dims") if kernel == "permute" else None)
    axes = list(range(rank))
    if kernel in ("movedim", "moveaxis"):
        moves = {
            goal % rank: axis % rank
            for axis, goal in zip(call.integers("source"), call.integers("destination"), strict=True)
        }
        rest = (axis for axis in axes if axis not in moves.values())
        return views.Transpose(tuple(moves[goal] if goal in moves else next(rest) for goal in axes))
    names = ("axis0", "axis1") if kernel == "swapaxes" else ("dim0", "dim1")
    first, second = (-2, -1) if kernel in ("mT", "mH", "adjoint") else map(call.integer, names)
    axes[first], axes[second] = axes[second], axes[first]
    return views.Transpose(tuple(axes))


def squeeze(call: CallSpec) -> Rule:
    """The rule of `squeeze`. It keeps a named axis that is not 1, and export has settled which those are."""
    shape = call.operands[0].shape or ()
    axes = [
        axis
        for axis in (call.integers("dim") if call.get("dim") is not None else range(len(shape)))
        if shape and shape[axis] == 1
    ]
    return views.Squeeze(axes) if axes else views.Transpose(row_major(len(shape)))


def split(call: CallSpec) -> Rule:
    axis, lengths = call.integer("dim", 0), call.get("split_sizes", call.get("split_size"))
    if isinstance(lengths, tuple):
        return Split(axis, "sizes", call.numbers("split_sizes", "split_size"))
    ways: dict[str, Way] = {"split_size": "size", "chunks": "chunks", "sections": "balanced", "indices": "cuts"}
    given = next((name for name in ways if call.get(name) is not None), None)
    return pieces.Resized("split", axis) if given is None else Split(axis, ways[given], call.numbers(given))


def narrow(call: CallSpec) -> Rule:
    start, length = call.get("start"), call.get("length")
    if isinstance(start, Operand):
        raise UnmodelledError
    end = _OPEN_END if isinstance(start, int) and start < 0 and start + length == 0 else start + length
    return pieces.Slice([start], [end], [call.integer("dim")])


def cat(call: CallSpec) -> Rule:
    rank = len(call.results[0].shape or ())  # an empty vector may be joined to anything
    return pieces.Concat(call.integer("dim", 0), tuple(i for i in range(len(call.operands)) if call.rank(i) == rank))


def pad(call: CallSpec) -> Rule:
    pads = call.numbers("pad", "padding")  # in pairs, from the last axis backwards
    return pieces.Pad([*pads[::2], *pads[1::2]], [-1 - index for index in range(len(pads) // 2)])


def repeat(call: CallSpec) -> Rule | None:
    repeats = call.numbers("repeats", "dims")
    return (
        pieces.Tile([*[1] * (call.rank() - len(repeats)), *repeats])
        if len(repeats) <= call.rank()
        else stated("gather.nd")(call)
    )


def view(call: CallSpec) -> Rule:
    if call.get("dtype") is None:
        return views.Reshape(call.numbers("size", "shape"), True)
    if bit_width(call.operands[0].dtype) == bit_width(call.results[0].dtype):
        return Elementwise()
    return pieces.Resized(REINTERPRETED, -1)


def joined_by_rank(call: CallSpec) -> Rule:
    """The rule of `hstack` and the like, which first give small operands more axes."""
    rank = len(call.results[0].shape or ())
    if any(call.rank(index) != rank for index in range(len(call.operands))):
        return stated("gather.nd")(call)
    return pieces.Concat(min(_STACK_AXES[call.invocation.kernel], rank - 1))


def flatten(call: CallSpec) -> Rule:
    return views.Regroup(call.integer("start_dim", 0), call.integer("end_dim", -1))


def unflatten(call: CallSpec) -> Rule:
    return views.Regroup(call.integer("dim"), call.integer("dim"), call.numbers("sizes"))


def expand(call: CallSpec) -> Rule:
    return Expand([1 if size == -1 else size for size in call.numbers("size")])


def stepped_slice(call: CallSpec) -> Rule:
    start, end, step = call.numbers("start") or [0], call.numbers("end") or [_OPEN_END], call.numbers("step") or [1]
    return pieces.Slice(start, end, [call.integer("dim", 0)], step)


def repeat_interleave(call: CallSpec) -> Rule:
    return stated("gather.nd")(call) if call.get("dim") is None else pieces.Resized("tile", call.integer("dim"))
