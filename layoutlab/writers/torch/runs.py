"""Calling an exported program several times in eager PyTorch, and keeping all that a caller could see."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch.utils import _pytree as pytree

from layoutlab.writers.outcome import difference
from layoutlab.writers.torch.inputs import Values, as_call, as_declared, declared_inputs
from layoutlab.writers.torch.weights import stored_tensors


class Seen(NamedTuple):
    """After one call: its results, its inputs, and each weight that any call so far has written to."""

    results: list[Any]
    inputs: dict[str, Any]
    state: dict[str, Any]


class Runner:
    """A program of our own, whose state can be put back to that of `pristine`, which is never run."""

    def __init__(self, exported: Any, pristine: Mapping[str, Any]) -> None:
        self.declared, self._exported, self._pristine = declared_inputs(exported), exported, pristine
        self._module, self._state = exported.module(check_guards=False), stored_tensors(exported)
        self._versions = {name: tensor._version for name, tensor in self._state.items()}
        # Batch norm's kernel writes to its statistics without counting a version.
        self._buffers = set(exported.graph_signature.buffers)

    def call(self, values: Values) -> Any:
        arguments, options = as_call(self._exported, values)
        with torch.no_grad():
            return self._module(*arguments, **options)

    def observe(self, values: Values, seed: int = 0) -> Seen:
        """It runs on copies of the values, and leaves the user's random numbers alone."""
        fed = as_declared(self.declared, values)
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            results = pytree.tree_leaves(self.call(fed))
        state = {name: as_array(tensor) for name, tensor in self._written().items()}
        return Seen(list(map(as_array, results)), {name: as_array(value) for name, value in fed.items()}, state)

    def reset(self) -> None:
        with torch.no_grad():
            for name, tensor in self._written().items():
                tensor.copy_(self._pristine[name])

    def _written(self) -> dict[str, Any]:
        return {
            name: tensor
            for name, tensor in self._state.items()
            if tensor._version != self._versions[name]
            or (name in self._buffers and tensor.dim() == 1 and not torch.equal(tensor, self._pristine[name]))
        }


def first_difference(wanted: Seen, got: Seen, pristine: Mapping[str, Any]) -> str | None:
    """What differs and how, as a clause."""
    if how := difference(wanted.results, got.results):
        return f"a result {how}"
    for name, value in wanted.inputs.items():
        if how := difference(value, got.inputs[name]):
            return f"the input {name!r} afterwards {how}"
    for name in dict.fromkeys([*wanted.state, *got.state]):
        values = (seen.state[name] if name in seen.state else as_array(pristine[name]) for seen in (wanted, got))
        if how := difference(*values):
            return f"the state {name!r} afterwards {how}"
    return None


def as_array(value: Any) -> Any:
    """A copy of a tensor. NumPy lacks some narrow floats, so those are given to it as it can hold them."""
    if not isinstance(value, torch.Tensor):
        return value
    if value.is_floating_point() and value.dtype not in (torch.float16, torch.float32, torch.float64):
        wide = value.float()
        value = torch.where(wide.isfinite(), wide.clamp(-65504, 65504), wide).half()
    return value.detach().resolve_conj().resolve_neg().numpy().copy()
