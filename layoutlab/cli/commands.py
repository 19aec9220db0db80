"""The commands."""

import io
import json
import sys
from typing import Any

import click

from layoutlab.api.comparing import RunComparison, compare
from layoutlab.api.graph import load
from layoutlab.api.rewriting import rewrite
from layoutlab.cli.budgets import bytes_in, judge_growth, judge_plan, judge_runs
from layoutlab.cli.measuring import measure_command, tune_command
from layoutlab.cli.plans import Planner, model_path, profiled_model, with_planner
from layoutlab.cli.recording import record_command
from layoutlab.lab import prepare_folder, start_jupyter
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.paths import user_path
from layoutlab.support.version import VERSION
from layoutlab.support.wording import printable
from layoutlab.view.document import to_text
from layoutlab.view.findings import Known, Names, sheets


class _UnusableInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Windows writes piped output in the system's code page, which may lack a character of ours or of a name.
        if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors in ("strict", "surrogateescape"):
            sys.stdout.reconfigure(errors="backslashreplace")
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except LayoutLabError as error:
            raise _UnusableInput(printable(str(error))) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(VERSION, prog_name="layoutlab")
def main() -> None:
    """See where a tensor graph copies data, why, and the least it could copy.

    MODEL is an ONNX, .pt2, .pte, HLO, TOSA or TpuGraphs file, a saved plan, or a bundled
    one such as example:convnext_tiny. show, report and diff also take a saved run, a trace of
    PyTorch's profiler, a folder of those, or a profile of ONNX Runtime.
    """


main.add_command(measure_command)
main.add_command(record_command)
main.add_command(tune_command)


def _echo(*paragraphs: str) -> None:
    click.echo("\n\n".join(filter(None, paragraphs)))


@main.command()
@click.argument("model")
@with_planner
@click.option("--json", "as_json", is_flag=True, help="Print the whole plan as JSON.")
@click.option(
    "--top",
    type=click.IntRange(0),
    default=3,
    show_default=True,
    metavar="N",
    help="How many copies to explain in full.",
)
@profiled_model
def show(plan_of: Planner, model: str, as_json: bool, top: int, profiled: str | None) -> None:
    """Print the totals, what to do, and the largest copies with their reasons."""
    if (timing := plan_of.timing(model, profiled)) is not None:
        click.echo(json.dumps(timing.to_dict()) if as_json else to_text(*timing._text(top)))
        return
    plan = plan_of(model)
    if as_json:
        click.echo(json.dumps(plan.to_dict()))
        return
    click.echo(to_text(*sheets.overview(plan._result, top, Names(typed=model))))


@main.command()
@click.argument("model")
@with_planner
@click.option("-o", "--output", required=True, metavar="OUT.html", help="The file to write.")
@profiled_model
def report(plan_of: Planner, model: str, output: str, profiled: str | None) -> None:
    """Write the explorer as one HTML file that works offline."""
    if (timing := plan_of.timing(model, profiled)) is not None:
        file = timing.to_html(output)
        _echo(to_text(*timing._text()), f"Wrote {printable(str(file))}")
        return
    plan = plan_of(model)
    file = plan.to_html(output)
    _echo(to_text(*plan._text(Names(typed=model))), f"Wrote {printable(str(file))}")


@main.command()
@click.argument("model")
@with_planner
@click.option("-o", "--output", required=True, metavar="OUT", help="The file to write.")
@click.option("--overwrite", is_flag=True, help="Allow OUT to be the model itself.")
@click.option("--no-verify", is_flag=True, help="Do not run the two models.")
@click.option("--feeds", metavar="INPUTS.npz", help="Real inputs to run them on, by name.  [default: random ones]")
def optimize(plan_of: Planner, model: str, output: str, overwrite: bool, no_verify: bool, feeds: str | None) -> None:
    """Write the model with a plan applied, by default the optimal one."""
    written = rewrite(plan_of(model, "optimal"), output, verify=not no_verify, overwrite=overwrite, feeds=feeds)
    click.echo(repr(written))


@main.command()
@click.argument("before", metavar="A")
@click.argument("after", metavar="B")
@with_planner
@click.option("--json", "as_json", is_flag=True, help="Print it all as JSON.")
@click.option("-o", "--output", metavar="OUT.html", help="Also write it as a page.")
@click.option(
    "--max-added-bytes", "budget", metavar="N", help="Exit with 1 if B may copy over N bytes more, or newly fails."
)
def diff(plan_of: Planner, before: str, after: str, as_json: bool, output: str | None, budget: str | None) -> None:
    """Print the copies added, removed and moved from A to B. Each is a model, a saved plan or run, or a trace."""
    most = bytes_in(budget, "--max-added-bytes")
    runs = plan_of.timing(before), plan_of.timing(after)
    comparison = compare(*(runs if all(runs) else plan_of.pair(before, after)))
    if output is not None:
        comparison.to_html(output)
    click.echo(json.dumps(comparison.to_dict()) if as_json else repr(comparison))
    if most is not None:
        if isinstance(comparison, RunComparison):
            verdict = judge_runs(comparison._sides, most)
        else:
            verdict = judge_growth(*comparison._sides.results, most)
        click.echo(("" if as_json else "\n") + to_text(verdict.sheet), err=as_json)
        raise SystemExit(0 if verdict.passed else 1)


@main.command()
@click.argument("model")
@with_planner
@click.option("--max-copy-bytes", "budget", metavar="N", help="The most that one run may copy: 1048576, or 1MiB.")
@click.option("--strict", is_flag=True, help="Also fail on anything unknown, unmodelled or unsure.")
def check(plan_of: Planner, model: str, budget: str | None, strict: bool) -> None:
    """Exit with 1 if the model would fail or give wrong numbers, or may copy more than its budget."""
    most = bytes_in(budget, "--max-copy-bytes")
    result = plan_of(model)._result
    verdict = judge_plan(result, most, is_strict=strict)
    advice = sheets.next_steps(Known(result, sheets.optimum_if_quick(result), names=Names(typed=model)))
    click.echo(to_text(verdict.sheet, *advice))
    raise SystemExit(0 if verdict.passed else 1)


@main.command()
@click.argument("model", required=False)
@click.option(
    "--folder",
    default="layoutlab-notebooks",
    show_default=True,
    help="Where your copy of the notebooks goes. Those already there are kept.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address to open.")
@click.option("--port", type=click.IntRange(1, 65535), help="The port to listen on.")
def lab(model: str | None, folder: str, no_browser: bool, port: int | None) -> None:
    """Start JupyterLab on a copy of the notebooks, or on a new one that explores MODEL."""
    path = None if model is None else model_path(model)
    if path is not None:
        load(path)  # a bad file is better reported here than in the notebook
    arguments = [*(["--no-browser"] if no_browser else []), *([f"--port={port}"] if port else [])]
    root = user_path(folder).resolve()
    notebook = prepare_folder(root, path)
    if notebook.parent != root:
        kept = f"Your notebooks in {folder} are of another release, and stay as they are."
        click.echo(f"{kept} This one's are in {notebook.parent.name} there.")
    start_jupyter(notebook, arguments, root)
