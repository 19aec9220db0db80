"""Where a node came from: the line of the user's code, and the modules around it."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

_FRAME = re.compile(r'File "([^"\n]*)", line (\d{1,9})[^\n]*(?:\n(?! *File ") +([^\n]*))?')
_INSTALLED = re.compile(r"(^|/)(site-packages|dist-packages|lib/python3[\w.]*)/")
# A user may have a folder called `torch` too, so outside an installation the framework is known by its own folders.
_FRAMEWORK = re.compile(
    r"-packages/(torch|executorch|jax|jaxlib|layoutlab)/"
    r"|(^|/)(torch/(nn|fx|ao|amp|autograd|export|onnx|utils|functional|overrides|_\w+)|jax/_src|executorch/exir)\b"
    r"|^<(eval_with_key|frozen )"
)
_LONGEST_TEXT = 160


class Frame(NamedTuple):
    """One call on a stack. `text` is the code on its line, where that is known."""

    file: str
    line: int
    text: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class SourceLine(NamedTuple):
    """What a stack says of a node, under the names of `Node`'s fields."""

    source: str | None = None
    source_text: str | None = None
    library_line: str | None = None


def line_of(frames: Sequence[Frame]) -> SourceLine:
    """The line to change, from a stack whose outermost frame is first.

    That is the innermost frame of the user's own code; or else of an installed library; or else of the framework.
    """
    if not frames:
        return SourceLine()
    callers = [frame for frame in frames if not _is_framework(frame.file)] or frames
    own = [frame for frame in callers if not _is_installed(frame.file)] or callers
    in_library = None if callers[-1] == own[-1] else str(callers[-1])
    return SourceLine(str(own[-1]), own[-1].text.strip()[:_LONGEST_TEXT] or None, in_library)


@lru_cache(maxsize=1024)
def line_in(stack_trace: str) -> SourceLine:
    """The line to change, from a stack as Python's `traceback` prints it."""
    return line_of([Frame(file, int(line), text) for file, line, text in _FRAME.findall(stack_trace)])


def frames_in(stack_trace: str) -> list[Frame]:
    """The frames of a printed stack that are not the framework's own, outermost first."""
    return [Frame(file, int(line), text) for file, line, text in _FRAME.findall(stack_trace) if not _is_framework(file)]


def scope_of(module_paths: Iterable[str]) -> tuple[str, ...]:
    """A node's module scope, from each enclosing module's full dotted path, outermost first."""
    paths = [path for path in module_paths if path]
    return tuple(path.removeprefix(f"{outer}.") for outer, path in pairwise(["", *paths]))


@lru_cache(maxsize=1024)
def _is_framework(file: str) -> bool:
    return _FRAMEWORK.search(file.replace("\\", "/")) is not None


def _is_installed(file: str) -> bool:
    return _INSTALLED.search(file.replace("\\", "/")) is not None
