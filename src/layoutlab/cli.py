"""The command line."""

import json
import re
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from layoutlab import examples
from layoutlab.api.graph import load
from layoutlab.api.plan import Plan, assign
from layoutlab.errors import LayoutLabError
from layoutlab.lab import prepare_folder, start_jupyter
from layoutlab.solve.pins import PinKey, subject
from layoutlab.solve.strategies import STRATEGIES, solve
from layoutlab.solve.wording import printable
from layoutlab.targets.loading import BUILT_IN
from layoutlab.view import text

_Key = TypeVar("_Key", bound=PinKey)
_Value = TypeVar("_Value")
_EXAMPLE = "example:"


class _UnusableInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LayoutLabError as error:
            raise _UnusableInput(printable(str(error))) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="layoutlab")
def main() -> None:
    """See where a tensor graph copies data, why, and the least it could copy.

    MODEL is an ONNX, .pt2, .pte, HLO, TOSA or TpuGraphs file, a saved plan, or a bundled
    one such as example:convnext_tiny.
    """


def _takes_a_plan(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the MODEL argument and the options that choose a plan, and hands it that plan."""

    @click.argument("model")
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
    @wraps(command)
    def with_plan(
        model: str,
        target: str | None,
        strategy: str | None,
        pin: tuple[str, ...],
        pin_operand: tuple[tuple[str, int, str], ...],
        dim: tuple[str, ...],
        shape: tuple[str, ...],
        config: int | None,
        **others: Any,
    ) -> None:
        dims = _once_each((name, int(value)) for name, value in _pairs(dim, r"[0-9]{1,18}", "--dim", "batch=8"))
        shapes = _once_each(
            (name, tuple(int(size) for size in re.findall(r"[0-9]+", value)))
            for name, value in _pairs(shape, r"([0-9]{1,18}([xX×,][0-9]{1,18})*)?", "--shape", "x=1x3x224x224")
        )
        pins: list[tuple[PinKey, str]] = [*_pairs(pin, r".+", "--pin", "x=NHWC")]
        pins += [((node, index), order) for node, index, order in pin_operand]
        graph = load(_model_path(model), dims=dims, shapes=shapes)
        command(assign(graph, target, strategy, _once_each(pins), config=config), **others)

    return with_plan


def _model_path(model: str) -> Path:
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


@main.command()
@_takes_a_plan
@click.option("--json", "as_json", is_flag=True, help="Print the whole plan as JSON.")
@click.option(
    "--top", type=click.IntRange(0), default=5, show_default=True, metavar="N", help="How many copies to explain."
)
def show(plan: Plan, as_json: bool, top: int) -> None:
    """Print the totals, and the largest copies with their reasons."""
    if as_json:
        click.echo(json.dumps(plan.to_dict()))
        return
    shown = plan._result
    results = [shown if s == shown.strategy else solve(shown.graph, shown.target, s, shown.pins) for s in STRATEGIES]
    paragraphs = [repr(plan), text.strategies_text(results), text.reasons_text(shown, plan._explainer, top)]
    click.echo("\n\n".join(filter(None, paragraphs)))


@main.command()
@_takes_a_plan
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), metavar="OUT.html", help="The file to write."
)
def report(plan: Plan, output: Path) -> None:
    """Write the explorer as one HTML file that works offline."""
    click.echo(f"{plan!r}\nWrote {plan.to_html(output)}")


@main.command()
@click.argument("model", required=False)
@click.option(
    "--folder",
    type=click.Path(path_type=Path),
    default="layoutlab-notebooks",
    show_default=True,
    help="Where your copy of the notebooks goes. Those already there are kept.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address to open.")
@click.option("--port", type=click.IntRange(1, 65535), help="The port to listen on.")
def lab(model: str | None, folder: Path, no_browser: bool, port: int | None) -> None:
    """Start JupyterLab on a copy of the notebooks, or on a new one that explores MODEL."""
    path = None if model is None else _model_path(model)
    if path is not None:
        load(path)  # a bad file is better reported here than in the notebook
    arguments = [*(["--no-browser"] if no_browser else []), *([f"--port={port}"] if port else [])]
    start_jupyter(prepare_folder(folder, path).resolve(), arguments)
