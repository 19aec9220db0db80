"""Opening a file of any kind of trace, or a folder with one for each rank."""

import gzip
import json
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import msgspec

from layoutlab.support.errors import ModelError
from layoutlab.support.gc import collector_paused
from layoutlab.support.progress import reached
from layoutlab.support.text_files import GZIP, read_text
from layoutlab.support.wording import format_bytes, printable
from layoutlab.trace.events import Trace
from layoutlab.trace.files.onnxruntime_profile import read_onnxruntime_profile
from layoutlab.trace.files.saved import KIND, read_saved
from layoutlab.trace.files.torch_profile import read_torch_profile

_Content = TypeVar("_Content")
LARGEST_TRACE = 2 << 30  # bytes, unpacked
_START = 1 << 16
_PIECE = 1 << 16
_READERS: tuple[tuple[str, Callable[[bytes | bytearray], Trace]], ...] = (
    (rf'\A\s*\{{\s*"kind"\s*:\s*"{KIND}"', read_saved),
    (r'\A\s*\[.*?"cat"\s*:\s*"(Session|Node)"', read_onnxruntime_profile),
    (r'\A\s*\{.*?"(traceEvents|schemaVersion|deviceProperties)"\s*:|\A\s*\[\s*\{.*?"ph"\s*:', read_torch_profile),
)


def is_trace(path: Path) -> bool:
    """Whether a file begins as a trace or a saved run does, or a folder holds such files. It reads only the start."""
    if path.is_dir():
        return bool(_traces_in(path))
    try:
        return _reader_of(read_text(path, _START)) is not None
    except ModelError:  # a cut file is still a trace, and reading it says what is wrong
        return path.name.endswith(".json.gz") and path.is_file()


def read_trace(path: Path) -> Trace:
    """Read a trace of PyTorch's profiler, a profile of ONNX Runtime, or a saved run."""

    def read(data: bytes | bytearray) -> Trace:
        start = data[:_START].decode(errors="replace")
        if reader := _reader_of(start) or (read_torch_profile if b'"traceEvents"' in data else None):
            return reader(data)
        raise ModelError("is no trace of PyTorch's profiler, no profile of ONNX Runtime, and no saved run.")

    return read_json(path, read)


def read_json(path: Path, reader: Callable[[bytes | bytearray], _Content]) -> _Content:
    """Hand a file's JSON to `reader` as UTF-8, and say why if the file is too large, cut short or damaged."""
    data = _unpacked(path)
    if (encoding := json.detect_encoding(bytes(data[:4]))) != "utf-8":
        data = bytearray(data.decode(encoding, "replace").encode())
    reached(f"Parsing {path.name}")
    try:
        with collector_paused():
            try:
                return reader(data)
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                if "utf-8" not in str(error).lower():
                    raise
                return reader(data.decode(errors="replace").encode())  # the profiler writes names as it finds them
    except ModelError as error:
        raise ModelError(f"{path} {error}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        if "truncated" in str(error) or not data[-_START:].rstrip().endswith((b"}", b"]")):
            raise ModelError(f"{path} is cut short, as when a program ends before its trace is written.") from None
        raise ModelError(f"{path} is damaged: {printable(str(error))}.") from None


def read_ranks(folder: Path) -> dict[str, Trace]:
    """Read the traces in a folder, by file name and in the order of their ranks."""
    files = _traces_in(folder)
    if not files:
        raise ModelError(f"{folder} holds no trace. Those end in .json or .json.gz.")
    traces = {file.name: read_trace(file) for file in files}
    return dict(sorted(traces.items(), key=lambda item: (item[1].rank is None, item[1].rank or 0)))


def _traces_in(folder: Path) -> list[Path]:
    files = sorted((*folder.glob("*.json"), *folder.glob("*.json.gz")))
    return [file for file in files if file.is_file() and is_trace(file)]


def _reader_of(start: str) -> Callable[[bytes | bytearray], Trace] | None:
    return next((reader for pattern, reader in _READERS if re.search(pattern, start, re.DOTALL)), None)


def _unpacked(path: Path) -> bytearray:
    """Unpack in one pass, unless the file's end announces too much: then measure it without holding it."""
    too_large = ModelError(
        f"{path} holds more than {format_bytes(LARGEST_TRACE)} unpacked, which is the limit. Profile fewer steps."
    )
    data = bytearray()
    try:
        with path.open("rb") as raw:
            is_packed, size = raw.read(2) == GZIP, raw.seek(0, 2)
            raw.seek(max(0, size - 4))
            announced = int.from_bytes(raw.read(4), "little") if is_packed else size
            raw.seek(0)
            file = gzip.GzipFile(fileobj=raw) if is_packed else raw
            if announced > LARGEST_TRACE and file.seek(LARGEST_TRACE) and file.read(1):
                raise too_large
            file.seek(0)
            while piece := file.read(_PIECE):
                data += piece
                if len(data) > LARGEST_TRACE:
                    raise too_large
                reached(f"Reading {path.name}: {raw.tell() / size:.0%}")
    except EOFError:
        raise ModelError(f"{path} is cut short, as when a program ends before its trace is written.") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise ModelError(f"{path} is a damaged gzip file ({error}).") from None
    except OSError as error:
        raise ModelError(f"Cannot read {path}: {error.strerror}.") from None
    return data
