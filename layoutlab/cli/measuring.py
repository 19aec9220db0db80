"""The command that times a model."""

import json

import click

from layoutlab.api.measuring import measure
from layoutlab.api.outputs import checked_output
from layoutlab.cli.plans import Planner, with_planner
from layoutlab.support.paths import user_path
from layoutlab.support.wording import printable
from layoutlab.view.describe.timing_text import copies_text

_EXPLAINED = 3


@click.command("measure")
@click.argument("model")
@with_planner
@click.option("--json", "as_json", is_flag=True, help="Print it all as JSON.")
@click.option("-o", "--output", metavar="OUT.html", help="Also write the report.")
@click.option("--feeds", metavar="INPUTS.npz", help="Real inputs to run it on, by name.  [default: random ones]")
@click.option("--threads", type=int, metavar="N", help="The threads that a kernel may use.  [default: the runtime's]")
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
