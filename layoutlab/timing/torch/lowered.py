"""A plan for ExecuTorch, lowered and run as a whole. Its runtime for Python is built without a profiler."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from layoutlab.backends.executorch.backend import PortableBackend
from layoutlab.backends.registry import backend_of
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds
from layoutlab.support.child import in_child
from layoutlab.support.errors import MeasureError
from layoutlab.support.progress import reached
from layoutlab.timing.measurement import Measurement, first_line, whole_runs
from layoutlab.timing.runnable import Runnable
from layoutlab.timing.torch.inputs import array_for, as_tensor, input_values
from layoutlab.timing.torch.models import planned_program, source_of
from layoutlab.writers.torch.weights import laid_out

RUNTIME = "ExecuTorch"


@dataclass(frozen=True)
class _LoweredCase:
    """A lowered program with its inputs. It pickles."""

    name: str
    program: bytes
    inputs: list[Any]
    threads: int | None
    notes: tuple[str, ...]

    @contextmanager
    def started(self) -> Iterator[tuple[Runnable, int]]:
        """With the number of threads that it runs on."""
        from executorch.extension.pybindings import portable_lib
        from executorch.runtime import Runtime

        before = portable_lib._threadpool_get_thread_count()
        threads = self.threads or before
        if threads != before:
            portable_lib._unsafe_reset_threadpool(threads)
        try:
            reached(f"loading {self.name}")
            try:
                program = Runtime.get().load_program(self.program)  # the method lives in the program's memory
                names = sorted(program.method_names)
                method = program.load_method("forward" if "forward" in names else names[0])
            except RuntimeError as error:
                raise MeasureError(f"{RUNTIME} cannot load {self.name}: {first_line(error)}") from None
            yield Runnable(lambda: method.execute(self.inputs), RUNTIME, notes=self.notes), threads
        finally:
            if threads != before:
                portable_lib._unsafe_reset_threadpool(before)


@contextmanager
def runnable(result: Result, feeds: Feeds | None, threads: int | None) -> Iterator[Runnable]:
    with _case(result, feeds, threads).started() as (run, _):
        yield run


def measure(result: Result, feeds: Feeds | None, threads: int | None) -> Measurement:
    case = _case(result, feeds, threads)
    try:
        times, used = in_child(RUNTIME, _time, case)
    except MeasureError as error:
        if not result.problems:
            raise
        raise MeasureError(f"{error} The plan predicts it: {result.problems[0].message}") from None
    notes = (*case.notes, "ExecuTorch is timed as a whole run: its runtime for Python tells nothing of single kernels.")
    return Measurement(result, f"{RUNTIME} {version('executorch')}", used, times, None, notes)


def _time(case: _LoweredCase) -> tuple[tuple[float, ...], int]:
    with case.started() as (run, threads):
        return whole_runs(run, RUNTIME, case.name), threads


def _case(result: Result, feeds: Feeds | None, threads: int | None) -> _LoweredCase:
    graph, program, notes = result.graph, result.graph.program, list[str]()
    if program.dialect == "lowered" and program.path is not None:
        tensors = {name: as_tensor(array_for(result, feeds, name)) for name in graph.inputs}
        inputs = [laid_out(tensor, result.dim_order(name) or ()) for name, tensor in tensors.items()]
        try:
            return _LoweredCase(program.name, program.path.read_bytes(), inputs, threads, ())
        except OSError as error:
            raise MeasureError(f"Cannot read {program.path} again: {error.strerror}.") from None
    reached(f"Lowering {program.name}")
    source = source_of(result)
    values = input_values(result, source, feeds)
    values |= {
        str(name): laid_out(values[str(name)], order) for name, order in result.changes.items() if name in values
    }
    buffer = _lowered(result, planned_program(result, source, notes))
    return _LoweredCase(program.name, buffer, list(values.values()), threads, tuple(notes))


def _lowered(result: Result, exported: Any) -> bytes:
    from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
    from executorch.exir import EdgeCompileConfig, EdgeProgramManager, to_edge, to_edge_transform_and_lower

    backend, program = backend_of(result.target), result.graph.program
    is_portable = isinstance(backend, PortableBackend)
    config = EdgeCompileConfig(_skip_dim_order=isinstance(backend, PortableBackend) and not backend.uses_dim_order)
    try:
        with warnings.catch_warnings(action="ignore"):
            if program.dialect == "edge":
                edge = EdgeProgramManager(exported, compile_config=config)
                edge = edge if is_portable else edge.to_backend(XnnpackPartitioner())
            elif is_portable:
                edge = to_edge(exported, compile_config=config)
            else:
                edge = to_edge_transform_and_lower(exported, partitioner=[XnnpackPartitioner()])
            return bytes(edge.to_executorch().buffer)
    except Exception as error:  # its passes' errors share no base class
        raise MeasureError(f"{RUNTIME} cannot lower {program.name}: {first_line(error)}") from None
