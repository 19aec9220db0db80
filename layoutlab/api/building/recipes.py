"""Writing down a builder's calls as a recipe."""

import linecache
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

import numpy as np

from layoutlab.api.building.values import Pieces, Value
from layoutlab.graph.infer.analysis import analyse
from layoutlab.graph.infer.open_sizes import open_sizes
from layoutlab.graph.origins import file_label, place_name
from layoutlab.graph.typed import TypedGraph
from layoutlab.readers.built.program import read_recipe
from layoutlab.support.errors import BuildError, ModelError


class Recorder:
    """The writer of a builder's recipe. `bodies` are those still open: the graph's, then any nested in it."""

    def __init__(self, name: str) -> None:
        self.recipe: dict[str, Any] = {"name": name, "inputs": [], "weights": [], "functions": {}, "steps": []}
        self.bodies = [self.recipe]
        self.scope: list[str] = []
        self._taken: set[str] = set()
        self._used: set[str] = set()
        self._counts = Counter[str]()

    def unique_name(self, name: str | None, stem: str) -> str:
        while name is None:
            self._counts[stem] += 1
            name = None if (numbered := f"{stem}{self._counts[stem]}") in self._taken else numbered
        if not isinstance(name, str) or not name or name in self._taken:
            raise BuildError(f"{name!r} cannot be a name: it is in use, or is no text.")
        self._taken.add(name)
        return name

    def rename(self, old: str, new: str) -> None:
        step = next((step for step in reversed(self.bodies[-1]["steps"]) if step["name"] == old), None)
        if step is None or old in self._used:
            raise BuildError(f"{old!r} cannot be named now. Name an op's only result, before it is used.")
        step["name"] = self.unique_name(new, "")

    def declare(self, kind: str, record: dict[str, Any]) -> Value:
        self.analysed({"name": "", "inputs": self.recipe["inputs"]} | {kind: [*self.recipe[kind], plain(record)]})
        self.unique_name(record["name"], "")
        self.recipe[kind].append(plain(record))
        return Value(self, record["name"])

    def value(
        self, op: str, operands: Sequence[Any], settings: Mapping[str, Any] | None = None, stem: str = ""
    ) -> Value:
        return Value(self, self.step(op, operands, settings, stem or op))

    def step(
        self,
        op: str,
        operands: Sequence[Any],
        settings: Mapping[str, Any] | None,
        stem: str,
        bodies: Sequence[Mapping[str, Any]] = (),
        name: str | None = None,
    ) -> str:
        """Record an op, and return its name. A tensor among the settings becomes one more operand."""
        operands = list(operands)

        def setting(value: Any) -> Any:
            if isinstance(value, Value):
                operands.append(value)
                return {"operand": len(operands) - 1}
            return [setting(each) for each in value] if isinstance(value, list | tuple) else plain(value)

        written = {key: setting(value) for key, value in (settings or {}).items() if value is not None}
        parts = {"with": written, "scope": list(self.scope), **_origin(), "bodies": list(bodies)}
        step = {"op": op, "operands": [self.reference(each) for each in operands], "name": self.unique_name(name, stem)}
        self.bodies[-1]["steps"].append(step | {key: part for key, part in parts.items() if part})
        return str(step["name"])

    def reference(self, operand: Any, *, may_be_pieces: bool = False) -> Any:
        if isinstance(operand, Value) or (may_be_pieces and isinstance(operand, Pieces)):
            if operand._recorder is not self:
                raise BuildError(f"{operand.name!r} belongs to another builder.")
            self._used.add(operand.name)
            return operand.name
        if isinstance(operand, int | float | np.number | np.bool_) and np.isfinite(float(operand)):
            return plain(operand)
        raise BuildError(
            f"An operand is a tensor or a finite number, not {operand!r}. Give an array to `weight` first."
        )

    def trace(self, function: Callable[..., Any], parameters: Sequence[str]) -> dict[str, Any]:
        """The body that a Python function writes when it is handed stand-ins."""
        body: dict[str, Any] = {"parameters": [self.unique_name(None, stem) for stem in parameters], "steps": []}
        outer, self.scope = self.scope, []
        self.bodies.append(body)
        try:
            returned = function(*(Value(self, name) for name in body["parameters"]))
            several = isinstance(returned, tuple | list | Pieces)
            body["outputs"] = [self.reference(each) for each in (returned if several else [returned])]
        finally:
            self.scope = outer
            self.bodies.pop()
        return body

    def piece_count(self, name: str) -> int:
        """The number of pieces of a split, inferred from the recipe so far. An open body's parameters are unknown."""
        step: Any = next((step for body in self.bodies for step in body["steps"] if step["name"] == name), {})
        way, amounts = (step.get("with", {}).get(key) for key in ("way", "amounts"))
        if way in ("sizes", "cuts"):
            return len(amounts) + int(way == "cuts")
        if way in ("equal", "rounded_up", "balanced") and isinstance(amounts[0], int) and amounts[0] > 0:
            return int(amounts[0])
        unknown = [{"name": each} for body in self.bodies for each in body.get("parameters", ())]
        steps = [step for body in self.bodies for step in body["steps"]]
        graph = self.analysed(self.recipe | {"inputs": [*self.recipe["inputs"], *unknown], "steps": steps})
        if name in graph.failing:
            raise BuildError(next(problem.message for problem in graph.problems if problem.at == name))
        if name not in graph.nodes or name in graph.types:
            why = open_sizes(graph).get(f"len({name})", "the number of pieces is unknown")
            raise BuildError(f"{name!r} cannot be counted or unpacked yet: {why}. Index it, or return it whole.")
        return len(graph.nodes[name].results)

    def analysed(self, recipe: Mapping[str, Any]) -> TypedGraph:
        try:
            return analyse(read_recipe(deepcopy(recipe)))
        except ModelError as error:
            raise BuildError(f"Cannot build {self.recipe['name']}: {error}") from None


def plain(value: Any) -> Any:
    """The value with tuples and NumPy's types replaced by those that JSON has."""
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(each) for each in value]
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


def _origin() -> dict[str, str]:
    """The caller's line and its code. A saved plan holds them, so the file's folders are left out."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("layoutlab."):
        frame = frame.f_back
    file, line = frame.f_code.co_filename, frame.f_lineno
    return {"line": place_name(Path(file_label(file)).name, line), "source": linecache.getline(file, line).strip()}
