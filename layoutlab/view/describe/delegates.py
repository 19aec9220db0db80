"""A model's copies across ExecuTorch's delegates."""

from typing import cast

from layoutlab.backends.delegates.partitions import DelegateTarget
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.runtimes.lowered import LoweredProgram
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.progress import reached
from layoutlab.support.spans import Code, Text
from layoutlab.support.wording import counted, format_bytes
from layoutlab.targets.target import Target
from layoutlab.timing.targets import BACKENDS, backend_of, solve
from layoutlab.view.describe import text
from layoutlab.view.document import Block, Paragraph, Table
from layoutlab.writers.aten.candidates import after_rewriting

_COLUMNS = ("delegate", "today", "rewritten", "at best")
_BASIS = Text(
    "Modelled, without pins. Rewritten is what ",
    Code("optimize"),
    " gets with today's delegate; at best would take a better delegate. ",
    Code("measure"),
    " counts the copies in a real lowering.",
)


def can_compare(graph: TypedGraph) -> bool:
    return graph.program.dialect == "aten" and not graph.is_training


def comparison(graph: TypedGraph) -> list[Block]:
    """A table with a row for each delegate, and what it rests on. A delegate whose model fails spoils only its row."""
    rows, notes = [], []
    for target in (backend.target for backend in BACKENDS.values() if backend.runs_as == "delegated"):
        reached(f"Comparing {target.name}")
        try:
            today, best = (solve(graph, Request(target, name).at_sizes_of(graph)) for name in ("current", "optimal"))
            plans = [today, _rewritten(graph, target), best]
        except Exception as error:
            plans = [None, None, None]
            notes.append(Paragraph(f"{target.name}: {text.failure_phrase(error)}", "note"))
        rows.append([target.name, *map(_cell, plans)])
    return [Table(_COLUMNS, rows), *notes, Paragraph(_BASIS, "muted")]


def _cell(result: Result | None) -> str:
    return "unknown" if result is None else "fails" if result.fails else text.copies_phrase(result)


def _rewritten(graph: TypedGraph, delegate: Target) -> Result | None:
    """The plan of what `optimize` would write, or None if that is not known."""
    try:
        return after_rewriting(graph.unplanned, cast(DelegateTarget, delegate))
    except LayoutLabError:
        return None


def delegate_outlook(result: Result) -> Text | None:
    """On a delegate, a warning that the optimum cannot be had today, with what can."""
    if backend_of(result.target).runs_as != "delegated" or not can_compare(result.graph):
        return None
    warning, after = (
        "Strategy optimal is the least that a better delegate could copy.",
        _rewritten(result.graph, result.target),
    )
    if after is None:
        return Text(warning)
    leaves = f" leaves {text.copies_phrase(after)} (modelled, without pins)."
    return Text(warning, " With today's, ", Code("optimize"), leaves)


def lowered_phrase(lowered: LoweredProgram) -> str:
    others = len(lowered.copies) - lowered.permutes
    rest = f" and {counted(others, 'other copy', 'other copies')}" if others else ""
    return f"{counted(lowered.permutes, 'permute')}{rest} of {format_bytes(lowered.copy_bytes)}"
