"""Convolutions, norms, pools, pads and resampling: the kernels that know of channels-last."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

from layoutlab.backends.torch_cpu.pointwise import contiguous_results, elementwise, in_suggested_format, on_contiguous
from layoutlab.backends.torch_cpu.views import narrowed, unsqueezed, without
from layoutlab.graph.aten.spec import spatial_count
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Fault, Step
from layoutlab.tensor.orders import row_major
from layoutlab.tensor.strided import CHANNELS_LAST, CONTIGUOUS, suggested_format

_LARGE_IMAGE, _LARGE_BATCH = 20_480, 16  # the elements and images from which PyTorch prefers oneDNN
_SMALL_IMAGE = 128  # height plus width, up to which upsampling prefers its channels-last kernel


class ConvolutionFormat(NamedTuple):
    """How a convolution runs, forwards or backwards. `is_onednn` is None where the number of threads decides."""

    memory_format: str
    leader: StridedTensor
    why: str
    is_onednn: bool | None


def convolution_format(step: Step, image: StridedTensor, weight: StridedTensor) -> ConvolutionFormat:
    leader = next((tensor for tensor in (image, weight) if suggested_format(tensor) != CONTIGUOUS), None)
    is_unusual = max(weight.shape[-2:]) == 1 or image.dtype != "float32" or len(image.shape) == 5
    if (step.get("groups", 1) > 1 and is_unusual) or (leader and len(image.shape) == 5):
        step.doubt = "oneDNN or the native kernel may run it, depending on the machine, its threads and the sizes"
    elif _is_transposed(step) and (step.get("groups", 1) > 1 or len(image.shape) == 5):
        step.doubt = "the copies that a grouped or 3-D transposed convolution makes inside its kernel are not counted"
    is_onednn = _uses_onednn(step, image, weight)
    if leader is None:
        return ConvolutionFormat(
            CONTIGUOUS, image, "runs contiguous unless its input or weight is channels-last", is_onednn
        )
    return ConvolutionFormat(
        suggested_format(leader), leader, f"runs channels-last because {leader.name!r} is", is_onednn
    )


def _is_transposed(step: Step) -> bool:
    return bool(step.get("transposed")) or "transpose" in step.call.kernel


def _pads_unevenly(step: Step, weight: StridedTensor) -> bool:
    sizes = weight.shape[2:]
    dilations = step.get("dilation", (1,)) * len(sizes)
    return step.get("padding") == "same" and any(
        gap * (size - 1) % 2 for gap, size in zip(dilations, sizes, strict=False)
    )


def convolution(step: Step) -> StridedTensor:
    image, weight, *bias = step.operands[:3]
    result = _convolution(step, image, weight, step.shape)
    if not all(tensor.is_contiguous() for tensor in bias):
        step.doubt = "some of its kernels close the gaps in its bias, which is not counted"
    if _pads_unevenly(step, weight) and step.moved:
        step.doubt = "it first pads one side of its input, which changes what it has to convert"
    return result


def _uses_onednn(step: Step, image: StridedTensor, weight: StridedTensor) -> bool | None:
    is_large = image.shape[0] > 1 or prod(image.shape[:4]) > _LARGE_IMAGE or min(weight.shape[-2:]) > 3
    if image.dtype != "float32" or not (is_large or step.get("groups", 1) > 1):
        return False
    steps = (*step.get("stride", ()), *step.get("dilation", ()))
    return True if max(*steps, *weight.shape[-2:]) > 1 or image.shape[0] >= _LARGE_BATCH else None


def _convolution(step: Step, image: StridedTensor, weight: StridedTensor, shape: tuple[int, ...]) -> StridedTensor:
    if len(image.shape) < len(weight.shape):
        return without(_convolution(step, unsqueezed(image, 0), weight, (1, *shape)), 0)
    if len(shape) == 3:  # it runs as a 2-D one, of a contiguous signal
        image = unsqueezed(step.contiguous(image), 2)
        return without(_convolution(step, image, unsqueezed(weight, 2), (*shape[:2], 1, shape[2])), 2)
    chosen = convolution_format(step, image, weight)
    for tensor in (image, weight):
        step.contiguous(tensor, chosen.memory_format, chosen.why)
    return in_suggested_format(step, chosen.leader, shape)


def in_own_format(step: Step) -> list[StridedTensor]:
    """Model a kernel that has a contiguous and a channels-last form, and closes its operand's gaps first."""
    step.contiguous(step.first, suggested_format(step.first), "works on dense contiguous or channels-last tensors only")
    return [in_suggested_format(step, step.first, shape) for shape in step.shapes]


def through_format(
    step: Step, tensors: Sequence[StridedTensor], result: StridedTensor, memory_format: str, why: str
) -> StridedTensor:
    """Model a kernel that reads and writes one format. A result in another is converted there and back."""
    for tensor in tensors:
        step.contiguous(tensor, memory_format, why)
    if not result.is_contiguous(memory_format):
        named = replace(result, name=step.node.results[0] or "")
        scratch = step.contiguous(named, memory_format, f"{why}, and converts its result's buffer")
        step.copy(scratch, result, f"{why}, and copies the result back")
    return result


