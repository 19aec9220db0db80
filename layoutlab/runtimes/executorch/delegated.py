"""The programs that a delegate's plan could be written as, and the choice among them by their real lowerings."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from layoutlab.backends.delegates.options import LoweringOptions, passes_of
from layoutlab.backends.registry import solve
from layoutlab.graph.infer.analysis import analyse
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.pins import Pins
from layoutlab.plan.result import Result
from layoutlab.readers.registry import read_program
from layoutlab.runtimes.executorch.toolchains import toolchain_for
from layoutlab.runtimes.lowered import LoweredProgram
from layoutlab.runtimes.runtime import AFTER, BEFORE, Draft
from layoutlab.support.errors import LayoutLabError, MeasureError, WriteError
from layoutlab.support.spans import Inline
from layoutlab.writers.aten.candidates import as_loaded, candidate_rewrites
from layoutlab.writers.aten.obstacles import obstacle
from layoutlab.writers.torch.archive import copy_of
from layoutlab.writers.torch.conversions import apply_plan
from layoutlab.writers.torch.emitting import apply_script
from layoutlab.writers.torch.original import functional_form


def as_fed(result: Result, original: Any) -> Any:
    """Copy the program so that it takes its inputs as they are pinned."""
    pins: Pins = {key: order for key, order in result.pins.items() if key in result.graph.inputs}
    exported = copy_of(original)
    if pins:
        apply_plan(solve(result.graph, result.request.with_strategy("current").with_pins(result.graph, pins)), exported)
    return exported


def rewrites_of(result: Result, original: Any, notes: list[Inline]) -> list[tuple[Any, Result]]:
    """List the rewritten programs, each with its modelled plan `current`, the cheapest first."""
    exported, graph, pins = as_fed(result, original), as_loaded(result.graph), result.pins
    if obstacle(graph) is not None:
        exported, pins = functional_form(exported, pins)
    if obstacle(graph) is not None or result.pins:
        graph = _graph_of(exported)
    if (cause := obstacle(graph)) is not None:
        notes.append(f"Its permutes were not moved, because {cause}.")
        return []
    try:
        request = result.request.with_pins(graph, pins)
    except LayoutLabError as error:
        raise WriteError(f"Nothing was written, because a pin does not fit the functional program: {error}") from None
    found = []
    for candidate in candidate_rewrites(graph, request):
        apply_script(candidate.script, rewritten := copy_of(exported))
        found.append((rewritten, candidate.modelled))
    return found


def _graph_of(exported: Any) -> TypedGraph:
    return analyse(read_program(exported), {}, {})


def best_rewrite(result: Result, original: Any, must_lower: bool, draft: Draft) -> Any:
    """Choose the rewrite with the fewest copies, or else the original. The lowerings go into the draft."""
    before, rewrites = as_fed(result, original), rewrites_of(result, original, draft.notes)
    today = solve(
        result.graph, replace(result.request.with_strategy("current").with_options(LoweringOptions()), pins={})
    )
    is_forced = today.fails or any(key not in result.graph.inputs for key in result.pins)
    toolchain = toolchain_for(result.request)
    missing = toolchain.why_missing() if toolchain else "Its lowering needs its maker's SDK."
    if missing or not must_lower or toolchain is None:
        if missing:
            draft.notes.append(f"Its copies are modelled, and were not counted in a real lowering. {missing}")
        better = [exported for exported, modelled in rewrites if is_forced or modelled.cost < today.cost]
        return better[0] if better else _unchanged(before, draft)
    passes = passes_of(result.request)
    old, *new = toolchain.lower_each([(before, ()), *((exported, passes) for exported, _ in rewrites)])
    lowered = [
        (each, rewrite[0]) for each, rewrite in zip(new, rewrites, strict=True) if isinstance(each, LoweredProgram)
    ]
    if isinstance(old, LoweredProgram):
        draft.lowered[BEFORE] = old
        lowered = [pair for pair in lowered if is_forced or has_fewer(pair[0], old)]
    else:
        draft.notes.append(f"The original cannot be lowered. {old}")
    if lowered:
        draft.lowered[AFTER], chosen = min(lowered, key=lambda pair: (pair[0].copy_bytes, pair[0].permutes))
        return chosen
    if isinstance(old, MeasureError):
        raise WriteError(f"Nothing was written, because no form of the program can be lowered. {(new or [old])[0]}")
    draft.notes += _why_not(new)
    draft.lowered[AFTER] = toolchain.lower(before, passes) if passes else old
    return _unchanged(before, draft)


def has_fewer(new: LoweredProgram, old: LoweredProgram) -> bool:
    own, others = (new.permutes, new.copy_bytes), (old.permutes, old.copy_bytes)
    return own != others and all(ours <= theirs for ours, theirs in zip(own, others, strict=True))


def _why_not(lowerings: Sequence[LoweredProgram | MeasureError]) -> list[str]:
    return [f"A rewrite was dropped. {each}" for each in lowerings if isinstance(each, MeasureError)]


def _unchanged(exported: Any, draft: Draft) -> Any:
    draft.notes.append("No rewrite leaves this delegate fewer copies, so the program is written as it was.")
    return exported
