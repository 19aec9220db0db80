"""What every view opens with: the answer, at most three findings, and the rest behind a click."""

from collections.abc import Mapping, Sequence

from layoutlab.plan.result import Result
from layoutlab.support.inputs import digest_phrase
from layoutlab.support.spans import Code, Inline, Link, Strong, Text, joined, sentence
from layoutlab.support.version import VERSION
from layoutlab.support.wording import counted, format_bytes, listed
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.tuning.outcome import Tuning
from layoutlab.trace.analysis.report import Report
from layoutlab.view.describe import delegates, text
from layoutlab.view.describe.outlook import strategies_beside
from layoutlab.view.describe.records import awaits_compiler
from layoutlab.view.describe.runs import timing_text
from layoutlab.view.describe.runs import tuning as tuning_text
from layoutlab.view.describe.traces import cards, summary
from layoutlab.view.describe.traffic import large_traffic
from layoutlab.view.document import Block, Fact, Facts, Paragraph, Section
from layoutlab.view.findings.commands import Names
from layoutlab.view.findings.gains import is_delegated
from layoutlab.view.findings.known import Known
from layoutlab.view.findings.ranking import FIRST, ranked
from layoutlab.view.findings.traces import trace_findings

_SLOWEST = 3
_MOST_COMPARED, _MOST_COMPARED_ON_A_DELEGATE = 200, 3000  # nodes, of which each takes tens of milliseconds
_NOT_COMPARED = Text(
    "A model of this size takes long to compare. Ask for it in ",
    Code("ll.explore"),
    ", or write the report on a delegate.",
)


def opening(
    result: Result,
    best: Result | None = None,
    measurement: Measurement | None = None,
    tuning: Tuning | None = None,
    *,
    cost_of_pins: int = 0,
    best_measurement: Measurement | None = None,
    others: Mapping[str, Result] | None = None,
    names: Names | None = None,
    in_report: bool = False,
    notes: Sequence[Inline] = (),
) -> list[Block]:
    """The opening of a plan, from what is `Known` of it. Until `best` is given it solves nothing, and is quick."""
    if measurement is not None and measurement.report is not None:
        return trace_opening(measurement.report, (*measurement.notes, *notes))
    is_pending = best is None and bool(strategies_beside(result)) and not in_report
    known = Known(
        result, best, measurement, tuning, best_measurement, others or {}, names or Names(), in_report, is_pending
    )
    findings = [each.shown for each in ranked(known)]
    limits = [*(measurement.notes if measurement else ()), *notes]
    limits += [*text.plan_warnings(result), delegates.delegate_outlook(result) or ""] if in_report else []
    more: list[Block] = [*findings[FIRST:], *_of_runs(known), *([] if is_pending else _traffic(result))]
    return [
        Paragraph(_lead(known, cost_of_pins), "lead"),
        *findings[:FIRST],
        *(Paragraph(note, "note") for note in dict.fromkeys(limits) if note),
        *([] if measurement or tuning else [Paragraph(text.basis(result), "muted")]),
        *folded([*more, *(_provenance(result) if in_report else [])], len(findings[FIRST:])),
    ]


def trace_opening(report: Report, notes: Sequence[Inline] = ()) -> list[Block]:
    """The opening of a recording or a profiler's trace."""
    findings, figures = trace_findings(report), summary.figures(report)
    more = [*([Facts(figures)] if figures else []), *summary.timeline(report), *cards.sections(report, folds=True)]
    return [
        Paragraph(joined(" ", [summary.lead(report), *([] if findings else summary.changes(report))]), "lead"),
        *findings,
        *(Paragraph(note, "note") for note in dict.fromkeys((*summary.notes(report), *notes))),
        *folded([*more, *cards.line_table(report)]),
    ]


def folded(blocks: Sequence[Block], findings: int = 0) -> list[Section]:
    """The blocks behind one click, if there are any. `findings` counts those among them."""
    title = f"{counted(findings, 'more finding')}{', and details' if len(blocks) > findings else ''}"
    return [Section(title if findings else "More", blocks, is_folded=True)] if blocks else []


