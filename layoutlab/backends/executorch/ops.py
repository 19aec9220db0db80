"""All that is known of each op in ExecuTorch: how it is lowered, and which dim orders its portable kernel takes.

Every claim about a kernel was measured on the runtime whose version `portable.py` gives.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from layoutlab.graph import aten_names as aten
from layoutlab.graph.aten_names import rows
from layoutlab.solve.replay.step import Step


class Lowered(Enum):
    """What `to_edge` and `to_executorch` make of an op."""

    KERNEL = auto()  # one kernel, whose results lie as export traced them
    POINTWISE = auto()  # one kernel, whose result lies as its operands do
    SOURCE = auto()  # one kernel, which is told its result's order
    COPIED_VIEW = auto()
    RESHAPE = auto()
    CLONE = auto()
    CAST = auto()
    DROPOUT = auto()
    PRODUCT = auto()
    LINEAR = auto()
    SHUFFLE = auto()
    STACK = auto()


class Takes(Enum):
    """What a portable kernel checks of its tensors' dim orders."""

    UNMEASURED = auto()
    ANYTHING = auto()
    EITHER_FORMAT = auto()
    ALL_ALIKE = auto()  # all contiguous, or all channels-last
    FIRST_LIKE_RESULTS = auto()
    CONTIGUOUS = auto()


def _never(step: Step) -> bool:
    return False


def _always(step: Step) -> bool:
    return True


@dataclass(frozen=True)
class EdgeOp:
    """One op's fate in ExecuTorch.

    A kernel that `misreads` passes its checks, and then reads the memory as if it were contiguous.
    Where it `is_legalised`, the dim-order pass makes its first operand contiguous.
    One that `mixes` decomposes into kernels of which one meets a scalar, an index or a contiguous tensor.
    """

    takes: Takes = Takes.UNMEASURED
    lowered: Lowered = Lowered.KERNEL
    misreads: Callable[[Step], bool] | None = None
    is_legalised: Callable[[Step], bool] = _never
    mixes: bool = False
    clones_operand: bool = False
    wraps_scalar: bool = False  # a number as its `other` becomes a tensor
    states_order: bool = False  # it has a `dim_order`, which its result must have


def edge_op(step: Step) -> EdgeOp:
    is_constant_pad = step.call.kernel == "pad" and step.get("mode", "constant") == "constant"
    return OPS.get("constant_pad_nd" if is_constant_pad else step.call.kernel, EdgeOp())


def _changes_images(step: Step) -> bool:
    """Joining or padding whole images gives the same bytes in either format."""
    return step.first.shape[1:] != step.shape[1:] or any(step.get("pad", ())[: 2 * len(step.shape) - 2])


def _flips_images(step: Step) -> bool:
    return any(axis % len(step.shape) and step.shape[axis] > 1 for axis in step.get("dims"))


def _overwrites_within_images(step: Step) -> bool:
    whole, part = step.operands[:2]
    return whole.shape[1:] != part.shape[1:] or whole.is_contiguous() != part.is_contiguous()


def _scales_within_images(step: Step) -> bool:
    return bool(step.get("axis") % len(step.shape))


_POINTWISE = EdgeOp(Takes.ALL_ALIKE, Lowered.POINTWISE)
_COPIED_VIEW = EdgeOp(Takes.FIRST_LIKE_RESULTS, Lowered.COPIED_VIEW)
_FOLLOWING = EdgeOp(Takes.FIRST_LIKE_RESULTS)
_BLIND = EdgeOp(Takes.ANYTHING, misreads=_always)

