"""An ONNX model with a plan applied. Each tensor is stored with its axes in the planned order."""

from pathlib import Path

import onnx
from google.protobuf.message import DecodeError

from layoutlab.backends.registry import find_target
from layoutlab.plan.result import Result
from layoutlab.readers.onnx.program import build_program
from layoutlab.readers.onnx.source import OnnxSource
from layoutlab.support.errors import WriteError
from layoutlab.support.files import draft_of
from layoutlab.writers.onnx.checking import compare_runs
from layoutlab.writers.onnx.external import data_beside
from layoutlab.writers.onnx.graphs import Rewriter
from layoutlab.writers.outcome import Job, Outcome

_LARGEST_FILE = (1 << 31) - 1


def write_onnx(result: Result, job: Job) -> Outcome:
    path, verify = job.path, job.verify
    program, source = result.graph.program, result.graph.program.source
    assert isinstance(source, OnnxSource)
    if result.target.text != find_target("onnx").text:
        raise WriteError(
            f"An ONNX file can say only a plan for the target 'onnx', and this one is for {result.target.name!r}."
        )
    model, folder = _whole(source, program.path), program.path and program.path.parent
    again = build_program(model, program.name, folder)
    if [(n.name, n.op, n.operands) for n in again.body.walk()] != [
        (n.name, n.op, n.operands) for n in program.body.walk()
    ]:
        raise WriteError(f"{program.name} has changed since it was loaded. Load it again.")
    assert isinstance(again.source, OnnxSource)
    rewriter = Rewriter(result, again.source, folder)
    outcome = Outcome(rewriter.rewrite())
    with data_beside(model, folder, path, outcome.notes), draft_of(path) as draft:
        if model.ByteSize() > _LARGEST_FILE:
            raise WriteError("With its reordered weights the model passes ONNX's limit of 2 GiB for one file.")
        draft.write_bytes(model.SerializeToString())
        if verify:
            compare_runs(result, program.path or source.model.SerializeToString(), draft, outcome)
    return outcome


def _whole(source: OnnxSource, path: Path | None) -> onnx.ModelProto:
    """A copy that can be changed, with the weights that loading passed over."""
    try:
        return onnx.ModelProto.FromString(source.model.SerializeToString() if path is None else path.read_bytes())
    except (OSError, DecodeError) as error:
        raise WriteError(f"Cannot read {path} again: {error}.") from None
