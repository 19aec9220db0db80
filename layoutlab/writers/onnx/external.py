"""Keeping a model's external data within its reach."""

import filecmp
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import onnx

from layoutlab.support.files import draft_of
from layoutlab.support.wording import listed


def _tensors(message: onnx.ModelProto | onnx.GraphProto | onnx.FunctionProto) -> Iterator[onnx.TensorProto]:
    if isinstance(message, onnx.ModelProto):
        yield from _tensors(message.graph)
        yield from (tensor for function in message.functions for tensor in _tensors(function))
        return
    yield from getattr(message, "initializer", ())
    for sparse in getattr(message, "sparse_initializer", ()):
        yield from (sparse.values, sparse.indices)
    for attribute in (attribute for node in message.node for attribute in node.attribute):
        yield from [attribute.t] * attribute.HasField("t") + list(attribute.tensors)
        yield from _tensors(attribute.g) if attribute.HasField("g") else ()


@contextmanager
def data_beside(model: onnx.ModelProto, folder: Path | None, path: Path, notes: list[str]) -> Iterator[None]:
    """For a model that goes to another folder, copy its data there. No file is replaced, and a failure leaves none."""
    entries = [entry for tensor in _tensors(model) for entry in tensor.external_data if entry.key == "location"]
    places, made, absent = dict[str, str](), list[Path](), list[str]()
    try:
        for location in dict.fromkeys(entry.value for entry in entries):
            data = folder and "\0" not in location and (folder / location).resolve()
            if not folder or not data or not data.is_relative_to(folder.resolve()) or not data.is_file():
                absent.append(repr(location))
            elif not path.resolve().parent.samefile(folder):
                places[location] = _copied(data, path.resolve(), made).name
        for entry in entries:
            entry.value = places.get(entry.value, entry.value)
        notes += [f"Its weights were copied to {listed(list(places.values()))}, beside it."] * bool(places)
        notes += [f"It still refers to {listed(absent)} for its weights, which must be put beside it."] * bool(absent)
        yield
    except BaseException:
        for file in made:
            file.unlink(missing_ok=True)
        raise


def _copied(data: Path, model: Path, made: list[Path]) -> Path:
    names = (model.with_name(f"{model.name}.data{number or ''}") for number in count())
    copy = next(name for name in names if not name.exists() or filecmp.cmp(name, data, shallow=False))
    if not copy.exists():
        made.append(copy)
        with draft_of(copy) as draft:
            shutil.copyfile(data, draft)
    return copy
