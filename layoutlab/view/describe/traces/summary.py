"""The first lines about a trace: the share of its time that went to layout, where, and what to try."""

from collections import defaultdict

from layoutlab.support.spans import Code, Span, Strong, Text, joined, listed_spans
from layoutlab.support.wording import counted, format_seconds, listed, percent
from layoutlab.trace.analysis.findings import Finding, Total
from layoutlab.trace.analysis.reasons import spelled
from layoutlab.trace.analysis.remedies import Remedy
from layoutlab.trace.analysis.report import Advice, Line, Report
from layoutlab.view.describe.traces.phrases import amount, at, op_code, size_of, time_and_share
from layoutlab.view.document import Fact, Timeline

_MOST_NAMED = 3
_LEAST_SHARE = 0.04  # of the moves' time, for a line or a change to be named beside a larger one
SMALL_SHARE = 0.01  # of the whole time


def lead(report: Report) -> Text:
    """The answer, as whole sentences."""
    trace, copies, traffic = report.trace, report.copies, report.traffic
    if not trace.calls and not trace.loose:
        return Text("Nothing ran.")
    whose = "the kernels' time" if trace.on_device or trace.origin == "onnxruntime" else "the ops' time"
    if copies.count:
        bound = "at least " if _hidden_seconds(report) > SMALL_SHARE * report.launched_seconds else ""
        share = Strong(bound + percent(report.copy_share or 0))
        answer = Text(f"On {trace.machine}, ", share, f" of {whose} went to layout: {amount(copies, 'copy')}.")
    elif _hidden_seconds(report):
        what = "kernels that may be copies" if report.maybe.count else "compiled code, which may copy unseen,"
        answer = Text(
            f"On {trace.machine}, no copy is certain, but {what} took {format_seconds(_hidden_seconds(report))}."
        )
    else:
        answer = Text(f"On {trace.machine}, there were no copies.")
    if not traffic.count:
        return answer
    size = f", and wrote {size_of(traffic)}" if traffic.bytes else ""
    return Text(answer, f" Other traffic took {percent(traffic.seconds / (report.launched_seconds or 1))}{size}.")


def _hidden_seconds(report: Report) -> float:
    """The time in which copies may have been made and not seen."""
    compiled = sum(each.seconds for each in report.trace.regions if each.kind == "compiled")
    return report.maybe.seconds + (0 if report.trace.on_device else compiled)


def causes(report: Report) -> list[Text]:
    """The lines or functions whose copies took longest."""
    lines = [line for line in report.lines if line.copies.count]
    least = _LEAST_SHARE * report.copies.seconds
    return [_cause(report, line) for line in lines[:_MOST_NAMED] if line.copies.seconds >= least]


def _cause(report: Report, line: Line) -> Text:
    findings = [finding for finding in line.findings if finding.category == "copy"]
    ops = listed_spans(list(dict.fromkeys(op_code(finding.op) for finding in findings)), _MOST_NAMED)
    libraries = dict.fromkeys(
        (move.label or "").split()[0]
        for each in findings
        if each.kind == "library"
        for move in each.moves
        if move.label and move.path
    )
    origins = {cause.origin and spelled(cause.origin.op) for finding in findings for cause in finding.causes}
    origin = origins.pop() if len(origins) == 1 else None
    after = Text(", each after " if line.copies.count > 1 else ", after ", origin) if origin else Text()
    if libraries:
        after = Text(f", where {listed(list(libraries))} converts layouts")
    count = counted(round(line.copies.count), "copy", "copies")
    return Text(f"{time_and_share(report, line.copies.seconds)} for {count} by ", ops, at(line.frame), after)


def worthwhile(report: Report) -> list[Advice]:
    """The changes that could save most. Beside the first, one that could save very little is left out."""
    alike: dict[object, list[Advice]] = {}
    for each in report.advice:
        alike.setdefault(_edit_of(each.remedy), []).append(each)
    found = sorted(map(_merged, alike.values()), key=lambda each: -each.total.seconds)
    least = _LEAST_SHARE * (report.copies.seconds + report.traffic.seconds)
    return found[:1] + [each for each in found[1:_MOST_NAMED] if each.total.seconds >= least]


def _edit_of(remedy: Remedy) -> object:
    """What remedies share if they are one edit: a line's new text, or the same words about one function."""
    if remedy.replacement:
        return remedy.at, remedy.replacement
    return remedy.text, remedy.code, remedy.at and (remedy.at.file, remedy.at.function)


