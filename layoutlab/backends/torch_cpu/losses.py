"""Losses and their gradients."""

from layoutlab.backends.torch_cpu.pointwise import (
    contiguous_results,
    pointwise,
)
from layoutlab.graph import aten_names as aten
from layoutlab.graph.aten_names import rows
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Kernel, Step

_NO_REDUCTION = 0


def _is_summed(step: Step) -> bool:
    return bool(step.get("reduction", 1) != _NO_REDUCTION)


def _pointwise_loss(step: Step) -> list[StridedTensor]:
    return contiguous_results(step) if _is_summed(step) else pointwise(step, step.operands[:2])


def _led_by_target(step: Step) -> list[StridedTensor]:
    return contiguous_results(step) if _is_summed(step) else pointwise(step, step.operands[1::-1])


def _loss_of_logits(step: Step) -> list[StridedTensor]:
    step.contiguous(step.first, why="takes a log-sigmoid, which works on contiguous tensors only")
    return _led_by_target(step)


def _pick_classes(step: Step, scores: StridedTensor) -> list[StridedTensor]:
    """`nll_loss`. Its unreduced kernels for two and four axes follow any strides."""
    if _is_summed(step) or len(scores.shape) not in (2, 4):
        step.contiguous(scores)
        step.contiguous(step.get("target"))
    if (weight := step.get("weight")) is not None:
        step.contiguous(weight)
    return contiguous_results(step)


def _cross_entropy(step: Step) -> list[StridedTensor]:
    step.contiguous(step.first, why="takes a log-softmax, which works on contiguous tensors only")
    if step.get("target").shape == step.first.shape:  # probabilities, which it multiplies with
        return contiguous_results(step)
    return _pick_classes(step, step.new(shape=step.first.shape))


def _class_gradient(step: Step) -> StridedTensor:
    if (weight := step.get("weight")) is not None:
        step.contiguous(weight)
    if len(step.shape) == 4 and step.get("self").strides != step.new().strides:
        step.doubt = "its result lies as the scores do, and it refuses some of their strides"
    if _is_summed(step) and len(step.shape) == 4:
        step.contiguous(step.get("target"))
    return step.new()


KERNELS: dict[str, Kernel] = {
    **rows(aten.POINTWISE_LOSSES, _pointwise_loss),
    "binary_cross_entropy_with_logits": _loss_of_logits,
    "kl_div": _led_by_target,
    "binary_cross_entropy": lambda step: step.new() if _is_summed(step) else step.like(step.first),
    **rows(
        "nll_loss nll_loss_nd nll_loss2d nll_loss_forward nll_loss2d_forward",
        lambda step: _pick_classes(step, step.first),
    ),
    "cross_entropy_loss": _cross_entropy,
    **rows("mse_loss_backward smooth_l1_loss_backward huber_loss_backward", contiguous_results),
    "binary_cross_entropy_backward": lambda step: step.like(step.get("self")),
    **rows("nll_loss_backward nll_loss2d_backward", _class_gradient),
}
