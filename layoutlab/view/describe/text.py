"""Graphs and plans in plain text."""

from collections import Counter
from collections.abc import Collection, Sequence

from layoutlab.backends.xla.configs import measured_ns
from layoutlab.graph.infer.open_sizes import unsettled_sizes
from layoutlab.graph.ir import Node
from layoutlab.graph.memo import per_graph
from layoutlab.graph.rules.control import Branch
from layoutlab.graph.signature import ABSORBED
from layoutlab.graph.typed import Problem, TypedGraph
from layoutlab.plan.copies import Copy
from layoutlab.plan.pins import describe_pin
from layoutlab.plan.result import Explainer, Result
from layoutlab.support.spans import Inline
from layoutlab.support.wording import counted, format_bytes, listed, printable
from layoutlab.tensor.spelling import describe
from layoutlab.tensor.tiles import padded_shape, tiling_of
from layoutlab.view.describe.boundary import caller_conversions, conversion_costs
from layoutlab.view.describe.lines import Finding, findings_of, line_of_copy
from layoutlab.view.describe.records import pointers, unmodelled_counts
from layoutlab.view.document import Fact, fact_sheet, to_text

_MOST_LISTED, _MOST_PINS, _MOST_PADDED = 5, 12, 3


def total(result: Result) -> str:
    return ("at least " if result.is_partly_unknown else "") + format_bytes(result.moved_bytes)


def copies_phrase(result: Result) -> str:
    count = len(result.all_copies)
    copies = f"{total(result)} in {counted(count, 'copy', 'copies')}" if count else "no copies"
    return f"{copies}, and {format_bytes(result.padding_bytes)} of padding" if result.padding_bytes else copies


def verdict(result: Result) -> str:
    """What kind of number the total is."""
    if result.problems:
        return "modelled, for a plan that does not run correctly"
    if result.observed_in:
        return f"observed in {result.observed_in}"
    if result.strategy != "optimal":
        return "modelled"
    if result.held and not result.is_optimal:
        is_lowered = result.graph.program.dialect == "lowered"
        return (
            "as the file has it, which is lowered already"
            if is_lowered
            else "the best that a search found, not proven least"
        )
    scope = "" if result.bound.over_all_orders else ", among the orders that spread from its pins and kernels"
    scope += ", counting known sizes only" if result.is_partly_unknown else ""
    if result.pins:
        scope += ", given your pins" if result.request.config is None else ", given the configuration"
    if result.is_optimal:
        return f"proven optimal under this target's model{scope}"
    return f"the best found in the time allowed; no plan costs less than {format_bytes(result.bound.cost)}{scope}"


def basis(result: Result) -> str:
    """What the figures rest on, in whole sentences."""
    if result.observed_in:
        return f"Copies were observed in {result.observed_in}, in one run."
    return " ".join(["Bytes are modelled from the target's rules; nothing was run.", *pointers(result)])


def config_phrase(result: Result) -> str:
    measured = measured_ns(result)
    return (
        "" if measured is None else f"{result.request.config} ran in {measured / 1e6:,.2f} ms, as measured on a TPU v3"
    )


def most_padded(result: Result, most: int) -> list[str]:
    return [name for name, _ in Counter(result.padding).most_common(most)]


def padding_phrase(result: Result, tensor: str) -> str:
    size, padded = format_bytes(result.graph.bytes[tensor]), format_bytes(result.padded_bytes(tensor))
    return f"{tensor!r} holds {size} in {padded}: {padded_axes_phrase(result, tensor)}"


def padded_axes_phrase(result: Result, tensor: str) -> str:
    shape, order = result.graph.shapes[tensor] or (), result.dim_order(tensor) or ()
    names, sizes = result.graph.axis_names[tensor], enumerate(zip(shape, padded_shape(shape, order), strict=True))
    grown = [f"axis {names[axis] or axis} from {old} to {new}" for axis, (old, new) in sizes if old != new]
    return (
        f"{(tiling_of(order).tiles and tiling_of(order)) or describe(order, names)} pads {listed(grown) or 'its end'}"
    )


