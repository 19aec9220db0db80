"""Opening a saved plan."""

import os
from pathlib import Path

from layoutlab.api.graph import Graph, load
from layoutlab.api.plan import Plan, assign
from layoutlab.api.saving import restored
from layoutlab.backends.registry import solve
from layoutlab.readers.saved import is_saved_plan, read_saved
from layoutlab.support.errors import LayoutLabError


def load_plan(path: str | os.PathLike[str], graph: Graph | None = None) -> Plan:
    """The plan that `Plan.save` wrote, solved again.

    Args:
        path: The saved file.
        graph: What to apply its target, sizes and pins to. By default the built graph in the file, or the model that
            it names.
    """
    if not isinstance(path, str | os.PathLike) or not isinstance(graph, Graph | None):
        raise LayoutLabError("`load_plan` takes the path of a saved plan, and perhaps a graph from `load`.")
    file = Path(path).expanduser()
    saved = read_saved(file)
    return Plan(solve(*restored(saved, str(file), (graph or load(file))._typed, keeps_sizes=True)))


def plan_from(source: object) -> Plan:
    """A plan as it is; a saved one; or the default plan of a graph, or of anything that `load` takes."""
    if isinstance(source, str | os.PathLike) and is_saved_plan(Path(source).expanduser()):
        return load_plan(source)
    return source if isinstance(source, Plan) else assign(source if isinstance(source, Graph) else load(source))
