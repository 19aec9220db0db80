"""The rules of conversions and views, and of the ops that cut, join or repeat tensors."""

from layoutlab.graph import aten_names as aten
from layoutlab.graph.aten_names import rows
from layoutlab.graph.call import Operand, Rule
from layoutlab.graph.rules import pieces, views
from layoutlab.graph.rules.elementwise import Elementwise, Expand, cast_like
from layoutlab.graph.rules.reductions import Along
from layoutlab.graph.rules.splits import Split, Way
from layoutlab.readers.torch.spec import CallSpec, Row, along, stated
from layoutlab.support.modelling import UnmodelledError
from layoutlab.tensor.dtypes import bit_width
from layoutlab.tensor.orders import row_major

_OPEN_END = 2**63 - 1
_REINTERPRETED = "library"  # neighbouring elements become one, or the reverse, so no order passes through


def _conversion(call: CallSpec) -> Rule:
    """A change of memory format alone is a transpose that leaves the axes where they are."""
    if len(call.operands) > 1:
        return cast_like
    return views.Transpose(row_major(call.rank())) if call.operands[0].dtype == call.results[0].dtype else Elementwise()


def _transpose(call: CallSpec) -> Rule:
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


def _squeeze(call: CallSpec) -> Rule:
    """PyTorch keeps a named axis that is not 1, and an exported graph has settled which those are."""
    shape = call.operands[0].shape or ()
    axes = [
        axis
        for axis in (call.integers("dim") if call.get("dim") is not None else range(len(shape)))
        if shape and shape[axis] == 1
    ]
    return views.Squeeze(axes) if axes else views.Transpose(row_major(len(shape)))


def _split(call: CallSpec) -> Rule:
    axis, lengths = call.integer("dim", 0), call.get("split_sizes", call.get("split_size"))
    if isinstance(lengths, tuple):
        return Split(axis, "sizes", call.numbers("split_sizes", "split_size"))
    ways: dict[str, Way] = {"split_size": "size", "chunks": "chunks", "sections": "balanced", "indices": "cuts"}
    given = next((name for name in ways if call.get(name) is not None), None)
    return pieces.Resized("split", axis) if given is None else Split(axis, ways[given], call.numbers(given))


def _narrow(call: CallSpec) -> Rule:
    start, length = call.get("start"), call.get("length")
    if isinstance(start, Operand):
        raise UnmodelledError
    end = _OPEN_END if isinstance(start, int) and start < 0 and start + length == 0 else start + length
    return pieces.Slice([start], [end], [call.integer("dim")])


def _cat(call: CallSpec) -> Rule:
    rank = len(call.results[0].shape or ())  # an empty vector may be joined to anything
    return pieces.Concat(call.integer("dim", 0), tuple(i for i in range(len(call.operands)) if call.rank(i) == rank))


def _pad(call: CallSpec) -> Rule:
    pads = call.numbers("pad", "padding")  # in pairs, from the last axis backwards
    return pieces.Pad([*pads[::2], *pads[1::2]], [-1 - index for index in range(len(pads) // 2)])


def _repeat(call: CallSpec) -> Rule | None:
    repeats = call.numbers("repeats", "dims")
    return (
        pieces.Tile([*[1] * (call.rank() - len(repeats)), *repeats])
        if len(repeats) <= call.rank()
        else stated("gather.nd")(call)
    )


def _view(call: CallSpec) -> Rule:
    if call.get("dtype") is None:
        return views.Reshape(call.numbers("size", "shape"), True)
    if bit_width(call.operands[0].dtype) == bit_width(call.results[0].dtype):
        return Elementwise()
    return pieces.Resized(_REINTERPRETED, -1)


def _joined_by_rank(call: CallSpec) -> Rule:
    """`hstack` and the like, which first give small operands more axes."""
    rank = len(call.results[0].shape or ())
    if any(call.rank(index) != rank for index in range(len(call.operands))):
        return stated("gather.nd")(call)
    return pieces.Concat(min(aten.STACK_AXES[call.invocation.kernel], rank - 1))


ROWS: dict[str, Row] = {
    **rows(aten.ALIASES | {"lift_fresh_copy"}, lambda call: views.identity),
    **rows(aten.CONVERSIONS, _conversion),
    # Views
    **rows(aten.TRANSPOSES, _transpose),
    **rows("view _unsafe_view reshape _reshape_alias et_view", _view),
    **rows("view_as_real view_as_complex", stated(_REINTERPRETED)),
    **rows("real imag", lambda call: Elementwise()),
    **rows("view_as reshape_as", lambda call: views.reshape_like),
    **rows("flatten ravel", lambda call: views.Regroup(call.integer("start_dim", 0), call.integer("end_dim", -1))),
    "unflatten": lambda call: views.Regroup(call.integer("dim"), call.integer("dim"), call.numbers("sizes")),
    "squeeze": _squeeze,
    "unsqueeze": lambda call: views.Unsqueeze([call.integer("dim")]),
    **rows("expand broadcast_to", lambda call: Expand([1 if size == -1 else size for size in call.numbers("size")])),
    "expand_as": lambda call: Elementwise(),
    # Pieces
    "slice": lambda call: pieces.Slice(
        call.numbers("start") or [0],
        call.numbers("end") or [_OPEN_END],
        [call.integer("dim", 0)],
        call.numbers("step") or [1],
    ),
    "narrow": _narrow,
    **rows("select unbind", lambda call: pieces.Select(call.integer("dim", 0))),
    **rows(aten.SPLITS, _split),
    **rows(aten.CATS, _cat),
    **rows(aten.STACK_AXES, _joined_by_rank),
    "stack": lambda call: pieces.Stack(call.integer("dim", 0)),
    **rows(aten.PADS, _pad),
    **rows("repeat tile", _repeat),
    **rows("roll flip", along("shift", "dims")),
    "fliplr": lambda call: Along("shift", (1,)),
    "flipud": lambda call: Along("shift", (0,)),
    **rows("rot90 diag_embed", stated("gather.nd")),
    **rows("broadcast_tensors meshgrid", stated("gather.nd")),
    **rows("diff glu", lambda call: pieces.Resized("slice", call.integer("dim", -1))),
    "repeat_interleave": lambda call: (
        stated("gather.nd")(call) if call.get("dim") is None else pieces.Resized("tile", call.integer("dim"))
    ),
}
