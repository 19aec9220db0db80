"""The copies that PyTorch makes of a convolution's results as it takes them out of oneDNN.

oneDNN picks a kernel for the CPU. PyTorch makes a result contiguous if that kernel wrote another plain order, which is
predicted here as it was observed with AVX2, and called unsure.
"""

from dataclasses import replace

from layoutlab.backends.torch_cpu.convolutions.libraries import is_dilated, is_strided, is_transposed
from layoutlab.graph.aten.defects import overruns_channels_last
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Fault, Step
from layoutlab.tensor.orders import channels_last, row_major
from layoutlab.tensor.strided import CONTIGUOUS

_BLOCK = 8  # the channels that a fast kernel takes at once
_WIDEST_WINDOW = 13
_DEPENDS = "whether it makes {} contiguous with a copy depends on the kernel that oneDNN picks for the CPU"
_OVERRUNS = (
    "may crash or give a wrong gradient on an x86 CPU: oneDNN writes past its buffer for a channels-last 1×1 "
    "convolution with a stride and under 16 input channels"
)


def count_result_copy(step: Step, result: StridedTensor, weight: StridedTensor, memory_format: str) -> None:
    """Count the copy that ends in a forward convolution's result, if there is one."""
    if is_transposed(step):
        _count_scatter_copy(step, result, weight, memory_format)
    is_grouped_volume = len(weight.shape) == 5 and step.get("groups", 1) > 1
    if memory_format == CONTIGUOUS and (is_grouped_volume or result.dtype != "float32"):
        step.doubt = _DEPENDS.format("its result")


def _count_scatter_copy(step: Step, result: StridedTensor, weight: StridedTensor, memory_format: str) -> None:
    """Count the copy of a transposed convolution's result, or of another's input gradient, if it has a stride."""
    is_depthwise = weight.shape[:2] == (step.get("groups", 1), 1)
    if memory_format == CONTIGUOUS and is_strided(step) and not is_depthwise:
        order, why = channels_last(len(result.shape)), "has a stride, so oneDNN writes its result channels-last"
        written = replace(step.new(order, why, result.shape), name=_tensor_results(step)[0])
        step.contiguous(written, why="returns a contiguous result, as its operands are")
        step.doubt = _DEPENDS.format("its result")


def count_gradient_copies(step: Step, of_input: StridedTensor, of_weight: StridedTensor, memory_format: str) -> None:
    """Count the copies that end in the gradients of the input and of the weight."""
    for_input, *for_parameters = step.get("output_mask")
    if for_input and not is_transposed(step):
        _count_scatter_copy(step, of_input, of_weight, memory_format)
    if of_weight.dtype != "float32":
        step.doubt = _DEPENDS.format("a gradient")
    if memory_format == CONTIGUOUS or not any(for_parameters):
        return
    shape, name = of_weight.shape, _tensor_results(step)[-1]
    if not is_transposed(step) and overruns_channels_last(shape, step.get("stride"), step.get("groups")):
        step.fault = Fault("wrong-result", _OVERRUNS, dict.fromkeys((1, 2), row_major(len(shape))))
    is_awkward = _has_awkward_window(step, of_input, of_weight)
    if is_awkward or _has_no_fast_kernel(step, of_weight):
        written = step.new((*range(2, len(shape)), 1, 0), "has no fast kernel in oneDNN for these sizes", shape)
        step.contiguous(replace(written, name=name), why="takes its weight's gradient out of oneDNN contiguous")
    has_wide_groups = step.get("groups") > 1 and shape[:2] != (step.get("groups"), 1)
    if is_awkward or has_wide_groups or is_dilated(step) or len(shape) == 5:
        step.doubt = _DEPENDS.format("its weight's gradient")
    plain = replace(step.new(why="takes its weight's gradient out of oneDNN contiguous", shape=shape), name=name)
    step.copy(plain, of_weight, "runs channels-last, and converts its weight's gradient to that")


def _has_awkward_window(step: Step, image: StridedTensor, weight: StridedTensor) -> bool:
    """Whether the window is very wide, taller than the image, or no taller than the padding."""
    height, width = weight.shape[-2:]
    rows = (step.first if is_transposed(step) else image).shape[-2] if len(step.first.shape) > 3 else 1
    padding = step.get("padding")[-2:][0] if len(step.first.shape) > 3 else 0
    return bool(width > _WIDEST_WINDOW or height > rows or height <= padding)


def _has_no_fast_kernel(step: Step, weight: StridedTensor) -> bool:
    groups = step.get("groups")
    channels = (weight.shape[0] // groups, weight.shape[1])
    has_odd_groups = groups > 1 and weight.shape[1] > 1 and any(count % _BLOCK for count in channels)
    return (is_dilated(step) and max(weight.shape[2:]) > 1) or len(weight.shape) == 5 or has_odd_groups


def _tensor_results(step: Step) -> list[str]:
    """The names of the results, without a bias's gradient."""
    names = zip(filter(None, step.node.results), step.shapes, strict=True)
    return [name for name, shape in names if len(shape) > 1] or [""]
