"""Elementwise ops, reductions and sources."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

from layoutlab.backends.torch_cpu.views import expanded, permuted
from layoutlab.graph import aten_names as aten
from layoutlab.graph.aten_names import rows
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Kernel, Step
from layoutlab.tensor.strided import CONTIGUOUS, PRESERVE, is_dense, order_by_strides, suggested_format

# A number given for one of these becomes a tensor without axes, which takes the op off its fast path.
_WRAPPED_NUMBERS = ("self", "other")


def elementwise(
    step: Step, tensors: Sequence[StridedTensor], shape: Sequence[int] | None = None, has_scalar: bool = False
) -> StridedTensor:
    """The first operand that can tell two axes apart decides their order."""
    shape = step.shape if shape is None else tuple(shape)
    leader = next((tensor for tensor in tensors if tensor.shape == shape), tensors[0])
    if not has_scalar and all(tensor.shape == shape for tensor in tensors):
        for memory_format in (CONTIGUOUS, "channels_last"):
            if all(tensor.is_contiguous(memory_format) for tensor in tensors):
                return step.following(leader, memory_format, shape)
        if all(is_dense(tensor) and tensor.strides == leader.strides for tensor in tensors):
            return replace(step.like(leader), is_weight=False)
    return step.following(
        leader, order_by_strides(shape, [broadcast_strides(tensor, shape) for tensor in tensors]), shape
    )


def broadcast_strides(tensor: StridedTensor, shape: Sequence[int]) -> tuple[int, ...]:
    missing = len(shape) - len(tensor.shape)
    return (0,) * missing + expanded(tensor, shape[missing:]).strides


def pointwise(step: Step, tensors: Sequence[StridedTensor], has_scalar: bool = False) -> list[StridedTensor]:
    """Operands of another dtype are promoted through dense temporaries."""
    if step.dtypes[0] != "bool":
        tensors = [tensor if tensor.dtype == step.dtypes[0] else step.like(tensor) for tensor in tensors]
    return [elementwise(step, tensors, has_scalar=has_scalar)] * len(step.shapes)


def _has_number(step: Step) -> bool:
    return any(isinstance(step.get(name), int | float) for name in _WRAPPED_NUMBERS)


def _in_order(step: Step) -> list[StridedTensor]:
    return pointwise(step, step.operands, _has_number(step)) if step.operands else contiguous_results(step)


def _in_reverse(step: Step) -> list[StridedTensor]:
    return pointwise(step, step.operands[::-1], _has_number(step))


def _like_first(step: Step) -> list[StridedTensor]:
    return [step.like(step.first)] * len(step.shapes)


def _per_channel(step: Step) -> StridedTensor:
    """It swaps the channels to the front, works against a column of scales, and swaps them back."""
    axes = list(range(len(step.shape)))
    axes[0], axes[step.axis("axis")] = step.axis("axis"), 0
    tensor = permuted(step.first, axes)
    scales = step.new(shape=(tensor.shape[0], *(1,) * (len(axes) - 1)))
    return permuted(elementwise(step, [tensor, scales], tensor.shape), axes)


def contiguous_results(step: Step) -> list[StridedTensor]:
    return [step.new(shape=shape) for shape in step.shapes]


def on_contiguous(step: Step) -> list[StridedTensor]:
    """A kernel that first makes all its operands contiguous."""
    for tensor in step.operands:
        step.contiguous(tensor)
    return contiguous_results(step)


def in_suggested_format(step: Step, tensor: StridedTensor, shape: Sequence[int] | None = None) -> StridedTensor:
    """Channels-last if the operand looks it, and else contiguous."""
    memory_format = suggested_format(tensor)
    if memory_format == CONTIGUOUS and not tensor.is_contiguous():
        return step.new(why="writes a contiguous result unless its operand is channels-last", shape=shape)
    return step.following(tensor, memory_format, shape)


def _reduce(step: Step) -> list[StridedTensor]:
    return _in_order(step) if step.get("other") is not None else contiguous_results(step)


def _extreme(step: Step) -> list[StridedTensor]:
    """Over a whole tensor these have a kernel of their own."""
    is_whole = step.get("other") is None and step.get("dim") is None
    return on_contiguous(step) if is_whole else _reduce(step)


def _median(step: Step) -> list[StridedTensor]:
    """It partitions a scratch copy of a whole tensor, and along an axis wants that axis innermost."""
    tensor = step.first
    if step.get("dim") is None:
        step.copy(tensor, step.like(tensor), "partitions a copy of its operand")
    elif tensor.shape and tensor.strides[axis := step.axis()] > 1:
        step.contiguous(permuted(tensor, [*(a for a in range(len(tensor.shape)) if a != axis), axis]))
    return contiguous_results(step)


def _place_of_extreme(step: Step) -> list[StridedTensor]:
    if step.get("dim") is None:
        step.reshape(step.first, [prod(step.first.shape)], "flattens its operand")
    return contiguous_results(step)


def _norm(step: Step) -> list[StridedTensor]:
    if step.get("ord") in ("nuc", 2, -2) and len(step.get("dim", step.first.shape)) == 2:
        step.doubt = "the copies of its singular value decomposition are not counted"
    return contiguous_results(step)


def _pairwise_distances(step: Step) -> list[StridedTensor]:
    """Called directly, it refuses what `pdist` would have made contiguous."""
    doubt_unless_contiguous(step)
    return on_contiguous(step)


def _kth_value(step: Step) -> list[StridedTensor]:
    step.copy(step.first, step.new(shape=step.first.shape), "partitions a copy of its operand")
    return contiguous_results(step)


def _distances(step: Step) -> list[StridedTensor]:
    left, right = step.operands[:2]
    if left.shape[:-2] != right.shape[:-2] or 0 in step.shape:
        step.doubt = "the copies that broadcast its batches are not counted"
    return on_contiguous(step)


def doubt_unless_contiguous(step: Step) -> None:
    """An axis of size 1 can make a contiguous tensor look channels-last."""
    if not all(tensor.is_contiguous() and suggested_format(tensor) == CONTIGUOUS for tensor in step.operands):
        step.doubt = "its copies and strides are known for contiguous operands only"


def _softmax(step: Step) -> list[StridedTensor]:
    """It converts to the result's dtype first."""
    tensor = step.first
    step.contiguous(tensor if tensor.dtype == step.dtypes[0] else replace(step.like(tensor), dtype=step.dtypes[0]))
    return contiguous_results(step)


