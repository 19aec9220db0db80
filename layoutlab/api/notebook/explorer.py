"""The widgets' public faces. Importing this loads the notebook libraries."""

import sys
from pathlib import Path

from layoutlab.api.measuring import Timing
from layoutlab.api.notebook.snippets import as_python
from layoutlab.api.plan import Plan
from layoutlab.api.saving import restored, saved_form
from layoutlab.readers.saved import parse_saved
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.text_files import decode
from layoutlab.view.hosts.widget import ExplorerWidget
from layoutlab.view.hosts.worker import Message


class Explorer(ExplorerWidget):
    """A live drawing of a plan. It is an ipywidget, so it can go inside others."""

    @property
    def plan(self) -> Plan:
        """The plan now shown, with the user's edits."""
        return Plan(self._session.now.shown)

    @property
    def timing(self) -> Timing | None:
        """The latest measurement of the plan now shown, if it has one."""
        measurement = self._clock.measurement
        return None if measurement is None else Timing(measurement)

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
