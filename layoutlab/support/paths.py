"""Paths from the user, and from files that name other files."""

import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from layoutlab.support.errors import LayoutLabError
from layoutlab.support.wording import printable

_SHOWN = 120


def user_path(path: object, error_type: type[LayoutLabError] = LayoutLabError) -> Path:
    """A path that can be asked about without an error: its file is there, or is simply absent.

    A leading `~` is a home folder where there is one of that name, and otherwise part of the file's name.
    """
    if not isinstance(path, str | os.PathLike):
        raise error_type(f"A path is needed, not a {type(path).__name__}.")
    text = os.fsdecode(path)
    if not text:
        raise error_type("The path is empty.")
    try:
        file = Path(os.path.expanduser(text))  # noqa: PTH111  (pathlib's raises for an unknown user)
        whole = file.absolute()  # raises if the working folder is gone
        with suppress(FileNotFoundError, NotADirectoryError):
            whole.stat()
    except ValueError:
        raise error_type(f"Cannot use the path {_shown(text)}: no file's name can hold its characters.") from None
    except OSError as error:
        raise error_type(f"Cannot use the path {_shown(text)}: {error.strerror}.") from None
    return file


def shortest_names(paths: Iterable[str]) -> dict[str, str]:
    """Map each path to its file's name, with only as many folders as tell it from the others.

    This is all of a path that may go into what we write, since the rest tends to hold the user's name.
    """
    parts = {path: PureWindowsPath(path).parts or (path,) for path in paths}  # it splits at either kind of slash
    endings = Counter(own[-length:] for own in set(parts.values()) for length in range(1, len(own) + 1))

    def shortest(own: tuple[str, ...]) -> str:
        length = next((length for length in range(1, len(own)) if endings[own[-length:]] == 1), len(own))
        return "/".join(filter(None, (part.strip("\\") for part in own[-length:])))

    return {path: shortest(own) for path, own in parts.items()}


def _shown(text: str) -> str:
    return printable(text if len(text) <= _SHOWN else f"{text[:_SHOWN]}...")
