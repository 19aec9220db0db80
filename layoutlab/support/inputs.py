"""The files that a result came from: so that no output replaces one, and a change to one is noticed."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from stat import S_ISREG
from typing import Literal, NamedTuple, TypeAlias

from layoutlab.support.errors import ModelError

Role: TypeAlias = Literal["model", "weights", "plan", "target", "feeds"]

# Hashing takes a millisecond or two for each MiB, and loading must not grow with the weights.
_MOST_HASHED_ON_LOADING = 8 << 20


class _Status(NamedTuple):
    """What the file system changes with any write. No program can set the last of these back."""

    size: int
    inode: int
    modified: int
    changed: int


@dataclass(frozen=True)
class InputFile:
    """A file that was read, or that one which was read refers to. It need not exist.

    `status` and `digest` are from the time of reading, where they were taken.
    """

    path: Path
    role: Role
    status: _Status | None = None
    digest: str | None = None

    def is_at(self, path: Path) -> bool:
        """Whether that path leads to this file, through any links."""
        with suppress(OSError, ValueError):
            return os.path.realpath(path) == os.path.realpath(self.path) or path.samefile(self.path)
        return False

    def has_changed(self) -> bool:
        if self.digest is not None:
            return _sha256(self.path) != self.digest
        return self.status is not None and _status(self.path) != self.status

    def sha256(self) -> str | None:
        """The SHA-256 of what was read; None for a large file that has changed since."""
        if self.digest is not None or self.status is None or self.has_changed():
            return self.digest
        digest = _sha256(self.path)
        return None if self.has_changed() else digest


def stamped(path: Path, role: Role) -> InputFile:
    """The file as it is now. Take this before reading it, so that a write in between counts as a change."""
    status = _status(path)
    is_hashed = role != "weights" and status is not None and status.size <= _MOST_HASHED_ON_LOADING
    return InputFile(path.absolute(), role, status, _sha256(path) if is_hashed else None)


def refuse_changed(files: Iterable[InputFile]) -> None:
    """Raise if a file has changed since it was read. A saved plan may, since all of it was read."""
    if changed := next((file for file in files if file.role != "plan" and file.has_changed()), None):
        raise ModelError(f"{changed.path} has changed since it was loaded. Load the model again.")


def digest_phrase(files: Iterable[InputFile], path: Path | None) -> str:
    """The SHA-256 of the model as it was read from `path`, or why there is none."""
    file = next((file for file in files if file.path == path), None)
    if file is None:
        return "none: the model is in no file"
    return file.sha256() or "not known: the file has changed since it was analysed"


def _status(path: Path) -> _Status | None:
    with suppress(OSError, ValueError):
        found = path.stat()
        if S_ISREG(found.st_mode):
            return _Status(found.st_size, found.st_ino, found.st_mtime_ns, found.st_ctime_ns)
    return None


def _sha256(path: Path) -> str | None:
    with suppress(OSError), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
    return None