def _merged(group: list[Advice]) -> Advice:
    findings = [finding for each in group for finding in each.findings]
    return Advice(group[0].remedy, Total.of(move for each in findings for move in each.moves), findings)


def changes(report: Report) -> list[Text]:
    """Those changes in a sentence each, for data and comparisons; or that there is none."""
    if found := worthwhile(report):
        return [_change(report, each) for each in found]
    if report.maybe.count:
        return [report.findings_of("maybe")[0].remedy.text]
    if report.findings:
        return [Text("There is nothing to change: no change is known that avoids these moves.")]
    return [] if _hidden_seconds(report) or not report.launched_seconds else [Text("There is nothing to change.")]


def _change(report: Report, advice: Advice) -> Text:
    where = at(advice.remedy.at).strip()
    start = f"{where[0].upper()}{where[1:]}: " if where else ""
    return Text(
        start,
        advice.remedy.text,
        f" That saves at most {time_and_share(report, advice.total.seconds)} of copying.",
    )


def figures(report: Report) -> list[Fact]:
    """The totals, and the time that belongs to no op."""
    trace, facts = report.trace, list[Fact]()
    if report.copies.count:
        facts.append(("copies", f"{time_and_share(report, report.copies.seconds)} in {amount(report.copies, 'copy')}"))
    if report.traffic.count:
        total, kinds = report.traffic, _traffic_kinds(report.findings_of("traffic"))
        facts.append(("traffic", f"{time_and_share(report, total.seconds)} in {amount(total, 'traffic')}: {kinds}"))
    if report.maybe.count:
        time = time_and_share(report, report.maybe.seconds)
        facts.append(("unsure", f"{time} in {amount(report.maybe, 'maybe')} that may be copies, and count in no total"))
    if not trace.calls and not trace.loose:
        return facts
    steps = f", over {counted(report.step_count, 'step')}" if report.step_count else ""
    whole = f"{format_seconds(report.launched_seconds)}{steps}, of which the shares are taken"
    facts.append(("kernels" if trace.on_device or trace.origin == "onnxruntime" else "ops", whole))
    for why, seconds, kernels in report.unattributed:
        count = "" if kernels is None else f" in {counted(kernels, 'kernel')}"
        aside = ", which no share counts" if kernels is None or why == "launched before the trace began" else ""
        facts.append(("no op", f"{format_seconds(seconds)}{count} {why}{aside}"))
    if report.slowdown is not None:
        slowed = f"slowed it about {report.slowdown:.1f} times" if report.slowdown >= 1.05 else "hardly slowed it"
        facts.append(("run", f"{format_seconds(trace.seconds)}; the profiler {slowed} (a rough estimate)"))
    return facts


def _traffic_kinds(findings: list[Finding]) -> str:
    seconds = defaultdict[str, float](float)
    for finding in findings:
        seconds[finding.kind] += finding.total.seconds
    kinds = sorted(seconds, key=seconds.__getitem__, reverse=True)
    return ", ".join(f"{kind} {format_seconds(seconds[kind])}" if len(kinds) > 1 else kind for kind in kinds)


def notes(report: Report) -> list[Text]:
    """What the trace does not cover, each on one line."""
    found = [line for note in report.notes for line in _lines_of(note)]
    if missing := report.missing:
        lacks = joined(" or ", [", ".join(missing.parts[:-1]), missing.parts[-1]])
        newer = ", in a recent PyTorch" if "strides" in missing.parts else ""
        found.append(Text("The trace has no ", lacks, ". To record the rest, use ", Code(missing.line), f"{newer}."))
    return found


def _lines_of(text: Text) -> list[Text]:
    lines: list[list[Span]] = [[]]
    for span in text.spans:
        first, *others = span.split("\n") if isinstance(span, str) else [span]
        lines[-1].append(first)
        lines += [[str(each).lstrip()] for each in others]
    return [Text(*line) for line in lines]


def timeline(report: Report) -> list[Timeline]:
    """One step with its copies marked, if it moved any data."""
    step = report.timeline
    if not any(step.copies) and not any(step.traffic):
        return []
    which = (
        "One step" if report.step_count else "From the first op to the last" if report.trace.calls else "All kernels"
    )
    caption = f"{which}, {format_seconds(step.seconds)}{' on the device' if report.trace.on_device else ''}:"
    return [Timeline(caption, step.busy, step.copies, step.traffic)]
