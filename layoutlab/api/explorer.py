"""The widgets' public faces. Importing this loads the notebook libraries."""

from pathlib import Path

from layoutlab.api.measuring import Timing
from layoutlab.api.plan import Plan
from layoutlab.api.requests import as_python
from layoutlab.api.saving import restored, saved_form
from layoutlab.readers.saved import parse_saved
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
                return {"text": as_python(shown.request)}
            case {"action": "load", "name": str(name), "text": str(text)}:
                saved = parse_saved(decode(text.encode(errors="replace")), name)
                graph, asked = restored(saved, name, shown.graph, keeps_sizes=False)
                return self._changed(lambda: self._session.adopt(graph, asked))
        return super()._carry_out(request)
