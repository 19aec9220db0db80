"""The timing of a recording, of a profiler's trace, or of a folder of traces."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from layoutlab.api.outputs import OutputKind, checked_output
from layoutlab.api.plan import Plan
from layoutlab.api.timings.timing import TableName, Timing, typed_table
from layoutlab.api.waiting import progress_shown
from layoutlab.support.spans import Inline
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.saved import save_timing
from layoutlab.timing.traced import TracedRun
from layoutlab.trace.events import Trace
from layoutlab.trace.files.saved import save_trace
from layoutlab.view.describe.text import failure_phrase
from layoutlab.view.describe.traces import ranks, records
from layoutlab.view.document import Block, Paragraph, Section, to_page
from layoutlab.view.findings import Names, sheets, trace_opening
from layoutlab.view.hosts.report import drawn_trace_html

if TYPE_CHECKING:
    import pandas as pd

_ROWS = {
    "nodes": records.node_records,
    "copies": records.copy_records,
    "traffic": records.traffic_records,
    "lines": records.line_records,
}


class TracedTiming(Timing):
    """What one trace shows. Nothing is run."""

    def __init__(self, run: TracedRun) -> None:
        self._traced = run

    @property
    def _run(self) -> TracedRun:
        return self._traced

    @property
    def plan(self) -> Plan:
        with progress_shown():
            return Plan(self._run.result)

    @property
    def seconds(self) -> float:
        return self._run.trace.seconds

    @property
    def copy_seconds(self) -> float:
        return self._run.report.copies.seconds

    @property
    def folded(self) -> pd.DataFrame:
        """A row for all that one op moves on one line for one reason, with its count, sizes and fix."""
        return typed_table(records.folded_records(self._run), records.FOLDED_COLUMNS)

    def to_dict(self) -> dict[str, Any]:
        return records.trace_record(self._run)

    def _checked(self, path: object, kind: OutputKind) -> Path:
        return checked_output(path, *([self._run.result] if self._run.model else []), kind=kind)

    def _rows(self, name: TableName) -> list[dict[str, Any]]:
        return _ROWS[name](self._run)

    def _text(self, most: int = 0, names: Names | None = None) -> list[Block]:
        return sheets.trace_text(self._run.report, self._run.name, most)

    def _html(self) -> list[Block]:
        return sheets.trace_html(self._run.report, self._run.name)

    def _drawing(self) -> tuple[Measurement | None, list[Inline]]:
        """Its graph with the times, if it has one, and the notes on that."""
        try:
            drawn = self._run.drawn
        except Exception as error:  # a run may not be repeatable, so no fault in its graph may cost the findings
            return None, [f"Its graph could not be drawn: {failure_phrase(error)}"]
        return drawn, list(drawn.notes) if drawn else []

    def _report(self) -> str:
        run, (drawn, notes) = self._run, self._drawing()
        if drawn is None:
            return to_page(run.name, Section(run.name, trace_opening(run.report, notes)))
        return drawn_trace_html(run.name, drawn)

    def _save(self, file: Path) -> None:
        save_trace(self._run.trace, file)


class RanksTiming(TracedTiming):
    """The traces of several ranks. All but `ranks` is about the one whose copies took longest."""

    def __init__(self, traces: Mapping[str, Trace], name: str) -> None:
        self._runs, self._name = [TracedRun(trace, file) for file, trace in traces.items()], name
        super().__init__(max(self._runs, key=lambda run: run.report.copies.seconds))

    @property
    def ranks(self) -> pd.DataFrame:
        """A row for each trace, in the order of their ranks."""
        return typed_table(ranks.rank_records(self._runs), ranks.RANK_COLUMNS)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"ranks": ranks.rank_records(self._runs)}

    def _text(self, most: int = 0, names: Names | None = None) -> list[Block]:
        return [ranks.rank_table(self._runs, self._name, self._run), *super()._text(most)]

    def _html(self) -> list[Block]:
        return [ranks.rank_table(self._runs, self._name, self._run), *super()._html()]

    def _report(self) -> str:
        table, shown = self._html()
        assert isinstance(table, Section)
        return to_page(self._name, Section(self._name, [Paragraph(table.title, "lead"), *table.blocks]), shown)

    def _save(self, file: Path) -> None:
        save_timing(file, {run.name: run.trace for run in self._runs})