def _lead(known: Known, cost_of_pins: int) -> Text:
    result, measurement, tuning = known.result, known.measurement, known.tuning
    if tuning is None and measurement is None:
        return joined(" ", [_total(result), _standing(known), _about_pins(result, cost_of_pins)])
    is_other = tuning is not None and tuning.result.request != result.request
    shown = timing_text.lead(measurement) if measurement else _total(result) if is_other else ""
    if tuning is None:
        return Text(shown)
    return joined(" ", [sentence(tuning_text.verdict(tuning)), "Another plan is shown." if is_other else "", shown])


def _total(result: Result) -> Text:
    count = counted(len(result.all_copies), "copy", "copies")
    copies = Text("copies ", Strong(text.total(result)), f" on each run, in {count}")
    padding = Text(", and is padded by ", Strong(format_bytes(result.padding_bytes)))
    nothing = "has copies that are unknown until it is compiled" if awaits_compiler(result) else "copies nothing"
    is_free = result.padding_bytes and result.cost == result.moved_bytes
    return Text(
        f"On target {result.target.name}, the {'propagated' if result.strategy == 'propagate' else result.strategy} ",
        Text("plan ", copies if result.all_copies else nothing),
        padding if result.padding_bytes else "",
        ", which this target's cost leaves out." if is_free else ".",
    )


def _standing(known: Known) -> str:
    result, best = known.result, known.best
    if result.problems:
        return "It does not run correctly."
    if known.is_pending and result.cost:
        return "The optimum is not known yet."
    if best is None or not result.cost or result.cost != best.cost or known.is_decided_by_time or best.observed_in:
        return ""
    return f"That is {text.verdict(best)}."


def _about_pins(result: Result, cost: int) -> Inline:
    if cost <= 0:
        return ""
    subject = "Your pin adds " if len(result.pins) == 1 else "Your pins add "
    lift = Link("See it without pins", plan="unpinned")
    return Text(subject, Strong(format_bytes(cost), "worse"), " to the optimum. ", lift)


def _of_runs(known: Known) -> list[Block]:
    blocks: list[Block] = []
    if (tuning := known.tuning) is not None:
        blocks += [Section("Tuning", [Facts(tuning_text.facts(tuning))]), tuning_text.candidates_sheet(tuning)]
    if (measurement := known.measurement) is not None:
        facts = [fact for fact in timing_text.facts(measurement) if fact[0] != "note"]
        blocks.append(Section("The measurement", [Facts(facts), *timing_text.slowest_cards(measurement, _SLOWEST)]))
    return blocks


def _traffic(result: Result) -> list[Block]:
    phrases = [Paragraph(sentence(phrase)) for phrase in large_traffic(result)]
    return [Section("Other traffic", phrases)] if phrases else []


def _provenance(result: Result) -> list[Block]:
    graph, config = result.graph, result.request.config
    inputs = listed([f"{name}: {graph.types[name]}" for name in graph.inputs])
    pins = joined(", ", text.pin_phrases(graph, result.pins)) or "none"
    facts: list[Fact] = [
        ("model", text.graph_headline(graph)),
        ("SHA-256", digest_phrase(graph.given.program.files, graph.program.path)),
        ("target", f"{result.target.name}. {result.target.description}"),
        ("sizes", f"{inputs}; counted at {text.sizes_phrase(graph)}" if graph.sizes else inputs),
        ("pins", pins if config is None else f"configuration {config}"),
        ("made with", f"layoutlab {VERSION}"),
    ]
    blocks: list[Block] = [Section("What this was made from", [Facts(facts)])]
    if delegates.can_compare(graph):
        is_quick = len(graph.nodes) <= (_MOST_COMPARED_ON_A_DELEGATE if is_delegated(result) else _MOST_COMPARED)
        table = delegates.comparison(graph) if is_quick else [Paragraph(_NOT_COMPARED, "muted")]
        blocks.insert(0, Section("Across the delegates of ExecuTorch", table))
    return blocks
