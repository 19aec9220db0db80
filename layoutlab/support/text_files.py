"""Text files as people have them: UTF-8 or UTF-16, with any line ends, perhaps gzipped."""

import gzip
import json
import re
import zlib
from pathlib import Path

from layoutlab.support.errors import ModelError

LARGEST_UNPACKED = 1 << 30  # bytes of text, of a graph's JSON, or of one array
GZIP = b"\x1f\x8b"


def read_text(path: Path, most: int | None = None) -> str:
    """Read the text of a file, or of its first `most` bytes."""
    return decode(unpacked(path, most))


def unpacked(path: Path, most: int | None = None) -> bytes:
    try:
        with path.open("rb") as raw:
            is_packed = raw.read(2) == GZIP
            raw.seek(0)
            file = gzip.GzipFile(fileobj=raw) if is_packed else raw
            # Seeking measures the text without holding it.
            if most is None and file.seek(LARGEST_UNPACKED) and file.read(1):
                raise ModelError(f"{path} holds more than {LARGEST_UNPACKED >> 30} GiB of text.")
            file.seek(0)
            return file.read(most or -1)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ModelError(f"{path} is a damaged or cut-off gzip file ({error}).") from None
    except OSError as error:
        raise ModelError(f"Cannot read {path}: {error.strerror}.") from error


def decode(data: bytes, errors: str = "backslashreplace") -> str:
    """Decode Unicode text. In a model, invalid bytes can only be in names and comments, and are kept as escapes."""
    text = data.decode(json.detect_encoding(data), errors)
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def unfenced(text: str) -> str:
    """Remove the Markdown fence that a text was pasted with. Lines keep their numbers."""
    found = re.fullmatch(r"(\s*+)```\w*(\n.*)```\s*", text, re.DOTALL)
    return found[1] + found[2] if found else text


def looks_like_text(start: bytes) -> bool:
    return start.startswith(GZIP) or not re.search(r"[\x00-\x08\x0e-\x1a]", decode(start))
