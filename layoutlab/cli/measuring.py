"""The commands that time a model."""

import json
from pathlib import Path

import click

from layoutlab.api.measuring import measure
from layoutlab.api.outputs import checked_output
from layoutlab.api.rewriting import rewrite
from layoutlab.api.tuning import tune
from layoutlab.cli.plans import Planner, with_planner
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.inputs import Role
from layoutlab.support.paths import user_path
from layoutlab.support.wording import printable
from layoutlab.view.describe.text import block
from layoutlab.view.describe.timing_text import copies_text
from layoutlab.view.describe.tuning import trial_facts

_EXPLAINED = 3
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
    plan = plan_of(model)
    if output is not None:  # before the wait, not after it
        checked_output(output, plan._result, also=[user_path(feeds)] if feeds else [])
    timing = measure(plan, feeds, threads)
    if as_json:
        click.echo(json.dumps(timing.to_dict()))
    else:
        click.echo("\n\n".join(filter(None, [repr(timing), copies_text(timing._measurement, _EXPLAINED)])))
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
        raise LayoutLabError("`tune` races the strategies itself, so it takes no --strategy.")
    plan, kind = plan_of(model), Path(output or "").suffix.lower()
    if output is not None:  # before the wait, not after it
        replaces: Role | None = "plan" if kind == ".json" else "model" if overwrite and kind != ".html" else None
        checked_output(output, plan._result, replaces=replaces, also=[user_path(feeds)] if feeds else [])
    best = tune(plan, None, feeds, threads, seconds)
    click.echo(f"{best!r}\n\n{block('Candidates', trial_facts(best._tuning))}")
    if output is None:
        return
    if kind in (".json", ".html"):
        click.echo(f"\nWrote {printable(str(best.save(output) if kind == '.json' else best.to_html(output)))}")
    else:
        click.echo(f"\n{rewrite(best, output, overwrite=overwrite, feeds=feeds)!r}")