def _fresh(step: Step) -> StridedTensor:
    if (strides := step.get("stride")) is not None:
        return replace(step.new(), strides=strides)
    wanted = step.get("dim_order", step.get("physical_layout", step.get("memory_format", PRESERVE)))
    if wanted == PRESERVE and step.call.kernel in aten.LIKES:
        return step.like(step.first)
    return step.new(CONTIGUOUS if wanted == PRESERVE else wanted)


def _triangle(step: Step) -> StridedTensor:
    """Each matrix may lie any way, but the batch must be packed."""
    tensor, expected = step.first, prod(step.shape[-2:])
    for size, stride in zip(tensor.shape[-3::-1], tensor.strides[-3::-1], strict=True):
        if stride != expected:
            step.contiguous(tensor)
            break
        expected *= size
    return step.new()


# A later row replaces an earlier one, so a family comes before its exceptions.
KERNELS: dict[str, Kernel] = {
    **rows(aten.ELEMENTWISE | aten.ELEMENTWISE_GRADIENTS | aten.names("native_dropout frexp"), _in_order),
    **rows("rsub threshold_backward leaky_relu_backward", _in_reverse),
    "where": lambda step: elementwise(step, step.operands, has_scalar=_has_number(step)),
    "pow": lambda step: step.new() if _has_number(step) else _in_order(step),
    "threshold": lambda step: pointwise(step, step.operands, has_scalar=True),
    **rows("flip fliplr flipud fill zero hardtanh relu6 prelu _prelu_kernel sort argsort", _like_first),
    **rows(aten.RANDOM_FILLS | aten.FAKE_QUANTISERS, _like_first),
    **rows(aten.QUANTISERS, lambda step: elementwise(step, [step.first], has_scalar=True)),
    **rows("quantized_decomposed.quantize_per_channel quantized_decomposed.dequantize_per_channel", _per_channel),
    **rows(aten.REDUCTIONS, _reduce),
    **rows("max min aminmax", _extreme),
    **rows("median nanmedian", _median),
    **rows("argmax argmin", _place_of_extreme),
    "linalg_norm": _norm,
    "kthvalue": _kth_value,
    "bernoulli": contiguous_results,
    **rows(aten.SOFTMAXES, _softmax),
    **rows("log_sigmoid log_sigmoid_forward _weight_norm", on_contiguous),
    **rows("cdist _cdist_forward", _distances),
    "pdist": on_contiguous,
    "_pdist_forward": _pairwise_distances,
    **rows("logcumsumexp cumsum cumprod cummax cummin topk", contiguous_results),
    **rows("tril triu", _triangle),
    **rows(aten.FACTORIES | aten.LIKES, _fresh),
    **rows("arange linspace logspace eye randperm", contiguous_results),
}
