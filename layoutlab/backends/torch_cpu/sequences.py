"""Fourier transforms and recurrent layers."""

from collections.abc import Sequence
from dataclasses import replace
from math import prod

from layoutlab.backends.torch_cpu.pointwise import (
    contiguous_results,
    in_suggested_format,
)
from layoutlab.backends.torch_cpu.products import count_linear_copies
from layoutlab.backends.torch_cpu.views import narrowed, permuted
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Step
from layoutlab.tensor.strided import CONTIGUOUS


def _transform(step: Step, tensor: StridedTensor, axes: Sequence[int], shape: Sequence[int]) -> StridedTensor:
    """The result of one of MKL's transforms: the transformed axes innermost, and the others in their order."""
    batch = _by_stride(tensor, [axis for axis in range(len(shape)) if axis not in axes])
    signal = [tensor.shape[axis] for axis in axes]
    flat = (prod(tensor.shape[axis] for axis in batch), *signal)
    step.reshape(permuted(tensor, [*batch, *axes]), flat, "merges the axes that it does not transform into one")
    return step.new((*batch, *axes), "writes the axes that it transforms innermost", shape)


def _by_stride(tensor: StridedTensor, axes: Sequence[int]) -> list[int]:
    return sorted(axes, key=lambda axis: -tensor.strides[axis])


def _fourier(step: Step, axes: Sequence[int], takes_real: bool) -> StridedTensor:
    tensor = step.first
    is_real, gives_real = (not (dtype or "").startswith("complex") for dtype in (tensor.dtype, step.dtypes[0]))
    if is_real and not takes_real:
        tensor, is_real = (
            replace(step.like(tensor), dtype="complex128" if tensor.dtype == "float64" else "complex64"),
            False,
        )
    tensor = _resized(step, tensor, axes, gives_real)
    if gives_real:
        if len(axes) > 1:
            tensor = replace(
                _transform(step, tensor, _by_stride(tensor, axes[:-1]), tensor.shape),
                name=tensor.name,
                dtype=tensor.dtype,
            )
        result = _transform(step, tensor, axes[-1:], step.shape)
    else:
        order = [*_by_stride(tensor, axes[:-1]), axes[-1]] if is_real else _by_stride(tensor, axes)
        result = _transform(step, tensor, order, step.shape)
    if step.moved or not result.is_contiguous():
        step.doubt = "this is what MKL does, on x86; PyTorch's other builds write a contiguous result"
    return result


def _resized(step: Step, tensor: StridedTensor, axes: Sequence[int], gives_real: bool) -> StridedTensor:
    """The tensor cropped or padded to the lengths that were asked for."""
    given = step.get("s", step.get("n"))
    if given is None:
        return tensor
    shape = list(tensor.shape)
    for axis, length in zip(axes, given if isinstance(given, tuple) else [given], strict=True):
        if length != -1:
            shape[axis] = length // 2 + 1 if gives_real and axis == axes[-1] else length
    for axis in axes:
        tensor = narrowed(tensor, axis, 0, min(shape[axis], tensor.shape[axis]))
    if tensor.shape == tuple(shape):
        return tensor
    return replace(in_suggested_format(step, tensor, shape), name=tensor.name, dtype=tensor.dtype)


def fourier(step: Step) -> StridedTensor:
    """Model a Fourier transform.

    Without `dim`, `fft` transforms the last axis, `fft2` the last two, and `fftn` those with a length given, or all.
    """
    kernel, rank = step.call.kernel, len(step.shape)
    count = len(step.get("s", step.shape)) if kernel.endswith("n") else 2 if kernel.endswith("2") else 1
    given = step.get("dim", tuple(range(-count, 0)))
    axes = [axis % rank for axis in (given if isinstance(given, tuple) else [given])]
    takes_real = kernel.startswith("fft_rfft") or not (kernel.endswith(("2", "n")) or kernel == "fft_irfft")
    return _fourier(step, axes, takes_real) if axes else step.like(step.first)


def library_dependent(step: Step) -> list[StridedTensor]:
    step.doubt = "its strides and copies depend on the library that PyTorch was built with"
    return contiguous_results(step)


def spectrogram(step: Step) -> StridedTensor:
    """Model `stft`, which writes each frame's bins together."""
    library_dependent(step)
    order, bins = list(range(len(step.shape))), len(step.first.shape) - 1
    order[bins : bins + 2] = bins + 1, bins
    return step.new(tuple(order), "writes each frame's bins together")


def recurrent(step: Step) -> list[StridedTensor]:
    """Model a recurrent layer. It works with time outermost, so `batch_first` makes transposed views."""
    if step.get("batch_sizes") is not None:
        return library_dependent(step)
    is_batch_first, weights = step.get("batch_first"), step.get("params")
    signal = permuted(step.first, (1, 0, 2)) if is_batch_first else step.first
    states = step.get("hx")
    is_onednn = isinstance(states, tuple) and states[0].shape == states[1].shape and signal.dtype == "float32"
    if is_onednn:
        for tensor in (signal, *states):
            step.contiguous(tensor, why="works on contiguous tensors, with time outermost")
    else:
        for _ in range(2 if step.get("bidirectional") else 1):
            count_linear_copies(step, signal, weights[0])
    if not all(tensor.is_contiguous() for tensor in step.operands[1:]):
        step.doubt = "the copies of states and weights that are not contiguous are not all counted"
    order = (1, 0, 2) if is_batch_first else CONTIGUOUS
    return [step.new(order, "writes its result with time outermost"), *contiguous_results(step)[1:]]


def recurrent_cell(step: Step) -> list[StridedTensor]:
    if not all(tensor.is_contiguous() for tensor in step.operands):
        step.doubt = "it is modelled for contiguous operands only"
    return contiguous_results(step)
