"""The ops of a backward pass."""

from functools import partial

from layoutlab.graph.aten.record import AtenOp
from layoutlab.graph.aten.rules import images, training
from layoutlab.graph.aten.spec import stated
from layoutlab.graph.rules.elementwise import Elementwise
from layoutlab.graph.rules.pieces import Resized


def _backward(forward: str) -> str:
    """The names of these ops' gradient ops."""
    return " ".join(f"{name}_backward" for name in forward.split())


_POOLS = """max_pool{0}d max_pool{0}d_with_indices avg_pool{0}d
    adaptive_avg_pool{0}d _adaptive_avg_pool{0}d adaptive_max_pool{0}d"""
_MIRRORS = "reflection_pad{0}d replication_pad{0}d"
_NEAREST = "upsample_nearest{0}d _upsample_nearest_exact{0}d"


def _in_each_rank(template: str) -> str:
    """The gradient ops of these ops, on 1, 2 and 3 spatial axes."""
    return " ".join(_backward(template.format(count)) for count in (1, 2, 3))


_elementwise = partial(AtenOp, rule=lambda call: Elementwise())
_upsample = partial(AtenOp, rule=images.upsample_gradient, eager="gradients.upsample")
_contiguous = partial(AtenOp, eager="pointwise.contiguous_results")

RECORDS = (
    _elementwise("autograd.accumulate_grad", eager="gradients.accumulate"),
    # Elementwise ops and losses
    _elementwise(
        _backward(
            """elu gelu hardshrink hardsigmoid hardswish hardtanh logit mish native_dropout sigmoid silu softplus
            softshrink tanh fake_quantize_per_tensor_affine_cachemask fake_quantize_per_channel_affine_cachemask"""
        ),
        eager="pointwise.in_order",
    ),
    _elementwise(_backward("threshold leaky_relu"), eager="pointwise.in_reverse"),
    _elementwise(_backward("mse_loss smooth_l1_loss huber_loss"), eager="pointwise.contiguous_results"),
    _elementwise("binary_cross_entropy_backward", eager="losses.binary_cross_entropy_gradient"),
    _elementwise(_backward("l1_loss binary_cross_entropy_with_logits kl_div"), eager=None),
    AtenOp("log_sigmoid_backward", lambda call: Elementwise(data=(0, 1)), "gradients.log_sigmoid"),
    AtenOp("_prelu_kernel_backward", lambda call: Elementwise(None, (None, None)), "gradients.prelu"),
    AtenOp(_backward("nll_loss nll_loss2d"), training.class_loss_gradient, "losses.class_gradient"),
    # Layers
    AtenOp("convolution_backward", training.convolution_gradients, "convolutions.backward"),
    AtenOp(_backward("native_batch_norm batch_norm"), training.channel_norm_gradients, "gradients.batch_norm"),
    AtenOp("native_group_norm_backward", training.channel_norm_gradients, "gradients.group_norm"),
    AtenOp("native_layer_norm_backward", training.layer_norm_gradients, "gradients.layer_norm"),
    AtenOp("_softmax_backward_data _log_softmax_backward_data", training.softmax_gradient, "pointwise.on_contiguous"),
    AtenOp(
        "_scaled_dot_product_flash_attention_for_cpu_backward",
        training.attention_gradients,
        "attention.fused_gradients",
    ),
    AtenOp("embedding_dense_backward", stated("scatter.nd"), "gradients.embedding"),
    AtenOp("mkldnn_rnn_layer_backward", stated("recurrent"), "sequences.recurrent_cell"),
    # Pools, pads and resampling
    AtenOp(_in_each_rank(_POOLS), training.pool_gradient, "gradients.spread"),
    AtenOp(
        f"pad_backward constant_pad_nd_backward {_in_each_rank(_MIRRORS)}", training.pad_gradient, "gradients.spread"
    ),
    _upsample(_in_each_rank(_NEAREST)),
    _upsample(_backward("upsample_linear1d upsample_bilinear2d upsample_bicubic2d upsample_trilinear3d")),
    _upsample(_backward("_upsample_bilinear2d_aa _upsample_bicubic2d_aa")),
    AtenOp("grid_sampler_2d_backward", training.grid_sample_gradients, "gradients.grid_sample"),
    _contiguous("grid_sampler_3d_backward", training.grid_sample_gradients),
    # Pieces
    _contiguous("glu_backward", training.glu_gradient),
    _contiguous("slice_backward", lambda call: Resized("pad", call.integer("dim"))),
    _contiguous("select_backward", training.select_gradient),
    _contiguous(_backward("diagonal unfold"), stated("scatter.nd")),
)
