"""Example inputs of other sizes, made from those that the user gave."""

from collections.abc import Mapping
from dataclasses import replace
from math import prod
from typing import Any

import torch
from torch.utils import _pytree as pytree

from layoutlab.readers.torch.holders import opened
from layoutlab.readers.torch.private import private_copy
from layoutlab.readers.torch.source import LiveSource
from layoutlab.support.errors import ModelError
from layoutlab.tensor.orders import order_of

_MOST_BYTES = 1 << 30


def with_shapes(source: LiveSource, shapes: Mapping[str, tuple[int, ...]]) -> LiveSource:
    """The same call on inputs of these shapes, whose values are the old ones, cut off or repeated."""
    inputs = source.args, dict(source.kwargs)
    if len(leaves := pytree.tree_leaves(opened(inputs))) != len(source.input_names):
        raise ModelError("One of its inputs is a module, whose weights cannot be resized.")
    pairs = zip(source.input_names, leaves, strict=True)
    stand_ins = {id(old): _resized(old, shapes[name]) for name, old in pairs if name and name in shapes}
    args, kwargs = private_copy(inputs, share_memory=True, stand_ins=stand_ins)
    return replace(source, args=args, kwargs=kwargs)


def _resized(old: Any, shape: tuple[int, ...]) -> Any:
    if prod(shape) * old.element_size() > _MOST_BYTES and not old.is_meta:
        raise ModelError(f"An example input of shape {shape} would take more than {_MOST_BYTES >> 30} GiB.")
    with torch.inference_mode(False), torch.no_grad():
        new = torch.empty_permuted(shape, order_of(old.stride(), old.shape), dtype=old.dtype, device=old.device)
        values = old if old.numel() else old.new_zeros([1] * old.dim())
        for axis, size in sorted(enumerate(shape), key=lambda pair: pair[1] > values.shape[pair[0]]):  # shrink first
            values = values.index_select(axis, torch.arange(size, device=old.device) % max(values.shape[axis], 1))
        return new.copy_(values).requires_grad_(old.requires_grad)
