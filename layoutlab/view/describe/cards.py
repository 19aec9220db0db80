"""A copy's card, which the text, a notebook, the report and the explorer all show."""

from collections.abc import Sequence
from itertools import chain, repeat

from layoutlab.plan.copies import Copy, what_moves
from layoutlab.plan.reasons import Reason, mention
from layoutlab.plan.result import Explainer, Result
from layoutlab.support.spans import Name, Text
from layoutlab.support.wording import counted, format_bytes
from layoutlab.tensor.spelling import describe
from layoutlab.view.describe.lines import Finding, Line, findings_of, line_of_copy
from layoutlab.view.document import Block, Card, Fact, Paragraph


def copy_card(result: Result, explainer: Explainer, copy: Copy, more: Sequence[Fact] = ()) -> Card:
    """A copy's size, place, colliding demands and source line. `more` facts follow those."""
    facts = [*cause_facts(explainer.copy(copy), copy.is_needed), *line_facts(line_of_copy(result.graph, copy)), *more]
    return Card(format_bytes(copy.bytes), _copy_phrase(result, copy), facts)


def finding_card(result: Result, explainer: Explainer, finding: Finding, more: Sequence[Fact] = ()) -> Card:
    """The card of all the copies of one line. The largest of them gives the reason."""
    largest = finding.copies[0]
    if len(finding.copies) == 1:
        return copy_card(result, explainer, largest, more)
    facts = [
        *line_facts(finding.line._replace(module=None)),
        ("e.g.", Text(format_bytes(largest.bytes), " ", _copy_phrase(result, largest))),
        *cause_facts(explainer.copy(largest), largest.is_needed),
    ]
    return Card(finding.size, f"in {finding.spread(result.graph)}", [*facts, *more])


def cause_facts(reason: Reason, is_needed: bool = False) -> list[Fact]:
    """Label a reason's causes. Two or more are a collision of layouts, unless the copy `is_needed` for its buffer."""
    first = ("why",) if is_needed or len(reason.causes) < 2 else ("has", "needs")
    return [(label, cause.text) for label, cause in zip(chain(first, repeat("and")), reason.causes, strict=False)]


def line_facts(line: Line) -> list[Fact]:
    facts = (("line", line.place), ("code", line.source_text), ("module", line.module))
    return [(label, fact) for label, fact in facts if fact]


def spelled_orders(result: Result, copy: Copy) -> tuple[str, str, str | None]:
    """The orders before and after a copy, and what moves if those two read alike."""
    graph = result.graph
    source = describe(result.full_order(copy.tensor, copy.source), graph.axis_names[copy.tensor])
    goal = describe(result.full_order(copy.goal_tensor, copy.goal), graph.axis_names[copy.goal_tensor])
    goal = goal if copy.goal_tensor == copy.tensor else f"{goal} of its result"
    return source, goal, what_moves(graph, copy, result.strided_tensors.get(copy.tensor)) if source == goal else None


def _copy_phrase(result: Result, copy: Copy) -> Text:
    source, goal, moves = spelled_orders(result, copy)
    node = result.graph.nodes.get(copy.at)
    trips = "" if copy.trips == 1 else f"over {copy.trips:,} trips, a " if copy.trips else "on each trip, a "
    return Text(
        f"{trips}copy {copy.where} ",
        Name(copy.at) if node is None else mention(node),
        ": ",
        Name(copy.tensor),
        f" in {source}, {moves}" if moves else f" from {source} to {goal}",
        Text(", fused into ", Name(copy.fusion)) if copy.fusion else "",
    )


def largest_findings(result: Result, most: int, rest_is: str) -> list[Block]:
    """The cards of the `most` costliest lines, and a count of the other copies, which ends with `rest_is`."""
    findings, explainer = findings_of(result.graph, result.all_copies), result.explainer()
    blocks: list[Block] = [finding_card(result, explainer, each) for each in findings[:most]]
    if most and (rest := sum(len(each.copies) for each in findings[most:])):
        blocks.append(Paragraph(f"and {counted(rest, 'more copy', 'more copies')}{rest_is}", "muted"))
    return blocks
