"""The names of the modules that a run calls, and of their weights. Nothing here keeps a module alive."""

from __future__ import annotations

import weakref
from dataclasses import dataclass
from typing import Any

import torch


@dataclass(eq=False)
class ModuleName:
    """A module's class, and its path in the largest known module that holds it, which is its `root`."""

    module: weakref.ref[Any]
    type: str
    path: str = ""
    root: ModuleName | None = None
    size: int = 0


class Modules:
    """Paths start in the main model, which is the given one or else the largest. Others start with their class."""

    def __init__(self, main: Any | None = None) -> None:
        self._names: dict[int, ModuleName] = {}
        self._weights: dict[int, tuple[ModuleName, str]] = {}
        self._largest: ModuleName | None = None
        self._given: ModuleName | None = None
        self._given = self.name_of(main)

    def name_of(self, module: Any) -> ModuleName | None:
        known = self._names.get(id(module))
        if known and known.module() is module:
            return known
        if not isinstance(module, torch.nn.Module):
            return None
        root = self._names[id(module)] = ModuleName(weakref.ref(module), type(module).__name__)
        for path, inner in torch.nn.Module.named_modules(module):
            name = self._names.get(id(inner))
            if name is None or name.module() is not inner:
                name = self._names[id(inner)] = ModuleName(weakref.ref(inner), type(inner).__name__)
            if self._given is None or name.root is not self._given:
                name.path, name.root = ".".join(part for part in path.split(".") if part != "_orig_mod"), root
            root.size += 1
            with torch._C.DisableTorchFunction():
                for key, weight in (*inner._parameters.items(), *inner._buffers.items()):
                    if weight is not None:
                        self._weights.setdefault(weight._cdata, (name, key))
        if self._largest is None or root.size > self._largest.size:
            self._largest = root
        return root

    def path_of(self, name: ModuleName) -> str:
        if name.root is None or name.root is (self._given or self._largest):
            return name.path
        return f"{name.root.type}.{name.path}".rstrip(".")

    def weights(self) -> dict[int, str]:
        """The name of each parameter and buffer, by the address by which the profiler knows it."""
        return {address: f"{self.path_of(name)}.{key}".lstrip(".") for address, (name, key) in self._weights.items()}
