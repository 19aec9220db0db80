"""Which rule each HLO opcode follows. One that is listed nowhere is unmodelled."""

import re
from collections.abc import Sequence

from layoutlab.graph.call import Rule
from layoutlab.graph.rules import general, pieces, views, windows
from layoutlab.graph.rules.elementwise import Elementwise
from layoutlab.graph.rules.reductions import Along, Reduce
from layoutlab.graph.signature import labels
from layoutlab.readers.xla.shapes import Array, leaves, parse_shape
from layoutlab.readers.xla.syntax import Instruction
from layoutlab.tensor.orders import DimOrder, row_major
from layoutlab.tensor.reshaping import reshape_groups
from layoutlab.tensor.sizes import product

ELEMENTWISE = frozenset(
    """abs acos acosh add and asin asinh atan2 atanh cbrt ceil clamp compare complex convert cosh cosine
    count-leading-zeros divide erf exponential exponential-minus-one floor imag is-finite log
    log-plus-one logistic map maximum minimum mulhi multiply negate not or popcnt power real
    reduce-precision remainder round-nearest-afz round-nearest-even rsqrt select shift-left
    shift-right-arithmetic shift-right-logical sign sine sinh sqrt stochastic-convert subtract tan tanh
    xor""".split()
)
ALIASES = frozenset(("get-tuple-element", "bitcast", "opt-barrier", "add-dependency", "domain", "copy-done"))
IN_PLACE = ("dynamic-update-slice", "scatter", "all-reduce-start", "set-dimension-size")  # each result, on its operand
_PAIRWISE = (ALIASES - {"bitcast"}) | {"all-reduce", "collective-permute", "collective-broadcast"}
_ALIKE = {
    **dict.fromkeys(("slice", "dynamic-slice"), "slice"),
    **dict.fromkeys(("reduce-window", "select-and-scatter"), "pool"),
    "dynamic-update-slice": "scatter.elements",
    "concatenate": "concat",
    "pad": "pad",
    "reverse": "shift",
    "sort": "sort",
}
_FILLS = ("constant", "iota", "rng")
# XLA has no general layout rule for these, or a back end fixes their layouts.
_LIBRARY = frozenset(
    """after-all all-gather all-reduce all-to-all async async-update batch-norm-grad batch-norm-inference
    batch-norm-training bitcast bitcast-convert call cholesky collective-permute conditional copy
    custom-call dynamic-reshape dynamic-slice dynamic-update-slice fft fusion gather get-dimension-size
    infeed outfeed partition-id ragged-all-to-all ragged-dot recv reduce-scatter replica-id
    rng-bit-generator rng-get-and-update-state scaled-dot scan scatter send set-dimension-size slice
    topk trace triangular-solve tuple tuple-select while""".split()
)


def rule_for(instruction: Instruction, operands: Sequence[Array], results: Sequence[Array]) -> Rule | None:
    numbers, rank = instruction.numbers, len(results[0].order) if results else 0
    match instruction.op:
        case "convolution":
            return _convolution(instruction)
        case "dot":
            batch, summed = ((numbers(f"lhs_{x}_dims"), numbers(f"rhs_{x}_dims")) for x in ("batch", "contracting"))
            return general.DotGeneral(batch, summed)
        case "bitcast":
            return _bitcast(operands[0], results[0])
        case "slice":
            spans = [
                [*map(int, span.split(":")), 1] for span in re.findall(r"\[([^\]]*)\]", instruction.attributes["slice"])
            ]
            whole = [span[:3] == [0, size, 1] for span, size in zip(spans, operands[0].type.shape or (), strict=True)]
            cut = [axis for axis in range(rank) if not whole[axis]]
            starts, ends, steps = ([spans[axis][part] for axis in cut] for part in range(3))
            return pieces.Slice(starts, ends, cut, steps)
        case "concatenate":
            return pieces.Concat(numbers("dimensions")[0])
        case "reverse":
            return Along("shift", numbers("dimensions"))
    return rule_by_shapes(instruction.op, numbers("dimensions"), operands, results)


