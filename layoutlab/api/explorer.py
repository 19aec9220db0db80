"""The widgets' public faces. Importing this loads the notebook libraries."""

from pathlib import Path

from layoutlab.api.plan import Plan
from layoutlab.api.saving import restored, saved_form
from layoutlab.graph.infer.analysis import resized
from layoutlab.plan.result import Result
from layoutlab.readers.saved import parse_saved
from layoutlab.support.text_files import decode
from layoutlab.targets.toml import BUILT_IN
from layoutlab.tensor.spelling import exactly
from layoutlab.view.hosts.widget import ExplorerWidget
from layoutlab.view.hosts.worker import Message


class Explorer(ExplorerWidget):
    """A live drawing of a plan. It is an ipywidget, so it can go inside others."""

    @property
    def plan(self) -> Plan:
        """The plan now shown, with the user's edits."""
        return Plan(self._session.now.shown)

    def _carry_out(self, request: Message) -> Message:
        shown = self._session.now.shown
        match request:
            case {"action": "save"}:
                return {"text": saved_form(shown, Path.cwd()).to_json()}
            case {"action": "python"}:
                return {"text": _as_python(shown)}
            case {"action": "load", "name": str(name), "text": str(text)}:
                saved = parse_saved(decode(text.encode(errors="replace")), name)
                graph = resized(shown.graph, saved.dims, saved.shapes)
                return self._changed(lambda: self._session.adopt(restored(saved, graph)))
        return super()._carry_out(request)


def _as_python(result: Result) -> str:
    given, target = result.graph.given, result.target.name
    sizes = [f"{name}={dict(value)!r}" for name, value in (("dims", given.dims), ("shapes", given.shapes)) if value]
    arguments = [f"ll.load(graph, {', '.join(sizes)})" if sizes else "graph"]
    arguments += [f"target={target if target in BUILT_IN else f'{target}.toml'!r}", f"strategy={result.strategy!r}"]
    if result.config is not None:
        arguments.append(f"config={result.config}")
    elif result.pins:
        arguments.append(f"pins={ {key: exactly(order) for key, order in result.pins.items()}!r}")
    return f"plan = ll.assign({', '.join(arguments + ['reorder_dense_rows=True'] * result.target.reorders_dense_rows)})"
