"""Lowering a plan's program: that shows its copies, and gives the file that is timed as a whole."""

import warnings
from dataclasses import replace
from typing import Any

from layoutlab.backends.delegates.options import passes_of
from layoutlab.backends.registry import backend_of, solve
from layoutlab.graph.infer.analysis import analyse
from layoutlab.plan.reasons import Reason
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds
from layoutlab.readers.registry import read_program
from layoutlab.runtimes.executorch.delegated import best_rewrite
from layoutlab.runtimes.executorch.lowering import Toolchain
from layoutlab.runtimes.executorch.rewriting import moves_permutes, result_count
from layoutlab.runtimes.executorch.sessions import RUNTIME, LoweredExecutable
from layoutlab.runtimes.lowered import LoweredCopy, LoweredProgram
from layoutlab.runtimes.profile import ObservedCopy, paired
from layoutlab.runtimes.runtime import AFTER, Draft, Prepared, Settings, random_input_names
from layoutlab.runtimes.sessions import cause_of
from layoutlab.runtimes.torch_eager.feeding import Inputs, array_for, as_tensor, in_orders, inputs_of
from layoutlab.runtimes.torch_eager.originals import Originals
from layoutlab.support.errors import MeasureError
from layoutlab.support.progress import reached
from layoutlab.support.spans import Inline, Name, Text
from layoutlab.support.wording import format_bytes
from layoutlab.writers.torch.weights import laid_out

_WHOLE_RUNS = "ExecuTorch is timed as a whole run: its runtime for Python tells nothing of single kernels."


def prepare_lowered(result: Result, toolchain: Toolchain, settings: Settings) -> Prepared:
    """Lower the plan's program, unless its file is a lowered one."""
    program = result.graph.program
    if program.dialect == "lowered":
        return _from_file(result, settings)
    reached(f"Lowering {program.name}")
    originals = Originals(program)
    inputs = lowered_inputs(result, originals, settings.feeds)
    if program.dialect == "edge":
        prepared = Prepared(result, None)
        pte: bytes | None = _from_edge(result, toolchain, originals.planned_program(result))
    else:
        prepared, pte = _from_exported(result, toolchain, originals)
    if not toolchain.can_run or pte is None:
        no_time = f"{toolchain.title} has no runtime here, so it has no time."
        return replace(prepared, notes=(*originals.notes, *prepared.notes, no_time))
    executable = LoweredExecutable(program.name, pte, inputs.values, result_count(originals.present), settings.threads)
    notes = (*originals.notes, *prepared.notes, _WHOLE_RUNS)
    return replace(prepared, executable=executable, notes=notes, random_inputs=inputs.random)


def lowered_inputs(result: Result, originals: Originals, feeds: Feeds | None) -> Inputs:
    """Give the inputs as the plan's program takes them."""
    inputs = inputs_of(result.graph, originals, feeds).under(result)
    return Inputs(in_orders(inputs.values, inputs.converted), inputs.random)


def reason_for(copy: LoweredCopy, at: str | None) -> Reason:
    """Say what a copy of a lowered program is, and at which of the user's nodes."""
    place = "in the delegate" if copy.is_delegated else "as a portable kernel"
    beside = Text(", at or beside ", Name(at)) if at else ""
    return Reason(Text(f"{copy.op} of {format_bytes(copy.bytes)} runs {place}", beside), ())


def _from_file(result: Result, settings: Settings) -> Prepared:
    graph, path = result.graph, result.graph.program.path
    assert path is not None
    try:
        pte = path.read_bytes()
    except OSError as error:
        raise MeasureError(f"Cannot read {path} again: {error.strerror}.") from None
    tensors = {name: as_tensor(array_for(graph, settings.feeds, name)) for name in graph.inputs}
    inputs = {name: laid_out(tensor, result.dim_order(name) or ()) for name, tensor in tensors.items()}
    executable = LoweredExecutable(graph.program.name, pte, inputs, len(graph.outputs), settings.threads)
    return Prepared(result, executable, "", (_WHOLE_RUNS,), random_input_names(graph, settings.feeds))


def _from_exported(result: Result, toolchain: Toolchain, originals: Originals) -> tuple[Prepared, bytes | None]:
    if missing := toolchain.why_missing():
        raise MeasureError(missing)
    draft, notes = Draft(), list[Inline]()
    if moves_permutes(result):
        exported = best_rewrite(result, originals.exported, True, draft)
        result = _as_rewritten(result, exported)
        notes = ["A delegate lays out by its own pass, so this is the rewritten program.", *draft.notes]
    else:
        exported = originals.planned_program(result)
    lowered = draft.lowered.get(AFTER)
    if lowered is None or toolchain.for_measuring:
        lowered = toolchain.lower(exported, (*passes_of(result.request), *toolchain.for_measuring))
    prepared = Prepared(result, None, notes=(*notes, *lowered.notes), lowered=replace(lowered, pte=None))
    return replace(prepared, copies=_observed(result, lowered)), lowered.pte


def _as_rewritten(result: Result, exported: Any) -> Result:
    program = replace(read_program(exported), name=f"{result.graph.program.name}, rewritten")
    graph = analyse(program, {}, {name: result.graph.shapes[name] or () for name in result.graph.inputs})
    return solve(graph, Request(result.target, "current", options=result.request.options).at_sizes_of(graph))


def _observed(result: Result, lowered: LoweredProgram) -> tuple[ObservedCopy, ...]:
    """Pair a lowering's copies with the plan's. A pass may put one beside its node, so the rest go by size."""
    places = [copy.at if copy.at in result.graph.nodes else None for copy in lowered.copies]
    seen = [
        ObservedCopy(copy.op, "inserted", at, None, copy.bytes, None, reason_for(copy, at))
        for copy, at in zip(lowered.copies, places, strict=True)
    ]
    by_place = (lambda copy: (copy.at, copy.bytes), lambda copy: (copy.at, copy.bytes))
    return tuple(paired(result.all_copies, seen, by_place, (lambda copy: copy.bytes, lambda copy: copy.bytes)))


def _from_edge(result: Result, toolchain: Toolchain, exported: Any) -> bytes:
    """Lower an edge program here, since PyTorch cannot save one for a child process."""
    from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
    from executorch.exir import EdgeCompileConfig, EdgeProgramManager

    config = EdgeCompileConfig(**dict.fromkeys(toolchain.options, True))
    try:
        with warnings.catch_warnings(action="ignore"):
            edge = EdgeProgramManager(exported, compile_config=config)
            if backend_of(result.target).runs_as == "delegated":
                edge = edge.to_backend(XnnpackPartitioner())
            return bytes(edge.to_executorch().buffer)
    except Exception as error:  # its passes' errors share no base class
        raise MeasureError(f"{RUNTIME} cannot lower {result.graph.program.name}: {cause_of(error)}") from None
