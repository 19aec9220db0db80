"""Writing an ONNX file: read it again, and rewrite it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import onnx
from google.protobuf.message import DecodeError, EncodeError

from layoutlab.graph.ir import Program
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.result import Result
from layoutlab.readers.onnx.program import build_program
from layoutlab.readers.onnx.source import OnnxSource
from layoutlab.support.errors import WriteError
from layoutlab.support.files import draft_of
from layoutlab.support.inputs import refuse_changed
from layoutlab.support.progress import reached
from layoutlab.tensor.types import TensorType
from layoutlab.writers.onnx.external import DataFiles
from layoutlab.writers.onnx.graphs import Rewriter


class DraftFile(NamedTuple):
    """A rewritten model under a temporary name, with what its user should know."""

    path: Path
    notes: list[str]
    lacks_weights: bool


@contextmanager
def drafted(graph: TypedGraph, result: Result, path: Path) -> Iterator[DraftFile]:
    """Write a graph's model with a plan applied. It takes the name `path` if the block ends without an error."""
    reached("Rewriting")
    original, whole = graph.program.path, read_again(graph)
    with DataFiles(original, path) as data, draft_of(path) as draft:
        try:
            notes = Rewriter(result, whole, original).rewrite()
            draft.write_bytes(data.serialised(whole.model))
        except EncodeError:
            raise WriteError("Nothing was written, because a part of the model passes ONNX's limit of 2 GiB.") from None
        del whole  # whoever checks the draft needs the memory
        yield DraftFile(draft, [*notes, *data.notes], bool(data.absent))


def read_again(graph: TypedGraph) -> OnnxSource:
    """Read a copy that can be changed, with the weights that loading passed over. Raises if the model has changed."""
    program, source = graph.given.program, graph.program.source
    assert isinstance(source, OnnxSource)
    try:
        data = source.model.SerializeToString() if program.path is None else program.path.read_bytes()
        model = onnx.ModelProto.FromString(data)
    except (OSError, DecodeError, EncodeError) as error:
        raise WriteError(f"Cannot read {program.path or program.name} again: {error}.") from None
    refuse_changed(program.files)
    again = build_program(model, program.name, program.path and program.path.parent)
    if program.path is None and _outline(again) != _outline(program):  # a file's own stamp tells of a change to it
        raise WriteError(f"{program.name} has changed since it was loaded. Load the model again.")
    assert isinstance(again.source, OnnxSource)
    return again.source


def _outline(program: Program) -> object:
    """Give all that a plan rests on."""

    def with_values(types: Mapping[str, TensorType]) -> dict[str, object]:
        return {
            name: (each, None if each.content is None else str(each.content.tolist())) for name, each in types.items()
        }

    nodes = [(node.name, node.op, node.operands, node.results, node.attributes) for node in program.body.walk()]
    return nodes, program.body.results, program.declared, with_values(program.weights)
