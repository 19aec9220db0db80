"""The findings about a recording or a profiler's trace, by the time that each could save."""

from layoutlab.support.spans import Text, capitalized, joined, sentence
from layoutlab.trace.analysis.findings import Finding
from layoutlab.trace.analysis.reasons import called, spelled, where
from layoutlab.trace.analysis.remedies import Remedy
from layoutlab.trace.analysis.report import Advice, Report
from layoutlab.view.describe.traces import cards, summary
from layoutlab.view.describe.traces.phrases import at, place, time_and_share
from layoutlab.view.document import CodeBlock, Fact, Recommendation
from layoutlab.view.findings.ranking import FIRST

_LEFT = {"transposed": "left the axes in another order", "broadcast": "repeated the data without storing it"}


def trace_findings(report: Report) -> list[Recommendation]:
    """The changes that are worth a try, and then the slowest copies that stay."""
    found = [_change(report, advice) for advice in summary.worthwhile(report)]
    if report.maybe.count and report.maybe.seconds > report.copies.seconds:
        found.append(_unsure(report))
    staying = [each for each in report.findings_of("copy") if not each.remedy.is_change]
    least = summary.SMALL_SHARE * report.launched_seconds
    worth_naming = [each for each in staying[:FIRST] if each.total.seconds >= least] or ([] if found else staying[:1])
    return [*found, *(_staying(report, each) for each in worth_naming)][:FIRST]


def _cause(report: Report, finding: Finding, count: float) -> Text:
    """The finding's reason. Where an earlier op is to blame, its strides are left to the details."""
    largest = max(finding.moves, key=lambda move: move.bytes or 0)  # which the cause is about
    cause, index, reason = finding.cause, largest.call, finding.reason
    if index is not None and cause.origin is not None and cause.kind in _LEFT and not cause.weight:
        call = report.trace.calls[index]
        is_beside = where(cause.origin.place) == where(call.place) and cause.origin.backward is None
        origin = spelled(cause.origin.op) if is_beside else called(cause.origin)
        blame = Text(origin, " probably" if cause.is_guess else "", f" {_LEFT[cause.kind]}")
        reason = Text(called(call), " copies, because ", blame)
    return sentence(Text(reason, f", {count:,.0f} times" if count > 1 else ""))


def _details(report: Report, finding: Finding) -> list[Fact]:
    card = cards.finding_card(report, finding)
    return [("slowest", Text(card.figure, " ", card.title)), *card.facts]


def _change(report: Report, advice: Advice) -> Recommendation:
    slowest, remedy = max(advice.findings, key=lambda each: each.total.seconds), advice.remedy
    cause, others = _cause(report, slowest, slowest.total.count), round(advice.total.count - slowest.total.count)
    cause = Text(cause, f" {others:,} more elsewhere can be avoided too." if others else "")
    figure = f"Save up to {time_and_share(report, advice.total.seconds)}"
    step = joined(" ", [_where(remedy, slowest), remedy.text])
    return Recommendation(
        figure, cause, step, CodeBlock(remedy.replacement or remedy.code), _details(report, slowest), "better"
    )


def _where(remedy: Remedy, finding: Finding) -> str:
    """The line to change, unless the cause has named it; and whose it is, unless it is the user's."""
    if remedy.at is None:
        return ""
    caller = f", called from {place(finding.own_line)}" if finding.own_line else ""
    if at(remedy.at) == at(finding.line):
        return "" if remedy.at.owner == "user" else f"That code is a library's{caller}."
    whose = "" if remedy.at.owner == "user" else f", which is a library's{caller}"
    return f"{capitalized(at(remedy.at).strip())}{whose}:"


def _unsure(report: Report) -> Recommendation:
    slowest = report.findings_of("maybe")[0]
    cause = _cause(report, slowest, slowest.total.count)
    figure, remedy = f"Unsure: {time_and_share(report, report.maybe.seconds)}", slowest.remedy
    return Recommendation(figure, cause, remedy.text, CodeBlock(remedy.code), _details(report, slowest))


def _staying(report: Report, finding: Finding) -> Recommendation:
    cause, figure = _cause(report, finding, finding.total.count), time_and_share(report, finding.total.seconds)
    return Recommendation(figure, cause, finding.remedy.text, None, _details(report, finding))
