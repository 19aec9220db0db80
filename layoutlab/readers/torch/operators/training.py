"""The rules of losses and of gradient ops."""

from layoutlab.graph import aten_names as aten
from layoutlab.graph.aten_names import rows
from layoutlab.graph.call import Rule
from layoutlab.graph.rules import general, pieces, resampling, sequences, windows
from layoutlab.graph.rules.elementwise import Elementwise
from layoutlab.graph.rules.gradients import Backward, ClassLoss, summed_loss
from layoutlab.graph.rules.reductions import Along, AlongTrailing, ChannelNorm
from layoutlab.graph.signature import labels
from layoutlab.readers.torch.spec import CallSpec, Row, along, stated


def _pointwise_loss(call: CallSpec) -> Rule:
    return Elementwise() if call.results[0].shape else summed_loss


def _class_loss(family: str) -> Row:
    return lambda call: ClassLoss(family, is_summed=not call.results[0].shape)


def _backward(call: CallSpec, forward: Rule, inputs: str, results: str, saved: str = "") -> Rule:
    """Each string names arguments. `_` among the results stands for a vector of parameters."""
    names = results.split()
    wanted = [name for name, is_wanted in zip(names, call.get("output_mask", [True] * 3), strict=False) if is_wanted]
    if len(wanted) != len(call.results):  # some kernels return more than they were asked for
        wanted = names[: len(call.results)]
    whose = tuple(None if name == "_" else call.slot(name) for name in wanted)
    return Backward(forward, tuple(map(call.slot, inputs.split())), (0, *map(call.slot, saved.split())), whose)


def _convolution_gradients(call: CallSpec) -> Rule:
    weight = ("depth", "filters") if call.get("transposed") else ("filters", "depth")
    spatial, kernel = labels(call.rank() - 2, "s"), labels(call.rank() - 2, "k")
    roles = {"batch": ("n",), "channel": ("c", "o"), "spatial": spatial + kernel, **{axis: (axis,) for axis in weight}}
    forward = general.Labelled("convolution", (("n", "c", *spatial), weight + kernel), (("n", "o", *spatial),), roles)
    return _backward(call, forward, "input weight", "input weight _")


def _pool_gradient(call: CallSpec) -> Rule:
    if call.rank() != aten.spatial_count(call.invocation.kernel) + 2:
        return general.Alike("pool", call.rank(), tuple(range(1, call.rank())))
    return _backward(call, windows.Pool(), "self", "self", "" if call.get("indices") is None else "indices")


def _layer_norm_gradients(call: CallSpec) -> Rule:
    return _backward(call, AlongTrailing("norm.layer", -len(call.numbers("normalized_shape"))), "input", "input _ _")


def _softmax_gradient(call: CallSpec) -> Rule:
    return _backward(call, along("softmax")(call) or Elementwise(), "output", "output")


def _attention_gradients(call: CallSpec) -> Rule:
    return _backward(call, sequences.dot_product_attention, "query key value", "query key value", "out")


def _class_loss_gradient(call: CallSpec) -> Rule:
    forward = ClassLoss("reduction", is_summed=call.rank() != call.rank(call.slot("self")) - 1)
    return Backward(forward, (call.slot("self"), call.slot("target")), (), (call.slot("self"),))


def _select_gradient(call: CallSpec) -> Rule:
    rank = call.rank() + 1
    return general.Broadcast(tuple(axis for axis in range(rank) if axis != call.integer("dim") % rank), rank)


ROWS: dict[str, Row] = {
    **rows(aten.POINTWISE_LOSSES, _pointwise_loss),
    "cross_entropy_loss": _class_loss("softmax"),
    **rows("nll_loss nll_loss_nd nll_loss2d nll_loss_forward nll_loss2d_forward", _class_loss("reduction")),
    **rows("nll_loss_backward nll_loss2d_backward", _class_loss_gradient),
    **rows(aten.ELEMENTWISE_GRADIENTS | aten.backward(aten.POINTWISE_LOSSES), lambda call: Elementwise()),
    "autograd.accumulate_grad": lambda call: Elementwise(),
    "log_sigmoid_forward": lambda call: Elementwise(None, (None, None)),
    "log_sigmoid_backward": lambda call: Elementwise(data=(0, 1)),
    "_prelu_kernel_backward": lambda call: Elementwise(None, (None, None)),
    "convolution_backward": _convolution_gradients,
    **rows(
        "native_batch_norm_backward batch_norm_backward native_group_norm_backward",
        lambda call: _backward(call, ChannelNorm(), "input", "input _ _"),
    ),
    "native_layer_norm_backward": _layer_norm_gradients,
    **rows("_softmax_backward_data _log_softmax_backward_data", _softmax_gradient),
    "_scaled_dot_product_flash_attention_for_cpu_backward": _attention_gradients,
    **rows(aten.backward(aten.POOLS | aten.ADAPTIVE_POOLS), _pool_gradient),
    **rows(aten.backward(aten.PADS), lambda call: _backward(call, Along("pad", ()), "self", "self")),
    "glu_backward": lambda call: _backward(call, Along("slice", call.integers("dim")), "self", "self"),
    **rows(
        "grid_sampler_2d_backward grid_sampler_3d_backward",
        lambda call: _backward(call, resampling.grid_sample, "input grid", "input grid"),
    ),
    "slice_backward": lambda call: pieces.Resized("pad", call.integer("dim")),
    "select_backward": _select_gradient,
    **rows("embedding_dense_backward diagonal_backward unfold_backward", stated("scatter.nd")),
    **rows("mkldnn_rnn_layer mkldnn_rnn_layer_backward", stated("recurrent")),
}
