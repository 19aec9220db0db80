"""Eager PyTorch on the CPU, as of 2.13: the strides that each kernel returns, and the copies that it makes."""

from collections.abc import Sequence
from functools import partial

from layoutlab.backends.torch_cpu import (
    attention,
    gradients,
    images,
    losses,
    pieces,
    pointwise,
    products,
    sequences,
    views,
    writes,
)
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Kernel, Step

_MODULES = (views, pointwise, pieces, writes, images, products, attention, sequences, losses, gradients)
_KERNELS: dict[str, Kernel] = {name: kernel for module in _MODULES for name, kernel in module.KERNELS.items()}


def eager_kernel(step: Step) -> Kernel | None:
    call, kernel = step.call, _KERNELS.get(step.call.kernel)
    if call.in_place and call.kernel not in views.KERNELS:
        return writes.in_place
    if call.is_copying_form:
        return views.copied_view
    if kernel is not None and call.overload.endswith("out") and isinstance(step.get("out"), StridedTensor):
        return partial(writes.into_out, kernel=kernel)
    return kernel


def run_eagerly(step: Step) -> Sequence[StridedTensor] | None:
    kernel = eager_kernel(step)
    results = None if kernel is None else kernel(step)
    return [results] if isinstance(results, StridedTensor) else results
