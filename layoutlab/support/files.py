"""Writing files without ever leaving half of one."""

import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from layoutlab.support.errors import LayoutLabError


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A file to write, which replaces `path` in one step if all goes well, and is removed if not."""
    is_stream = path.exists() and not path.is_file() and not path.is_dir()  # a pipe or a device must not be replaced
    place = Path(tempfile.gettempdir()) / "layoutlab" if is_stream else path.resolve()
    draft = place.with_name(f".{secrets.token_hex(4)}.tmp{place.suffix}")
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
    finally:
        with suppress(OSError):
            draft.unlink()


def write_whole(path: Path, data: bytes) -> None:
    with draft_of(path) as draft:
        draft.write_bytes(data)
