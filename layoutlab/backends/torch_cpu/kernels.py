"""Eager PyTorch on the CPU, as of 2.13: the strides that each kernel returns, and the copies that it makes."""

from collections.abc import Sequence

from layoutlab.backends.torch_cpu import images, pointwise, products, views
from layoutlab.plan.held import Held
from layoutlab.solve.replay.step import Kernel, Step

_KERNELS: dict[str, Kernel] = {**pointwise.KERNELS, **views.KERNELS, **images.KERNELS, **products.KERNELS}


def eager_kernel(step: Step) -> Kernel | None:
    if step.call.in_place and step.call.kernel not in views.KERNELS:
        return pointwise.in_place
    if step.call.is_copying_form:
        return views.copied_view
    return _KERNELS.get(step.call.kernel)


def run_eagerly(step: Step) -> Sequence[Held] | None:
    kernel = eager_kernel(step)
    results = None if kernel is None else kernel(step)
    return [results] if isinstance(results, Held) else results
