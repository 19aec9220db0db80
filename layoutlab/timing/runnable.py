"""A plan made runnable."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


def _nothing() -> None:
    return None


@dataclass(frozen=True)
class Runnable:
    """A call without arguments that runs a plan once in its runtime, waits for it, and returns the model's results.

    `reset` undoes what a run leaves behind, and a race calls it untimed. `notes` say what stood in for what.
    """

    run: Callable[[], Any]
    runtime: str
    reset: Callable[[], None] = _nothing
    notes: tuple[str, ...] = ()

    def __call__(self) -> Any:
        return self.run()
