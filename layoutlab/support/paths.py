"""Paths from the user, and from files that name other files."""

import os
from contextlib import suppress
from pathlib import Path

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


def _shown(text: str) -> str:
    return printable(text if len(text) <= _SHOWN else f"{text[:_SHOWN]}...")
