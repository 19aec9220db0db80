"""Finding the compiled parts of a model, wherever its code keeps them."""

from typing import Any

from layoutlab.readers.torch.compiled import Compiler, Region, any_compiler_of
from layoutlab.readers.torch.private.copying import Copier


def regions_in(copy: object) -> list[Region]:
    """List the compiled parts of a private copy."""
    finder = _Finder()
    finder.whole(copy)
    return list(finder.regions.values())


def compilers_in(model: object) -> tuple[Compiler, ...]:
    """Give the settings of each compiled part of the user's own model."""
    finder = _Finder()
    finder.whole(model)
    return tuple(finder.compilers.values())


class _Finder(Copier):
    def __init__(self) -> None:
        super().__init__(share_memory=True, stand_ins={})
        self.regions: dict[int, Region] = {}
        self.compilers: dict[int, Compiler] = {}

    def copy(self, value: Any) -> Any:
        if type(value) is Region:
            self.regions[id(value)] = value
        elif callable(value) and (compiler := any_compiler_of(value)) is not None:
            self.compilers[id(value)] = compiler
        return super().copy(value)
