"""The model that ONNX Runtime is handed for a plan: the file as it is, or else its rewrite."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import onnx
from google.protobuf.message import EncodeError

from layoutlab.backends.onnxruntime.session import OnnxCase, require_runtime
from layoutlab.backends.onnxruntime.weights import fill_absent_weights
from layoutlab.graph.ir import Region
from layoutlab.graph.rules.control import call_function
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds, all_inputs
from layoutlab.readers.onnx.source import OnnxSource
from layoutlab.support.errors import MeasureError
from layoutlab.support.progress import reached
from layoutlab.support.wording import counted
from layoutlab.writers.onnx.graphs import Rewriter
from layoutlab.writers.onnx.model import read_again


def is_as_written(request: Request) -> bool:
    return request.strategy == "current" and not request.pins


@contextmanager
def case_of(planned: Result, level: str | None, feeds: Feeds | None, threads: int | None) -> Iterator[OnnxCase]:
    """`planned` is on the target `onnx`. The case's files last until the block ends."""
    require_runtime()
    graph, program = planned.graph, planned.graph.program
    folder = program.path and program.path.parent
    inputs = all_inputs(graph, feeds)
    random_inputs = tuple(name for name in inputs if feeds is None or name not in feeds.arrays)
    for name in filter(planned.pins.__contains__, graph.inputs):
        inputs[name] = inputs[name].transpose(planned.pins[name]).copy()
    reached(f"Preparing {program.name}")
    with tempfile.TemporaryDirectory(prefix="layoutlab-") as scratch:
        file = Path(scratch) / "model.onnx"
        filled = _write(planned, folder, file)
        notes = (f"{counted(filled, 'absent weight was', 'absent weights were')} filled at random.",) if filled else ()
        yield OnnxCase(program.name, file, folder, inputs, random_inputs, level, threads, notes)


def _write(planned: Result, folder: Path | None, file: Path) -> int:
    """Returns how many weights were made up."""
    program, whole = planned.graph.program, read_again(planned.graph)
    try:
        if is_as_written(planned.request):
            _take_our_names(program.body, "", whole)
        else:
            Rewriter(planned, whole, folder).rewrite()
        filled = fill_absent_weights(whole.model, folder)
        file.write_bytes(whole.model.SerializeToString())
    except EncodeError:
        raise MeasureError(f"With its weights {program.name} passes ONNX's limit of 2 GiB for one file.") from None
    except OSError as error:
        raise MeasureError(f"Cannot write a scratch copy of {program.name}: {error.strerror or error}.") from None
    return filled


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
