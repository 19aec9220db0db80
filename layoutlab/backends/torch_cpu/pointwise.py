"""Elementwise ops, reductions and sources."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

from layoutlab.backends.torch_cpu.views import expanded, permuted
from layoutlab.graph import aten
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Step
from layoutlab.tensor.strided import CONTIGUOUS, PRESERVE, is_dense, order_by_strides, suggested_format

# A number given for one of these becomes a tensor without axes, which takes the op off its fast path.
_WRAPPED_NUMBERS = ("self", "other")


def elementwise(
    step: Step, tensors: Sequence[StridedTensor], shape: Sequence[int] | None = None, has_scalar: bool = False
) -> StridedTensor:
    """The result of an elementwise kernel. The first operand that can tell two axes apart decides their order."""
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
    """The results of an elementwise op, which promotes operands of another dtype through dense temporaries."""
    if step.dtypes[0] != "bool":
        tensors = [tensor if tensor.dtype == step.dtypes[0] else step.like(tensor) for tensor in tensors]
    return [elementwise(step, tensors, has_scalar=has_scalar)] * len(step.shapes)


def _has_number(step: Step) -> bool:
    return any(isinstance(step.get(name), int | float) for name in _WRAPPED_NUMBERS)


def in_order(step: Step) -> list[StridedTensor]:
    return pointwise(step, step.operands, _has_number(step)) if step.operands else contiguous_results(step)


def in_reverse(step: Step) -> list[StridedTensor]:
    return pointwise(step, step.operands[::-1], _has_number(step))


def like_first(step: Step) -> list[StridedTensor]:
    return [step.like(step.first)] * len(step.shapes)


def per_channel(step: Step) -> StridedTensor:
    """Model a per-channel quantiser, which swaps the channels to the front, scales them, and swaps them back."""
    axes = list(range(len(step.shape)))
    axes[0], axes[step.axis("axis")] = step.axis("axis"), 0
    tensor = permuted(step.first, axes)
    scales = step.new(shape=(tensor.shape[0], *(1,) * (len(axes) - 1)))
    return permuted(elementwise(step, [tensor, scales], tensor.shape), axes)


def contiguous_results(step: Step) -> list[StridedTensor]:
    return [step.new(shape=shape) for shape in step.shapes]


def on_contiguous(step: Step) -> list[StridedTensor]:
    """Model a kernel that first makes all its operands contiguous."""
    for tensor in step.operands:
        step.contiguous(tensor)
    return contiguous_results(step)


def in_suggested_format(step: Step, tensor: StridedTensor, shape: Sequence[int] | None = None) -> StridedTensor:
    """A new tensor that is channels-last if `tensor` looks it, and else contiguous."""
    memory_format = suggested_format(tensor)
    if memory_format == CONTIGUOUS and not tensor.is_contiguous():
        return step.new(why="writes a contiguous result unless its operand is channels-last", shape=shape)
    return step.following(tensor, memory_format, shape)


def reduce(step: Step) -> list[StridedTensor]:
    return in_order(step) if step.get("other") is not None else contiguous_results(step)


def extreme(step: Step) -> list[StridedTensor]:
    """Model `max` and `min`, which have a kernel of their own for a whole tensor."""
    is_whole = step.get("other") is None and step.get("dim") is None
    return on_contiguous(step) if is_whole else reduce(step)


def median(step: Step) -> list[StridedTensor]:
    """Model `median`, which partitions a scratch copy of a whole tensor, and wants a given axis innermost."""
    tensor = step.first
    if step.get("dim") is None:
        step.copy(tensor, step.like(tensor), "partitions a copy of its operand")
    elif tensor.shape and tensor.strides[axis := step.axis()] > 1:
        step.contiguous(permuted(tensor, [*(a for a in range(len(tensor.shape)) if a != axis), axis]))
    return contiguous_results(step)


def place_of_extreme(step: Step) -> list[StridedTensor]:
    if step.get("dim") is None:
        step.reshape(step.first, [prod(step.first.shape)], "flattens its operand")
    return contiguous_results(step)


def norm(step: Step) -> list[StridedTensor]:
    if step.get("ord") in ("nuc", 2, -2) and len(step.get("dim", step.first.shape)) == 2:
        step.doubt = "the copies of its singular value decomposition are not counted"
    return contiguous_results(step)


def pairwise_distances(step: Step) -> list[StridedTensor]:
    """Model the kernel of `pdist`. Called directly, it refuses what `pdist` would have made contiguous."""
    doubt_unless_contiguous(step)
    return on_contiguous(step)


def kth_value(step: Step) -> list[StridedTensor]:
    step.copy(step.first, step.new(shape=step.first.shape), "partitions a copy of its operand")
    return contiguous_results(step)


def distances(step: Step) -> list[StridedTensor]:
    left, right = step.operands[:2]
    if left.shape[:-2] != right.shape[:-2] or 0 in step.shape:
        step.doubt = "the copies that broadcast its batches are not counted"
    return on_contiguous(step)


def doubt_unless_contiguous(step: Step) -> None:
    """Call the step unsure unless its operands are contiguous, and no axis of size 1 makes them look channels-last."""
    if not all(tensor.is_contiguous() and suggested_format(tensor) == CONTIGUOUS for tensor in step.operands):
        step.doubt = "its copies and strides are known for contiguous operands only"


def softmax(step: Step) -> list[StridedTensor]:
    """Model a softmax, which converts its operand to the result's dtype first."""
    tensor = step.first
    step.contiguous(tensor if tensor.dtype == step.dtypes[0] else replace(step.like(tensor), dtype=step.dtypes[0]))
    return contiguous_results(step)


def fresh(step: Step) -> StridedTensor:
    if (strides := step.get("stride")) is not None:
        return replace(step.new(), strides=strides)
    wanted = step.get("dim_order", step.get("physical_layout", step.get("memory_format", PRESERVE)))
    if wanted == PRESERVE and step.call.kernel in aten.FACTORIES_LIKE:
        return step.like(step.first)
    return step.new(CONTIGUOUS if wanted == PRESERVE else wanted)


def triangle(step: Step) -> StridedTensor:
    """Model `tril` and `triu`. Each matrix may lie any way, but the batch must be packed."""
    tensor, expected = step.first, prod(step.shape[-2:])
    for size, stride in zip(tensor.shape[-3::-1], tensor.strides[-3::-1], strict=True):
        if stride != expected:
            step.contiguous(tensor)
            break
        expected *= size
    return step.new()


def where(step: Step) -> StridedTensor:
    return elementwise(step, step.operands, has_scalar=_has_number(step))


def power(step: Step) -> StridedTensor | list[StridedTensor]:
    return step.new() if _has_number(step) else in_order(step)


def threshold(step: Step) -> list[StridedTensor]:
    return pointwise(step, step.operands, has_scalar=True)


def quantise(step: Step) -> StridedTensor:
    return elementwise(step, [step.first], has_scalar=True)
