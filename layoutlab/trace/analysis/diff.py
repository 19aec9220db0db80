"""Two traces side by side, by line or function and by op, for one step of each."""

import re
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from layoutlab.trace.analysis.findings import Finding, Total
from layoutlab.trace.analysis.kernel_names import Category
from layoutlab.trace.analysis.report import Report
from layoutlab.trace.analysis.steps import main_passes
from layoutlab.trace.events import Frame


@dataclass(frozen=True)
class Change:
    """What one op on one line moves in a step, before and after. `frame` is the later trace's, if that has it."""

    category: Category
    op: str
    frame: Frame | None
    before: Total
    after: Total

    @property
    def added_bytes(self) -> float:
        return self.after.bytes - self.before.bytes

    @property
    def added_seconds(self) -> float:
        return self.after.seconds - self.before.seconds


@dataclass(frozen=True)
class Diff:
    """Each pair is (before, after). All amounts are for one `unit`, of which the traces hold `counts`."""

    unit: Literal["step", "pass", "run"]
    counts: tuple[int, int]
    by: Literal["line", "function", "op"]
    changes: list[Change]
    copies: tuple[Total, Total]
    traffic: tuple[Total, Total]
    kernel_seconds: tuple[float, float]

    @property
    def added_bytes(self) -> float | None:
        """The copied bytes that the later trace adds; None if the size of a copy is unknown."""
        before, after = self.copies
        return None if before.unsized or after.unsized else after.bytes - before.bytes


def diff(before: Report, after: Report) -> Diff:
    """Lines are matched by function and text, and not by number, since a fix moves the lines below it."""
    reports = before, after
    unit, counts = _unit(before, after)
    by: Literal["line", "function", "op"] = "op"
    if all(report.trace.has_stacks for report in reports):
        by = "line" if all(report.trace.origin == "recording" for report in reports) else "function"
    groups: defaultdict[Hashable, tuple[list[Finding], list[Finding]]] = defaultdict(lambda: ([], []))
    for side, report in enumerate(reports):
        for finding in report.findings:
            groups[finding.category, finding.op, _place_key(finding.line, by)][side].append(finding)
    changes = []
    for sides in groups.values():
        shown = (sides[1] or sides[0])[0]
        old, new = (Total.of(move for finding in side for move in finding.moves) for side in sides)
        frame = None if by == "op" else shown.line
        changes.append(Change(shown.category, shown.op, frame, old.divided(counts[0]), new.divided(counts[1])))
    return Diff(
        unit,
        counts,
        by,
        sorted(changes, key=lambda change: (-abs(change.added_bytes), -abs(change.added_seconds))),
        (before.copies.divided(counts[0]), after.copies.divided(counts[1])),
        (before.traffic.divided(counts[0]), after.traffic.divided(counts[1])),
        (before.launched_seconds / counts[0], after.launched_seconds / counts[1]),
    )


def _unit(before: Report, after: Report) -> tuple[Literal["step", "pass", "run"], tuple[int, int]]:
    """A recording is of what its user chose to run, so two are compared whole."""
    if before.step_count and after.step_count:
        return "step", (before.step_count, after.step_count)
    if before.trace.origin == after.trace.origin == "recording":
        return "run", (1, 1)
    old, new = main_passes(before.trace), main_passes(after.trace)
    if old and new and old[0].name == new[0].name:
        return "pass", (len(old), len(new))
    counts = before.step_count or 1, after.step_count or 1
    return "run" if counts == (1, 1) else "step", counts


def _place_key(frame: Frame | None, by: str) -> Hashable:
    if frame is None or by == "op":
        return None
    file = re.sub(r"^Cell \[\d+\]$", "Cell", frame.file.rpartition("/")[2])  # a cell has a new number in each run
    return file, frame.function, (frame.text or frame.line) if by == "line" else None
