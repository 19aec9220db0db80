"""Graphs and plans as the static HTML that a notebook shows for them."""

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.result import Result
from layoutlab.view.describe import text
from layoutlab.view.describe.cards import largest_findings
from layoutlab.view.document import to_html

_LARGEST = 3


def graph_html(graph: TypedGraph) -> str:
    return to_html(text.graph_sheet(graph))


def plan_html(result: Result) -> str:
    tables = ".copies and .weight_copies" if result.weight_copies else ".copies"
    return to_html(text.plan_sheet(result), *largest_findings(result, _LARGEST, f" in {tables}"))
