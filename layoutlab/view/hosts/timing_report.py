"""A measurement as HTML: a notebook's card, and the opening of its plan's report."""

import re
from html import escape
from typing import Any

from layoutlab.plan.result import Result
from layoutlab.support.wording import format_seconds
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.tuning.outcome import Tuning
from layoutlab.view.describe import summary, timing_text
from layoutlab.view.describe import tuning as tuning_text
from layoutlab.view.describe.timing_advice import advice
from layoutlab.view.drawing.scene import Scene
from layoutlab.view.explorer.timed import measured_state

_SLOWEST = 3


def timing_card(measurement: Measurement) -> str:
    rows = [(label, escape(fact)) for label, fact in timing_text.facts(measurement)]
    return summary.card(timing_text.headline(measurement), rows)


def add_time(plans: list[dict[str, Any]], measurement: Measurement, scene: Scene) -> None:
    """To the state of the plan that was measured, which is the first of a report's plans with its strategy."""
    if measurement.times:
        own = next(plan for plan in plans if plan["state"]["strategy"] == measurement.result.strategy)
        own["state"]["time"] = {"measured": measured_state(measurement, scene)}


def opening_html(measurement: Measurement, best: Result) -> str:
    """`best` is the optimal plan."""
    share, rest = timing_text.lead(measurement)
    lead = f"<b>{share}</b> {escape(rest)}" if share else escape(rest)
    changes = "".join(f'<p class="advice">{_with_code(line)}</p>' for line in advice(measurement, best))
    return (
        f'<section id="time"><div class="summary"><h1>{escape(measurement.result.graph.program.name)}, measured</h1>'
        f'<p class="lead">{lead}</p>{changes and f"<h2>What to change</h2>{changes}"}</div>'
        f"<div>{_record(timing_text.facts(measurement))}{_slowest_html(measurement)}</div></section>"
    )


def tuning_html(tuning: Tuning) -> str:
    verdict = tuning_text.verdict(tuning)
    return (
        f'<section id="time"><div class="summary"><h1>{escape(tuning.result.graph.program.name)}, tuned</h1>'
        f'<p class="lead">{escape(verdict[0].upper() + verdict[1:])}.</p>{_record(tuning_text.facts(tuning))}</div>'
        f"<div><h2>The candidates</h2>{_record(tuning_text.trial_facts(tuning))}</div></section>"
    )


def _record(facts: list[tuple[str, str]]) -> str:
    rows = "".join(f"<dt>{escape(label)}</dt><dd>{escape(fact)}</dd>" for label, fact in facts)
    return f'<dl class="record">{rows}</dl>'


def _with_code(sentence: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(sentence))


def _slowest_html(measurement: Measurement) -> str:
    items = []
    for row in timing_text.slowest_copies(measurement, _SLOWEST):
        first, *causes = row["why"].split("\n")
        terms = [*zip(("has", "needs", "and"), causes, strict=False)]
        terms += [("line", row["source"])] if row["source"] else []
        terms += [] if row["predicted"] else [("plan", "does not have this copy")]
        details = "".join(f"<dt>{label}</dt><dd>{escape(line.strip())}</dd>" for label, line in terms)
        items.append(f"<li><b>{format_seconds(row['seconds'])}</b><div>{escape(first)}<dl>{details}</dl></div></li>")
    return f"<h2>The slowest {'copies' if len(items) > 1 else 'copy'}</h2><ol>{''.join(items)}</ol>" if items else ""
