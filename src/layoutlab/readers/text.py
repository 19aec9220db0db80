"""Text files as people have them: UTF-8 or UTF-16, with any line ends, perhaps gzipped."""

import codecs
import gzip
import re
import zlib
from pathlib import Path

from layoutlab.errors import ModelError

LARGEST_TEXT = 1 << 30  # bytes, unpacked
GZIP = b"\x1f\x8b"
STRING = r'"(?:[^"\\\n]|\\.)*"'
_PARTS = re.compile(rf"{STRING}|[(\[{{]|[)\]}}]|,")


def read_text(path: Path, most: int = LARGEST_TEXT + 1) -> str:
    """Of its first `most` bytes."""
    try:
        with path.open("rb") as raw:
            is_packed = raw.read(2) == GZIP
            raw.seek(0)
            data = (gzip.GzipFile(fileobj=raw) if is_packed else raw).read(most)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ModelError(f"{path} is a damaged or cut-off gzip file ({error}).") from None
    except OSError as error:
        raise ModelError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > LARGEST_TEXT:
        raise ModelError(f"{path} holds more than {LARGEST_TEXT >> 30} GiB of text.")
    return decode(data)


def decode(data: bytes) -> str:
    """Bytes that are no UTF-8 can only be in names and comments, and are kept as escapes."""
    encoding = _wide_encoding(data) or "utf-8-sig"
    return (
        data.decode(encoding, errors="backslashreplace").replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")
    )


def _wide_encoding(data: bytes) -> str | None:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = data[:16:2], data[1:16:2]
    return "utf-16-le" if all(even) and odd == bytes(8) else "utf-16-be" if all(odd) and even == bytes(8) else None


def looks_like_text(start: bytes) -> bool:
    return start.startswith(GZIP) or not re.search(r"[\x00-\x08\x0e-\x1a]", decode(start))


def split_list(text: str) -> list[str]:
    """At the commas that are outside all brackets and strings."""
    items, depth, start = [], 0, 0
    for part in _PARTS.finditer(text):
        if part[0] == "," and depth == 0:
            items.append(text[start : part.start()].strip())
            start = part.end()
        depth += (part[0] in "([{") - (part[0] in ")]}")
    return [*items, text[start:].strip()] if items or text.strip() else []


def closing(text: str, start: int) -> int | None:
    """Just past the bracket that closes the one at `start`."""
    depth = 0
    for part in _PARTS.finditer(text, start):
        depth += (part[0] in "([{") - (part[0] in ")]}")
        if depth == 0:
            return part.end()
    return None
