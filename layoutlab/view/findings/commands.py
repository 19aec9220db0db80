"""The lines that a user types to get, write or tune a plan, in the user's own names."""

import os
import shlex
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from layoutlab import examples
from layoutlab.plan.request import TUNED, Request
from layoutlab.plan.result import Result
from layoutlab.tensor.spelling import exactly
from layoutlab.timing.targets import is_built_in

_MOST_STEPS_UP = 2


class Names(NamedTuple):
    """What the user calls things. One that is None is looked for among the user's variables.

    `plan` is an expression for the plan that is shown. `typed` is the model as a command was given it, which asks
    for lines for a shell.
    """

    plan: str | None = None
    model: str | None = None
    graph: str | None = None
    package: str = "ll"
    typed: str | None = None


@dataclass(frozen=True)
class Commands:
    """Spells lines about the plans of one model. Those for a report name no folder, since it is passed on."""

    shown: Result
    names: Names
    in_report: bool = False

    @property
    def module(self) -> Any:
        """The user's live module, if that is what was loaded. A function is held by a module of ours."""
        module = getattr(self.shown.graph.program.source, "module", None)
        return None if type(module).__module__.startswith("layoutlab.") else module

    @property
    def model(self) -> str:
        module = self.module

        def is_model(value: Any) -> bool:
            return value is module or (
                type(value).__name__ == "OptimizedModule" and getattr(value, "_orig_mod", None) is module
            )

        return self.names.model or (module is not None and _variable(is_model)) or "model"

    def show(self, request: Request) -> str:
        return self._shell("show", request) or f"plan = {self._assigned(request)}"

    def rewrite(self, request: Request, *, is_fastest: bool = False) -> str:
        program = self.shown.graph.program
        stem = (program.path.stem if program.path else Path(program.name).stem) or "model"
        kind = "fastest" if is_fastest else "optimal" if request.strategy == "optimal" else "edited"
        file = f"{stem}_{kind}{'.pt2' if program.dialect else '.onnx'}"
        if is_fastest and (line := self._shell("tune", request, "-o", file)):
            return line
        line = self._shell("optimize", request, "-o", file)
        return line or f"{self.names.package}.rewrite({self._plan(request)}, {file!r})"

    def apply(self, request: Request) -> str:
        return f"{self.model} = {self.names.package}.apply({self._plan(request)}, {self.model})"

    def tune(self, request: Request) -> str:
        arguments = [self._graph(request), *self._target(request), *_pins(request)]
        return self._shell("tune", request) or f"best = {self.names.package}.tune({', '.join(arguments)})"

    def _plan(self, request: Request) -> str:
        name = self.names.plan or _variable(lambda value: _held(value, "_result") is self.shown)
        return name if name and request == self.shown.request else self._assigned(request)

    def _assigned(self, request: Request) -> str:
        arguments = [self._graph(request), *self._target(request)]
        if (edits := request.edits) is None:
            arguments.append(f"strategy={request.strategy!r}")
        else:
            parts = dict(edits.changes), sorted(edits.removed), sorted(map(tuple, edits.fixes))
            arguments += [
                f"{key}={part!r}" for key, part in zip(("changes", "removed", "fixes"), parts, strict=True) if part
            ]
        arguments += _pins(request) if request.config is None else [f"config={request.config}"]
        arguments += ["reorder_dense_rows=True"] if request.reorder_dense_rows else []
        for name, value in request.options.given.items():
            arguments.append(f"{name}={list(value) if isinstance(value, tuple) else value!r}")
        return f"{self.names.package}.assign({', '.join(arguments)})"

    def _target(self, request: Request) -> list[str]:
        return [] if (name := self._target_name(request)) is None else [f"target={name!r}"]

    def _target_name(self, request: Request) -> str | None:
        target = request.target
        if target.path is not None and not is_built_in(target):
            return self._spelled(target.path)
        return None if target.name == self.shown.graph.program.default_target else target.name

    def _graph(self, request: Request) -> str:
        given, ll = self.shown.graph.given, self.names.package

        def is_graph(value: Any) -> bool:
            own = getattr(_held(value, "_typed"), "given", None)
            return own is not None and (own.program, own.dims, own.shapes) == (given.program, given.dims, given.shapes)

        if name := _variable(is_graph):
            return name
        sizes = [f"{key}={dict(each)!r}" for key, each in (("dims", request.dims), ("shapes", request.shapes)) if each]
        path, graph = given.program.path, self.names.graph or self._graph_of_another()
        if graph or path is None:
            return f"{ll}.load({', '.join([graph or 'graph', *sizes])})" if sizes else graph or "graph"
        source = f"{ll}.examples.path({path.stem!r})" if _is_bundled(path) else repr(self._spelled(path))
        return f"{ll}.load({', '.join([source, *sizes])})"

    def _graph_of_another(self) -> str | None:
        """The graph of a plan or a recording that the user has a name for."""
        program = self.shown.graph.given.program

        def is_of_model(result: Any) -> bool:
            return isinstance(result, Result) and result.graph.given.program is program

        if plan := self.names.plan or _variable(lambda value: is_of_model(_held(value, "_result"))):
            return f"{plan}.graph"
        run = _variable(lambda value: is_of_model(getattr(_held(value, "_finished"), "__dict__", {}).get("result")))
        return run and f"{run}.plan.graph"

    def _shell(self, command: str, request: Request, *more: str) -> str | None:
        """The command; or None where the user works in Python, or the request has no spelling in a shell."""
        path, model = self.shown.graph.given.program.path, self.names.typed
        if model is None and self.in_report and path is not None:
            model = f"example:{path.stem}" if _is_bundled(path) else path.name
        if model is None or (command != "tune" and (request.strategy == TUNED or request.options.given)):
            return None
        is_usual = command == "tune" or (command, request.strategy) == ("optimize", "optimal")
        strategy = [] if is_usual else ["--strategy", request.strategy]
        return shlex.join(["layoutlab", command, model, *self._options(request), *strategy, *more])

    def _options(self, request: Request) -> Iterator[str]:
        if (target := self._target_name(request)) is not None:
            yield from ("--target", target)
        for key, order in request.pins.items() if request.config is None else ():
            spelled = exactly(order)
            layout = spelled if isinstance(spelled, str) else ",".join(map(str, spelled))
            yield from (
                ("--pin", f"{key}={layout}") if isinstance(key, str) else ("--pin-operand", *map(str, key), layout)
            )
        yield from () if request.config is None else ("--config", str(request.config))
        for name, size in request.dims.items():
            yield from ("--dim", f"{name}={size}")
        for name, shape in request.shapes.items():
            yield from ("--shape", f"{name}={'x'.join(map(str, shape))}")
        yield from ["--reorder-dense-rows"] if request.reorder_dense_rows else ()

    def _spelled(self, path: Path) -> str:
        """A path that leads to the file from here without naming the user; failing that, one to fill in."""
        if self.in_report:
            return path.name
        whole, here, home = path.absolute(), Path.cwd(), Path.home()
        if whole.is_relative_to(home) and not here.is_relative_to(home):
            return f"~/{whole.relative_to(home).as_posix()}"
        is_near = any(whole.is_relative_to(each) for each in (here, *here.parents[:-1][:_MOST_STEPS_UP]))
        return Path(os.path.relpath(whole, here)).as_posix() if is_near else f"path/to/{path.name}"


def _pins(request: Request) -> list[str]:
    return [f"pins={ {key: exactly(order) for key, order in request.pins.items()}!r}"] if request.pins else []


def _is_bundled(path: Path) -> bool:
    return path.parent == Path(examples.__file__).parent


def _variable(fits: Callable[[Any], bool]) -> str | None:
    """The first of the user's own variables whose value fits."""
    variables = list(vars(sys.modules["__main__"]).items())
    return next((name for name, value in variables if not name.startswith("_") and fits(value)), None)


def _held(value: Any, attribute: str) -> Any:
    """What one of layoutlab's public objects wraps. Another's attributes are not touched, as that may run its code."""
    return getattr(value, attribute, None) if str(type(value).__module__).startswith("layoutlab.api.") else None
