"""Keeping all that a caller could see of a call in PyTorch, as NumPy arrays."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from torch.utils import _pytree as pytree

from layoutlab.readers.torch.holders import opened
from layoutlab.runtimes.sessions import Gradient
from layoutlab.runtimes.torch_eager.inputs import Values
from layoutlab.writers.torch.weights import named_tensors

_SAMPLE = 1 << 14  # elements of each gradient


def as_array(value: Any) -> Any:
    """Copy a tensor to NumPy. That lacks some narrow floats, so those become float16."""
    if not isinstance(value, torch.Tensor):
        return value
    if value.is_floating_point() and value.dtype not in (torch.float16, torch.float32, torch.float64):
        wide = value.float()
        value = torch.where(wide.isfinite(), wide.clamp(-65504, 65504), wide).half()
    return value.numpy(force=True).copy()


def named_results(results: Sequence[Any]) -> dict[str, Any]:
    """Give a call's flat results under the names by which a message calls them."""
    return {"the result" if len(results) == 1 else f"result {n}": as_array(each) for n, each in enumerate(results, 1)}


def flat(results: Any) -> list[Any]:
    return list(pytree.tree_leaves(opened(results)))


class State:
    """The tensors of one instance of a model, beside their first values in the `original` that it is a copy of."""

    def __init__(self, instance: Any, original: Any) -> None:
        self._instance, self._first, self._own = instance, named_tensors(original), named_tensors(instance)
        self._versions = {name: tensor._version for name, tensor in self._own.items()}

    def changed(self) -> dict[str, Any]:
        """Give the tensors whose values are not the first ones. Batch norm writes without counting a version."""
        return {
            name: tensor
            for name, tensor in named_tensors(self._instance).items()
            if name in self._first
            and (tensor is not self._own[name] or tensor._version != self._versions[name] or tensor.dim() == 1)
            and not _are_equal(tensor, self._first[name])
        }

    def reset(self) -> None:
        """Put back what calls have written in place, such as a position that would run past the end of a cache."""
        for name, tensor in self._own.items():
            if tensor._version != self._versions[name] and tensor.shape == self._first[name].shape:
                tensor.detach().copy_(self._first[name])
                self._versions[name] = tensor._version


def _are_equal(one: Any, other: Any) -> bool:
    return one.shape == other.shape and bool(((one == other) | (one.isnan() & other.isnan())).all())


def gradient_samples(
    call: Callable[[Values], Any], instance: Any, values: Values, autocast: Mapping[str, Any]
) -> Mapping[str, Any] | None:
    """Sample the gradient of each parameter and float input, by name; one that gets none has None.

    They are of a random sum of the results. A model that autograd cannot go through gives None.
    """
    leaves = {name: each.requires_grad_() for name, each in values.items() if _is_float(each)}
    learning = leaves | {name: each for name, each in named_tensors(instance).items() if each.requires_grad}
    random = torch.Generator().manual_seed(0)
    try:
        with torch.enable_grad():
            results = flat(call(values | {name: each.clone() for name, each in leaves.items()}))
            seeds = [torch.randn(each.shape, generator=random).to(each) for each in filter(_is_float, results)]
            pairs = zip(filter(_is_float, results), seeds, strict=True)
            total = sum((each * seed).sum() for each, seed in pairs if each.requires_grad)
            if not torch.is_tensor(total):
                return dict.fromkeys(learning)
            gradients = torch.autograd.grad(total, list(learning.values()), allow_unused=True)
    except (RuntimeError, NotImplementedError):
        return None
    is_narrow = bool(autocast) or any(
        each.dtype.itemsize <= 2 for each in filter(_is_float, (*results, *learning.values()))
    )
    return {name: _sample(each, is_narrow) for name, each in zip(learning, gradients, strict=True)}


def left_gradients(tensors: Mapping[str, Any], autocast: Mapping[str, Any]) -> Mapping[str, Any]:
    """Sample the gradients that a training step has left on these tensors."""
    learning = {name: each for name, each in tensors.items() if _is_float(each) and each.requires_grad and each.is_leaf}
    return {name: _sample(each.grad, bool(autocast) or each.dtype.itemsize <= 2) for name, each in learning.items()}


def _is_float(value: Any) -> bool:
    return isinstance(value, torch.Tensor) and bool(value.is_floating_point())


def _sample(gradient: Any, is_narrow: bool) -> Any:
    if gradient is None:
        return None
    elements = gradient.to_dense().reshape(-1)
    sample = elements[:: len(elements) // _SAMPLE | 1]
    wide = sample if sample.is_complex() else sample.double()
    return Gradient(wide.numpy(force=True).copy(), is_narrow)  # the next call adds to the gradient in place
