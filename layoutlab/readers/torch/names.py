"""The names that export would give a call's inputs and a module's weights, for a call that it did not trace."""

import inspect
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch.utils import _pytree as pytree

from layoutlab.readers.torch.holders import opened


def input_names(module: torch.nn.Module, args: Sequence[Any], kwargs: Mapping[str, Any]) -> tuple[str | None, ...]:
    """A name for each leaf of the opened inputs; None for a leaf that is no tensor."""
    named = [*zip(_positional_names(module.forward, len(args)), args, strict=True), *kwargs.items()]
    names, counts = list[str | None](), Counter[str]()
    for stem, value in named:
        for path, leaf in pytree.tree_leaves_with_path(opened(value)):
            name = _plain(stem + pytree.keystr(path))
            counts[name] += 1
            names.append((name if counts[name] == 1 else f"{name}__{counts[name]}") if torch.is_tensor(leaf) else None)
    return tuple(names)


def weight_names(module: torch.nn.Module) -> dict[str, str]:
    """The name of each parameter and buffer, by its path in the module."""
    parameters = {path: f"p_{_plain(path)}" for path, _ in module.named_parameters(remove_duplicate=False)}
    return parameters | {path: f"b_{_plain(path)}" for path, _ in module.named_buffers(remove_duplicate=False)}


def _positional_names(function: Any, count: int) -> list[str]:
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):  # a built-in function may have no signature
        parameters = []
    names = [each.name for each in parameters if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
    rest = next((each.name for each in parameters if each.kind is each.VAR_POSITIONAL), "args")
    return [*names, *(f"{rest}_{index}" for index in range(count - len(names)))][:count]


def _plain(path: str) -> str:
    return re.sub(r"[\W_]+", "_", path).strip("_").lower() or "input"
