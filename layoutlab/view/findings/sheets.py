"""A plan, a measurement, a tuning and a trace as a notebook or a terminal shows them: the facts, then the findings."""

from collections.abc import Sequence
from contextlib import suppress

from layoutlab.plan.request import TUNED
from layoutlab.plan.result import Result
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.spans import Code, Text
from layoutlab.timing.targets import backend_of, solve
from layoutlab.trace.analysis.report import Report
from layoutlab.view.describe import text
from layoutlab.view.describe.cards import largest_findings
from layoutlab.view.describe.outlook import strategies_beside
from layoutlab.view.describe.traces import cards, summary
from layoutlab.view.document import Block, Fact, Facts, Paragraph, Recommendation, Section, Table, fact_sheet
from layoutlab.view.findings.commands import Names
from layoutlab.view.findings.known import Known
from layoutlab.view.findings.opening import folded, trace_opening
from layoutlab.view.findings.ranking import FIRST, ranked
from layoutlab.view.findings.traces import trace_findings

_MOST_NODES_UNASKED = 1500
_LARGEST = 3
_LIMITS = ("note", "unsure", "open", "input")  # the facts that say how far the figures hold


def optimum_if_quick(result: Result) -> Result | None:
    """The optimal plan, unless showing a result would then take a real run or a long search."""
    if result.strategy == "optimal":
        return result
    if result.strategy == TUNED or backend_of(result.target).observes or len(result.graph.nodes) > _MOST_NODES_UNASKED:
        return None
    with suppress(LayoutLabError):
        return solve(result.graph, result.request.with_strategy("optimal"))
    return None


def as_text(sheet: Section, known: Known) -> list[Block]:
    """A sheet of facts, the first findings, and a line for each other one that leaves something to do."""
    return [sheet, *_first([each.shown for each in ranked(known)])]


def next_steps(known: Known) -> list[Block]:
    """Only the findings that leave something to do."""
    return _first([each.shown for each in ranked(known) if each.shown.ending and each.bytes >= 0])


def _first(findings: Sequence[Recommendation]) -> list[Block]:
    others: list[Fact] = [
        (
            "also",
            Text(each.figure, ": ", each.cause, " ", each.step, " ", Code(each.code) if "\n" not in each.code else "…"),
        )
        for each in findings[FIRST:]
        if each.code
    ]
    return [*findings[:FIRST], *([Facts(others)] if others else [])]


def as_html(sheet: Section, known: Known, *more: Block) -> list[Block]:
    """A sheet's headline, the first findings and the limits. All else is behind a click."""
    findings = [each.shown for each in ranked(known)]
    facts = [row for block in sheet.blocks if isinstance(block, Facts) for row in block.rows]
    limits = [row for row in facts if row[0] in _LIMITS]
    rest: list[Block] = [Facts([row for row in facts if row[0] not in _LIMITS]), *more]
    if not findings:
        return [sheet, *folded(more)]
    shown: list[Block] = [
        *findings[:FIRST],
        *([Facts(limits)] if limits else []),
        *folded([*findings[FIRST:], *rest], len(findings[FIRST:])),
    ]
    return [Section(sheet.title, shown)]


def plan_html(known: Known) -> list[Block]:
    tables = ".copies and .weight_copies" if known.result.weight_copies else ".copies"
    return as_html(text.plan_sheet(known.result), known, *largest_findings(known.result, _LARGEST, f" in {tables}"))


def overview(result: Result, most: int, names: Names) -> list[Block]:
    """A plan's facts, every strategy's total, the first findings, and the reasons of the `most` largest copies."""
    plans = {
        strategy: result if strategy == result.strategy else solve(result.graph, result.request.with_strategy(strategy))
        for strategy in dict.fromkeys((*strategies_beside(result), result.strategy))
    }
    sheet, *findings = as_text(text.plan_sheet(result), Known(result, plans.get("optimal"), names=names))
    table = Table((), [(name, text.copies_phrase(plan), text.verdict(plan)) for name, plan in plans.items()])
    return [sheet, table, *findings, *largest_findings(result, most, ", none larger")]


def trace_text(report: Report, name: str, most: int) -> list[Block]:
    """A trace's figures and first findings, and the cards of its `most` slowest moves."""
    findings = trace_findings(report)
    facts = [*(("most", each) for each in summary.causes(report)), *summary.figures(report)]
    sheet = fact_sheet(
        Text(f"{name}: ", summary.lead(report)), [*facts, *(("note", each) for each in summary.notes(report))]
    )
    nothing = [] if findings else [Paragraph(each) for each in summary.changes(report)]
    return [sheet, *summary.timeline(report), *findings, *nothing, *(cards.sections(report, most) if most else [])]


def trace_html(report: Report, name: str) -> list[Block]:
    return [Section(name, trace_opening(report))]