def sizes_phrase(graph: TypedGraph) -> str:
    return ", ".join(f"{name}={value}" for name, value in graph.sizes.items())


def warnings(graph: TypedGraph, unmodelled: Collection[str]) -> list[str]:
    """All that limits how far the figures can be trusted, apart from predicted failures."""
    lines = list(graph.notes)
    if counts := unmodelled_counts(graph, unmodelled):
        ops = listed([f"{op} ×{count}" for op, count in counts.items()], most=8)
        lines.append(f"Unmodelled, and taken to need the file's layouts: {ops}.")
    return lines + _counting_caveats(graph)


def plan_warnings(result: Result) -> list[str]:
    return [*warnings(result.graph, result.unmodelled), *result.notes]


@per_graph
def _counting_caveats(graph: TypedGraph) -> list[str]:
    lines = []
    unranked = [
        name
        for name, type_ in graph.types.items()
        if type_.shape is None and type_.foreign is None and graph.tensor_trips[name] != 0
    ]
    if unranked:
        lines.append(
            f"Copies of {counted(len(unranked), 'tensor')} of unknown rank are not counted ({unranked[0]!r} is one)."
        )
    if any(isinstance(node.rule, Branch) and _live_regions(graph, node) > 1 for node in graph.nodes.values()):
        lines.append("Where a branch depends on the data, the copies of both sides are counted.")
    return lines


def _live_regions(graph: TypedGraph, node: Node) -> int:
    return sum(graph.trips[region.nodes[0].name] != 0 for region in node.regions if region.nodes)


def graph_headline(graph: TypedGraph) -> str:
    return f"{graph.program.name}: {graph_phrase(graph)}"


def graph_phrase(graph: TypedGraph) -> str:
    program = graph.program
    weight_bytes = sum(graph.bytes[name] or 0 for name in program.weights)
    return (
        f"{program.format} graph, {counted(len(graph.nodes), 'node')}, "
        f"{counted(len(program.weights), 'weight')} ({format_bytes(weight_bytes)})"
    )


def graph_facts(graph: TypedGraph) -> list[tuple[str, str]]:
    facts = []
    for label, names in (("input", graph.inputs), ("output", graph.outputs)):
        facts += _labelled(label, [f"{name}: {graph.types[name]}" for name in names])
    common = Counter(node.op for node in graph.nodes.values()).most_common()
    facts.append(("ops", listed([f"{op} ×{count}" for op, count in common], most=8) or "none"))
    return facts + _caveats(graph, graph.problems, () if graph.program.dialect else graph.unmodelled)


def plan_headline(result: Result) -> str:
    return f"{result.graph.program.name} on {result.target.name}, {result.strategy}: {copies_phrase(result)}"


def plan_facts(result: Result) -> list[tuple[str, str]]:
    pins = [describe_pin(result.graph, key, order) for key, order in result.pins.items()]
    counts = " of copies and padding" if result.cost > result.moved_bytes else ""
    facts = [("total", f"{result.cost:,} bytes{counts}, {verdict(result)}")]
    if measured_ns(result) is None:
        facts += _labelled("pin", pins, _MOST_PINS)
    else:
        facts.append(("config", config_phrase(result)))
    facts += [("padding", padding_phrase(result, name)) for name in most_padded(result, _MOST_PADDED)]
    if result.weight_copies:
        size = format_bytes(result.moved_bytes - result.copy_bytes)
        facts.append(
            ("weights", f"{size} of that is {counted(len(result.weight_copies), 'weight')} copied on every call")
        )
    if kinds := Counter(piece.kind for piece in result.pieces.values()):
        parts = [counted(count, kind, "copies" if kind == "copy" else "") for kind, count in kinds.items()]
        aside = ", which as slices are outside the total" if "copy" in kinds else ""
        facts.append(("pieces", listed(parts) + aside))
    if absorbed := [repr(name) for name, axes in result.graph.axes.items() if axes.family == ABSORBED]:
        facts.append(("weights", f"the rows of the dense weights after {listed(absorbed)} may be reordered"))
    if result.changes:
        facts.append(
            ("sets", listed([describe_pin(result.graph, key, order) for key, order in result.changes.items()]))
        )
    facts += _labelled("input", conversion_costs(result, caller_conversions(result)))
    facts += _labelled("removes", removals(result))
    facts += _labelled("unsure", [f"{result.graph.nodes[name]}: {doubt}" for name, doubt in result.doubts.items()])
    facts += _caveats(result.graph, result.problems, result.unmodelled)
    return facts + [("note", note) for note in (*result.notes, *pointers(result))]


