"""The backward kernels that are not elementwise, a loss's or a convolution's."""

from layoutlab.backends.torch_cpu.images import (
    doubt_direct_call,
    exact_format,
    through_format,
)
from layoutlab.backends.torch_cpu.pointwise import (
    contiguous_results,
    doubt_unless_contiguous,
    in_suggested_format,
    pointwise,
)
from layoutlab.graph.aten.spec import spatial_count
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Step
from layoutlab.support.spans import Name, Text
from layoutlab.tensor.strided import CHANNELS_LAST, CONTIGUOUS, is_dense, suggested_format


def wanted_gradients(step: Step, *gradients: StridedTensor) -> list[StridedTensor]:
    """The kernel's results: these gradients, then vectors of parameters, less those that `output_mask` turns off."""
    mask = step.get("output_mask", [True] * len(gradients))
    kept = [gradient for gradient, is_wanted in zip(gradients, mask, strict=False) if is_wanted]
    if [gradient.shape for gradient in kept] != step.shapes[: len(kept)] or len(step.shapes) > sum(mask):
        kept = list(gradients)  # some kernels return more than they were asked for
    return [*kept, *contiguous_results(step)[len(kept) :]]


def batch_norm(step: Step) -> list[StridedTensor]:
    gradient, image = step.operands[:2]
    if not all(vector.is_contiguous() for vector in step.operands[2:]):
        step.doubt = "it may close the gaps in its parameters and statistics, which is not counted"
    exact = exact_format(image)
    if exact and exact_format(gradient) and suggested_format(gradient) == suggested_format(image):
        return wanted_gradients(step, step.following(image, exact, image.shape))
    return wanted_gradients(step, in_suggested_format(step, image, image.shape))


def group_norm(step: Step) -> list[StridedTensor]:
    """Model a group norm's gradients, with the copies that autograd makes before it calls the kernel."""
    gradient, image = step.operands[:2]
    for tensor in (gradient, image):
        step.contiguous(tensor, suggested_format(image), "works in the format of the forward pass's input")
    doubt_direct_call(step)
    return wanted_gradients(step, in_suggested_format(step, image, image.shape))


def layer_norm(step: Step) -> list[StridedTensor]:
    for name in ("grad_out", "input", "weight", "bias"):
        if (tensor := step.get(name)) is not None:
            step.contiguous(tensor)
    return contiguous_results(step)


def spread(step: Step) -> StridedTensor:
    """Model a pool's or a pad's gradient. It has the input's format, but the incoming gradient's picks the kernel."""
    gradient, image = step.operands[:2]
    kernel, count = step.call.kernel, spatial_count(step.call.kernel)
    is_unbatched = len(step.shape) != count + 2
    if kernel.startswith("adaptive_max") or (count == 3 and (is_unbatched or "avg" in kernel)):
        doubt_unless_contiguous(step)
    if is_unbatched or (count == 3 and "avg" in kernel):
        return _from_contiguous(step)
    result = in_suggested_format(step, image)
    why = "picks its kernel by the format of its gradient"
    return through_format(step, [gradient, *step.operands[2:]], result, suggested_format(gradient), why)


def _from_contiguous(step: Step) -> StridedTensor:
    for tensor in (step.first, *step.operands[2:]):
        step.contiguous(tensor)
    return step.new()


def upsample(step: Step) -> StridedTensor:
    if any(word in step.call.kernel for word in ("cubic", "_aa", "nearest3d", "exact3d")):
        doubt_unless_contiguous(step)
        return _from_contiguous(step)
    gradient, last = step.first, CHANNELS_LAST.get(len(step.shape))
    memory_format = last if last and gradient.is_contiguous(last) else CONTIGUOUS
    why = "has kernels for dense contiguous and channels-last gradients only"
    return through_format(step, [gradient], in_suggested_format(step, gradient), memory_format, why)


def grid_sample(step: Step) -> list[StridedTensor]:
    step.contiguous(step.first)
    return contiguous_results(step)


def embedding(step: Step) -> StridedTensor:
    for tensor in step.operands:
        step.contiguous(tensor)
    return step.new()


def accumulate(step: Step) -> StridedTensor:
    """Model storing a gradient. A parameter keeps one that has its own strides, and is given a copy of any other."""
    gradient, parameter = step.operands
    goal = step.like(parameter) if is_dense(parameter) else step.new()
    if all(size == 1 or a == b for size, a, b in zip(goal.shape, gradient.strides, goal.strides, strict=True)):
        return gradient
    return step.copy(gradient, goal, Text("stores it with the strides of ", Name(parameter.name)))


def log_sigmoid(step: Step) -> StridedTensor:
    return step.like(step.first)


def prelu(step: Step) -> list[StridedTensor]:
    return pointwise(step, [*step.operands[1:], step.first])
