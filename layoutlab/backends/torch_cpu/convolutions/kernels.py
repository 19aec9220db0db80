"""Convolutions and their gradients, in each of the libraries that PyTorch may run them in."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from layoutlab.backends.torch_cpu.convolutions import onednn
from layoutlab.backends.torch_cpu.convolutions.libraries import (
    Library,
    choose,
    is_dilated,
    is_transposed,
    predict,
)
from layoutlab.backends.torch_cpu.gradients import wanted_gradients
from layoutlab.backends.torch_cpu.pieces import joined
from layoutlab.backends.torch_cpu.views import narrowed, unsqueezed, without
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Step
from layoutlab.support.spans import Inline, Name, Text
from layoutlab.tensor.strided import CONTIGUOUS, suggested_format


class _Format(NamedTuple):
    """The memory format that a kernel runs in, the operand that decided it, and the reason as a clause."""

    name: str
    leader: StridedTensor
    why: Inline

    def convert(self, step: Step, tensor: StridedTensor) -> StridedTensor:
        return step.contiguous(tensor, self.name, self.why)

    def new(self, step: Step, shape: Sequence[int]) -> StridedTensor:
        if self.name == CONTIGUOUS and not self.leader.is_contiguous():
            return step.new(why=self.why, shape=shape)
        return step.following(self.leader, self.name, shape)


def _format_for(library: Library, image: StridedTensor, weight: StridedTensor) -> _Format:
    if library is Library.NNPACK:
        return _Format(CONTIGUOUS, image, "runs in NNPACK, which takes contiguous tensors only")
    if library is Library.NATIVE and len(image.shape) == 5:
        return _Format(CONTIGUOUS, image, "runs in PyTorch's own 3-D kernel, which takes contiguous tensors only")
    if leader := next((tensor for tensor in (image, weight) if suggested_format(tensor) != CONTIGUOUS), None):
        return _Format(suggested_format(leader), leader, Text("runs channels-last because ", Name(leader.name), " is"))
    return _Format(CONTIGUOUS, image, "runs contiguous unless its input or weight is channels-last")


def forward(step: Step) -> StridedTensor:
    image, weight, *bias = step.operands[:3]
    result = _batched(step, image, weight, step.shape)
    if not all(tensor.is_contiguous() for tensor in bias):
        step.doubt = "some of its kernels close the gaps in its bias, which is not counted"
    if weight.shape[1:] == (1,) * len(weight.shape[1:]) and max(weight.strides[1:]) > 1:
        step.doubt = "the strides of its weight's axes of size 1 may decide its format"
    if _pads_unevenly(step, weight) and step.moved:
        step.doubt = "it first pads one side of its input, which changes what it has to convert"
    return result


def _pads_unevenly(step: Step, weight: StridedTensor) -> bool:
    sizes = weight.shape[2:]
    dilations = step.get("dilation", (1,)) * len(sizes)
    return step.get("padding") == "same" and any(
        gap * (size - 1) % 2 for gap, size in zip(dilations, sizes, strict=False)
    )


def _batched(step: Step, image: StridedTensor, weight: StridedTensor, shape: tuple[int, ...]) -> StridedTensor:
    """The result, by way of a batch of images or volumes."""
    if len(image.shape) < len(weight.shape):
        return without(_batched(step, unsqueezed(image, 0), weight, (1, *shape)), 0)
    if len(shape) == 3:  # it runs as a 2-D one, of a contiguous signal
        image = unsqueezed(step.contiguous(image), 2)
        return without(_batched(step, image, unsqueezed(weight, 2), (*shape[:2], 1, shape[2])), 2)
    return predict(step, choose(step, image, weight), partial(_forward, image, weight, shape))[0]


def _forward(
    image: StridedTensor, weight: StridedTensor, shape: tuple[int, ...], step: Step, library: Library
) -> list[StridedTensor]:
    def kernel(own: Step, tensors: Sequence[StridedTensor], groups: int = 1) -> list[StridedTensor]:
        chosen = _format_for(library, *tensors)
        for tensor in tensors:
            chosen.convert(own, tensor)
        return [chosen.new(own, (shape[0], shape[1] // groups, *shape[2:]))]

    if not _splits_groups(step, library, image):
        results = kernel(step, (image, weight))
        if library is Library.ONEDNN:
            onednn.count_result_copy(step, results[0], weight, _format_for(library, image, weight).name)
        return results
    chosen, groups = _format_for(library, image, weight), step.get("groups")
    tensors = [chosen.convert(step, tensor) for tensor in (image, weight)]
    (piece,) = _by_group(step, tensors, partial(kernel, groups=groups))
    if step.moved and weight.shape[1:] == (1, 3, 3) and image.is_contiguous() and not step.call.has_onednn:
        step.doubt = "on an Arm CPU a kernel for 3×3 depthwise convolutions may run it, without these copies"
    return [joined(step, [piece], shape)]


def _splits_groups(step: Step, library: Library, image: StridedTensor) -> bool:
    """Whether it runs once for each group. Only oneDNN and the plain 3-D kernel know of groups."""
    is_plain_3d = len(image.shape) == 5 and not (is_dilated(step) or is_transposed(step))
    return step.get("groups", 1) > 1 and library is not Library.ONEDNN and not is_plain_3d


def _by_group(
    step: Step,
    tensors: Sequence[StridedTensor],
    kernel: Callable[[Step, Sequence[StridedTensor]], list[StridedTensor]],
) -> list[StridedTensor]:
    """One group's results. The last tensor is the weight. A copy of every group's part counts as one of the whole."""
    own, parts, why = replace(step, moved=[]), [], "runs group by group without oneDNN, on a dense copy of each part"
    for index, tensor in enumerate(tensors):
        axis = 0 if index == len(tensors) - 1 else 1
        part = replace(narrowed(tensor, axis, 0, tensor.shape[axis] // step.get("groups")), name=str(index))
        parts.append(own.contiguous(part, suggested_format(tensor), why))
    results = kernel(own, parts)
    for moved in own.moved:
        whole = tensors[int(moved.source.name)]
        step.copy(whole, step.new(moved.goal.dim_order(), shape=whole.shape), why)
    return results


def backward(step: Step) -> list[StridedTensor]:
    gradient, image, weight = step.operands[:3]
    is_signal = len(image.shape) == 3
    if is_signal:  # it runs as a 2-D one, of a contiguous signal
        gradient, image, weight = (unsqueezed(tensor, 2) for tensor in (gradient, step.contiguous(image), weight))

    def run(own: Step, library: Library) -> list[StridedTensor]:
        results = _backward(own, library, gradient, image, weight)
        return wanted_gradients(own, *(without(result, 2) if is_signal else result for result in results))

    return list(predict(step, choose(step, image, weight), run))


def _backward(step: Step, library: Library, *tensors: StridedTensor) -> list[StridedTensor]:
    """The gradients of the input and of the weight."""
    gradient, image, weight = tensors
    chosen = _format_for(library, image, weight)
    if library is Library.NATIVE and len(image.shape) == 5 and not (is_dilated(step) or is_transposed(step)):
        return _native_backward(step, tensors, library)
    image, weight = chosen.convert(step, image), chosen.convert(step, weight)
    if library is Library.ONEDNN:
        chosen.convert(step, gradient)
        results = [chosen.new(step, tensor.shape) for tensor in (image, weight)]
        onednn.count_gradient_copies(step, results[0], results[1], chosen.name)
        return results
    if not _splits_groups(step, library, image):
        return _native_backward(step, (gradient, image, weight), library)
    pieces = _by_group(step, (gradient, image, weight), partial(_native_backward, library=library))
    return [joined(step, [piece], whole.shape) for piece, whole in zip(pieces, (image, weight), strict=True)]


def _native_backward(step: Step, tensors: Sequence[StridedTensor], library: Library) -> list[StridedTensor]:
    """The gradients from PyTorch's own kernels. Most take one pass for each, and convert the gradient in both."""
    gradient, image, weight = tensors
    chosen, (for_input, for_weight, _) = _format_for(Library.NATIVE, image, weight), step.get("output_mask")
    is_one_pass = library is Library.NNPACK or (is_dilated(step) and not is_transposed(step))
    input_pass = [gradient, weight] if len(image.shape) == 5 and not is_transposed(step) else list(tensors)
    for tensor in tensors if is_one_pass else input_pass * for_input + [gradient, image] * for_weight:
        chosen.convert(step, tensor)
    if is_one_pass or len(image.shape) == 5:
        return [chosen.new(step, tensor.shape) for tensor in (image, weight)]
    return [chosen.new(step, image.shape), step.following(weight, suggested_format(weight), weight.shape)]
