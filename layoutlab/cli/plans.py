"""The options that choose a plan, which every command shares."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from layoutlab import examples
from layoutlab.api.graph import Graph, load
from layoutlab.api.plan import Plan
from layoutlab.api.requests import request_for
from layoutlab.api.saving import restored
from layoutlab.api.timings.opening import names_timing, open_timing, refuse_model
from layoutlab.api.timings.timing import Timing
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.pins import PinKey, subject
from layoutlab.plan.request import TUNED, Request
from layoutlab.readers.saved import is_saved_plan, read_saved
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.paths import user_path
from layoutlab.targets.target import Target
from layoutlab.timing.targets import BACKENDS, find_target, solve

_Key = TypeVar("_Key", bound=PinKey)
_Value = TypeVar("_Value")
_EXAMPLE = "example:"
_CHOICES = ("target", "strategy", "config", "reorder_dense_rows")
_OPTIONS = (*_CHOICES, "pin", "pin_operand", "dim", "shape")


class Asked(NamedTuple):
    """A graph with a request that is not solved yet. `checked_output` takes it in place of a result."""

    graph: TypedGraph
    request: Request

    @property
    def target(self) -> Target:
        return self.request.target


@dataclass(frozen=True)
class Planner:
    """Makes the plan of a model under a command's options."""

    options: Mapping[str, Any]

    def __call__(self, model: str, usual_strategy: str = "current") -> Plan:
        """The model's plan, by `usual_strategy` unless an option or a saved plan says otherwise."""
        return Plan(solve(*self._asked(model, _dims(self.options["dim"]), usual_strategy)))

    def timing(self, path: str, model: str | None = None) -> Timing | None:
        """The timing that a file or a folder holds. None if it is a model, or if the options ask about a plan of it."""
        if not names_timing(model_path(path)) or any(
            self.options[name] not in (None, ()) and self.options[name] is not False for name in _OPTIONS
        ):
            refuse_model(model)
            return None
        return open_timing(model_path(path), model and model_path(model))

    def request(self, model: str) -> Asked:
        """The model and what is asked of it, without solving."""
        return self._asked(model, _dims(self.options["dim"]), "current")

    def names_target(self, model: str) -> bool:
        """Whether the user chose the target, by the option or by a saved plan."""
        return self.options["target"] is not None or is_saved_plan(model_path(model))

    def pair(self, before: str, after: str) -> tuple[Plan, Plan]:
        """The plans of two versions of a model. A `--dim` that only one of them has is for that one."""
        dims = _dims(self.options["dim"])
        old, new = (_size_names(load(model_path(model))) if dims else set() for model in (before, after))

        def plan(model: str, foreign: set[str]) -> Plan:
            own = {name: size for name, size in dims.items() if name not in foreign}
            return Plan(solve(*self._asked(model, own, "current")))

        return plan(before, new - old), plan(after, old - new)

    def _asked(self, model: str, dims: Mapping[str, int], usual_strategy: str) -> Asked:
        path, options = model_path(model), self.options
        target, strategy, config, reorders = (options[name] for name in _CHOICES)
        pins = _pins(options["pin"], options["pin_operand"])
        source = open_timing(path).plan.graph if names_timing(path) else path
        graph, saved = load(source, dims=dims, shapes=_shapes(options["shape"]))._typed, None
        if config is None and source is path and is_saved_plan(path):
            graph, saved = restored(read_saved(path), str(path), graph, keeps_sizes=True)
            if saved.strategy == TUNED and target is not None and find_target(target) != saved.target:
                strategy = strategy or usual_strategy  # what was tuned holds on its own target only
        elif config is None and strategy is None:
            strategy = "optimal" if reorders else usual_strategy
        return Asked(graph, request_for(graph, target, strategy, pins, config, reorders, saved))


def _size_names(graph: Graph) -> set[str]:
    return {*graph.open_sizes, *graph.sizes, *graph._typed.program.symbol_spellings}


def _dims(settings: Iterable[str]) -> dict[str, int]:
    return _once_each((name, int(value)) for name, value in _pairs(settings, r"[0-9]{1,18}", "--dim", "batch=8"))


def _shapes(settings: Iterable[str]) -> dict[str, tuple[int, ...]]:
    pairs = _pairs(settings, r"([0-9]{1,18}([xX×,][0-9]{1,18})*)?", "--shape", "x=1x3x224x224")
    return _once_each((name, tuple(map(int, re.findall(r"[0-9]+", value)))) for name, value in pairs)


def _pins(on_tensors: Iterable[str], on_operands: Iterable[tuple[str, int, str]]) -> dict[PinKey, str]:
    pairs: list[tuple[PinKey, str]] = [*_pairs(on_tensors, r".+", "--pin", "x=NHWC")]
    return _once_each([*pairs, *(((node, index), order) for node, index, order in on_operands)])


def with_planner(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options, and hand it a `Planner` as its first argument."""

    @click.option(
        "--target",
        metavar="T",
        help=f"{', '.join(BACKENDS)}, or a TOML file.  [default: the model's own]",
    )
    @click.option(
        "--strategy", metavar="S", help="current, propagate or optimal.  [default: current; for optimize, optimal]"
    )
    @click.option("--pin", multiple=True, metavar="TENSOR=ORDER", help="Hold a tensor in a layout: x=NHWC, x=0,2,3,1.")
    @click.option(
        "--pin-operand",
        multiple=True,
        type=(str, int, str),
        metavar="NODE INDEX ORDER",
        help="The same for one operand.",
    )
    @click.option("--dim", multiple=True, metavar="SYMBOL=N", help="Fix a symbolic or data-dependent size: batch=8.")
    @click.option("--shape", multiple=True, metavar="INPUT=1x3x224x224", help="Fix an input's whole shape.")
    @click.option("--config", type=int, metavar="N", help="Pin the layouts of a TpuGraphs configuration.")
    @click.option("--reorder-dense-rows", is_flag=True, help="Let a dense weight absorb the flatten before it.")
    @wraps(command)
    def planning(**options: Any) -> None:
        command(Planner({name: options.pop(name) for name in _OPTIONS}), **options)

    return planning


profiled_model = click.option(
    "--model", "profiled", metavar="MODEL.onnx", help="The model that a profile of ONNX Runtime was taken of."
)


def model_path(model: str) -> Path:
    return examples.path(model.removeprefix(_EXAMPLE)) if model.startswith(_EXAMPLE) else user_path(model)


def _pairs(settings: Iterable[str], value_pattern: str, option: str, example: str) -> list[tuple[str, str]]:
    """Split each setting at its last `=`, since a tensor's name may hold one."""
    pairs = []
    for setting in settings:
        name, _, value = setting.rpartition("=")
        if not name or not re.fullmatch(value_pattern, value.strip()):
            raise LayoutLabError(f"{option} takes a setting such as {example}, not {setting!r}.")
        pairs.append((name, value.strip()))
    return pairs


def _once_each(pairs: Iterable[tuple[_Key, _Value]]) -> dict[_Key, _Value]:
    found: dict[_Key, _Value] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise LayoutLabError(f"{subject(key)} is given twice, as {found[key]} and as {value}. Keep one.")
    return found
