"""Writing files without ever leaving half of one."""

import secrets
from pathlib import Path

from layoutlab.errors import LayoutLabError


def is_same_file(path: Path, other: Path | None) -> bool:
    return other is not None and path.exists() and other.exists() and path.samefile(other)


def write_output(path: Path, data: bytes, model: Path | None) -> None:
    """For a file that the user named, which must not be the model that it is about."""
    try:
        if is_same_file(path, model):
            raise LayoutLabError(f"{path} is the model itself. Choose another name.")
        write_whole(path, data)
    except OSError as error:
        raise LayoutLabError(f"Cannot write {path}: {error.strerror}.") from error


def write_whole(path: Path, data: bytes) -> None:
    """Replace `path` in one step, so that a failed write leaves the old file intact."""
    path = path.resolve()
    if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
        path.write_bytes(data)
        return
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
