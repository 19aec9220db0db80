"""Keeping a model's external data within its reach."""

import filecmp
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import Self

import onnx
from google.protobuf.message import EncodeError

from layoutlab.readers.onnx.external import locations, stored_tensors
from layoutlab.readers.onnx.types import as_text
from layoutlab.support.cleanup import removed_if_terminated
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.files import draft_of
from layoutlab.support.paths import user_path
from layoutlab.support.wording import listed

_LARGEST_FILE = (1 << 31) - 1
_LEAST_MOVED_OUT = 1 << 16  # bytes
_ALIGNMENT = 1 << 16  # at which a runtime can map the data


def find_data(model: Path | None, location: str | bytes) -> Path | None:
    """Find the real file of a model's external data, following links. None if it is absent, or out of its reach.

    ONNX allows only the model's folder. If the model is a link, as in Hugging Face's cache, either end's will do.
    """
    if model is None:
        return None
    try:
        data = user_path(model.parent / as_text(location)).resolve()
    except LayoutLabError:
        return None
    is_in_reach = any(map(data.is_relative_to, (model.parent.resolve(), model.resolve().parent)))
    return data if is_in_reach and data.is_file() else None


class DataFiles:
    """The files of weights beside a model that is being written. None is replaced, and a failure leaves no new one."""

    def __init__(self, original: Path | None, path: Path) -> None:
        self._original, self._path = original, path.resolve()
        self._made: list[Path] = []
        self._guards = ExitStack()
        self._referred: set[Path] = set()
        self.absent: list[str] = []
        self.notes: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *_: object) -> None:
        for file in self._made if error_type else ():
            file.unlink(missing_ok=True)
        self._guards.close()

    def serialised(self, model: onnx.ModelProto) -> bytes:
        """Give the model's own file, once all that it refers to lies beside that."""
        self._bring_along(model)
        try:
            data = model.SerializeToString()
            if len(data) <= _LARGEST_FILE:
                return data
        except EncodeError:  # some versions of protobuf enforce the limit themselves
            pass
        self._move_out(model)
        return model.SerializeToString()

    def _bring_along(self, model: onnx.ModelProto) -> None:
        entries = locations(model)
        distinct = dict.fromkeys(entry.value for entry in entries)
        found = {location: find_data(self._original, location) for location in distinct}
        self.absent = [as_text(location) for location, data in found.items() if data is None]
        self._referred = {self._path.parent / location for location in self.absent}
        far = {location: data for location, data in found.items() if data and data != find_data(self._path, location)}
        places = {location: self._copied(data).name for location, data in far.items()}
        for entry in (entry for entry in entries if entry.value in places):
            entry.value = places[entry.value]
        if places:
            self.notes.append(f"Its weights were copied to {listed(list(places.values()))}, beside it.")
        if self.absent:
            names = listed(list(map(repr, self.absent)))
            self.notes.append(f"It still refers to {names} for its weights, which must be put beside it.")

    def _names(self) -> Iterator[Path]:
        names = (self._path.with_name(f"{self._path.name}.data{number or ''}") for number in count())
        return (name for name in names if name not in self._referred and not name.is_symlink())

    def _copied(self, data: Path) -> Path:
        copy = next(name for name in self._names() if not name.exists() or filecmp.cmp(name, data, shallow=False))
        if not copy.exists():
            self._guards.enter_context(removed_if_terminated(copy))
            with draft_of(copy) as draft:
                shutil.copyfile(data, draft)
            self._made.append(copy)
        return copy

    def _move_out(self, model: onnx.ModelProto) -> None:
        """Move large weights to a data file. Reordered ones are made inside the model, which may not hold them all."""
        place = next(name for name in self._names() if not name.exists())
        self._guards.enter_context(removed_if_terminated(place))
        with draft_of(place) as draft, draft.open("wb") as file:
            for tensor in stored_tensors(model):
                if len(data := tensor.raw_data) >= _LEAST_MOVED_OUT:
                    offset = file.seek(-file.tell() % _ALIGNMENT, os.SEEK_CUR)
                    file.write(data)
                    onnx.external_data_helper.set_external_data(tensor, place.name, offset, len(data))
                    tensor.ClearField("raw_data")
        self._made.append(place)
        self.notes.append(f"Its reordered weights are in {place.name}, beside it, since one ONNX file holds 2 GiB.")
