"""Two traces side by side, by line or function and by op: as versioned data, and as a document."""

from dataclasses import asdict
from math import isclose
from typing import Any

from layoutlab.support.spans import Strong, Text
from layoutlab.support.wording import counted, format_seconds
from layoutlab.timing.traced import TracedRun
from layoutlab.trace.analysis.diff import Change, diff
from layoutlab.trace.analysis.findings import Total
from layoutlab.trace.analysis.kernel_names import Category
from layoutlab.view.describe.comparison import FORMAT, signed_bytes
from layoutlab.view.describe.traces import summary
from layoutlab.view.describe.traces.phrases import amount, op_code, quoted
from layoutlab.view.document import Block, Card, Fact, Paragraph, fact_sheet

CHANGE_COLUMNS = "change bytes seconds op source function code count_before count_after".split()
_WHAT = {"copy": "copies", "traffic": "traffic", "maybe": "possible copies"}
_UNITS = {"step": ("step", "steps"), "pass": ("pass", "passes")}


def _signed_seconds(seconds: float) -> str:
    return ("+" if seconds > 0 else "-" if seconds < 0 else "") + format_seconds(abs(seconds))


def _differs(change: Change) -> bool:
    """Whether the moves themselves differ. Their time always does."""
    return not (isclose(change.before.count, change.after.count) and isclose(change.before.bytes, change.after.bytes))


def _verb(change: Change) -> str:
    return "added" if not change.before.count else "removed" if not change.after.count else "changed"


class RunSides:
    """Two traces, and what differs between them. All amounts are for one step, where they have steps."""

    def __init__(self, before: TracedRun, after: TracedRun) -> None:
        self.runs, self.diff = (before, after), diff(before.report, after.report)
        changed = filter(_differs, self.diff.changes)
        self.changes = sorted(changed, key=lambda change: change.category != "copy")
        self.added_bytes = round(self.diff.copies[1].bytes - self.diff.copies[0].bytes)

    def rows(self, category: Category) -> list[dict[str, Any]]:
        return [
            {
                "change": _verb(each),
                "bytes": round(each.added_bytes) if each.before.bytes or each.after.bytes else None,
                "seconds": each.added_seconds,
                "op": each.op,
                "source": str(each.frame) if each.frame else None,
                "function": each.frame.function if each.frame else None,
                "code": each.frame.text or None if each.frame else None,
                "count_before": each.before.count,
                "count_after": each.after.count,
            }
            for each in self.changes
            if each.category == category
        ]

    def record(self) -> dict[str, Any]:
        found = self.diff
        sides = [
            {
                "model": run.name,
                "machine": run.trace.machine,
                "count": found.counts[side],
                "kernel_seconds": found.kernel_seconds[side],
                "copy_bytes": round(found.copies[side].bytes),
                "copy_seconds": found.copies[side].seconds,
                "copies": asdict(found.copies[side]),
                "traffic": asdict(found.traffic[side]),
            }
            for side, run in enumerate(self.runs)
        ]
        return {
            "format": FORMAT,
            "unit": found.unit,
            "by": found.by,
            "before": sides[0],
            "after": sides[1],
            "copy_bytes": self.added_bytes,
            "copy_seconds": found.copies[1].seconds - found.copies[0].seconds,
            "copies": self.rows("copy"),
            "traffic": self.rows("traffic"),
            "layouts": [],
        }

    def title(self) -> str:
        return " and ".join(dict.fromkeys(run.name for run in self.runs)) + " compared"

    def headline(self) -> str:
        (before, after), unit = self.diff.copies, self.diff.unit
        each = "" if unit == "run" else f" in each {unit}"
        if not any(change.category == "copy" for change in self.changes):
            return f"The copies are the same: {amount(after, 'copy')}{each}."
        size = f"{signed_bytes(self.added_bytes)} and " if before.bytes or after.bytes else ""
        time = _signed_seconds(after.seconds - before.seconds)
        return f"Copies: {size}{time}{each}, from {amount(before, 'copy')} to {amount(after, 'copy')}."

    def document(self, most: int | None = None) -> list[Block]:
        """The totals, and the `most` largest changes. By default it has them all."""
        blocks: list[Block] = [fact_sheet(self.headline(), self._facts()), *map(_card, self.changes[:most])]
        if rest := len(self.changes) - len(self.changes[:most]):
            blocks.append(Paragraph(f"and {counted(rest, 'more change')}", "muted"))
        return blocks

    def _facts(self) -> list[Fact]:
        found, facts = self.diff, list[Fact]()
        labelled = list(zip(("before", "after"), self.runs, strict=True))
        for side, (label, run) in enumerate(labelled):
            mean = f", the mean of {counted(found.counts[side], *_UNITS[found.unit])}" if found.counts[side] > 1 else ""
            copies, whole = format_seconds(found.copies[side].seconds), format_seconds(found.kernel_seconds[side])
            facts.append((label, f"{run.name}: copies took {copies} of {whole}{mean}, on {run.trace.machine}"))
        if any(total.count for total in found.traffic):
            facts.append(
                ("traffic", f"from {_spent(found.traffic[0], 'traffic')} to {_spent(found.traffic[1], 'traffic')}")
            )
        facts += [("note", Text(f"{label}: ", note)) for label, run in labelled for note in summary.notes(run.report)]
        if self.runs[0].trace.machine != self.runs[1].trace.machine:
            facts.append(("note", "They ran on different machines, so their times differ by more than the change."))
        return facts + [("next", each) for each in summary.changes(self.runs[1].report)[:1]]


def _spent(total: Total, category: Category) -> str:
    return f"{amount(total, category)} in {format_seconds(total.seconds)}" if total.count else "none"


def _card(change: Change) -> Card:
    size, grew = round(change.added_bytes), (change.added_bytes or change.after.count - change.before.count) > 0
    figure = Strong(
        signed_bytes(size) if size else _signed_seconds(change.added_seconds), "worse" if grew else "better"
    )
    facts: list[Fact] = [("line" if change.frame.is_exact else "in", quoted(change.frame))] if change.frame else []
    facts += [("before", _spent(change.before, change.category)), ("after", _spent(change.after, change.category))]
    return Card(figure, Text(f"{_verb(change)}: {_WHAT[change.category]} by ", op_code(change.op)), facts)
