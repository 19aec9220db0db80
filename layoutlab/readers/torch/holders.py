"""Objects that hold tensors but that `torch.export` cannot look into, such as a language model's cache."""

import copy
from collections.abc import Iterable, Iterator, Mapping
from types import ModuleType
from typing import Any

import torch
from torch.utils import _pytree as pytree

_DEEPEST = 8  # attributes and items to follow from a holder or a module


def is_holder(leaf: Any) -> bool:
    """Whether this leaf of the inputs or results is an object that export would refuse. It may hold no tensor yet."""
    known = torch.SymInt | torch.SymFloat | torch.SymBool | torch.ScriptObject | int | float | str
    return _attributes(leaf) is not None and not isinstance(leaf, known)


def opened(tree: Any) -> Any:
    """The tree with each holder replaced by the dict of its tensors."""
    return pytree.tree_map(lambda leaf: tensors_in(leaf) if is_holder(leaf) else leaf, tree)


def tensors_in(holder: Any) -> dict[str, torch.Tensor]:
    """A holder's tensors, each once, by their paths of attributes and indices."""
    return {"_".join(path): value for path, value in _reachable([holder]) if isinstance(value, torch.Tensor)}


def with_tensors(holder: Any, tensors: Mapping[str, torch.Tensor]) -> Any:
    """A copy of `holder` that holds these in place of its own."""
    return copy.deepcopy(holder, {id(own): tensors[path] for path, own in tensors_in(holder).items()})


def _attributes(value: Any) -> dict[str, Any] | None:
    """The attributes of a plain object; None for code, a module or a tensor."""
    if isinstance(value, torch.Tensor | ModuleType) or callable(value):
        return None
    found = getattr(value, "__dict__", None)
    return found if isinstance(found, dict) else None


def _reachable(roots: Iterable[Any]) -> Iterator[tuple[tuple[str, ...], Any]]:
    seen: set[int] = set()

    def visit(path: tuple[str, ...], value: Any) -> Iterator[tuple[tuple[str, ...], Any]]:
        if id(value) in seen or isinstance(value, int | float | str | None):
            return
        seen.add(id(value))
        yield path, value
        if len(path) < _DEEPEST:
            for key, child in _children(value):
                yield from visit((*path, str(key)), child)

    for root in roots:
        yield from visit((), root)


def _children(value: Any) -> list[tuple[Any, Any]]:
    if isinstance(value, list | tuple):
        return list(enumerate(value))
    return list((value if isinstance(value, dict) else _attributes(value) or {}).items())
