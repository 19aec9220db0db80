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
from layoutlab.backends.torch_cpu.convolutions import kernels as convolutions
from layoutlab.graph import aten
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Kernel, Step

_MODULES = (views, pointwise, pieces, writes, images, products, attention, sequences, losses, gradients)
_BY_NAME = {module.__name__.rpartition(".")[2]: module for module in _MODULES} | {"convolutions": convolutions}


def _model_called(path: str) -> Kernel:
    """The function that a record's `eager` names, such as "images.pool"."""
    module, _, function = path.partition(".")
    model: Kernel = getattr(_BY_NAME[module], function)
    return model


_KERNELS = {name: _model_called(op.eager) for name, op in aten.OPS.items() if op.eager}


def eager_kernel(step: Step) -> Kernel | None:
    call, kernel = step.call, _KERNELS.get(step.call.kernel)
    if call.in_place and (kernel is None or kernel.__module__ != views.__name__):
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
