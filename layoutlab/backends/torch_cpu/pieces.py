"""Joining, repeating and indexing."""

from collections.abc import Sequence
from math import prod

from layoutlab.backends.torch_cpu.pointwise import (
    broadcast_strides,
    contiguous_results,
    doubt_unless_contiguous,
    elementwise,
    in_suggested_format,
    on_contiguous,
)
from layoutlab.backends.torch_cpu.views import expanded, narrowed, unsqueezed
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Step
from layoutlab.tensor.strided import is_dense, order_by_strides, suggested_format


def overwrite(step: Step) -> StridedTensor:
    """Model an op that writes into a copy of its first operand."""
    tensor = expanded(step.first, step.shape)
    goal = step.new() if step.call.kernel in ("masked_fill", "masked_scatter") else step.like(tensor)
    return step.copy(tensor, goal, "writes into a copy of its first operand")


def overwrite_view(step: Step) -> StridedTensor:
    """Model `slice_scatter` and the like, which copy their operand's whole buffer, gaps and all."""
    if not is_dense(step.first):
        step.doubt = "it keeps the gaps of its first operand, and copies them too; that is not counted"
    return overwrite(step)


def joined(step: Step, tensors: Sequence[StridedTensor], shape: Sequence[int] | None = None) -> StridedTensor:
    formats = {suggested_format(tensor) for tensor in tensors}
    if len(formats) > 1:
        return step.new(why="joins tensors of mixed formats, and so writes a contiguous one", shape=shape)
    leader = next((tensor for tensor in tensors if 0 not in tensor.shape), tensors[0])  # an empty one is no reason
    return in_suggested_format(step, leader, shape)


def stack(step: Step) -> StridedTensor:
    axis, shape = step.axis(extra=1), list(step.first.shape)
    if axis < len(shape):
        shape[axis] *= len(step.operands)
        if (view := joined(step, step.operands, shape).view(step.shape)) is not None:
            return view
    return joined(step, [unsqueezed(tensor, axis) for tensor in step.operands])


def roll(step: Step) -> StridedTensor:
    tensor = step.first
    if not step.get("dims"):
        return on_contiguous(step)[0]
    for shift, axis in zip(step.get("shifts"), step.get("dims"), strict=True):
        size = tensor.shape[axis]
        start = -shift % max(size, 1)
        tensor = joined(step, [narrowed(tensor, axis, start, size - start), narrowed(tensor, axis, 0, start)])
    return tensor


def difference(step: Step) -> StridedTensor:
    """Model `diff` and `glu`, which combine two runs of one tensor."""
    if step.get("n") == 0:
        return step.like(step.first)
    axis, shape = step.axis(default=-1), list(step.first.shape)
    shape[axis] = sum(tensor.shape[axis] for tensor in step.operands)
    whole = joined(step, step.operands, shape) if len(step.operands) > 1 else step.first
    return elementwise(step, [narrowed(whole, axis, 0, step.shape[axis])] * 2)


def advanced_index(step: Step) -> StridedTensor:
    """Model indexing by tensors.

    The result is laid out like an elementwise one of the data, with no step along indexed axes, and the indices.
    """
    data, indices = step.first, {axis: index for axis, index in enumerate(step.get("indices")) if index is not None}
    if any(index.dtype in ("bool", "uint8") for index in indices.values()):
        step.doubt = "indexing by a mask is taken to give a contiguous result"
        return step.new()
    kept = [stride for axis, stride in enumerate(data.strides) if axis not in indices]
    place = min(indices) if max(indices) - min(indices) < len(indices) else 0
    picks = step.shape[place : len(step.shape) - len(kept) + place]
    strides = [(*kept[:place], *(0,) * len(picks), *kept[place:])]
    for index in indices.values():
        view = step.reshape(expanded(index, picks), (*(1,) * place, *picks, *(1,) * (len(kept) - place)), "")
        strides.append(broadcast_strides(view, step.shape))
    return step.following(data, order_by_strides(step.shape, strides))


def embedding(step: Step) -> StridedTensor:
    indices = step.operands[1]
    step.contiguous(step.reshape(indices, [prod(indices.shape)], "flattens its indices"))
    return step.new()


def embedding_bag(step: Step) -> list[StridedTensor]:
    for tensor in step.operands[1:3]:
        step.contiguous(tensor)
    if not step.first.is_contiguous():
        step.doubt = "it may copy a table that is not contiguous, which is not counted"
    return contiguous_results(step)


def bag_kernel(step: Step) -> list[StridedTensor]:
    doubt_unless_contiguous(step)
    return contiguous_results(step)


def repeat_interleave(step: Step) -> StridedTensor:
    count, tensor = step.get("repeats"), step.first
    if not isinstance(count, int):
        doubt_unless_contiguous(step)
        return step.new()
    if step.get("dim") is None:
        tensor = step.reshape(tensor, [prod(tensor.shape)], "flattens its operand")
    place = int(step.get("dim", 0)) % max(len(tensor.shape), 1) + 1
    repeated = expanded(unsqueezed(tensor, place), (*tensor.shape[:place], count, *tensor.shape[place:]))
    step.copy(repeated, step.new(shape=repeated.shape), "copies an expanded view of its operand", is_own=True)
    return step.new()


def index_select(step: Step) -> StridedTensor:
    step.contiguous(step.operands[1])
    if step.axis() == 1:
        step.contiguous(step.first, why="makes its operand contiguous to select along axis 1")
    return step.new()


def index_add(step: Step) -> StridedTensor:
    step.contiguous(step.operands[1])
    return step.new()


def masked_scatter(step: Step) -> StridedTensor:
    step.contiguous(step.operands[2])
    return overwrite(step)


def stack_by_rank(step: Step) -> StridedTensor:
    """Model `hstack` and the like. An operand that is given more axes never looks channels-last."""
    return joined(step, step.operands) if len(step.first.shape) == len(step.shape) else step.new()


def cat(step: Step) -> StridedTensor:
    return joined(step, step.operands)


def nonzero(step: Step) -> StridedTensor:
    return step.new((1, 0))
