"""The report's opening: the total, what can be avoided, and the largest copies with their reasons and fixes."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version

from layoutlab.plan.result import Result
from layoutlab.support.inputs import digest_phrase
from layoutlab.support.spans import Link, Text, joined, sentence
from layoutlab.support.wording import counted, format_bytes, listed
from layoutlab.view.describe import delegates, text
from layoutlab.view.describe.cards import finding_card
from layoutlab.view.describe.fixes import FixFinder
from layoutlab.view.describe.lines import Finding, findings_of
from layoutlab.view.describe.outlook import lead
from layoutlab.view.describe.records import all_problems
from layoutlab.view.describe.traffic import large_traffic
from layoutlab.view.document import Block, Card, Fact, Facts, Paragraph, Section
from layoutlab.view.explorer.session import Snapshot

_LARGEST, _FEWEST_STAYING, _MOST_PROBLEMS = 5, 2, 3


def plan_summary(snapshot: Snapshot, more_notes: Sequence[str]) -> Section:
    """The total, what limits it, and what the report was made from."""
    result = snapshot.shown
    notes = (*text.plan_warnings(result), delegates.delegate_outlook(result), *more_notes)
    blocks: list[Block] = [
        Paragraph(lead(result, snapshot.best, snapshot.cost_of_pins), "lead"),
        *(Paragraph(note, "note") for note in notes if note),
        Paragraph(Text(text.basis(result), " ", Link("Explore the graph ↓")), "muted"),
        Facts(_provenance(result)),
    ]
    return Section(result.graph.program.name, blocks)


def plan_findings(snapshot: Snapshot, others: Mapping[str, Result], with_delegates: bool) -> list[Block]:
    """Predicted failures, then copies, then delegates. `others` are the optimal plans on the other targets."""
    result = snapshot.shown
    sections = [_problems(result), *_copies(result, snapshot.best, others)]
    sections.append(Section("Other traffic", [Paragraph(sentence(phrase)) for phrase in large_traffic(result)]))
    if with_delegates and delegates.can_compare(result.graph):
        sections.append(Section("Across the delegates of ExecuTorch", delegates.comparison(result.graph)))
    return [section for section in sections if section.blocks]


def _problems(result: Result) -> Section:
    problems = all_problems(result)
    shown = f", the first {_MOST_PROBLEMS}" if len(problems) > _MOST_PROBLEMS else ""
    return Section(
        counted(len(problems), "predicted failure") + shown,
        [Paragraph(Text("⚠ ", problem.message), "error") for problem in problems[:_MOST_PROBLEMS]],
    )


def _copies(result: Result, best: Result | None, others: Mapping[str, Result]) -> list[Section]:
    """What can be saved, and then the largest of what stays."""
    finder, explainer = FixFinder(result, best, others), result.explainer()

    def card(finding: Finding) -> Card:
        fix = finder.fix_for(finding.copies)
        is_optimal_plan = fix.is_possible and not (fix.pin or fix.is_untried)
        show = Text(". ", Link("Show it ↓", finding.copies[0].at, "optimal")) if is_optimal_plan else ""
        return finding_card(result, explainer, finding, [(fix.label, Text(fix.text, show))])

    savings = [(sum(map(finder.saving, each.copies)), each) for each in findings_of(result.graph, result.all_copies)]
    avoidable = [each for saving, each in sorted(savings, key=lambda pair: -pair[0]) if saving][:_LARGEST]
    staying = [each for saving, each in savings if not saving][: max(_LARGEST - len(avoidable), _FEWEST_STAYING)]
    added = sum(map(finder.saving, result.all_copies)) - (result.moved_bytes - (best or result).moved_bytes)
    aside = Paragraph(f"The optimal plan copies {format_bytes(added)} more elsewhere.", "muted")
    rest = f"The largest {'copy' if len(result.all_copies) == 1 else 'copies'}{' that stay' if avoidable else ''}"
    return [
        Section("What can be saved", [*map(card, avoidable), *([aside] if avoidable and added > 0 else [])]),
        Section(rest, list(map(card, staying))),
    ]


def _provenance(result: Result) -> list[Fact]:
    graph, config = result.graph, result.request.config
    inputs = listed([f"{name}: {graph.types[name]}" for name in graph.inputs])
    pins = joined(", ", text.pin_phrases(graph, result.pins)) or "none"
    return [
        ("model", text.graph_headline(graph)),
        ("SHA-256", digest_phrase(graph.given.program.files, graph.program.path)),
        ("target", f"{result.target.name}. {result.target.description}"),
        ("sizes", f"{inputs}; counted at {text.sizes_phrase(graph)}" if graph.sizes else inputs),
        ("pins", pins if config is None else f"configuration {config}"),
        ("made with", f"layoutlab {version('layoutlab')}"),
    ]
