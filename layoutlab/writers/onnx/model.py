"""Writing an ONNX file: read it again, rewrite it, and compare the two before the new one takes its name."""

from collections.abc import Mapping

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
from layoutlab.writers.onnx.checking import compare_runs
from layoutlab.writers.onnx.external import DataFiles
from layoutlab.writers.onnx.graphs import Rewriter
from layoutlab.writers.outcome import Job, Outcome


def write_onnx(result: Result, written: Result, job: Job) -> Outcome:
    """`written` is the plan to apply, and `result` the user's own, by whose graph the inputs are made up."""
    program, source = result.graph.program, result.graph.program.source
    assert isinstance(source, OnnxSource)
    reached("Rewriting")
    folder = program.path and program.path.parent
    whole, outcome = read_again(result.graph), Outcome()
    with DataFiles(folder, job.path) as data, draft_of(job.path) as draft:
        try:
            outcome.notes += Rewriter(written, whole, folder).rewrite()
            draft.write_bytes(data.serialised(whole.model))
        except EncodeError:
            raise WriteError("Nothing was written, because a part of the model passes ONNX's limit of 2 GiB.") from None
        del whole  # the runtime needs the memory
        outcome.notes += data.notes
        if job.verify and data.absent:
            outcome.unverified = "The results were not compared, because the model's weights are absent."
        elif job.verify:
            compare_runs(result, program.path or source.model.SerializeToString(), draft, job, outcome)
    return outcome


def read_again(graph: TypedGraph) -> OnnxSource:
    """A copy that can be changed, with the weights that loading passed over. Raises if the model has changed."""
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
    """All that a plan rests on."""

    def with_values(types: Mapping[str, TensorType]) -> dict[str, object]:
        return {
            name: (each, None if each.content is None else str(each.content.tolist())) for name, each in types.items()
        }

    nodes = [(node.name, node.op, node.operands, node.results, node.attributes) for node in program.body.walk()]
    return nodes, program.body.results, program.declared, with_values(program.weights)
