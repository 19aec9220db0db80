"""Views, and the ops that copy only when no view will do."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from math import prod

from layoutlab.graph import aten
from layoutlab.graph.rules.views import Transpose
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Fault, Step
from layoutlab.support.modelling import UnmodelledError
from layoutlab.tensor.dtypes import bit_width
from layoutlab.tensor.orders import row_major
from layoutlab.tensor.reshaping import reshape_groups
from layoutlab.tensor.strided import CONTIGUOUS, PRESERVE, suggested_format

_KEEPS_ELEMENTS = (
    aten.TRANSPOSES | aten.RESHAPES | aten.ALIASES | frozenset("squeeze unsqueeze expand expand_as".split())
)


def permuted(tensor: StridedTensor, axes: Sequence[int]) -> StridedTensor:
    """The view with only these axes, in this order."""
    return replace(tensor, shape=tuple(tensor.shape[a] for a in axes), strides=tuple(tensor.strides[a] for a in axes))


def without(tensor: StridedTensor, axis: int) -> StridedTensor:
    return permuted(tensor, [other for other in range(len(tensor.shape)) if other != axis])


def swapped(tensor: StridedTensor) -> StridedTensor:
    """The view with the last two axes exchanged."""
    rank = len(tensor.shape)
    return permuted(tensor, [*range(rank - 2), rank - 1, rank - 2])


def unsqueezed(tensor: StridedTensor, axis: int) -> StridedTensor:
    shape, strides = list(tensor.shape), list(tensor.strides)
    strides.insert(axis, shape[axis] * strides[axis] if axis < len(shape) else 1)
    shape.insert(axis, 1)
    return replace(tensor, shape=tuple(shape), strides=tuple(strides))


def narrowed(tensor: StridedTensor, axis: int, start: int, length: int, step: int = 1) -> StridedTensor:
    shape, strides = list(tensor.shape), list(tensor.strides)
    shape[axis], strides[axis] = length, strides[axis] * step
    return replace(
        tensor, shape=tuple(shape), strides=tuple(strides), offset=tensor.offset + start * tensor.strides[axis]
    )


def expanded(tensor: StridedTensor, shape: Sequence[int]) -> StridedTensor:
    strides: list[int] = []
    for back in range(1, len(shape) + 1):
        is_old = back <= len(tensor.shape)
        size = tensor.shape[-back] if is_old else 1
        stride = tensor.strides[-back] if is_old else shape[1 - back] * strides[0] if strides else 0
        strides.insert(0, stride if size == shape[-back] else 0)
    return replace(tensor, shape=tuple(shape), strides=tuple(strides))


def merging(step: Step) -> str:
    """What a reshape asks of its operand's strides."""
    groups = [group.before for group in reshape_groups(step.first.shape, step.shape) if len(group.before) > 1]
    axes = " and ".join(", ".join(map(str, group)) for group in groups)
    return f"merges axes {axes}, which is free only when they lie together in that order, without gaps"


def reshape(step: Step) -> StridedTensor:
    if step.call.kernel == "flatten" and step.shape == step.first.shape:
        return step.first
    if step.call.kernel == "ravel":
        return step.reshape(step.contiguous(step.first, is_own=True), step.shape, "")
    return step.reshape(step.first, step.shape, merging(step), is_own=True)


def strict_view(step: Step) -> StridedTensor:
    if step.get("dtype") is not None:
        return _reinterpret(step)
    if (view := step.first.view(step.shape)) is not None:
        return view
    text = f'raises "view size is not compatible with input tensor\'s size and stride": it {merging(step)}'
    return _refuse_view(step, f"{text}. Use reshape instead")


def _reinterpret(step: Step) -> StridedTensor:
    """A view as another dtype. If its size differs, the last axis is rescaled, and must have no gaps."""
    tensor, (old, new) = step.first, (bit_width(dtype) for dtype in (step.first.dtype, step.dtypes[0]))
    if old is None or new is None:
        raise UnmodelledError
    if old == new:
        return tensor
    *strides, offset = (Fraction(steps * old, new) for steps in (*tensor.strides[:-1], tensor.offset))
    if tensor.strides[-1] != 1 or any(steps.denominator != 1 for steps in (*strides, offset)):
        need = f"its last axis needs stride 1, and every other stride and the offset must be whole {step.dtypes[0]}s"
        return _refuse_view(step, f"raises, because it views {tensor.dtype} as {step.dtypes[0]}: {need}")
    return replace(tensor, shape=step.shape, strides=(*map(int, strides), 1), offset=int(offset))


def _refuse_view(step: Step, text: str) -> StridedTensor:
    step.fault = Fault("error", text, {0: row_major(len(step.first.shape))})
    return step.new(why="raises, and is taken to give a contiguous result")


def _as_real(tensor: StridedTensor) -> StridedTensor:
    strides = (*(2 * stride for stride in tensor.strides), 1)
    return replace(tensor, shape=(*tensor.shape, 2), strides=strides, offset=2 * tensor.offset)


def _part(step: Step, index: int) -> StridedTensor:
    """The real or the imaginary part."""
    if step.first.dtype == step.dtypes[0]:
        return step.first
    return without(narrowed(_as_real(step.first), -1, index, 1), len(step.shape))


