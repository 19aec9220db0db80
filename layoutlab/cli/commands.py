"""The commands."""

import json
import re
from decimal import Decimal
from pathlib import Path
from typing import Any

import click

from layoutlab.api.comparing import compare
from layoutlab.api.graph import load
from layoutlab.api.rewriting import rewrite
from layoutlab.backends.registry import solve
from layoutlab.cli.plans import Planner, model_path, with_planner
from layoutlab.lab import prepare_folder, start_jupyter
from layoutlab.plan.request import STRATEGIES
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.wording import format_bytes, printable
from layoutlab.view.describe import text

_MOST_NAMED = 10
_UNITS = {"": 1, "B": 1, "KIB": 1 << 10, "MIB": 1 << 20, "GIB": 1 << 30, "KB": 10**3, "MB": 10**6, "GB": 10**9}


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


@main.command()
@click.argument("model")
@with_planner
@click.option("--json", "as_json", is_flag=True, help="Print the whole plan as JSON.")
@click.option(
    "--top", type=click.IntRange(0), default=5, show_default=True, metavar="N", help="How many copies to explain."
)
def show(plan_of: Planner, model: str, as_json: bool, top: int) -> None:
    """Print the totals, and the largest copies with their reasons."""
    plan = plan_of(model)
    if as_json:
        click.echo(json.dumps(plan.to_dict()))
        return
    shown = plan._result
    results = [shown if s == shown.strategy else solve(shown.graph, shown.request.with_strategy(s)) for s in STRATEGIES]
    paragraphs = [repr(plan), text.strategies_text(results), text.reasons_text(shown, plan._explainer, top)]
    click.echo("\n\n".join(filter(None, paragraphs)))


@main.command()
@click.argument("model")
@with_planner
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), metavar="OUT.html", help="The file to write."
)
def report(plan_of: Planner, model: str, output: Path) -> None:
    """Write the explorer as one HTML file that works offline."""
    plan = plan_of(model)
    click.echo(f"{plan!r}\nWrote {plan.to_html(output)}")


@main.command()
@click.argument("model")
@with_planner
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), metavar="OUT", help="The file to write."
)
@click.option("--overwrite", is_flag=True, help="Allow OUT to be the model itself.")
@click.option("--no-verify", is_flag=True, help="Do not run the two models.")
def optimize(plan_of: Planner, model: str, output: Path, overwrite: bool, no_verify: bool) -> None:
    """Write the model with a plan applied, by default the optimal one."""
    click.echo(repr(rewrite(plan_of(model, "optimal"), output, verify=not no_verify, overwrite=overwrite)))


@main.command()
@click.argument("before", metavar="A")
@click.argument("after", metavar="B")
@with_planner
@click.option("--json", "as_json", is_flag=True, help="Print it all as JSON.")
@click.option("-o", "--output", type=click.Path(path_type=Path), metavar="OUT.html", help="Also write it as a page.")
def diff(plan_of: Planner, before: str, after: str, as_json: bool, output: Path | None) -> None:
    """Print the copies added, removed and moved from A to B. Each is a model or a saved plan."""
    comparison = compare(plan_of(before), plan_of(after))
    if output is not None:
        comparison.to_html(output)
    click.echo(json.dumps(comparison.to_dict()) if as_json else repr(comparison))


@main.command()
@click.argument("model")
@with_planner
@click.option("--max-copy-bytes", "budget", metavar="N", help="The most that one run may copy: 1048576, or 1MiB.")
def check(plan_of: Planner, model: str, budget: str | None) -> None:
    """Exit with 1 if the model would fail or give wrong numbers, or if it copies more than its budget."""
    most, result = None if budget is None else _bytes_in(budget), plan_of(model)._result
    faults = [(problem.kind, problem.message) for problem in result.problems]
    if most is not None and result.copy_bytes > most:
        faults.append(
            ("budget", f"{result.copy_bytes:,} bytes are copied, {result.copy_bytes - most:,} over the budget")
        )
        largest = sorted(result.copies, key=lambda copy: -(copy.bytes or 0))[:_MOST_NAMED]
        faults += [
            ("copy", f"{format_bytes(copy.bytes)} of {copy.tensor!r}, {copy.where} {copy.at!r}") for copy in largest
        ]
    notes = text.warnings(result.graph, result.unmodelled)
    notes += ["Some copies have unknown sizes or trips, so the total is only a floor."] * result.is_partly_unknown
    headline = f"{'FAILED' if faults else 'passed'}: {text.plan_headline(result)}"
    click.echo(text.block(headline, [*faults, *(("note", note) for note in notes)]))
    raise SystemExit(int(bool(faults)))


def _bytes_in(amount: str) -> int:
    found = re.fullmatch(r"([0-9]{1,18}(?:\.[0-9]{1,9})?) ?([A-Z]*)", amount.strip().upper().replace("_", ""))
    if found is None or found[2] not in _UNITS:
        raise LayoutLabError(f"--max-copy-bytes takes a number of bytes, such as 1048576 or 1MiB, not {amount!r}.")
    return int(Decimal(found[1]) * _UNITS[found[2]])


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
    path = None if model is None else model_path(model)
    if path is not None:
        load(path)  # a bad file is better reported here than in the notebook
    arguments = [*(["--no-browser"] if no_browser else []), *([f"--port={port}"] if port else [])]
    start_jupyter(prepare_folder(folder, path).resolve(), arguments)
