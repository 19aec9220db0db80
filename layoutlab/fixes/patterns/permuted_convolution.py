"""A pointwise convolution of a tensor whose channels are moved from the end, and then back."""

from layoutlab.fixes.expressions import call, flatten
from layoutlab.fixes.fix import SUMS_DIFFER, Pattern, Replacement
from layoutlab.fixes.matching import Match, argument, require
from layoutlab.graph import aten
from layoutlab.support.spans import Code, Text


def _as_linear(match: Match) -> Replacement:
    node, source, order = match.between_permutations("conv1d", "conv2d", "conv3d")
    weight, rank = match.operand(node, 1), len(order)
    require(len(weight.shape) == rank and order[1] == rank - 1 and set(match.sizes(weight)[2:]) == {1})
    padding = argument(node, "padding", (0,))
    require(set(argument(node, "stride", (1,))) == {1} and (isinstance(padding, str) or set(padding) == {0}))
    require(argument(node, "groups", 1) == 1)
    matrix, bias = flatten(weight, 1, rank - 1), match.optional(node, "bias")
    return Replacement(call("linear.default", match.result.shape, input=source, weight=matrix, bias=bias))


PATTERN = Pattern(
    "pointwise_as_linear",
    Text("call ", Code("F.linear"), " in place of the pointwise convolution and its two permutes"),
    before="F.conv1d(x.mT, w[..., :1]).mT",
    after="F.linear(x, w[..., :1].flatten(1))",
    ends_in=aten.TRANSPOSES,
    replace=_as_linear,
    caveat=SUMS_DIFFER,
)
