"""The widgets' public faces. Importing this loads the notebook libraries."""

import sys
from collections.abc import Sequence
from pathlib import Path

from layoutlab.api.notebook.snippets import as_python, names_for
from layoutlab.api.plan import Plan
from layoutlab.api.saving import restored, saved_form
from layoutlab.api.timings.measured import MeasuredTiming
from layoutlab.api.timings.timing import Timing
from layoutlab.api.tuning import TunedPlan
from layoutlab.plan.result import Result
from layoutlab.readers.saved import parse_saved
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.spans import Inline
from layoutlab.support.text_files import decode
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.tuning.outcome import Tuning
from layoutlab.view.document import Paragraph
from layoutlab.view.findings import Names
from layoutlab.view.hosts.widget import DocumentWidget, ExplorerWidget
from layoutlab.view.hosts.worker import Message


class FindingsExplorer(DocumentWidget):
    """The findings of a timing that has no graph to draw, such as a profiler's trace."""

    def __init__(self, timing: Timing, notes: Sequence[Inline], height: int) -> None:
        blocks = timing._html()
        super().__init__([*blocks, *(Paragraph(note, "note") for note in notes)], repr(timing), height)
        self.timing = timing

    @property
    def plan(self) -> Plan:
        return self.timing.plan


class Explorer(ExplorerWidget):
    """A live drawing of a plan. It is an ipywidget, so it can go inside others."""

    def __init__(
        self,
        first: Result,
        height: int,
        measurement: Measurement | None = None,
        tuning: Tuning | None = None,
        timing: Timing | None = None,
    ) -> None:
        """`timing` is the trace that `measurement` was made from, if any."""
        self._traced = timing
        super().__init__(first, height, measurement, tuning)

    @property
    def plan(self) -> Plan:
        """The plan now shown, with the user's edits. The fastest one keeps the trials that chose it."""
        tuning = self._clock.shown_tuning
        return Plan(self._session.now.shown) if tuning is None else TunedPlan(tuning)

    @property
    def timing(self) -> Timing | None:
        """The latest measurement of the plan now shown, if it has one."""
        measurement = self._clock.measurement
        if measurement is None:
            return None
        return self._traced if measurement.report else MeasuredTiming(measurement)

    def _names(self) -> Names:
        return names_for(self, vars(sys.modules["__main__"]))

    def _carry_out(self, request: Message) -> Message:
        shown = self._session.now.shown
        match request:
            case {"action": "save"}:
                return {"text": saved_form(shown, Path.cwd()).to_json()}
            case {"action": "python"}:
                return {"text": as_python(shown, vars(sys.modules["__main__"]))}
            case {"action": "load", "name": str(name), "text": str(text)}:
                return self._changed(lambda: self._load(name, text))
        return super()._carry_out(request)

    def _load(self, name: str, text: str) -> str:
        saved, graph = parse_saved(decode(text.encode(errors="replace")), name), self._session.now.shown.graph
        is_ours = saved.model == graph.program.name
        whose = "" if is_ours else f" That plan was saved for {saved.model}, and this is {graph.program.name}."
        try:
            return self._session.adopt(*restored(saved, name, graph, keeps_sizes=False)) + whose
        except LayoutLabError as error:
            raise LayoutLabError(f"{error}{whose}") from None
