"""The user's `dynamic_shapes`: in the form that export needs, and as names for the symbols that export invents."""

import inspect
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import torch
from torch.export.dynamic_shapes import _tree_map_with_path

from layoutlab.readers.torch.holders import is_holder, tensors_in
from layoutlab.support.errors import ModelError, suggestion


class DynamicSizes:
    """The open axes of one call's tensors. An input that is not named is static.

    A holder's entry is either for every tensor in it, or a dict with one for each.
    """

    def __init__(self, module: torch.nn.Module, inputs: Any, given: Any) -> None:
        self._axes: dict[int, Any] = {}  # by the tensor's id
        self.for_export: dict[str, Any] | None = None
        if given is not None:
            call = inspect.signature(module.forward).bind(*inputs[0], **inputs[1])
            entries = _by_parameter(call.arguments, given)
            self.for_export = {
                name: self._entry(name, value, entries.get(name)) for name, value in call.arguments.items()
            }

    def _entry(self, name: str, value: Any, given: Any) -> Any:
        if given is None:
            return _tree_map_with_path(self._leaf, value, tree_name=name)
        if isinstance(value, dict) and isinstance(given, dict) and given.keys() <= value.keys():
            return {key: self._entry(name, each, given.get(key)) for key, each in value.items()}
        return _tree_map_with_path(self._leaf, value, given, tree_name=name)

    def _leaf(self, _: Any, value: Any, axes: Any = None) -> Any:
        if not is_holder(value):
            self._axes[id(value)] = axes
            return axes
        tensors = tensors_in(value)
        is_by_path = isinstance(axes, Mapping) and axes.keys() <= tensors.keys()
        return {path: self._leaf(_, tensor, axes.get(path) if is_by_path else axes) for path, tensor in tensors.items()}

    def names(self, exported: Any, values: Sequence[Any]) -> dict[str, str]:
        """The user's name for each symbol that has one. `values` are the flattened inputs."""
        placeholders = [node for node in exported.graph.nodes if node.op == "placeholder"]
        names: dict[str, str] = {}
        for node, value in zip(placeholders[len(placeholders) - len(values) :], values, strict=True):
            axes = self._axes.get(id(value)) if isinstance(value, torch.Tensor) else None
            for axis, dim in axes.items() if isinstance(axes, Mapping) else enumerate(axes or ()):
                if symbol := _symbol_for(dim, node.meta["val"].shape[axis]):
                    names.setdefault(symbol, (dim.root if hasattr(dim, "root") else dim).__name__)
        return names


def _by_parameter(parameters: Mapping[str, Any], given: Any) -> Mapping[str, Any]:
    known = ", ".join(parameters)
    if isinstance(given, list | tuple) and len(given) == len(parameters):
        return dict(zip(parameters, given, strict=True))
    if not isinstance(given, Mapping):
        raise ModelError(f"`dynamic_shapes` is a dict by input, or has one entry for each of {known}.")
    for name in given.keys() - parameters.keys():
        hint = suggestion(str(name), parameters)
        raise ModelError(f"`dynamic_shapes` names {name!r}, but the inputs are {known}.{hint}")
    return given


def spell_out_keywords(module: torch.nn.Module, kwargs: Mapping[str, Any]) -> None:
    """Make each input that `**kwargs` takes a named parameter, since export can give dynamic sizes only to those."""
    signature = inspect.signature(module.forward)
    if unnamed := [name for name in kwargs if name not in signature.parameters]:
        named = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
        added = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in unnamed]
        forward: Any = partial(module.forward)
        forward.__signature__ = signature.replace(parameters=[*named, *added])
        module.forward = forward


def _symbol_for(dim: Any, size: Any) -> str | None:
    """The symbol that stands for a named `Dim`, or for the one that it is derived from, as in `2 * half + 1`."""
    if not isinstance(dim, torch.export.Dim) or not isinstance(size, torch.SymInt):
        return None
    formula = size.node.expr
    if len(formula.free_symbols) != 1:
        return None
    (symbol,) = formula.free_symbols
    return str(symbol) if formula == getattr(dim, "fn", lambda root: root)(symbol) else None
