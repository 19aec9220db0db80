"""The options that choose a plan, which every command shares."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from layoutlab import examples
from layoutlab.api.graph import load
from layoutlab.api.loading import load_plan
from layoutlab.api.plan import Plan, assign
from layoutlab.backends.registry import solve, strategy_called
from layoutlab.plan.pins import PinKey, resolve_pins, subject
from layoutlab.readers.saved import is_saved_plan
from layoutlab.support.errors import LayoutLabError
from layoutlab.targets.toml import BUILT_IN, find_target, reordering_dense_rows

_Key = TypeVar("_Key", bound=PinKey)
_Value = TypeVar("_Value")
_EXAMPLE = "example:"


@dataclass(frozen=True)
class Wishes:
    target: str | None
    strategy: str | None
    pin: tuple[str, ...]
    pin_operand: tuple[tuple[str, int, str], ...]
    dim: tuple[str, ...]
    shape: tuple[str, ...]
    config: int | None
    reorder_dense_rows: bool

    def plan(self, model: str, usual_strategy: str | None = None) -> Plan:
        """A saved plan's own settings hold where no option replaces them."""
        dims = _once_each((name, int(value)) for name, value in _pairs(self.dim, r"[0-9]{1,18}", "--dim", "batch=8"))
        shapes = _once_each(
            (name, tuple(int(size) for size in re.findall(r"[0-9]+", value)))
            for name, value in _pairs(self.shape, r"([0-9]{1,18}([xX×,][0-9]{1,18})*)?", "--shape", "x=1x3x224x224")
        )
        pairs: list[tuple[PinKey, str]] = [*_pairs(self.pin, r".+", "--pin", "x=NHWC")]
        pins = _once_each([*pairs, *(((node, index), order) for node, index, order in self.pin_operand)])
        path = model_path(model)
        graph = load(path, dims=dims, shapes=shapes)
        if not is_saved_plan(path) or self.config is not None:
            strategy = self.strategy or (usual_strategy if self.config is None else None)
            return assign(
                graph, self.target, strategy, pins, config=self.config, reorder_dense_rows=self.reorder_dense_rows
            )
        saved = load_plan(path, graph)._result
        target = saved.target if self.target is None else find_target(self.target)
        target = reordering_dense_rows(target) if self.reorder_dense_rows else target
        every = resolve_pins(saved.graph.unplanned, {**saved.pins, **pins}) if pins else saved.pins
        return Plan(solve(saved.graph, target, strategy_called(self.strategy or saved.strategy), every))


def takes_wishes(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the options, and hands them to it as `wishes`."""

    @click.option(
        "--target",
        metavar="T",
        help=f"{', '.join(BUILT_IN)}, or a TOML file.  [default: the model's own]",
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
    def with_wishes(**options: Any) -> None:
        command(Wishes(*(options.pop(field.name) for field in fields(Wishes))), **options)

    return with_wishes


def model_path(model: str) -> Path:
    return examples.path(model.removeprefix(_EXAMPLE)) if model.startswith(_EXAMPLE) else Path(model).expanduser()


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
