"""The options of the target `inductor`, which are added to those that the module was compiled with."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from layoutlab.plan.options import Options
from layoutlab.support.errors import LayoutLabError


@dataclass(frozen=True)
class InductorOptions(Options):
    """Inductor's settings of these names. None leaves one as the module and the process have it."""

    layout_optimization: bool | None = None
    freezing: bool | None = None

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        for name, value in given.items():
            if not isinstance(value, bool | None):
                raise LayoutLabError(f"`{name}` is True or False, not {value!r}.")
        return cls(**given)

    @property
    def for_compile(self) -> dict[str, bool]:
        """Those that go in `torch.compile`'s `options`. Freezing does not: only the global setting has an effect."""
        return {name: value for name, value in self.given.items() if name != "freezing"}

    @property
    def caveat(self) -> str:
        settings = [f"torch._inductor.config.{name} = {value}" for name, value in self.given.items()]
        return f"compile it with {' and '.join(settings)}" if settings else ""
