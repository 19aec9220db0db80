"""A model's copies across ExecuTorch's delegates."""

from layoutlab.backends.delegates.observed import LoweredProgram
from layoutlab.backends.delegates.partitions import DelegateTarget
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.support.progress import reached
from layoutlab.support.wording import counted, format_bytes
from layoutlab.timing.targets import BACKENDS, solve
from layoutlab.view.describe import text
from layoutlab.writers.aten.outlook import after_rewriting

COLUMNS = ("delegate", "today", "rewritten", "at best")
BASIS = (
    "Modelled, without pins. Rewritten is what `optimize` gets with today's delegate; at best would take a better "
    "delegate. `measure` counts the copies in a real lowering."
)


def can_compare(graph: TypedGraph) -> bool:
    return graph.program.dialect == "aten" and not graph.is_training


def delegate_rows(graph: TypedGraph) -> list[tuple[str, ...]]:
    rows = []
    for target in (each.target for each in BACKENDS.values() if isinstance(each.target, DelegateTarget)):
        reached(f"Comparing {target.name}")
        today, best = (solve(graph, Request(target, name).at_sizes_of(graph)) for name in ("current", "optimal"))
        rows.append((target.name, *map(_cell, (today, after_rewriting(graph.unplanned, target), best))))
    return rows


def _cell(result: Result | None) -> str:
    return "unknown" if result is None else "fails" if result.fails else text.copies_phrase(result)


def rewrite_outlook(result: Result) -> str | None:
    """On a delegate, the optimum is not what can be had today."""
    if not isinstance(result.target, DelegateTarget) or not can_compare(result.graph):
        return None
    after = after_rewriting(result.graph.unplanned, result.target)
    gets = (
        ""
        if after is None
        else f" With today's, `optimize` leaves {text.copies_phrase(after)} (modelled, without pins)."
    )
    return f"Strategy optimal is the least that a better delegate could copy.{gets}"


def lowered_phrase(lowered: LoweredProgram) -> str:
    others = len(lowered.copies) - lowered.permutes
    rest = f" and {counted(others, 'other copy', 'other copies')}" if others else ""
    return f"{counted(lowered.permutes, 'permute')}{rest} of {format_bytes(lowered.copy_bytes)}"
