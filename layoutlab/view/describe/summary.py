"""Graphs and plans as the static HTML that a notebook shows for them."""

from html import escape

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.result import Explainer, Result
from layoutlab.support.wording import counted, format_bytes
from layoutlab.view.describe import text

_LARGEST = 3
_CELL = "text-align:left;vertical-align:top;padding:2px 12px 2px 0;background:none"


def graph_html(graph: TypedGraph) -> str:
    return _card(text.graph_headline(graph), [(label, escape(fact)) for label, fact in text.graph_facts(graph)])


def plan_html(result: Result, explainer: Explainer) -> str:
    rows = [(label, escape(fact)) for label, fact in text.plan_facts(result)]
    for copy in text.largest_copies(result, _LARGEST):
        reason = explainer.copy(copy)
        causes = "".join(f'<div style="opacity:.75">{escape(cause.text)}</div>' for cause in reason.causes)
        rows.append((format_bytes(copy.bytes), escape(reason.headline) + causes))
    if (more := len(result.all_copies) - _LARGEST) > 0:
        tables = ".copies and .weight_copies" if result.weight_copies else ".copies"
        rows.append(("", f"and {counted(more, 'more copy', 'more copies')} in {tables}"))
    return _card(text.plan_headline(result), rows)


def _card(headline: str, rows: list[tuple[str, str]]) -> str:
    body = "".join(
        f'<tr style="background:none"><td style="{_CELL};opacity:.65;white-space:nowrap">{escape(label)}</td>'
        f'<td style="{_CELL}">{html}</td></tr>'
        for label, html in rows
    )
    # The class keeps MathJax from reading a `$` in a name as a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="border-left:3px solid #3d7edb;padding:2px 0 2px 12px">'
        f'<b>{escape(headline)}</b><table style="margin:4px 0 0;table-layout:auto">{body}</table></div>'
    )
