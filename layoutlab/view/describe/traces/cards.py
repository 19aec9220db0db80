"""A card for each finding of a trace."""

from collections.abc import Sequence

from layoutlab.support.spans import Code, Inline, Text
from layoutlab.support.wording import counted, format_bytes, format_seconds, listed
from layoutlab.trace.analysis.findings import Finding
from layoutlab.trace.analysis.kernel_names import Category
from layoutlab.trace.analysis.report import Report
from layoutlab.view.describe.traces.phrases import amount, op_code, place, quoted, size_of, time_and_share
from layoutlab.view.document import Block, Card, CodeBlock, Fact, Paragraph, Section, Table

_TITLES: dict[Category, str] = {"copy": "Copies", "traffic": "Other traffic", "maybe": "Kernels that may be copies"}
_PHASES = {"prompt": ", reading the prompt", "decode": ", decoding", None: ""}
_MOST_ON_A_PAGE, _OPEN_ON_A_PAGE = 100, 4


def finding_card(report: Report, finding: Finding) -> Card:
    """What one op moved on one line, and why. It ends in what to change, or says that there is nothing."""
    total, line, own, remedy = finding.total, finding.line, finding.own_line, finding.remedy
    when = ", in the backward pass" if finding.is_backward else _PHASES[finding.phase]
    title = Text(f"for {amount(total, finding.category)} by ", op_code(finding.op), when)
    facts: list[Fact] = [("line" if line.is_exact else "in", quoted(line))] if line else []
    if finding.modules:
        facts.append(("module", listed(finding.modules, 3)))
    if sizes := _sizes(finding):
        facts.append(("size", sizes))
    facts += [("why", finding.reason), ("fix" if remedy.is_change else "no fix", remedy.text)]
    if remedy.is_change and remedy.at:
        is_library = remedy.at.owner != "user"
        caller = f", called from {place(own)}" if own else ""
        facts.append(("change", Text(quoted(remedy.at), f", which is a library's{caller}" if is_library else "")))
    elif remedy.is_change and own and finding.category != "maybe":
        facts.append(("change", Text("in or before ", quoted(own))))
    code = CodeBlock(remedy.replacement) if remedy.replacement else None
    return Card(time_and_share(report, total.seconds), title, facts, code)


def _sizes(finding: Finding) -> str:
    if finding.sizes is None:
        return ""
    least, most = map(format_bytes, finding.sizes)
    each = (least if least == most else f"{least} to {most}") + (" each" if finding.total.count > 1 else "")
    speed = finding.total.bandwidth
    return each + (f", written at {format_bytes(round(speed))}/s" if speed else "")


def _rest(findings: Sequence[Finding]) -> str:
    return (
        f"{counted(len(findings), 'more finding')}, of {format_seconds(sum(each.total.seconds for each in findings))}"
    )


def sections(report: Report, most: int = _OPEN_ON_A_PAGE, *, folds: bool = False) -> list[Block]:
    """The slowest findings of each category. With `folds`, the others are a click away."""
    sections: list[Block] = []
    for category, title in _TITLES.items():
        findings, count = report.findings_of(category), most if category == "copy" else (most + 1) // 2
        if category == "traffic":  # most of it is what the model computes, so what can be changed comes first
            findings.sort(key=lambda finding: not finding.remedy.is_change)
        blocks: list[Block] = [finding_card(report, each) for each in findings[:count]]
        if not blocks:
            continue
        if (rest := findings[count:]) and folds:
            more: list[Block] = [finding_card(report, each) for each in rest[:_MOST_ON_A_PAGE]]
            more += [Paragraph(f"and {_rest(rest[_MOST_ON_A_PAGE:])}", "muted")] if rest[_MOST_ON_A_PAGE:] else []
            blocks.append(Section(_rest(rest), more, is_folded=True))
        elif rest:
            blocks.append(Paragraph(f"and {_rest(rest)}", "muted"))
        sections.append(Section(title, blocks))
    return sections


def line_table(report: Report) -> list[Block]:
    """What each line moves, behind a click."""
    lines = [line for line in report.lines if line.copies.count or line.traffic.count]
    if len(lines) < 2:
        return []
    unit = "line" if report.trace.origin == "recording" else "function"
    rows: list[list[Inline]] = [
        [
            place(line.frame).removeprefix("function ") if line.frame else "unknown",
            *(
                f"{format_seconds(each.seconds)}, {size_of(each)}" if each.count else ""
                for each in (line.copies, line.traffic)
            ),
            Code(line.frame.text) if line.frame and line.frame.text else "",
        ]
        for line in lines[:_MOST_ON_A_PAGE]
    ]
    table = Table((unit, "copies", "traffic", "code" if unit == "line" else ""), rows, len(lines) - len(rows))
    return [Section(f"By {unit}", [table], is_folded=True)]
