"""The files in which a model keeps weights outside itself."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import onnx

from layoutlab.graph.ir import Program
from layoutlab.readers.onnx.source import OnnxSource
from layoutlab.readers.onnx.types import as_text
from layoutlab.support.inputs import InputFile, stamped

_LOCATION_KEY = onnx.StringStringEntryProto(key="location").SerializeToString()


def stored_tensors(message: onnx.ModelProto | onnx.GraphProto | onnx.FunctionProto) -> Iterator[onnx.TensorProto]:
    """Every initializer and attribute that is a tensor, in subgraphs and functions too."""
    if isinstance(message, onnx.ModelProto):
        yield from stored_tensors(message.graph)
        for function in message.functions:
            yield from stored_tensors(function)
        return
    attributes = [attribute for node in message.node for attribute in node.attribute]
    if isinstance(message, onnx.GraphProto):
        yield from message.initializer
        for sparse in message.sparse_initializer:
            yield from (sparse.values, sparse.indices)
    else:
        attributes += message.attribute_proto
    for attribute in attributes:
        yield from attribute.tensors
        if attribute.HasField("t"):
            yield attribute.t
        if attribute.HasField("sparse_tensor"):
            yield from (attribute.sparse_tensor.values, attribute.sparse_tensor.indices)
        if attribute.HasField("g"):
            yield from stored_tensors(attribute.g)


def locations(model: onnx.ModelProto) -> list[onnx.StringStringEntryProto]:
    """The entries that name a file, from the model's folder."""
    return _locations_of(stored_tensors(model))


def _locations_of(tensors: Iterable[onnx.TensorProto]) -> list[onnx.StringStringEntryProto]:
    return [entry for tensor in tensors for entry in tensor.external_data if entry.key == "location"]


def data_files(program: Program, path: Path) -> tuple[InputFile, ...]:
    """The files of weights that the model at `path` refers to. If that is a link, they may lie beside either end."""
    assert isinstance(program.source, OnnxSource)
    model = program.source.model
    entries = _locations_of(model.graph.initializer)
    if model.SerializeToString().count(_LOCATION_KEY) > len(entries):  # far quicker than visiting every node
        entries = locations(model)
    names = dict.fromkeys(as_text(entry.value) for entry in entries)
    folders = dict.fromkeys((path.absolute().parent, path.resolve().parent))
    return tuple(stamped(folder / name, "weights") for folder in folders for name in names)