def _caveats(graph: TypedGraph, problems: Sequence[Problem], unmodelled: Collection[str]) -> list[tuple[str, str]]:
    facts = [("sizes", f"bytes are counted at {sizes_phrase(graph)}")] if graph.sizes else []
    facts += _labelled("open", [f"{name}: {why}" for name, why in unsettled_sizes(graph).items()])
    if graph.checks:
        first = graph.checks[0]
        facts.append(("checks", f"{len(graph.checks)} left to run time, such as {first.condition} at {first.at!r}"))
    facts += [(problem.kind, problem.message) for problem in problems[:_MOST_LISTED]]
    if len(problems) > _MOST_LISTED:
        facts.append(("error", f"and {len(problems) - _MOST_LISTED} more"))
    return facts + [("note", line) for line in warnings(graph, unmodelled)]


def _labelled(label: str, lines: Sequence[str], most: int = _MOST_LISTED) -> list[tuple[str, str]]:
    return [(label, line) for line in first_few(lines, most)]


def first_few(lines: Sequence[str], most: int, count: int | None = None) -> list[str]:
    """`count` is how many there are, if `lines` has only the first of them."""
    rest = (len(lines) if count is None else count) - most
    return [*lines[:most], f"and {rest:,} more"] if rest > 0 else list(lines)


def removals(result: Result) -> list[str]:
    """The nodes that the strategy leaves out, those of one line together."""
    by_line: dict[str, list[Node]] = {}
    for node in result.graph.in_order(result.removed):
        by_line.setdefault(node.source or node.name, []).append(node)
    return [
        listed(list(map(str, nodes)), 2) + (f", at {nodes[0].source}" if nodes[0].source else "")
        for nodes in by_line.values()
    ]


def block(headline: Inline, facts: Sequence[Fact]) -> str:
    return to_text(fact_sheet(headline, facts))


def strategies_text(results: Sequence[Result]) -> str:
    width = max(len(copies_phrase(result)) for result in results)
    return "\n".join(f"{r.strategy:<10} {copies_phrase(r):<{width}}  {verdict(r)}" for r in results)


def copy_text(graph: TypedGraph, explainer: Explainer, copy: Copy) -> str:
    """Its reason, and its line where the file records one."""
    line = printable(str(line_of_copy(graph, copy)))
    return f"{explainer.copy(copy)}\n  {line}" if line else str(explainer.copy(copy))


def finding_lines(graph: TypedGraph, explainer: Explainer, finding: Finding) -> list[str]:
    """A headline, and the lines under it. Several copies are explained by the largest."""
    reason, line = explainer.copy(finding.copies[0]), finding.line
    causes = [str(cause.text) for cause in reason.causes]
    if len(finding.copies) == 1:
        return [str(reason.headline), *causes, *filter(None, [str(line)])]
    return [
        f"{finding.size} from {line.place}" + (f": {line.source_text}" if line.source_text else ""),
        finding.spread(graph),
        f"such as the {reason.headline}",
        *causes,
    ]


def reasons_text(result: Result, explainer: Explainer, most: int) -> str:
    """The largest findings, each with its reason."""
    findings = findings_of(result.graph, result.all_copies)
    paragraphs = ["\n  ".join(map(printable, finding_lines(result.graph, explainer, each))) for each in findings[:most]]
    if most and (rest := sum(len(each.copies) for each in findings[most:])):
        paragraphs.append(f"and {counted(rest, 'more copy', 'more copies')}, none larger")
    return "\n\n".join(paragraphs)
