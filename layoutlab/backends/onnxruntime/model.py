"""The model that ONNX Runtime is handed for a plan: the file as it is, or else its rewrite."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import onnx
from google.protobuf.message import DecodeError

from layoutlab.backends.onnxruntime.session import OnnxCase, require_runtime
from layoutlab.backends.onnxruntime.weights import fill_absent_weights
from layoutlab.graph.ir import Program, Region
from layoutlab.graph.rules.control import call_function
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds, all_inputs
from layoutlab.readers.onnx.program import build_program
from layoutlab.readers.onnx.source import OnnxSource
from layoutlab.support.errors import MeasureError
from layoutlab.support.progress import reached
from layoutlab.support.wording import counted
from layoutlab.writers.onnx.graphs import Rewriter

_LARGEST_FILE = (1 << 31) - 1


def is_as_written(request: Request) -> bool:
    return request.strategy == "current" and not request.pins


@contextmanager
def case_of(planned: Result, level: str | None, feeds: Feeds | None, threads: int | None) -> Iterator[OnnxCase]:
    """`planned` is on the target `onnx`. The case's files last until the block ends."""
    require_runtime()
    graph, program = planned.graph, planned.graph.program
    folder = program.path and program.path.parent
    inputs = all_inputs(graph, feeds)
    made_up = tuple(name for name in inputs if feeds is None or name not in feeds.arrays)
    for name in inputs.keys() & planned.pins.keys():
        inputs[name] = inputs[name].transpose(planned.pins[name]).copy()
    reached(f"Preparing {program.name}")
    with tempfile.TemporaryDirectory(prefix="layoutlab-") as scratch:
        file = Path(scratch) / "model.onnx"
        filled = _write(planned, folder, file)
        notes = (f"{counted(filled, 'absent weight was', 'absent weights were')} filled at random.",) if filled else ()
        yield OnnxCase(program.name, file, folder, inputs, made_up, level, threads, notes)


def _write(planned: Result, folder: Path | None, file: Path) -> int:
    """Returns how many weights were made up."""
    program = planned.graph.program
    again = _read_again(program, folder)
    assert isinstance(again.source, OnnxSource)
    model = again.source.model
    if is_as_written(planned.request):
        _take_our_names(again.body, "", again.source)
    else:
        Rewriter(planned, again.source, folder).rewrite()
    filled = fill_absent_weights(model, folder)
    if model.ByteSize() > _LARGEST_FILE:
        raise MeasureError(f"With its weights {program.name} passes ONNX's limit of 2 GiB for one file.")
    try:
        file.write_bytes(model.SerializeToString())
    except OSError as error:
        raise MeasureError(f"Cannot write a scratch copy of {program.name}: {error.strerror or error}.") from None
    return filled


def _read_again(program: Program, folder: Path | None) -> Program:
    """From a copy of the model that can be changed, with the weights that loading passed over."""
    assert isinstance(program.source, OnnxSource)
    try:
        data = program.path.read_bytes() if program.path else program.source.model.SerializeToString()
        again = build_program(onnx.ModelProto.FromString(data), program.name, folder)
    except (OSError, DecodeError) as error:
        raise MeasureError(f"Cannot read {program.path} again: {error}.") from None
    now, then = ([(node.name, node.op, node.operands) for node in each.body.walk()] for each in (again, program))
    if now != then:
        raise MeasureError(f"{program.name} has changed since it was loaded. Load it again.")
    return again


def _take_our_names(region: Region, key: str, source: OnnxSource) -> None:
    """A file may leave nodes unnamed, and use one name in two branches. A profile knows a kernel only by its name."""
    graph, own = source.graphs[key]
    sparse = (each.values for each in graph.sparse_initializer)
    values: list[onnx.TensorProto | onnx.ValueInfoProto] = [*graph.initializer, *sparse]
    values += [*graph.input, *graph.value_info]
    for value in values:
        value.name = own.get(value.name) or value.name
    for output, name in zip(graph.output, region.results, strict=True):
        output.name = name
    for node in region.nodes:
        proto = source.nodes[node.name].proto
        proto.name = node.name
        proto.input[:] = [name or "" for name in node.operands[: len(proto.input)]]
        proto.output[:] = [name or "" for name in node.results[: len(proto.output)]]
        for inner in () if node.rule is call_function else node.regions:
            _take_our_names(inner, f"{node.name}/{inner.name}", source)
