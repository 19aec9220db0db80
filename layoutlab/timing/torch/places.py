"""Where in the user's model a run has got to, written into the profile as marks.

Hooks and torch function modes would tell that too, but modules leave their fused paths when they notice one.
"""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple

import torch

from layoutlab.graph.origins import Frame, line_of

MARK = "layoutlab mark "
_TORCH = Path(torch.__file__).parent
_MODULES, _MODULE_CALLS = str(_TORCH / "nn" / "modules"), str(_TORCH / "nn" / "modules" / "module.py")
_MACHINERY = (f"{_TORCH}{os.sep}", f"{Path(__file__).parents[2]}{os.sep}", "<frozen ")


class Place(NamedTuple):
    """A line being run, with its callers and its module. `printed` is how much had been printed by then."""

    frames: tuple[Frame, ...]
    module: str | None
    printed: int

    @property
    def source(self) -> str | None:
        return line_of(self.frames).source


@contextmanager
def marking(module: Any | None, printed: Callable[[], int]) -> Iterator[list[Place]]:
    """Each mark is an empty event, whose name ends in its place's index."""
    paths = {id(each): path for path, each in module.named_modules()} if module is not None else {}
    stack: list[tuple[FrameType, str | None]] = []
    places: list[Place] = []

    def mark() -> None:
        frames = tuple(Frame(frame.f_code.co_filename, frame.f_lineno) for frame, _ in stack)
        with torch.autograd.profiler.record_function(f"{MARK}{len(places)}"):
            places.append(Place(frames, stack[-1][1] if stack else None, printed()))

    def on_line(frame: FrameType, event: str, _: object) -> Any:
        if event == "return" and stack:
            stack.pop()
        mark()
        return on_line

    def on_call(frame: FrameType, event: str, _: object) -> Any:
        if not _is_the_models(frame.f_code.co_filename):
            return None
        outer = stack[-1][1] if stack else None
        is_forward = frame.f_code.co_name == "forward"
        stack.append((frame, (paths.get(id(frame.f_locals.get("self")), outer) or None) if is_forward else outer))
        return on_line

    earlier = sys.gettrace()
    sys.settrace(on_call)
    try:
        yield places
    finally:
        sys.settrace(earlier)


def _is_the_models(file: str) -> bool:
    return file != _MODULE_CALLS if file.startswith(_MODULES) else not file.startswith(_MACHINERY)
