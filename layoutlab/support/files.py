"""Writing files without ever leaving half of one, or a temporary one, behind."""

import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from layoutlab.support.cleanup import remove, removed_if_terminated
from layoutlab.support.errors import LayoutLabError


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Give a private temporary folder, which is removed after the block, or when the process is terminated."""
    try:
        folder = Path(tempfile.gettempdir(), f"layoutlab-{secrets.token_hex(8)}")
    except OSError as error:
        raise LayoutLabError(f"Cannot make a temporary folder: {error.strerror}.") from error
    with _temporary(folder):
        try:
            folder.mkdir(mode=0o700)
        except OSError as error:
            raise LayoutLabError(f"Cannot make a temporary folder in {folder.parent}: {error.strerror}.") from error
        yield folder


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Give a file to write, which replaces `path` in one step if all goes well, and is removed if not."""
    is_stream = path.exists() and not path.is_file() and not path.is_dir()  # a pipe or a device must not be replaced
    with ExitStack() as stack:
        place = stack.enter_context(scratch_folder()) / path.name if is_stream else path.resolve()
        draft = place.with_name(f".{secrets.token_hex(4)}.tmp{place.suffix}")
        stack.enter_context(_temporary(draft))
        try:
            yield draft
            if is_stream:
                path.write_bytes(draft.read_bytes())
            else:
                if place.is_file():
                    shutil.copymode(place, draft)
                draft.replace(place)
        except OSError as error:
            raise LayoutLabError(f"Cannot write {path}: {error.strerror or error}.") from error


def write_whole(path: Path, data: bytes) -> None:
    """Write a file in one step."""
    with draft_of(path) as draft:
        draft.write_bytes(data)


@contextmanager
def _temporary(path: Path) -> Iterator[None]:
    with removed_if_terminated(path):
        try:
            yield
        finally:
            remove(path)
