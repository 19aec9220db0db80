"""The model that ONNX Runtime is handed for a plan: the file as it is, or else its rewrite."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import onnx
from google.protobuf.message import EncodeError

from layoutlab.graph.ir import Region
from layoutlab.graph.rules.control import call_function
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import all_inputs
from layoutlab.readers.onnx.external import locations
from layoutlab.readers.onnx.source import OnnxSource
from layoutlab.runtimes.onnxruntime.inputs import pinned_orders
from layoutlab.runtimes.onnxruntime.sessions import OnnxExecutable
from layoutlab.runtimes.onnxruntime.weights import fill_absent_weights
from layoutlab.runtimes.runtime import Settings, random_input_names
from layoutlab.support.errors import MeasureError
from layoutlab.support.files import scratch_folder
from layoutlab.support.progress import reached
from layoutlab.support.wording import counted
from layoutlab.writers.onnx.external import find_data
from layoutlab.writers.onnx.graphs import Rewriter
from layoutlab.writers.onnx.model import read_again


@contextmanager
def executable_of(
    planned: Result, level: str | None, settings: Settings, applied: Result | None = None
) -> Iterator[tuple[OnnxExecutable, tuple[str, ...]]]:
    """Write a plan on `onnx` to a scratch file, which lasts until the block ends. Gives notes with it.

    `applied` is the plan to write in its place, if that is another: the one that holds for every input.
    """
    graph, program = planned.graph, planned.graph.program
    inputs, random_inputs = all_inputs(graph, settings.feeds), random_input_names(graph, settings.feeds)
    reached(f"Preparing {program.name}")
    with scratch_folder() as scratch:
        file = scratch / "model.onnx"
        filled, data_folder = _write(read_again(graph), applied or planned, file)
        notes = (f"{counted(filled, 'absent weight was', 'absent weights were')} filled at random.",) if filled else ()
        orders, threads = pinned_orders(planned), settings.threads
        yield OnnxExecutable(program.name, file, inputs, random_inputs, orders, data_folder, level, threads), notes


def _write(whole: OnnxSource, planned: Result, file: Path) -> tuple[int, Path | None]:
    """Write the model. Returns how many weights were filled at random, and the folder of the other external ones."""
    program = planned.graph.program
    try:
        if planned.strategy == "current" and not planned.pins:
            _take_our_names(program.body, "", whole)
        else:
            Rewriter(planned, whole, program.path).rewrite()
        filled = fill_absent_weights(whole.model, program.path)
        data_folder = _follow_links(whole.model, program.path)
        file.write_bytes(whole.model.SerializeToString())
    except EncodeError:
        raise MeasureError(f"With its weights {program.name} passes ONNX's limit of 2 GiB for one file.") from None
    except OSError as error:
        raise MeasureError(f"Cannot write a scratch copy of {program.name}: {error.strerror or error}.") from None
    return filled, data_folder


def _follow_links(model: onnx.ModelProto, path: Path | None) -> Path | None:
    """Name each data file by where it really lies, in the folder that is returned. The runtime follows no link out."""
    entries = locations(model)
    files = {location: find_data(path, location) for location in {entry.value for entry in entries}}
    real = {location: file for location, file in files.items() if file is not None}
    if not real:
        return None
    folder = Path(os.path.commonpath([file.parent for file in real.values()]))
    for entry in entries:
        entry.value = real[entry.value].relative_to(folder).as_posix()
    return folder


def _take_our_names(region: Region, key: str, source: OnnxSource) -> None:
    """Give the nodes our names, by which a profile knows its kernels. A file may leave some out, or use one twice."""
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
