"""Norms, pools, pads and resampling: kernels that know of channels-last."""

from collections.abc import Sequence
from dataclasses import replace

from layoutlab.backends.torch_cpu.pointwise import contiguous_results, elementwise, in_suggested_format, on_contiguous
from layoutlab.backends.torch_cpu.views import narrowed, unsqueezed, without
from layoutlab.graph.aten.spec import spatial_count
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Fault, Step
from layoutlab.tensor.orders import row_major
from layoutlab.tensor.strided import CHANNELS_LAST, CONTIGUOUS, suggested_format

_SMALL_IMAGE = 128  # height plus width, up to which upsampling prefers its channels-last kernel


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
            "in the source model group_norm or autograd makes its copies; called directly, it refuses such strides"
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
