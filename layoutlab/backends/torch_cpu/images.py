"""Convolutions, norms, pools, pads and resampling: the kernels that know of channels-last."""

from collections.abc import Callable
from dataclasses import replace

from layoutlab.backends.torch_cpu.pointwise import contiguous_results, elementwise, in_suggested_format, on_contiguous
from layoutlab.backends.torch_cpu.views import narrowed, unsqueezed, without
from layoutlab.graph import aten_names as aten
from layoutlab.plan.held import Held
from layoutlab.solve.replay.step import Kernel, Step
from layoutlab.tensor.strided import CHANNELS_LAST, CONTIGUOUS, suggested_format

_SMALL_IMAGE = 128  # height plus width, up to which upsampling prefers its channels-last kernel


def _convolution(step: Step, image: Held, weight: Held, shape: tuple[int, ...]) -> Held:
    if len(image.shape) < len(weight.shape):
        return without(_convolution(step, unsqueezed(image, 0), weight, (1, *shape)), 0)
    if len(shape) == 3:  # it runs as a 2-D one, of a contiguous signal
        image = unsqueezed(step.contiguous(image), 2)
        return without(_convolution(step, image, unsqueezed(weight, 2), (*shape[:2], 1, shape[2])), 2)
    leader = next((tensor for tensor in (image, weight) if suggested_format(tensor) != CONTIGUOUS), None)
    memory_format = CONTIGUOUS if leader is None else suggested_format(leader)
    is_unusual = max(weight.shape[-2:]) == 1 or image.dtype != "float32" or len(shape) == 5
    if (step.get("groups", 1) > 1 and is_unusual) or (leader and len(shape) == 5):
        step.doubt = "oneDNN or the native kernel may run it, depending on the machine, its threads and the sizes"
    why = (
        f"runs channels-last because {leader.name!r} is"
        if leader
        else "runs contiguous unless its input or weight is channels-last"
    )
    for tensor in (image, weight):
        step.contiguous(tensor, memory_format, why)
    return in_suggested_format(step, leader or image, shape)


def _in_own_format(step: Step) -> list[Held]:
    """The kernel has a contiguous and a channels-last form, and closes the operand's gaps first."""
    step.contiguous(step.first, suggested_format(step.first), "works on dense contiguous or channels-last tensors only")
    return [in_suggested_format(step, step.first, shape) for shape in step.shapes]


def _with_statistics(kernel: Callable[[Step], Held]) -> Kernel:
    return lambda step: [kernel(step), *contiguous_results(step)[1:]]


def _batch_norm(step: Step) -> Held:
    formats = (CONTIGUOUS, *CHANNELS_LAST.values())
    exact = next((memory_format for memory_format in formats if step.first.is_contiguous(memory_format)), None)
    return step.following(step.first, exact) if exact else in_suggested_format(step, step.first)


def _rms_norm(step: Step) -> Held:
    count = len(step.get("normalized_shape"))
    scale = step.new(shape=(*step.shape[:-count], *(1,) * count))
    result = elementwise(step, [step.first, scale])
    result = elementwise(step, [result, step.operands[1]]) if len(step.operands) > 1 else result
    if suggested_format(step.first) != CONTIGUOUS:
        return result
    return step.contiguous(replace(result, name=step.first.name), why="makes its result contiguous")


def _pool(step: Step) -> list[Held]:
    kernel, rank = step.call.kernel, len(step.shape)
    count = next(int(letter) for letter in kernel if letter.isdigit())
    if count == 1 and kernel != "max_pool1d":  # it runs as a 2-D one
        shapes = [(*shape[:-1], 1, shape[-1]) for shape in step.shapes]
        call = replace(step.call, kernel=kernel.replace("1d", "2d"))
        flat = replace(step, call=call, operands=[unsqueezed(step.first, rank - 1)], shapes=shapes)
        return [without(result, rank - 1) for result in _pool(flat)]
    if kernel.startswith("adaptive_avg") and set(step.shape[-count:]) == {1}:  # a plain mean
        return [in_suggested_format(step, step.first) if rank == count + 2 else step.new()]
    if rank == count + 2 and (count == 2 or kernel.startswith("max_pool3d")):
        return _in_own_format(step)
    return contiguous_results(step) if count == 3 and "adaptive" in kernel else on_contiguous(step)


def _upsample(step: Step) -> Held:
    tensor, kernel = step.first, step.call.kernel
    result = in_suggested_format(step, tensor)
    if len(step.shape) == 3 or "cubic" in kernel or kernel.endswith("_aa"):
        return result
    last = CHANNELS_LAST[len(step.shape)]
    is_small = len(step.shape) == 4 and sum(step.shape[2:]) <= _SMALL_IMAGE
    if (tensor.is_contiguous(last) and step.shape[1] > 3) or is_small:
        why = "uses its channels-last kernel for a small result" if is_small else "uses its channels-last kernel"
        step.contiguous(tensor, last, why)
        if not result.is_contiguous(last):
            scratch = step.contiguous(
                replace(result, name=step.node.results[0] or ""), last, f"{why}, and converts its result's buffer"
            )
            step.copy(scratch, result, f"{why}, and copies the result back")
    elif "bilinear" in kernel and step.shape[1] == 3:
        step.doubt = "on one thread it goes through a channels-last copy"
    return result


def _pad(step: Step) -> Held:
    mode = step.get("mode", "constant" if step.call.kernel in ("pad", "constant_pad_nd") else "mirror")
    pads, tensor = step.get("pad", step.get("padding")), step.first
    if mode == "circular":
        return step.new()
    if mode != "constant":
        return _in_own_format(step)[0] if len(pads) == 2 * (len(step.shape) - 2) > 2 else on_contiguous(step)[0]
    if max(pads, default=0) > 0:
        return in_suggested_format(step, tensor)
    for axis, size in enumerate(step.shape):  # nothing is added, so it crops and clones
        tensor = narrowed(tensor, axis, 0, size)
    return step.like(tensor)


KERNELS: dict[str, Kernel] = {
    **dict.fromkeys(aten.CONVOLUTIONS, lambda step: _convolution(step, step.first, step.operands[1], step.shape)),
    **dict.fromkeys(aten.BATCH_NORMS, _with_statistics(_batch_norm)),
    **dict.fromkeys(("group_norm", "native_group_norm"), _with_statistics(lambda step: _in_own_format(step)[0])),
    **dict.fromkeys(("layer_norm", "native_layer_norm", "instance_norm", "im2col", "col2im"), on_contiguous),
    **dict.fromkeys(aten.POOLS | aten.ADAPTIVE_POOLS, _pool),
    **dict.fromkeys(aten.UPSAMPLES, _upsample),
    **dict.fromkeys(aten.PADS, _pad),
    **dict.fromkeys(("pixel_shuffle", "pixel_unshuffle", "channel_shuffle"), _in_own_format),
    **dict.fromkeys(("grid_sampler", "grid_sampler_2d", "grid_sampler_3d"), contiguous_results),
    "rms_norm": _rms_norm,
}
