"""Ops that write into a tensor that they are given."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

from layoutlab.graph import aten
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Fault, Kernel, Step
from layoutlab.support.modelling import UnmodelledError
from layoutlab.support.spans import Name, Text
from layoutlab.tensor.orders import order_of, row_major
from layoutlab.tensor.strided import is_dense

_TOLERATES_REPEATS = frozenset("fill zero masked_fill index_fill index_put".split())  # at most they warn
_MAY_STAGE = frozenset("addmm addmv baddbmm index_add tril triu".split())


def in_place(step: Step) -> StridedTensor:
    kernel = step.call.kernel
    _check_destination(step, step.first, step.operands[1:])
    if kernel == "copy":
        _assign(step, step.first, step.operands[1])
    elif kernel in _MAY_STAGE and not all(tensor.is_contiguous() for tensor in step.operands):
        step.doubt = "in place, it may go through contiguous copies of its operands, which are not counted"
    return step.first


def into_out(step: Step, kernel: Kernel) -> StridedTensor:
    """Model the `out=` form of an op."""
    destination = step.operands[-1]
    usual = replace(step, operands=step.operands[:-1])
    kernel(usual)
    step.doubt, step.fault = usual.doubt, usual.fault
    if destination.shape != step.shape:
        raise UnmodelledError  # it is resized
    if step.call.kernel not in aten.ELEMENTWISE and not destination.is_contiguous():
        step.doubt = "it may work in a contiguous buffer, and then copy that into the out= argument"
    _check_destination(step, destination, usual.operands)
    return destination


def _check_destination(step: Step, tensor: StridedTensor, sources: Sequence[StridedTensor]) -> None:
    has_repeats = any(size > 1 and stride == 0 for size, stride in zip(tensor.shape, tensor.strides, strict=True))
    if has_repeats and step.call.kernel not in _TOLERATES_REPEATS:
        text = 'raises "more than one element of the written-to tensor refers to a single memory location"'
        step.fault = Fault("error", text, {step.operands.index(tensor): row_major(len(tensor.shape))})
    elif step.call.kernel in aten.ELEMENTWISE or step.call.kernel == "copy":
        for source in sources:
            if _overlap_in_part(tensor, source):
                _report_overlap(step, tensor, source)


def _overlap_in_part(tensor: StridedTensor, other: StridedTensor) -> bool:
    """Whether two tensors share some elements and not all. PyTorch tests that only if neither has gaps."""
    if not (tensor.storage and tensor.storage == other.storage and tensor.dtype == other.dtype):
        return False
    if not (is_dense(tensor) and is_dense(other)):
        return False
    ours, theirs = (range(each.offset, each.offset + prod(each.shape)) for each in (tensor, other))
    if ours and ours == theirs:
        return tensor.strides != other.strides
    return max(ours.start, theirs.start) < min(ours.stop, theirs.stop)


def _report_overlap(step: Step, tensor: StridedTensor, source: StridedTensor) -> None:
    error = 'raises "some elements of the input tensor and the written-to tensor refer to a single memory location": '
    read, written = Name(source.name), Name(tensor.name)
    step.fault = Fault("error", Text(error, read, " overlaps ", written, " in part. Clone ", read, " first"), {})


def _assign(step: Step, destination: StridedTensor, source: StridedTensor) -> None:
    """Count `copy_` as a copy where it reorders. Filling a buffer in the same order, or casting, is traffic."""
    if source.dtype != destination.dtype or prod(source.shape) != prod(destination.shape):
        return
    view = source.view(destination.shape) or source  # the two differ in leading axes of size 1 at most
    moving = [axis for axis, size in enumerate(view.shape) if size > 1 and view.strides[axis]]
    before, after = (sorted(moving, key=tensor.strides.__getitem__) for tensor in (view, destination))
    if before != after:
        goal = step.new(order_of(destination.strides, destination.shape), shape=destination.shape)
        why = Text("writes it into ", Name(destination.name), ", which lies in another order")
        step.copy(view, goal, why, is_own=True)


def functional_copy(step: Step) -> StridedTensor:
    """Model the form of `copy_` that leaves its destination alone."""
    result = replace(step.like(step.first), name=step.first.name)
    _assign(step, result, step.operands[1])
    return result
