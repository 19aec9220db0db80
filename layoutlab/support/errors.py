"""The errors that bad input causes."""

from collections.abc import Iterable
from difflib import get_close_matches


class LayoutLabError(Exception):
    """The base of every error that bad input causes."""


class ModelError(LayoutLabError):
    """A file holds no graph that can be read."""


class TargetError(LayoutLabError):
    """A target is unknown, or its description is wrong."""


class PinError(LayoutLabError):
    """A pin names nothing, or cannot hold."""


class BuildError(LayoutLabError):
    """A builder was asked for something that makes no graph."""


class RunError(LayoutLabError):
    """A built graph cannot run on what it was fed."""


class WriteError(LayoutLabError):
    """A plan cannot be written into its model."""


class FeedError(LayoutLabError):
    """The user's inputs cannot be read, or do not fit the model."""


class MeasureError(LayoutLabError):
    """A real runtime is missing, or cannot load or run a model."""


class CrashError(LayoutLabError):
    """A native runtime ended its process. `stage` is the progress that it last reported."""

    def __init__(self, message: str, stage: str | None = None) -> None:
        super().__init__(message)
        self.stage = stage


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, with a leading space; empty if none is near."""
    nearest = get_close_matches(name, list(known), n=1)
    return f" Did you mean {nearest[0]!r}?" if nearest else ""
