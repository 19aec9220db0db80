"""A measurement as HTML: a notebook's card, and the opening of its plan's report."""

from html import escape

from layoutlab.support.wording import format_seconds
from layoutlab.timing.measurement import Measurement
from layoutlab.view.describe import summary, timing_text
from layoutlab.view.hosts.report import report_html

_SLOWEST = 5


def timing_card(measurement: Measurement) -> str:
    rows = [(label, escape(fact)) for label, fact in timing_text.facts(measurement)]
    return summary.card(timing_text.headline(measurement), rows)


def timing_report_html(measurement: Measurement) -> str:
    return report_html(measurement.result).replace("<body>", f"<body>{opening_html(measurement)}", 1)


def opening_html(measurement: Measurement) -> str:
    facts = "".join(f"<dt>{label}</dt><dd>{escape(fact)}</dd>" for label, fact in timing_text.facts(measurement))
    items = []
    for row in timing_text.slowest_copies(measurement, _SLOWEST):
        first, *causes = row["why"].split("\n")
        terms = [*zip(("has", "needs", "and"), causes, strict=False)]
        terms += [("line", row["source"])] if row["source"] else []
        terms += [] if row["predicted"] else [("plan", "does not have this copy")]
        details = "".join(f"<dt>{label}</dt><dd>{escape(line.strip())}</dd>" for label, line in terms)
        items.append(f"<li><b>{format_seconds(row['seconds'])}</b><div>{escape(first)}<dl>{details}</dl></div></li>")
    slowest = f"<h2>The slowest {'copies' if len(items) > 1 else 'copy'}</h2><ol>{''.join(items)}</ol>" if items else ""
    return (
        f'<section id="time"><div class="summary"><h1>{escape(measurement.result.graph.program.name)}, measured</h1>'
        f'<p class="lead">{_lead(measurement)}</p><dl class="record">{facts}</dl></div><div>{slowest}</div></section>'
    )


def _lead(measurement: Measurement) -> str:
    seconds, share = measurement.seconds, measurement.layout_share
    if seconds is None:
        return "This plan could not be timed here."
    run = f"run takes {format_seconds(seconds)} in {escape(timing_text.setting(measurement))}."
    return f"A {run}" if share is None else f"<b>{timing_text.percent(share)}</b> of the time goes to layout. A {run}"
