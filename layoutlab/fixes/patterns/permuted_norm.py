"""A layer norm over an axis that is moved to the end for it, and then back."""

from layoutlab.fixes.expressions import call, unflatten
from layoutlab.fixes.fix import SUMS_DIFFER, Pattern, Replacement
from layoutlab.fixes.matching import Match, argument, require
from layoutlab.graph import aten


def _along_the_axis(match: Match) -> Replacement:
    """In half precision the kernel keeps its steps in float32, which separate calls would not."""
    node, source, order = match.between_permutations("layer_norm")
    axis, shape, epsilon = order[-1], source.shape, argument(node, "eps", 1e-5)
    require(len(argument(node, "normalized_shape")) == 1 and isinstance(epsilon, float))
    require(match.dtype(source) in ("float32", "float64"))
    reduced = (*shape[:axis], 1, *shape[axis + 1 :])
    mean = call("mean.dim", reduced, self=source, dim=(axis,), keepdim=True)
    variance = call("var.correction", reduced, self=source, dim=(axis,), correction=0, keepdim=True)
    scale = call("rsqrt.default", reduced, self=call("add.Tensor", reduced, self=variance, other=epsilon))
    result = call("mul.Tensor", shape, self=call("sub.Tensor", shape, self=source, other=mean), other=scale)
    for op, name in (("mul.Tensor", "weight"), ("add.Tensor", "bias")):
        if (vector := match.optional(node, name)) is not None:
            result = call(op, shape, self=result, other=unflatten(vector, 0, (-1, *(1,) * (len(shape) - axis - 1))))
    return Replacement(result)


PATTERN = Pattern(
    "norm_in_place_of_permutes",
    "normalise along the axis where it lies, in place of the layer norm and its two permutes",
    before="F.layer_norm(x.mT, x.shape[1:2]).mT",
    after="(x - x.mean(1, keepdim=True)) * (x.var(1, correction=0, keepdim=True) + 1e-5).rsqrt()",
    ends_in=aten.TRANSPOSES,
    replace=_along_the_axis,
    caveat=f"{SUMS_DIFFER} It takes more passes over the tensor, so time it.",
)