def rule_by_shapes(
    op: str, dimensions: tuple[int, ...], operands: Sequence[Array], results: Sequence[Array]
) -> Rule | None:
    """The rule of an op that its shapes and its `dimensions` describe."""
    shapes = [array.type.shape for array in (*results, *operands)]
    rank = len(shapes[0] or ()) if results else 0
    if results and shapes[0] is not None:
        if op in ELEMENTWISE or (op == "bitcast-convert" and shapes[0] == shapes[1]):
            return Elementwise()
        if op in ("copy", "copy-start", "transpose"):
            return views.Transpose(dimensions if op == "transpose" else row_major(rank))
        if op == "reshape":
            return views.Reshape(shapes[0], zero_is_empty=True)
        if op == "broadcast":
            return general.Broadcast(dimensions, rank)
        if op == "reduce":
            return Reduce(dimensions, False, True, result_count=len(results), operand_count=len(results))
        if op in _FILLS:
            return general.Alike("fill", rank, row_major(rank))
        if op in _ALIKE:
            alike = [shape for shape in shapes if shape is not None and len(shape) == rank]
            return general.Alike(_ALIKE[op], rank, tuple(a for a in range(rank) if len({s[a] for s in alike}) > 1))
    if op in _PAIRWISE and shapes[: len(results)] == shapes[len(results) : 2 * len(results)]:
        return general.pairwise
    is_known = op in _PAIRWISE or re.sub(r"-(start|done)$", "", op) in _LIBRARY or op in ("reduce", *_ALIKE)
    ranks = tuple(None if array.type.shape is None else len(array.order) for array in results)
    return general.Rearranged("library", ranks) if is_known else None


def constrained_orders(instruction: Instruction, operands: Sequence[Array]) -> tuple[DimOrder, ...]:
    """What a custom call demands of each operand; nothing if it takes them as they lie."""
    text = instruction.attributes.get("operand_layout_constraints")
    if text is None:
        return ()
    wanted = [array for _, array in leaves(parse_shape(f"({text[1:-1]})"))]
    if [len(array.order) for array in wanted] != [len(array.order) for array in operands]:
        raise ValueError("its operand_layout_constraints do not have its operands' shapes")
    return tuple(array.order for array in wanted)


def _convolution(instruction: Instruction) -> Rule:
    sides = re.split(r"_|->", instruction.attributes["dim_labels"])
    image, kernel, result = (
        tuple(map(side.index, [*lead, *map(str, range(len(side) - 2))]))
        for side, lead in zip(sides, ("bf", "oi", "bf"), strict=True)
    )
    fields = dict(re.findall(r"(\w+)=([\w\-]+)", instruction.attributes.get("window", "")))
    strides, dilations, spacings, pads = (
        tuple(map(int, re.findall(r"-?[0-9]+", fields.get(key, ""))))
        for key in ("stride", "rhs_dilate", "lhs_dilate", "pad")
    )
    window = windows.Window((), strides, dilations, pads[::2] + pads[1::2], spacings=spacings)
    groups, batch_groups = (max((1, *instruction.numbers(f"{kind}_group_count"))) for kind in ("feature", "batch"))
    return general.InAxisOrder(
        windows.Convolution(window, groups, batch_groups=batch_groups, may_be_empty=True), (image, kernel), result
    )


def _bitcast(operand: Array, result: Array) -> Rule:
    """The rule of a bitcast.

    A reshape of the axes as they lie in memory. It is a view if each group of them is also in logical order.
    """
    sides = [[(array.type.shape or ())[axis] for axis in array.order] for array in (operand, result)]
    before, after = list(labels(len(operand.order), "in")), list(labels(len(result.order), "out"))
    is_view = product(sides[0]) == product(sides[1])
    for number, group in enumerate(reshape_groups(*sides) if is_view else ()):
        for own, array, places in ((before, operand, group.before), (after, result, group.after)):
            axes = [array.order[place] for place in places]
            is_view &= axes == sorted(axes)
            for axis in axes:
                own[axis] = f"g{number}"
    return general.Relabel(tuple(before), tuple(after)) if is_view else general.Rearranged("library", (len(after),))