def exact_format(tensor: StridedTensor) -> str | None:
    formats = (CONTIGUOUS, *CHANNELS_LAST.values())
    return next((memory_format for memory_format in formats if tensor.is_contiguous(memory_format)), None)


def doubt_direct_call(step: Step) -> None:
    if step.moved:
        step.doubt = (
            "in the source model `group_norm` or autograd makes its copies; called directly, it refuses such strides"
        )


def group_norm(step: Step) -> list[StridedTensor]:
    for parameter in step.operands[1:]:
        step.contiguous(parameter)
    return in_own_format(step)


def instance_norm(step: Step) -> StridedTensor:
    step.contiguous(step.first)
    return step.new()


def native_group_norm(step: Step) -> list[StridedTensor]:
    result = in_own_format(step)[0]
    doubt_direct_call(step)
    return [result, *contiguous_results(step)[1:]]


def shuffle(step: Step) -> list[StridedTensor]:
    if len(step.shape) == 5 and suggested_format(step.first) != CONTIGUOUS:
        text = 'raises "Unsupported memory format": its kernels are for contiguous and 4-D channels-last tensors'
        step.fault = Fault("error", text, {0: row_major(5)})
        return contiguous_results(step)
    return in_own_format(step)


def batch_norm(step: Step) -> list[StridedTensor]:
    exact = exact_format(step.first)
    result = step.following(step.first, exact) if exact else in_suggested_format(step, step.first)
    return [result, *contiguous_results(step)[1:]]


def rms_norm(step: Step) -> StridedTensor:
    count = len(step.get("normalized_shape"))
    scale = step.new(shape=(*step.shape[:-count], *(1,) * count))
    result = elementwise(step, [step.first, scale])
    result = elementwise(step, [result, step.operands[1]]) if len(step.operands) > 1 else result
    if suggested_format(step.first) != CONTIGUOUS:
        return result
    return step.contiguous(replace(result, name=step.first.name), why="makes its result contiguous")


def pool(step: Step) -> list[StridedTensor]:
    kernel, rank = step.call.kernel, len(step.shape)
    count = spatial_count(kernel)
    if count == 1 and kernel != "max_pool1d":  # it runs as a 2-D one
        shapes = [(*shape[:-1], 1, shape[-1]) for shape in step.shapes]
        call = replace(step.call, kernel=kernel.replace("1d", "2d"))
        flat = replace(step, call=call, operands=[unsqueezed(step.first, rank - 1)], shapes=shapes)
        return [without(result, rank - 1) for result in pool(flat)]
    if kernel.startswith("adaptive_avg") and set(step.shape[-count:]) == {1}:  # a plain mean
        return [in_suggested_format(step, step.first) if rank == count + 2 else step.new()]
    if rank == count + 2 and (count == 2 or kernel.startswith("max_pool3d")):
        return in_own_format(step)
    return contiguous_results(step) if count == 3 and "adaptive" in kernel else on_contiguous(step)


def upsample(step: Step) -> StridedTensor:
    tensor, kernel = step.first, step.call.kernel
    result = in_suggested_format(step, tensor)
    if len(step.shape) == 3 or "cubic" in kernel or kernel.endswith("_aa"):
        return result
    last = CHANNELS_LAST[len(step.shape)]
    is_small = len(step.shape) == 4 and sum(step.shape[2:]) <= _SMALL_IMAGE
    if (tensor.is_contiguous(last) and step.shape[1] > 3) or is_small:
        why = "uses its channels-last kernel for a small result" if is_small else "uses its channels-last kernel"
        through_format(step, [tensor], result, last, why)
    elif "bilinear" in kernel and step.shape[1] == 3:
        step.doubt = "on one thread it goes through a channels-last copy"
    return result


def _mirror(step: Step, count: int) -> StridedTensor:
    """The result of reflection or replication along the last `count` axes."""
    if count > 1 and len(step.shape) == count + 2:
        return in_own_format(step)[0]
    result = in_suggested_format(step, step.first)
    return through_format(step, [step.first], result, CONTIGUOUS, "pads a tensor without a batch axis contiguous")


def pad(step: Step) -> StridedTensor:
    mode = step.get("mode", "constant" if step.call.kernel in ("pad", "constant_pad_nd") else "mirror")
    pads, tensor = step.get("pad", step.get("padding")), step.first
    if mode == "circular":
        return step.new()
    if mode != "constant":
        return _mirror(step, len(pads) // 2)
    if max(pads, default=0) > 0:
        return in_suggested_format(step, tensor)
    for axis, size in enumerate(step.shape):  # nothing is added, so it crops and clones
        tensor = narrowed(tensor, axis, 0, size)
    return step.like(tensor)
