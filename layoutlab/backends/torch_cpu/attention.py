"""Scaled dot-product attention: its fused kernel, and the products that it otherwise falls back to."""

from dataclasses import replace

from layoutlab.backends.torch_cpu.pointwise import (
    contiguous_results,
    elementwise,
)
from layoutlab.backends.torch_cpu.products import count_matmul_copies
from layoutlab.backends.torch_cpu.views import permuted, swapped
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.step import Step


def attention(step: Step) -> list[StridedTensor]:
    query, key, value = step.operands[:3]
    is_fused = (
        all(len(t.shape) == 4 and t.strides[-1] == 1 and t.shape[::3] == query.shape[::3] for t in (query, key, value))
        and (key.shape[1] == query.shape[1] or step.get("enable_gqa"))
        and all(len(mask.shape) in (2, 4) and not mask.is_weight for mask in step.operands[3:])
        and not step.get("dropout_p")
    )
    if is_fused:
        return fused(step)
    if step.get("enable_gqa"):
        step.doubt = "the copies that repeat its keys and values for each head are not counted"
        return contiguous_results(step)
    scaled = [replace(elementwise(step, [t], t.shape, has_scalar=True), name=t.name) for t in (query, swapped(key))]
    count_matmul_copies(step, *scaled)
    count_matmul_copies(step, step.new(shape=(*step.shape[:-1], key.shape[-2])), value)
    return contiguous_results(step)


def fused(step: Step) -> list[StridedTensor]:
    """Model the fused kernel. Its second result, a number for each query, has the heads innermost."""
    return [step.like(step.first), step.new((0, 2, 1), shape=step.shapes[-1])][: len(step.shapes)]


def fused_gradients(step: Step) -> list[StridedTensor]:
    """Model the fused backward kernel, which works with the sequence outside the heads."""
    step.contiguous(permuted(step.first, (0, 2, 1, 3)), why="needs a gradient with the sequence outside the heads")
    return [
        step.new((0, 2, 1, 3), "writes gradients with the sequence outside the heads", shape) for shape in step.shapes
    ]
