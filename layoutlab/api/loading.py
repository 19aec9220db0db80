"""Opening a saved plan."""

import os
from dataclasses import replace
from pathlib import Path

from layoutlab.api.graph import Graph, load
from layoutlab.api.plan import Plan, assign
from layoutlab.api.saving import restored
from layoutlab.graph.typed import TypedGraph
from layoutlab.readers.model_paths import located
from layoutlab.readers.saved import is_saved_plan, read_saved
from layoutlab.support.errors import LayoutLabError, ModelError
from layoutlab.support.inputs import InputFile
from layoutlab.support.paths import user_path
from layoutlab.timing.targets import solve


def load_plan(path: str | os.PathLike[str], graph: Graph | None = None) -> Plan:
    """The plan that `Plan.save` wrote, solved again.

    Args:
        path: The saved file.
        graph: What to apply its target, sizes and pins to. By default the built graph in the file, or the model that
            it names.
    """
    if not isinstance(path, str | os.PathLike) or not isinstance(graph, Graph | None):
        raise LayoutLabError("`load_plan` takes the path of a saved plan, and perhaps a graph from `load`.")
    file = user_path(path, ModelError)
    saved = read_saved(file)
    typed = load(file)._typed if graph is None else _knowing_plan(graph._typed.unplanned, file, saved.model_path)
    return Plan(solve(*restored(saved, str(file), typed, keeps_sizes=True)))


def _knowing_plan(graph: TypedGraph, file: Path, model_path: str | None) -> TypedGraph:
    """The graph, with the saved plan and the model that it names among the files that no output may replace."""
    files = [*graph.given.program.files, InputFile(file.absolute(), "plan")]
    if model_path:
        files.append(InputFile(located(model_path, file.absolute().parent), "model"))
    program = replace(graph.given.program, files=tuple(files))
    return replace(graph, given=replace(graph.given, program=program))


def plan_from(source: object) -> Plan:
    """A plan as it is; a saved one; or the default plan of a graph, or of anything that `load` takes."""
    if isinstance(source, str | os.PathLike) and _names_saved_plan(source):
        return load_plan(source)
    return source if isinstance(source, Plan) else assign(source if isinstance(source, Graph) else load(source))


def _names_saved_plan(source: str | os.PathLike[str]) -> bool:
    try:
        file = user_path(source)
    except LayoutLabError:  # `load` says what is wrong with it
        return False
    return is_saved_plan(file)
