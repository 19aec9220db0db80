"""A plan for ExecuTorch: the copies in its real lowering, and the time of a whole run, which is all that shows."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from typing import Any

from layoutlab.backends.delegates.backend import DelegateBackend
from layoutlab.backends.delegates.observed import LoweredCopy, LoweredProgram
from layoutlab.backends.executorch.runtime import RUNTIME, loaded_method, on_threads
from layoutlab.backends.registry import backend_of, solve
from layoutlab.graph.infer.analysis import analyse
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds
from layoutlab.readers.registry import read_program
from layoutlab.support.child import in_child
from layoutlab.support.errors import MeasureError
from layoutlab.support.progress import reached
from layoutlab.support.wording import format_bytes
from layoutlab.timing.measurement import Measurement, first_line, whole_runs
from layoutlab.timing.profile import ObservedCopy, paired
from layoutlab.timing.runnable import Runnable
from layoutlab.timing.torch.inputs import array_for, as_tensor, input_values
from layoutlab.timing.torch.models import filled_program, planned_program, source_of
from layoutlab.writers.outcome import AFTER, Outcome
from layoutlab.writers.torch import lowering_for
from layoutlab.writers.torch.delegated import best_rewrite
from layoutlab.writers.torch.weights import laid_out


@dataclass(frozen=True)
class _LoweredCase:
    """A lowered program with its inputs. It pickles."""

    name: str
    program: bytes
    inputs: list[Any]
    threads: int | None

    @contextmanager
    def started(self) -> Iterator[tuple[Runnable, int]]:
        """With the number of threads that it runs on."""
        with on_threads(self.threads) as threads:
            reached(f"loading {self.name}")
            try:
                method = loaded_method(self.program)
            except RuntimeError as error:
                raise MeasureError(f"{RUNTIME} cannot load {self.name}: {first_line(error)}") from None
            yield Runnable(lambda: method(self.inputs), RUNTIME), threads


@contextmanager
def runnable(result: Result, feeds: Feeds | None, threads: int | None) -> Iterator[Runnable]:
    pte, name = _lowered(result)[1], result.graph.program.name
    with _LoweredCase(name, pte or b"", inputs_for(result, feeds), threads).started() as (run, _):
        yield run


def measure(result: Result, feeds: Feeds | None, threads: int | None) -> Measurement:
    (found, pte), backend = _lowered(result), backend_of(result.target)
    if isinstance(backend, DelegateBackend) and not backend.delegate.can_run:
        return replace(found, notes=(*found.notes, f"{backend.delegate.title} has no runtime here, so it has no time."))
    case = _LoweredCase(result.graph.program.name, pte or b"", inputs_for(result, feeds), threads)
    try:
        times, used = in_child(RUNTIME, _time, case)
    except MeasureError as error:
        if not result.problems:
            raise
        raise MeasureError(f"{error} The plan predicts it: {result.problems[0].message}") from None
    notes = (
        *found.notes,
        "ExecuTorch is timed as a whole run: its runtime for Python tells nothing of single kernels.",
    )
    return replace(found, runtime=f"{RUNTIME} {version('executorch')}", threads=used, times=times, notes=notes)


def _time(case: _LoweredCase) -> tuple[tuple[float, ...], int]:
    with case.started() as (run, threads):
        return whole_runs(run, RUNTIME, case.name), threads


def inputs_for(result: Result, feeds: Feeds | None) -> list[Any]:
    if result.graph.program.dialect == "lowered":
        tensors = {name: as_tensor(array_for(result, feeds, name)) for name in result.graph.inputs}
        return [laid_out(tensor, result.dim_order(name) or ()) for name, tensor in tensors.items()]
    values = input_values(result, source_of(result), feeds)
    return [
        laid_out(value, result.changes[name]) if name in result.changes else value for name, value in values.items()
    ]


def _lowered(result: Result) -> tuple[Measurement, bytes | None]:
    """All but the times, and the file to run."""
    program, backend, outcome = result.graph.program, backend_of(result.target), Outcome()
    if program.dialect == "lowered" and program.path is not None:
        try:
            return Measurement(result), program.path.read_bytes()
        except OSError as error:
            raise MeasureError(f"Cannot read {program.path} again: {error.strerror}.") from None
    reached(f"Lowering {program.name}")
    if program.dialect == "edge":
        pte = _from_edge(result, planned_program(result, source_of(result), outcome.notes))
        return Measurement(result, notes=tuple(outcome.notes)), pte
    toolchain, options = lowering_for(result)
    assert toolchain is not None
    if missing := toolchain.why_missing():
        raise MeasureError(missing)
    if isinstance(backend, DelegateBackend) and result.strategy in ("propagate", "optimal"):
        original = filled_program(result, source_of(result), outcome.notes)
        exported = best_rewrite(result, backend.delegate, original, True, outcome)
        result = _as_rewritten(result, exported)
        outcome.notes.insert(0, "A delegate lays out by its own pass, so this is the program that `rewrite` writes.")
    else:
        exported = planned_program(result, source_of(result), outcome.notes)
    lowered = outcome.lowered.get(AFTER)
    if lowered is None or toolchain.for_measuring:
        lowered = toolchain.lower(exported, (*options, *toolchain.for_measuring))
    notes = (*outcome.notes, *lowered.notes)
    return Measurement(
        result, notes=notes, lowered=replace(lowered, pte=None), seen=_seen(result, lowered)
    ), lowered.pte


def _as_rewritten(result: Result, exported: Any) -> Result:
    program = replace(read_program(exported), name=f"{result.graph.program.name}, rewritten")
    graph = analyse(program, {}, {name: result.graph.shapes[name] or () for name in result.graph.inputs})
    return solve(graph, Request(result.target, "current", passes=result.request.passes).at_sizes_of(graph))


def _seen(result: Result, lowered: LoweredProgram) -> tuple[ObservedCopy, ...]:
    """A pass puts a conversion beside the node that needs it, so one that is not at its node is paired by size."""
    seen = [_as_seen(result, copy) for copy in lowered.copies]
    by_place = (lambda copy: (copy.at, copy.bytes), lambda copy: (copy.at, copy.bytes))
    return tuple(paired(result.all_copies, seen, by_place, (lambda copy: copy.bytes, lambda copy: copy.bytes)))


def _as_seen(result: Result, copy: LoweredCopy) -> ObservedCopy:
    node = result.graph.nodes.get(copy.at or "")
    place = "in the delegate" if copy.is_delegated else "as a portable kernel"
    why = f"{copy.op} of {format_bytes(copy.bytes)} runs {place}" + (f", at or beside {node}" if node else "")
    return ObservedCopy(copy.op, "inserted", node.name if node else None, None, copy.bytes, None, why)


def _from_edge(result: Result, exported: Any) -> bytes:
    """PyTorch cannot save an edge program for a child, so it is lowered here."""
    from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
    from executorch.exir import EdgeCompileConfig, EdgeProgramManager

    config = EdgeCompileConfig(_skip_dim_order="_skip_dim_order" in lowering_for(result)[1])
    try:
        with warnings.catch_warnings(action="ignore"):
            edge = EdgeProgramManager(exported, compile_config=config)
            if isinstance(backend_of(result.target), DelegateBackend):
                edge = edge.to_backend(XnnpackPartitioner())
            return bytes(edge.to_executorch().buffer)
    except Exception as error:  # its passes' errors share no base class
        raise MeasureError(f"{RUNTIME} cannot lower {result.graph.program.name}: {first_line(error)}") from None