def view_as_complex(step: Step) -> StridedTensor:
    tensor = step.first
    steps = [stride for stride, size in zip(tensor.strides, step.shape, strict=False) if size != 1]
    if tensor.strides[-1] != 1:
        return _refuse_view(
            step, 'raises "Tensor must have a last dimension with stride 1": each pair must lie together'
        )
    if any(each % 2 for each in (*steps, tensor.offset)):
        return _refuse_view(step, "raises, because its offset and all its strides but the last must be even")
    strides = tuple(stride // 2 for stride in tensor.strides[:-1])
    return replace(tensor, shape=step.shape, strides=strides, offset=tensor.offset // 2)


def squeeze(step: Step) -> StridedTensor:
    shape, named = step.first.shape, step.get("dim")
    axes = (
        range(len(shape))
        if named is None
        else [a % max(len(shape), 1) for a in (named if isinstance(named, tuple) else [named])]
    )
    return permuted(step.first, [axis for axis, size in enumerate(shape) if size != 1 or axis not in axes])


def narrow(step: Step) -> StridedTensor:
    if isinstance(step.get("start"), StridedTensor):
        raise UnmodelledError  # its offset depends on data
    axis = step.axis()
    start = slice(step.get("start"), None).indices(step.first.shape[axis])[0]
    return narrowed(step.first, axis, start, step.shape[axis], step.get("step", 1))


def select(step: Step) -> list[StridedTensor]:
    axis = step.axis()
    indices = range(len(step.shapes)) if step.call.kernel == "unbind" else [step.get("index", 0)]
    return [without(narrowed(step.first, axis, index % step.first.shape[axis], 1), axis) for index in indices]


def split(step: Step) -> list[StridedTensor]:
    axis = step.axis()
    lengths = [shape[axis] for shape in step.shapes]
    starts = list(accumulate([0, *lengths]))
    if cuts := step.get("indices"):  # pieces may overlap
        starts = [slice(cut, None).indices(step.first.shape[axis])[0] for cut in (0, *cuts)]
    return [narrowed(step.first, axis, *piece) for piece in zip(starts, lengths, strict=False)]


def unfold(step: Step) -> StridedTensor:
    axis, strides = step.axis("dimension"), list(step.first.strides)
    strides.append(strides[axis])
    strides[axis] *= step.get("step")
    return replace(step.first, shape=step.shape, strides=tuple(strides))


def diagonal(step: Step) -> StridedTensor:
    tensor, shift, rows, columns = step.first, step.get("offset", 0), step.axis("dim1", 0), step.axis("dim2", 1)
    rest = [stride for axis, stride in enumerate(tensor.strides) if axis not in (rows, columns)]
    start = abs(shift) * tensor.strides[columns if shift > 0 else rows] if step.shape[-1] else 0
    strides = (*rest, tensor.strides[rows] + tensor.strides[columns])
    return replace(tensor, shape=step.shape, strides=strides, offset=tensor.offset + start)


def meshgrid(step: Step) -> list[StridedTensor]:
    axes = list(range(len(step.operands)))
    if step.get("indexing") == "xy":
        axes[:2] = axes[:2][::-1]
    shapes = ([size if other == axis else 1 for other, size in enumerate(step.shape)] for axis in axes)
    lines = (step.reshape(tensor, shape, "") for tensor, shape in zip(step.operands, shapes, strict=True))
    return [expanded(line, step.shape) for line in lines]


def as_strided(step: Step) -> StridedTensor:
    return replace(
        step.first, shape=step.shape, strides=step.get("stride"), offset=step.get("storage_offset", step.first.offset)
    )


def convert(step: Step) -> StridedTensor:
    """Model `contiguous`, `clone`, `to` and their dim-order forms."""
    tensor, kernel = step.first, step.call.kernel
    wanted = step.get("dim_order", step.get("memory_format", CONTIGUOUS if kernel == "contiguous" else PRESERVE))
    if kernel == "contiguous":
        return step.contiguous(tensor, wanted, "asks for that format", is_own=True)
    only_reorders = tensor.dtype == step.dtypes[0] and "transfer" not in step.node.attributes  # else it is traffic
    if (
        kernel in ("to", "type_as")
        and only_reorders
        and not step.get("copy")
        and wanted in (PRESERVE, suggested_format(tensor))
    ):
        return tensor
    goal = step.like(tensor) if wanted == PRESERVE else step.new(wanted, "asks for this format")
    why = "always copies" if wanted == PRESERVE or kernel != "to" else "asks for that format"
    return step.copy(tensor, goal, why, is_own=True) if only_reorders else goal


def dropout(step: Step) -> StridedTensor:
    return step.like(step.first) if step.get("train") and step.get("p") else step.first


def copied_view(step: Step) -> list[StridedTensor]:
    """Model a view's `*_copy` form. It counts as a copy only if it keeps every element once."""
    results = [step.new(shape=shape) for shape in step.shapes]
    if step.call.kernel in _KEEPS_ELEMENTS and prod(step.shape) == prod(step.first.shape):
        order = _transpose_order(step)
        step.copy(
            step.first, step.new(order, shape=step.first.shape), "always writes its elements out again", is_own=True
        )
    return results


def _transpose_order(step: Step) -> tuple[int, ...]:
    """The operand's order in which the result is contiguous."""
    rule, rank = step.node.rule, len(step.first.shape)
    if not isinstance(rule, Transpose):
        return row_major(rank)
    return row_major(rank)[::-1] if rule.permutation is None else tuple(axis % rank for axis in rule.permutation)


def transpose(step: Step) -> StridedTensor:
    return permuted(step.first, _transpose_order(step))


def alias(step: Step) -> StridedTensor:
    return step.first


def expand(step: Step) -> StridedTensor:
    return expanded(step.first, step.shape)


def broadcast_all(step: Step) -> list[StridedTensor]:
    return [expanded(tensor, step.shape) for tensor in step.operands]


def unsqueeze(step: Step) -> StridedTensor:
    return unsqueezed(step.first, step.axis(extra=1))


def view_as_real(step: Step) -> StridedTensor:
    return _as_real(step.first)


def real_part(step: Step) -> StridedTensor:
    return _part(step, 0)


def imaginary_part(step: Step) -> StridedTensor:
    return _part(step, 1)
