"""The timing of a plan that was run here, and the same once it has been saved."""

from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from layoutlab.api.graph import load
from layoutlab.api.outputs import OutputKind, checked_output
from layoutlab.api.plan import Plan
from layoutlab.api.saving import restored, saved_form
from layoutlab.api.timings.timing import COLUMNS, TableName, Timing
from layoutlab.readers.model_paths import located, spelled_path
from layoutlab.readers.saved import parse_saved
from layoutlab.support.errors import ModelError
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.saved import SavedMeasurement, save_timing
from layoutlab.timing.targets import solve
from layoutlab.view.describe.runs import timing_text, timings
from layoutlab.view.document import Block, fact_sheet, to_page
from layoutlab.view.findings import Known, Names, sheets
from layoutlab.view.hosts.report import report_html

_SLOWEST, _MOST_ON_A_PAGE = 3, 50
_ROWS = {
    "nodes": timings.node_records,
    "copies": timings.copy_records,
    "traffic": timings.traffic_records,
    "lines": timings.line_records,
}


class MeasuredTiming(Timing):
    """A plan as measured in its real runtime."""

    def __init__(self, measurement: Measurement) -> None:
        self._measurement = measurement

    @property
    def plan(self) -> Plan:
        return Plan(self._measurement.result)

    @property
    def seconds(self) -> float | None:
        return self._measurement.seconds

    @property
    def spread(self) -> float | None:
        return self._measurement.spread

    @property
    def copy_seconds(self) -> float | None:
        profile = self._measurement.profile
        return None if profile is None else profile.copy_seconds

    def to_dict(self) -> dict[str, Any]:
        return timings.timing_record(self._measurement, timing_text.findings(self._measurement))

    def _checked(self, path: object, kind: OutputKind) -> Path:
        feeds = self._measurement.settings.feeds
        return checked_output(path, self._measurement.result, kind=kind, also=[feeds.path] if feeds else [])

    def _rows(self, name: TableName) -> list[dict[str, Any]]:
        return _ROWS[name](self._measurement)

    def _text(self, most: int = 0, names: Names | None = None) -> list[Block]:
        known = replace(self._known, names=names or Names())
        findings = sheets.as_text(timing_text.timing_sheet(self._measurement), known)
        return [*findings, *timing_text.slowest_cards(self._measurement, most)]

    def _html(self) -> list[Block]:
        cards = timing_text.slowest_cards(self._measurement, _SLOWEST)
        return sheets.as_html(timing_text.timing_sheet(self._measurement), self._known, *cards)

    @cached_property
    def _known(self) -> Known:
        result = self._measurement.asked
        return Known(result, sheets.optimum_if_quick(result), self._measurement)

    def _report(self) -> str:
        return report_html(self._measurement.asked, self._measurement)

    def _save(self, file: Path) -> None:
        measurement = self._measurement
        facts = [(label, str(fact)) for label, fact in timing_text.facts(measurement)]
        plan = saved_form(measurement.result, file.parent).to_json()
        save_timing(file, SavedMeasurement(self.to_dict(), timing_text.headline(measurement), facts, plan))


class SavedTiming(Timing):
    """A measured plan's file. It has the figures and tables, and names the model from which the plan is solved."""

    def __init__(self, saved: SavedMeasurement, file: Path) -> None:
        self._saved, self._file = saved, file.absolute()
        try:
            msgspec.convert([saved.record[key] for key in ("seconds", "spread", "copy_seconds")], list[float | None])
            for name in COLUMNS:
                self._table(name)
            for row in saved.record["copies"]:
                msgspec.convert([row[key] for key in ("why", "source", "module")], list[str | None])
                msgspec.convert([row["seconds"], row["bytes"]], list[float | None])
        except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
            raise ModelError(f"{file} is damaged: one of its tables or figures cannot be.") from None

    @property
    def plan(self) -> Plan:
        saved = parse_saved(self._saved.plan, str(self._file))
        if saved.model_path is None:
            raise ModelError(f"{self._file.name} names no model's file, so it has the timing's tables and no plan.")
        graph = load(located(saved.model_path, self._file.parent))._typed
        return Plan(solve(*restored(saved, self._file.name, graph, keeps_sizes=False)))

    @property
    def seconds(self) -> float | None:
        return self._figure("seconds")

    @property
    def spread(self) -> float | None:
        return self._figure("spread")

    @property
    def copy_seconds(self) -> float | None:
        return self._figure("copy_seconds")

    def to_dict(self) -> dict[str, Any]:
        return deepcopy(self._saved.record)

    def _figure(self, key: str) -> float | None:
        figure: float | None = self._saved.record[key]
        return figure

    def _rows(self, name: TableName) -> list[dict[str, Any]]:
        return list(self._saved.record[name])

    def _text(self, most: int = 0, names: Names | None = None) -> list[Block]:
        return [
            fact_sheet(self._saved.headline, self._saved.facts),
            *timing_text.saved_cards(self._rows("copies"), most),
        ]

    def _html(self) -> list[Block]:
        return self._text(_SLOWEST)

    def _report(self) -> str:
        return to_page(self._file.name, *self._text(_MOST_ON_A_PAGE))

    def _save(self, file: Path) -> None:
        plan = parse_saved(self._saved.plan, str(self._file))
        if plan.model_path is not None:
            plan = replace(plan, model_path=spelled_path(located(plan.model_path, self._file.parent), file.parent))
        save_timing(file, msgspec.structs.replace(self._saved, plan=plan.to_json()))
