"""Losses and their gradients."""

from layoutlab.backends.torch_cpu.pointwise import (
    contiguous_results,
    pointwise,
)
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Step

_NO_REDUCTION = 0


def _is_summed(step: Step) -> bool:
    return bool(step.get("reduction", 1) != _NO_REDUCTION)


def pointwise_loss(step: Step) -> list[StridedTensor]:
    return contiguous_results(step) if _is_summed(step) else pointwise(step, step.operands[:2])


def led_by_target(step: Step) -> list[StridedTensor]:
    return contiguous_results(step) if _is_summed(step) else pointwise(step, step.operands[1::-1])


def loss_of_logits(step: Step) -> list[StridedTensor]:
    step.contiguous(step.first, why="takes a log-sigmoid, which works on contiguous tensors only")
    return led_by_target(step)


def _pick_classes(step: Step, scores: StridedTensor) -> list[StridedTensor]:
    """The results of `nll_loss`, whose unreduced kernels for two and four axes follow any strides."""
    if _is_summed(step) or len(scores.shape) not in (2, 4):
        step.contiguous(scores)
        step.contiguous(step.get("target"))
    if (weight := step.get("weight")) is not None:
        step.contiguous(weight)
    return contiguous_results(step)


def cross_entropy(step: Step) -> list[StridedTensor]:
    step.contiguous(step.first, why="takes a log-softmax, which works on contiguous tensors only")
    if step.get("target").shape == step.first.shape:  # probabilities, which it multiplies with
        return contiguous_results(step)
    return _pick_classes(step, step.new(shape=step.first.shape))


def class_gradient(step: Step) -> StridedTensor:
    if (weight := step.get("weight")) is not None:
        step.contiguous(weight)
    if len(step.shape) == 4 and step.get("self").strides != step.new().strides:
        step.doubt = "its result lies as the scores do, and it refuses some of their strides"
    if _is_summed(step) and len(step.shape) == 4:
        step.contiguous(step.get("target"))
    return step.new()


def binary_cross_entropy(step: Step) -> StridedTensor:
    return step.new() if _is_summed(step) else step.like(step.first)


def binary_cross_entropy_gradient(step: Step) -> StridedTensor:
    return step.like(step.get("self"))


def class_loss(step: Step) -> list[StridedTensor]:
    return _pick_classes(step, step.first)
