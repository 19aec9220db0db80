"""The inputs of a run: the user's feeds, or else the example that was traced, or else made-up ones."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.utils import _pytree as pytree

from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds, random_array
from layoutlab.readers.torch.holders import opened
from layoutlab.readers.torch.source import LiveSource
from layoutlab.tensor.orders import order_of, row_major
from layoutlab.writers.torch.inputs import example_inputs
from layoutlab.writers.torch.weights import laid_out


def as_tensor(array: NDArray[Any]) -> Any:
    if array.dtype.kind in "biufc":
        return torch.from_numpy(array.copy())
    return torch.from_numpy(array.astype(np.float32)).to(getattr(torch, array.dtype.name))  # such as bfloat16


def array_for(result: Result, feeds: Feeds | None, name: str) -> NDArray[Any]:
    if feeds is not None and name in feeds.arrays:
        return feeds.arrays[name]
    return random_array(name, result.graph.types[name], result.graph.sizes)


def example_leaves(source: LiveSource) -> list[Any]:
    """One for each of the exported program's inputs."""
    if source.module is not None:
        return list(pytree.tree_leaves(opened((source.args, dict(source.kwargs)))))
    return list(pytree.tree_leaves(source.exported.example_inputs or example_inputs(source.exported)))


def input_values(result: Result, source: LiveSource, feeds: Feeds | None) -> dict[str, Any]:
    """By name, in the exported program's order, and as the caller holds them: as traced, or as pinned."""
    specs = [spec for spec in source.exported.graph_signature.input_specs if spec.kind.name == "USER_INPUT"]
    names = [spec.arg.name or f"constant {index}" for index, spec in enumerate(specs)]
    pairs = zip(names, example_leaves(source), strict=True)
    return {name: _value(result, feeds, name, example) for name, example in pairs}


def _value(result: Result, feeds: Feeds | None, name: str, example: Any) -> Any:
    graph = result.graph
    if name not in graph.inputs:
        return example
    if not torch.is_tensor(example):
        return array_for(result, feeds, name).item()
    is_fed = feeds is not None and name in feeds.arrays
    if is_fed or example.is_meta or tuple(example.shape) != graph.shapes[name]:
        value = as_tensor(array_for(result, feeds, name)).to("cpu" if example.is_meta else example.device)
        order = row_major(value.dim()) if example.is_contiguous() else order_of(example.stride(), example.shape)
        value = _with_strides(value, example) if value.shape == example.shape else laid_out(value, order)
    else:
        value = _with_strides(example, example)
    if name in result.pins:
        value = laid_out(value, result.pins[name])
    return value.requires_grad_(example.requires_grad)


def _with_strides(values: Any, like: Any) -> Any:
    """A copy that keeps gaps and broadcasts too, since they decide what kernels copy."""
    made = torch.empty_strided(like.shape, like.stride(), dtype=values.dtype, device=values.device)
    distinct = tuple(slice(0, 1) if stride == 0 else slice(None) for stride in like.stride())
    made[distinct].copy_(values.detach()[distinct])
    return made
