"""The options that choose a plan, which every command shares."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial, wraps
from pathlib import Path
from typing import Any, Protocol, TypeVar

import click

from layoutlab import examples
from layoutlab.api.graph import load
from layoutlab.api.plan import Plan
from layoutlab.api.requests import request_for
from layoutlab.api.saving import restored
from layoutlab.plan.pins import PinKey, subject
from layoutlab.readers.saved import is_saved_plan, read_saved
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.paths import user_path
from layoutlab.timing.targets import BACKENDS, solve

_Key = TypeVar("_Key", bound=PinKey)
_Value = TypeVar("_Value")
_EXAMPLE = "example:"
_OPTIONS = ("target", "strategy", "pin", "pin_operand", "dim", "shape", "config", "reorder_dense_rows")


class Planner(Protocol):
    """The plan of a model under a command's options."""

    def __call__(self, model: str, usual_strategy: str | None = None) -> Plan: ...


def _plan(options: Mapping[str, Any], model: str, usual_strategy: str | None = None) -> Plan:
    """A saved plan's own settings hold where no option replaces them."""
    path, strategy, config = model_path(model), options["strategy"], options["config"]
    pins = _pins(options["pin"], options["pin_operand"])
    graph, saved = load(path, dims=_dims(options["dim"]), shapes=_shapes(options["shape"]))._typed, None
    if config is None and is_saved_plan(path):
        graph, saved = restored(read_saved(path), str(path), graph, keeps_sizes=True)
    elif config is None:
        strategy = strategy or usual_strategy
    request = request_for(graph, options["target"], strategy, pins, config, options["reorder_dense_rows"], saved)
    return Plan(solve(graph, request))


def _dims(settings: Iterable[str]) -> dict[str, int]:
    return _once_each((name, int(value)) for name, value in _pairs(settings, r"[0-9]{1,18}", "--dim", "batch=8"))


def _shapes(settings: Iterable[str]) -> dict[str, tuple[int, ...]]:
    pairs = _pairs(settings, r"([0-9]{1,18}([xX×,][0-9]{1,18})*)?", "--shape", "x=1x3x224x224")
    return _once_each((name, tuple(map(int, re.findall(r"[0-9]+", value)))) for name, value in pairs)


def _pins(on_tensors: Iterable[str], on_operands: Iterable[tuple[str, int, str]]) -> dict[PinKey, str]:
    pairs: list[tuple[PinKey, str]] = [*_pairs(on_tensors, r".+", "--pin", "x=NHWC")]
    return _once_each([*pairs, *(((node, index), order) for node, index, order in on_operands)])


def with_planner(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options, and hands it a `Planner` as its first argument."""

    @click.option(
        "--target",
        metavar="T",
        help=f"{', '.join(BACKENDS)}, or a TOML file.  [default: the model's own]",
    )
    @click.option(
        "--strategy", metavar="S", help="current, propagate or optimal.  [default: current; optimal on another target]"
    )
    @click.option("--pin", multiple=True, metavar="TENSOR=ORDER", help="Hold a tensor in a layout: x=NHWC, x=0,2,3,1.")
    @click.option(
        "--pin-operand",
        multiple=True,
        type=(str, int, str),
        metavar="NODE INDEX ORDER",
        help="The same for one operand.",
    )
    @click.option("--dim", multiple=True, metavar="SYMBOL=N", help="Fix a symbolic size: batch=8.")
    @click.option("--shape", multiple=True, metavar="INPUT=1x3x224x224", help="Fix an input's whole shape.")
    @click.option("--config", type=int, metavar="N", help="Pin the layouts of a TpuGraphs configuration.")
    @click.option("--reorder-dense-rows", is_flag=True, help="Let a dense weight absorb the flatten before it.")
    @wraps(command)
    def planning(**options: Any) -> None:
        command(partial(_plan, {name: options.pop(name) for name in _OPTIONS}), **options)

    return planning


def model_path(model: str) -> Path:
    return examples.path(model.removeprefix(_EXAMPLE)) if model.startswith(_EXAMPLE) else user_path(model)


def _pairs(settings: Iterable[str], value_pattern: str, option: str, example: str) -> list[tuple[str, str]]:
    """Split at the last `=`, since a tensor's name may hold one."""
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
