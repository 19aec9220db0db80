"""The file of a timing that is no single trace: a measured plan's tables, or the traces of several ranks."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct

from layoutlab.support.errors import ModelError
from layoutlab.support.text_files import read_text
from layoutlab.trace.events import Trace
from layoutlab.trace.files.opening import read_json
from layoutlab.trace.files.saved import encoded, read_saved, write_json

KIND = "layoutlab timing"
VERSION = 1


class SavedMeasurement(Struct):
    """A measured plan: its JSON `record`, its text, and the text of its saved plan."""

    record: dict[str, Any]
    headline: str
    facts: list[tuple[str, str]]
    plan: str


class _Header(Struct):
    kind: str
    version: int


class _File(_Header, omit_defaults=True):
    measurement: SavedMeasurement | None = None
    ranks: dict[str, Raw] = {}


def save_timing(path: Path, content: SavedMeasurement | Mapping[str, Trace]) -> None:
    if isinstance(content, SavedMeasurement):
        file = _File(KIND, VERSION, measurement=content)
    else:
        file = _File(KIND, VERSION, ranks={name: Raw(encoded(trace)) for name, trace in content.items()})
    write_json(path, msgspec.json.encode(file))


def is_saved_timing(path: Path) -> bool:
    try:
        return bool(re.match(rf'\s*\{{\s*"kind"\s*:\s*"{KIND}"', read_text(path, 256)))
    except ModelError:
        return False


def read_timing(path: Path) -> SavedMeasurement | dict[str, Trace]:
    return read_json(path, _read)


def _read(data: bytes | bytearray) -> SavedMeasurement | dict[str, Trace]:
    if (version := msgspec.json.decode(data, type=_Header).version) > VERSION:
        raise ModelError(f"was saved by a newer layoutlab, in version {version} of the format. Upgrade layoutlab.")
    file = msgspec.json.decode(data, type=_File)
    if not (file.measurement or file.ranks):
        raise ModelError("is damaged: it holds no timing.")
    return file.measurement or {name: read_saved(bytes(raw)) for name, raw in file.ranks.items()}
