"""Graphs and plans as the static HTML that a notebook shows for them."""

from html import escape

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.result import Explainer, Result
from layoutlab.support.wording import counted
from layoutlab.view.describe import text
from layoutlab.view.describe.lines import findings_of
from layoutlab.view.palette import on_any_paper

_LARGEST = 3
_CARD = f"border-left:3px solid {on_any_paper('accent')};padding:2px 0 2px 12px"
_CELL = "text-align:left;vertical-align:top;padding:2px 12px 2px 0;background:none"


def graph_html(graph: TypedGraph) -> str:
    return card(text.graph_headline(graph), [(label, escape(fact)) for label, fact in text.graph_facts(graph)])


def plan_html(result: Result, explainer: Explainer) -> str:
    rows = [(label, escape(fact)) for label, fact in text.plan_facts(result)]
    findings = findings_of(result.graph, result.all_copies)
    for finding in findings[:_LARGEST]:
        headline, *lines = map(escape, text.finding_lines(result.graph, explainer, finding))
        rows.append((finding.size, headline + "".join(f'<div style="opacity:.75">{line}</div>' for line in lines)))
    if more := sum(len(finding.copies) for finding in findings[_LARGEST:]):
        tables = ".copies and .weight_copies" if result.weight_copies else ".copies"
        rows.append(("", f"and {counted(more, 'more copy', 'more copies')} in {tables}"))
    return card(text.plan_headline(result), rows)


def card(headline: str, rows: list[tuple[str, str]]) -> str:
    body = "".join(
        f'<tr style="background:none"><td style="{_CELL};opacity:.65;white-space:nowrap">{escape(label)}</td>'
        f'<td style="{_CELL}">{html}</td></tr>'
        for label, html in rows
    )
    # The class keeps MathJax from reading a `$` in a name as a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore" style="{_CARD}">'
        f'<b>{escape(headline)}</b><table style="margin:4px 0 0;table-layout:auto">{body}</table></div>'
    )
