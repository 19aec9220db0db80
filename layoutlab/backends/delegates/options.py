"""The options of a delegate's lowering."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from layoutlab.plan.options import Options
from layoutlab.plan.request import Request
from layoutlab.support.errors import LayoutLabError


@dataclass(frozen=True)
class LoweringOptions(Options):
    """The names of ExecuTorch's opt-in passes to run before partitioning."""

    passes: tuple[str, ...] = ()

    @classmethod
    def parse(cls, given: Mapping[str, Any]) -> Self:
        if isinstance(passes := given["passes"], str) or not isinstance(passes, Iterable):
            raise LayoutLabError(f"`passes` is a list of names, not {passes!r}.")
        return cls(tuple(map(str, passes)))


def passes_of(request: Request) -> tuple[str, ...]:
    return LoweringOptions.of(request.options).passes
