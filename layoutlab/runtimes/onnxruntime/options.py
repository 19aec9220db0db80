"""The options of the target `onnxruntime`."""

from dataclasses import dataclass

from layoutlab.plan.options import Options
from layoutlab.plan.request import Request
from layoutlab.support.errors import LayoutLabError, suggestion

_LEVELS = ("disabled", "basic", "extended", "all")


@dataclass(frozen=True)
class SessionOptions(Options):
    """How far ONNX Runtime optimises the graph. None is its default."""

    optimization_level: str | None = None

    def __post_init__(self) -> None:
        if (level := self.optimization_level) is not None and level not in _LEVELS:
            raise LayoutLabError(
                f"There is no optimisation level called {level!r}.{suggestion(str(level), _LEVELS)} "
                f"Use {', '.join(_LEVELS)}."
            )

    @property
    def caveat(self) -> str:
        level = self.optimization_level
        return "" if level in (None, "all") else f"to be run at ONNX Runtime's optimisation level {level!r}"


def level_of(request: Request) -> str | None:
    return SessionOptions.of(request.options).optimization_level
