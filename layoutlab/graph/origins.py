"""Where a node came from: the line of the user's code, and the modules around it."""

import re
import sys
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import PurePath
from typing import NamedTuple

_FRAME = re.compile(r'File "([^"\n]*)", line (\d{1,9})(?:, in ([^\n]*)|[^\n]*)(?:\n(?! *File ") +([^\n]*))?')
_INSTALLED = re.compile(r"(^|/)(site-packages|dist-packages|lib/python3[\w.]*)/")
# A user may have a folder called `torch` too, so outside an installation the framework is known by its own folders.
_FRAMEWORK = re.compile(
    r"-packages/(torch|executorch|jax|jaxlib|layoutlab)/"
    r"|(^|/)(torch/(nn|fx|ao|amp|autograd|export|onnx|utils|functional|overrides|_\w+)|jax/_src|executorch/exir)\b"
    r"|^<(eval_with_key|frozen )"
)
# As IPython, its kernel, Colab and marimo name a cell's code.
_CELL_FILE = re.compile(
    r"^<ipython-input-(?P<number>\d{1,9})-\w+>$|(ipykernel_\d+[/\\]|ipython-input-)(?P<hash>\d{1,4})\d*\.py$"
    r"|__marimo__cell_(?P<name>[A-Za-z0-9]{1,8})_\.py$"
)
_CELL_LABEL, _IN_CELL = re.compile(r"Cell (\[\d+\]|#\w+)"), ", line "
_PLACE = re.compile(rf"(.*)(?::|{_IN_CELL})([0-9]{{1,9}})", re.DOTALL)
_QUOTED_FOLDER = re.compile(r"""(["'])(?:/|[A-Za-z]:[/\\])\w[^"']*[/\\]""")
_HOME = re.compile(r"(?<![\w.)\]])(?:[A-Za-z]:)?[/\\]+(?:home|Users)[/\\]+[\w.-]+")
_LONGEST_TEXT = 160


class Frame(NamedTuple):
    """One call on a stack. `text` is the code on its line, where that is known."""

    file: str
    line: int
    text: str = ""
    function: str = ""

    def __str__(self) -> str:
        return place_name(file_label(self.file), self.line)


class SourceLine(NamedTuple):
    """What a stack says of a node, under the names of `Node`'s fields."""

    source: str | None = None
    source_text: str | None = None
    library_line: str | None = None


def place_name(file: str, line: int) -> str:
    """Name a line as it is shown: `model.py:12`, or `Cell [8], line 25`."""
    return f"{file}{_IN_CELL}{line}" if _CELL_LABEL.fullmatch(file) else f"{file}:{line}"


def split_place(place: str) -> tuple[str, int | None]:
    """The file and line that `place_name` was given. The line is None for any other text."""
    found = _PLACE.fullmatch(place)
    return (found[1], int(found[2])) if found else (place, None)


def place_in_any_process(place: str) -> str:
    """A place without its folders, and without its cell's number, which only the notebook's own process knows."""
    file, line = split_place(place)
    return f"cell:{line}" if _CELL_LABEL.fullmatch(file) else PurePath(place).name


def file_label(path: str) -> str:
    """`Cell [8]` for the name under which a notebook compiled that cell; any other path as it is.

    A cell of another process, as in an exported file, has no number here, and gets the start of its hash.
    """
    shell = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    if (number := getattr(getattr(shell, "compile", None), "_filename_map", {}).get(path)) is not None:
        return f"Cell [{number}]"
    if found := _CELL_FILE.search(path):
        return f"Cell [{found['number']}]" if found["number"] else f"Cell #{found['hash'] or found['name']}"
    return path


def without_home(code: str) -> str:
    """A line of code without the folders of the absolute paths in it, which tend to hold the user's name."""
    return _HOME.sub("~", _QUOTED_FOLDER.sub(r"\1.../", code))


def lines_to_change(frames: Sequence[Frame]) -> tuple[Frame, ...]:
    """The line to change, and after it the line in a library that it leads to, if any. The outermost frame is first.

    That is the innermost frame of the user's own code; or else of an installed library; or else of the framework.
    """
    callers = [frame for frame in frames if not _is_framework(frame.file)] or frames
    own = [frame for frame in callers if not _is_installed(frame.file)] or callers
    return tuple(dict.fromkeys([*own[-1:], *callers[-1:]]))


def line_of(frames: Sequence[Frame]) -> SourceLine:
    """The `lines_to_change` of a stack, as a node holds them."""
    return _source_line(lines_to_change(frames))


def line_in(stack_trace: str) -> SourceLine:
    """The same, from a stack as Python's `traceback` prints it."""
    return _source_line(_lines_to_change_in(stack_trace))


@lru_cache(maxsize=1024)  # of frames and not of their names, since a cell that runs again gets another number
def _lines_to_change_in(stack_trace: str) -> tuple[Frame, ...]:
    return lines_to_change(stack_in(stack_trace))


def _source_line(lines: Sequence[Frame]) -> SourceLine:
    if not lines:
        return SourceLine()
    text = without_home(lines[0].text.strip()[:_LONGEST_TEXT])
    return SourceLine(str(lines[0]), text or None, str(lines[1]) if lines[1:] else None)


def stack_in(stack_trace: str) -> list[Frame]:
    """The frames of a printed stack, outermost first."""
    return [Frame(file, int(line), text, function) for file, line, function, text in _FRAME.findall(stack_trace)]


def frames_in(stack_trace: str) -> list[Frame]:
    """The frames of a printed stack that are not the framework's own, outermost first."""
    return [frame for frame in stack_in(stack_trace) if not _is_framework(frame.file)]


def is_users(path: str) -> bool:
    """Whether a file is the user's own, and no library's."""
    return not (_is_framework(path) or _is_installed(path))


def scope_of(module_paths: Iterable[str]) -> tuple[str, ...]:
    """A node's module scope, from each enclosing module's full dotted path, outermost first."""
    paths = [path for path in module_paths if path]
    return tuple(path.removeprefix(f"{outer}.") for outer, path in pairwise(["", *paths]))


@lru_cache(maxsize=1024)
def _is_framework(file: str) -> bool:
    return _FRAMEWORK.search(file.replace("\\", "/")) is not None


def _is_installed(file: str) -> bool:
    return _INSTALLED.search(file.replace("\\", "/")) is not None
