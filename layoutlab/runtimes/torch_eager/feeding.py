"""The inputs of a timed run: the user's feeds, or else the example that was traced, or else random ones."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.utils import _pytree as pytree

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds, random_array
from layoutlab.readers.torch.holders import is_holder, opened
from layoutlab.readers.torch.private import private_copy
from layoutlab.runtimes.torch_eager.inputs import (
    Values,
    as_call,
    declared_inputs,
    example_inputs,
    real_device,
    traced_inputs,
)
from layoutlab.runtimes.torch_eager.originals import Originals
from layoutlab.tensor.orders import DimOrder, order_of, row_major
from layoutlab.writers.torch.weights import laid_out


@dataclass(frozen=True)
class Inputs:
    """A run's inputs by name, as its caller holds them. `random` names those that we drew.

    The user has `pinned` some. Those in `converted` the plan wants otherwise, and converting them is part of a run.
    """

    values: Values
    random: tuple[str, ...] = ()
    pinned: Mapping[str, DimOrder] | None = None
    converted: Mapping[str, DimOrder] | None = None

    def under(self, result: Result) -> "Inputs":
        """Give the same inputs under a plan's pins and changes."""
        pinned = {name: result.pins[name] for name in self.values if name in result.pins}
        converted = {name: result.changes[name] for name in self.values if name in result.changes}
        return replace(self, values=in_orders(self.values, pinned), pinned=pinned, converted=converted)

    def fresh(self) -> Values:
        """Copy the values, since a model may write to them."""
        return {
            name: _with_strides(each, each) if torch.is_tensor(each) else each for name, each in self.values.items()
        }


def in_orders(values: Values, orders: Mapping[str, DimOrder] | None) -> Values:
    """Copy some of the values into other dim orders."""
    changed = {name: laid_out(values[name], order) for name, order in (orders or {}).items()}
    return values | {name: each.requires_grad_(values[name].requires_grad) for name, each in changed.items()}


class Signature:
    """Puts inputs into the form of a model's arguments, by the example of one call."""

    def __init__(self, args: Any, kwargs: Mapping[str, Any]) -> None:
        self._example = tuple(args), dict(kwargs)
        leaves, self._structure = pytree.tree_flatten(self._example)
        self.has_holders = any(map(is_holder, leaves))

    def __reduce__(self) -> tuple[Any, ...]:
        return Signature, self._example

    @staticmethod
    def of_program(exported: Any) -> "Signature":
        return Signature(*as_call(exported, dict.fromkeys(declared_inputs(exported), 0)))

    def bind(self, values: Values) -> tuple[Any, Any]:
        """Give the arguments and keyword arguments. An object that holds tensors, such as a cache, is a new one."""
        if self.has_holders:
            pairs = zip(pytree.tree_leaves(opened(self._example)), values.values(), strict=True)
            return private_copy(self._example, stand_ins={id(old): new for old, new in pairs if torch.is_tensor(old)})
        args, kwargs = self._structure.unflatten(values.values())
        return args, kwargs


def inputs_of(graph: TypedGraph, originals: Originals, feeds: Feeds | None) -> Inputs:
    """Give the inputs of the model as written, in the order of its arguments."""
    source = originals.source
    if source.module is not None:
        leaves, is_drawn = pytree.tree_leaves(opened((source.args, dict(source.kwargs)))), False
        names = [name or f"constant {index}" for index, name in enumerate(source.input_names)]
        examples = dict(zip(declared_inputs(source.exported) if source.exported else names, leaves, strict=True))
    else:
        declared, traced = declared_inputs(originals.present), traced_inputs(originals.present)
        is_drawn = traced is None
        examples = traced or dict(zip(declared, pytree.tree_leaves(example_inputs(originals.present)), strict=True))
    values, random = dict(examples), []
    for name in filter(examples.__contains__, graph.inputs):
        example, is_fed = examples[name], feeds is not None and name in feeds.arrays
        if not torch.is_tensor(example):
            values[name] = array_for(graph, feeds, name).item()
        elif is_fed or is_drawn or example.is_meta or tuple(example.shape) != graph.shapes[name]:
            values[name] = _like_example(as_tensor(array_for(graph, feeds, name)), example)
            random += [] if is_fed else [name]
        else:
            values[name] = _with_strides(example, example)
    return Inputs(values, tuple(random))


def array_for(graph: TypedGraph, feeds: Feeds | None, name: str) -> NDArray[Any]:
    """Give an input's feed, or else random values."""
    if feeds is not None and name in feeds.arrays:
        return feeds.arrays[name]
    return random_array(name, graph.types[name], graph.sizes)


def as_tensor(array: NDArray[Any]) -> Any:
    if array.dtype.kind in "biufc":
        return torch.from_numpy(array.copy())
    return torch.from_numpy(array.astype(np.float32)).to(getattr(torch, array.dtype.name))  # such as bfloat16


def _like_example(value: Any, example: Any) -> Any:
    value = value.to(real_device(example))
    if value.shape == example.shape and (
        0 not in example.stride() or torch.equal(_with_strides(value, example), value)
    ):
        return _with_strides(value, example)
    is_plain = example.is_contiguous() or 0 in example.stride()
    order = row_major(value.dim()) if is_plain else order_of(example.stride(), example.shape)
    return laid_out(value, order).requires_grad_(example.requires_grad)


def _with_strides(values: Any, like: Any) -> Any:
    """Copy a tensor with another's strides. Gaps and broadcasts are kept, since they decide what kernels copy."""
    made = torch.empty_strided(like.shape, like.stride(), dtype=values.dtype, device=values.device)
    distinct = tuple(slice(0, 1) if stride == 0 else slice(None) for stride in like.stride())
    made[distinct].copy_(values.detach()[distinct])
    return made.requires_grad_(like.requires_grad)
