"""The commands that time a model."""

import json
from pathlib import Path

import click

from layoutlab.api.measuring import measure_request
from layoutlab.api.outputs import OutputKind, checked_output
from layoutlab.api.rewriting import rewrite
from layoutlab.api.tuning import tune_request
from layoutlab.cli.plans import Planner, with_planner
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.inputs import Role
from layoutlab.support.paths import user_path
from layoutlab.support.wording import printable
from layoutlab.timing.measuring import as_run
from layoutlab.view.describe.runs.tuning import candidates_sheet
from layoutlab.view.document import to_text
from layoutlab.view.findings import Names

_KINDS: dict[str, OutputKind] = {".json": "saved plan", ".html": "report", ".htm": "report"}
_feeds = click.option(
    "--feeds", metavar="INPUTS.npz", help="Real inputs to run it on, by name.  [default: random ones]"
)
_threads = click.option(
    "--threads", type=int, metavar="N", help="The threads that a kernel may use.  [default: the runtime's]"
)


@click.command("measure")
@click.argument("model")
@with_planner
@click.option("--json", "as_json", is_flag=True, help="Print it all as JSON.")
@click.option("-o", "--output", metavar="OUT.html", help="Also write the report.")
@_feeds
@_threads
def measure_command(
    plan_of: Planner, model: str, as_json: bool, output: str | None, feeds: str | None, threads: int | None
) -> None:
    """Run the model in its real runtime, and print what its nodes and copies take."""
    if (opened := plan_of.timing(model)) is not None:
        if feeds is not None or threads is not None:
            raise LayoutLabError("A timing or a trace has run already, so it takes no --feeds and no --threads.")
        click.echo(json.dumps(opened.to_dict()) if as_json else repr(opened))
        if output is not None:
            click.echo(f"Wrote {printable(str(opened.to_html(output)))}", err=as_json)
        return
    graph, request = asked = plan_of.request(model)
    if output is not None:  # before the wait, not after it
        checked_output(output, asked, kind="report", also=[user_path(feeds)] if feeds else [])
    timing = measure_request(graph, request if plan_of.names_target(model) else as_run(graph, request), feeds, threads)
    if as_json:
        click.echo(json.dumps(timing.to_dict()))
    else:
        click.echo(to_text(*timing._text(names=Names(typed=model))))
    if output is not None:
        click.echo(f"Wrote {printable(str(timing.to_html(output)))}", err=as_json)


@click.command("tune")
@click.argument("model")
@with_planner
@click.option("-o", "--output", metavar="OUT", help="Write the fastest model; or to .json its plan, to .html a report.")
@click.option("--seconds", type=float, default=120, show_default=True, metavar="N", help="The most time to search.")
@click.option("--overwrite", is_flag=True, help="Allow OUT to be the model itself.")
@_feeds
@_threads
def tune_command(
    plan_of: Planner,
    model: str,
    output: str | None,
    seconds: float,
    overwrite: bool,
    feeds: str | None,
    threads: int | None,
) -> None:
    """Find the layouts that make the model fastest on this machine."""
    given = click.get_current_context().params
    if given["strategy"] is not None:
        raise LayoutLabError("`tune` tries the strategies itself, so it takes no --strategy.")
    asked, kind = plan_of.request(model), _KINDS.get(Path(output or "").suffix.lower(), "model")
    if output is not None:  # before the wait, not after it
        replaces: Role | None = "plan" if kind == "saved plan" else "model" if overwrite and kind == "model" else None
        checked_output(output, asked, kind=kind, replaces=replaces, also=[user_path(feeds)] if feeds else [])
    best = tune_request(*asked, feeds, threads, seconds)
    sheet, *findings = best._text(Names(typed=model))
    click.echo(to_text(sheet, candidates_sheet(best._tuning), *([] if output and kind == "model" else findings)))
    if output is None:
        return
    if kind == "model":
        click.echo(f"\n{rewrite(best, output, overwrite=overwrite, feeds=feeds)!r}")
    else:
        click.echo(f"\nWrote {printable(str(best.to_html(output) if kind == 'report' else best.save(output)))}")
