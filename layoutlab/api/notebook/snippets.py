"""The Python that gives a plan again, and the user's names to spell it with."""

import sys
from collections.abc import Mapping, MutableMapping
from pathlib import Path
from secrets import token_hex
from typing import Any

from layoutlab import examples
from layoutlab.api.graph import Graph
from layoutlab.api.plan import Plan
from layoutlab.api.requests import spelled_pins
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.inputs import refuse_changed
from layoutlab.timing.targets import find_target, is_built_in
from layoutlab.view.findings import Names


def names_for(explorer: object, variables: Mapping[str, Any]) -> Names:
    """How the user's code reaches this package, and the explorer's plan: by a variable, or as a cell's output."""
    holder, outputs = _name_of(explorer, variables), variables.get("Out")
    if holder is None and type(outputs) is dict:
        holder = next((f"Out[{number}]" for number, value in list(outputs.items()) if value is explorer), None)
    return Names(plan=holder and f"{holder}.plan", package=_name_of(sys.modules["layoutlab"], variables) or "ll")


def _name_of(wanted: object, variables: Mapping[str, Any]) -> str | None:
    named = (name for name, value in list(variables.items()) if value is wanted)
    return next((name for name in named if name.isidentifier() and not name.startswith("_")), None)


def as_python(result: Result, variables: MutableMapping[str, Any]) -> str:
    """Code that gives the plan again, from the model's file or else from one of the user's `variables`.

    Failing both, the plan itself is put among those variables.
    """
    request, source, target = result.request, _from_file(result) or _from_variable(result, variables), _target(result)
    if source is None or target is None:
        variables[name := f"plan_{token_hex(3)}"] = Plan(result)
        return f"plan = {name}  # held by this kernel alone; `plan.save(path)` keeps it"
    sizes = [f"{name}={dict(value)!r}" for name, value in (("dims", request.dims), ("shapes", request.shapes)) if value]
    graph = f"ll.load({', '.join([source, *sizes])})"
    return f"import layoutlab as ll\n\n{_call(graph, target, request)}"


def _from_file(result: Result) -> str | None:
    program = result.graph.given.program
    if program.path is None:
        return None
    try:
        refuse_changed(program.files)
    except LayoutLabError:
        return None
    bundled = (name for name in examples.names() if examples.path(name) == program.path)
    return next((f"ll.examples.path({name!r})" for name in bundled), repr(_spelled(program.path)))


def _spelled(path: Path) -> str:
    """A path that leads to the file without naming the user, since the code ends up in a notebook that is shared."""
    whole, here, home = path.absolute(), Path.cwd(), Path.home()
    if whole.is_relative_to(here) and not (home.is_relative_to(here) and whole.is_relative_to(home)):
        relative = whole.relative_to(here).as_posix()
        return relative if relative[0] != "~" and "." in relative else f"./{relative}"
    return f"~/{whole.relative_to(home).as_posix()}" if whole.is_relative_to(home) else str(whole)


def _from_variable(result: Result, variables: MutableMapping[str, Any]) -> str | None:
    """The name of a variable that holds the graph. Loading it keeps its sizes, so it may have only the plan's."""
    for name, value in list(variables.items()):
        if isinstance(value, Graph) and name.isidentifier() and not name.startswith("_"):
            given, request = value._typed.given, result.request
            has_no_others = given.dims.keys() <= request.dims.keys() and given.shapes.keys() <= request.shapes.keys()
            if given.program is result.graph.given.program and has_no_others:
                return name
    return None


def _target(result: Result) -> str | None:
    target = result.target
    if is_built_in(target):
        return target.name
    try:
        return _spelled(target.path) if target.path and find_target(target.path) == target else None
    except LayoutLabError:
        return None


def _call(graph: str, target: str, request: Request) -> str:
    arguments = [graph, f"target={target!r}"]
    if request.edits is None:
        arguments.append(f"strategy={request.strategy!r}")
    else:
        arguments += [f"changes={dict(request.edits.changes)!r}", f"removed={sorted(request.edits.removed)!r}"]
        arguments += [f"fixes={sorted(map(tuple, request.edits.fixes))!r}"] if request.edits.fixes else []
    if request.config is not None:
        arguments.append(f"config={request.config}")
    elif request.pins:
        arguments.append(f"pins={spelled_pins(request)!r}")
    if request.reorder_dense_rows:
        arguments.append("reorder_dense_rows=True")
    for name, value in request.options.given.items():
        arguments.append(f"{name}={list(value) if isinstance(value, tuple) else value!r}")
    return f"plan = ll.assign({', '.join(arguments)})"