# A later row replaces an earlier one, so a family comes before its exceptions.
OPS: dict[str, EdgeOp] = {
    **rows(aten.ELEMENTWISE, _POINTWISE),
    **rows("add sub mul div rsub", replace(_POINTWISE, wraps_scalar=True)),
    **rows("hardswish hardsigmoid softplus mish", replace(_POINTWISE, mixes=True)),
    **rows("masked_fill tril triu prelu rms_norm roll glu scaled_dot_product_attention", EdgeOp(mixes=True)),
    # Conversions
    **rows(aten.DROPOUTS, EdgeOp(lowered=Lowered.DROPOUT)),
    **rows("to type_as", EdgeOp(lowered=Lowered.CAST)),
    "contiguous": EdgeOp(lowered=Lowered.CLONE),
    "clone": EdgeOp(Takes.FIRST_LIKE_RESULTS, Lowered.CLONE),
    "_to_copy": EdgeOp(Takes.CONTIGUOUS, Lowered.CAST),
    "_clone_dim_order": EdgeOp(Takes.ANYTHING, Lowered.CLONE, states_order=True),
    "_to_dim_order_copy": EdgeOp(Takes.ANYTHING, Lowered.CAST, states_order=True),
    # Views
    **rows(aten.RESHAPES, EdgeOp(lowered=Lowered.RESHAPE)),
    "view": EdgeOp(Takes.FIRST_LIKE_RESULTS, Lowered.RESHAPE),
    "et_view": replace(_BLIND, lowered=Lowered.RESHAPE),
    **rows(aten.TRANSPOSES | aten.SPLITS | aten.ALIASES, _COPIED_VIEW),
    **rows("slice narrow select unbind squeeze", _COPIED_VIEW),
    **rows("expand expand_as", replace(_COPIED_VIEW, is_legalised=_always)),
    **rows("broadcast_to unfold", EdgeOp(lowered=Lowered.COPIED_VIEW)),
    **rows("diagonal as_strided", EdgeOp(Takes.CONTIGUOUS, Lowered.COPIED_VIEW)),
    "unsqueeze": replace(_BLIND, lowered=Lowered.COPIED_VIEW),
    # Pieces and indexing
    **rows(aten.CATS, EdgeOp(Takes.ALL_ALIKE, misreads=_changes_images)),
    "stack": EdgeOp(lowered=Lowered.STACK),
    **rows(aten.PADS, EdgeOp(mixes=True)),
    "constant_pad_nd": replace(_FOLLOWING, misreads=_changes_images),
    "flip": EdgeOp(Takes.ANYTHING, misreads=_flips_images),
    **rows("repeat index index_select", _FOLLOWING),
    **rows(aten.SCATTERS | {"gather"}, _BLIND),
    "slice_scatter": EdgeOp(Takes.ANYTHING, misreads=_overwrites_within_images),
    "index_put": EdgeOp(Takes.CONTIGUOUS),
    # Quantisation
    **rows(
        "quantized_decomposed.quantize_per_tensor quantized_decomposed.dequantize_per_tensor", EdgeOp(Takes.ANYTHING)
    ),
    "quantized_decomposed.quantize_per_channel": EdgeOp(Takes.ANYTHING, misreads=_scales_within_images),
    "quantized_decomposed.dequantize_per_channel": _BLIND,  # it can also leave its buffers, and crash
    # Along axes
    **rows(aten.REDUCTIONS | aten.names("cumsum softmax _softmax"), _FOLLOWING),
    **rows("var prod std", EdgeOp(Takes.ANYTHING)),
    "sum": replace(_FOLLOWING, is_legalised=_always),
    "mean": replace(_FOLLOWING, is_legalised=lambda step: step.get("dim") is not None),
    **rows("topk log_softmax _log_softmax layer_norm native_layer_norm", _BLIND),
    **rows(aten.BATCH_NORMS | aten.names("group_norm native_group_norm"), EdgeOp(Takes.CONTIGUOUS)),
    "instance_norm": EdgeOp(clones_operand=True),
    # Windows and resampling
    **rows(aten.CONVOLUTIONS, _FOLLOWING),
    **rows("avg_pool2d adaptive_avg_pool2d _adaptive_avg_pool2d", EdgeOp(Takes.CONTIGUOUS, is_legalised=_always)),
    **rows(aten.UPSAMPLES, EdgeOp(mixes=True)),
    **rows("max_pool2d max_pool2d_with_indices upsample_nearest2d upsample_bilinear2d", EdgeOp(Takes.EITHER_FORMAT)),
    "_upsample_bilinear2d_aa": EdgeOp(Takes.EITHER_FORMAT),
    **rows("pixel_shuffle pixel_unshuffle", EdgeOp(lowered=Lowered.SHUFFLE)),
    **rows("grid_sampler grid_sampler_2d", EdgeOp(Takes.CONTIGUOUS)),
    # Products
    **rows("matmul bmm baddbmm mm addmm einsum", EdgeOp(lowered=Lowered.PRODUCT)),
    "linear": EdgeOp(lowered=Lowered.LINEAR),
    # Sources
    **rows(aten.FACTORIES, EdgeOp(Takes.ANYTHING, Lowered.SOURCE)),
    "_empty_dim_order": EdgeOp(Takes.ANYTHING, Lowered.SOURCE, states_order=True),
    **rows(aten.LIKES, EdgeOp(Takes.CONTIGUOUS, Lowered.SOURCE)),
}
