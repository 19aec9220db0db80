"""The rules of losses and of gradient ops."""

from layoutlab.graph.aten.spec import CallSpec, RuleMaker, along, spatial_count
from layoutlab.graph.call import Rule
from layoutlab.graph.rules import general, resampling, sequences, windows
from layoutlab.graph.rules.elementwise import Elementwise
from layoutlab.graph.rules.gradients import Backward, ClassLoss, summed_loss
from layoutlab.graph.rules.reductions import Along, AlongTrailing, ChannelNorm
from layoutlab.graph.signature import labels


def pointwise_loss(call: CallSpec) -> Rule:
    return Elementwise() if call.results[0].shape else summed_loss


def class_loss(family: str) -> RuleMaker:
    return lambda call: ClassLoss(family, is_summed=not call.results[0].shape)


def _backward(call: CallSpec, forward: Rule, inputs: str, results: str, saved: str = "") -> Rule:
    """The rule of a gradient op, from its forward op's.

    Each string names arguments. `_` among the results stands for a vector of parameters.
    """
    names = results.split()
    wanted = [name for name, is_wanted in zip(names, call.get("output_mask", [True] * 3), strict=False) if is_wanted]
    if len(wanted) != len(call.results):  # some kernels return more than they were asked for
        wanted = names[: len(call.results)]
    whose = tuple(None if name == "_" else call.slot(name) for name in wanted)
    return Backward(forward, tuple(map(call.slot, inputs.split())), (0, *map(call.slot, saved.split())), whose)


def convolution_gradients(call: CallSpec) -> Rule:
    weight = ("depth", "filters") if call.get("transposed") else ("filters", "depth")
    spatial, kernel = labels(call.rank() - 2, "s"), labels(call.rank() - 2, "k")
    roles = {"batch": ("n",), "channel": ("c", "o"), "spatial": spatial + kernel, **{axis: (axis,) for axis in weight}}
    forward = general.Labelled("convolution", (("n", "c", *spatial), weight + kernel), (("n", "o", *spatial),), roles)
    return _backward(call, forward, "input weight", "input weight _")


def pool_gradient(call: CallSpec) -> Rule:
    if call.rank() != spatial_count(call.invocation.kernel) + 2:
        return general.Alike("pool", call.rank(), tuple(range(1, call.rank())))
    return _backward(call, windows.Pool(), "self", "self", "" if call.get("indices") is None else "indices")


def layer_norm_gradients(call: CallSpec) -> Rule:
    return _backward(call, AlongTrailing("norm.layer", -len(call.numbers("normalized_shape"))), "input", "input _ _")


def softmax_gradient(call: CallSpec) -> Rule:
    return _backward(call, along("softmax")(call) or Elementwise(), "output", "output")


def attention_gradients(call: CallSpec) -> Rule:
    return _backward(call, sequences.dot_product_attention, "query key value", "query key value", "out")


def class_loss_gradient(call: CallSpec) -> Rule:
    forward = ClassLoss("reduction", is_summed=call.rank() != call.rank(call.slot("self")) - 1)
    return Backward(forward, (call.slot("self"), call.slot("target")), (), (call.slot("self"),))


def select_gradient(call: CallSpec) -> Rule:
    rank = call.rank() + 1
    return general.Broadcast(tuple(axis for axis in range(rank) if axis != call.integer("dim") % rank), rank)


def channel_norm_gradients(call: CallSpec) -> Rule:
    return _backward(call, ChannelNorm(), "input", "input _ _")


def pad_gradient(call: CallSpec) -> Rule:
    return _backward(call, Along("pad", ()), "self", "self")


def glu_gradient(call: CallSpec) -> Rule:
    return _backward(call, Along("slice", call.integers("dim")), "self", "self")


def grid_sample_gradients(call: CallSpec) -> Rule:
    return _backward(call, resampling.grid_sample, "input grid", "input grid")
