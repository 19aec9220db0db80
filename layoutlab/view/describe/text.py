"""The phrases and facts that describe a graph or a plan."""

from collections import Counter
from collections.abc import Collection, Sequence

from layoutlab.backends.xla.configs import measured_ns
from layoutlab.graph.aten.recorded import RecordedInvocation
from layoutlab.graph.infer.open_sizes import unsettled_sizes
from layoutlab.graph.ir import Node
from layoutlab.graph.memo import per_graph
from layoutlab.graph.rules.control import Branch
from layoutlab.graph.signature import ABSORBED
from layoutlab.graph.typed import Problem, TypedGraph
from layoutlab.plan.copies import Copy
from layoutlab.plan.pins import Pins, mention_pin
from layoutlab.plan.reasons import mention
from layoutlab.plan.result import Explainer, Result
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.spans import Inline, Name, Text, joined, listed_spans
from layoutlab.support.wording import counted, format_bytes, listed, printable
from layoutlab.tensor.spelling import describe
from layoutlab.tensor.tiles import padded_shape, tiling_of
from layoutlab.view.describe.boundary import caller_conversions, conversion_costs
from layoutlab.view.describe.lines import line_of_copy
from layoutlab.view.describe.records import all_problems, awaits_compiler, caveats, unmodelled_counts
from layoutlab.view.describe.traffic import large_traffic
from layoutlab.view.document import Fact, Section, fact_sheet
from layoutlab.writers.fix_advice import made_fixes

_MOST_LISTED, _MOST_PINS, _MOST_PADDED, _MOST_PROBLEMS = 5, 12, 3, 3


def total(result: Result) -> str:
    return ("at least " if result.is_partly_unknown or awaits_compiler(result) else "") + format_bytes(
        result.moved_bytes
    )


def copies_phrase(result: Result) -> str:
    count = len(result.all_copies)
    if not count and awaits_compiler(result):
        return "copies unknown until it is compiled"
    copies = f"{total(result)} in {counted(count, 'copy', 'copies')}" if count else "no copies"
    return f"{copies}, and {format_bytes(result.padding_bytes)} of padding" if result.padding_bytes else copies


def verdict(result: Result) -> str:
    """What kind of number the total is."""
    if result.problems:
        return "modelled, for a plan that does not run correctly"
    if result.observed_in:
        return f"observed in {result.observed_in}"
    if awaits_compiler(result):
        return "modelled, without the copies that the compiler will add"
    if result.strategy != "optimal":
        return "modelled"
    if result.strided_tensors and not result.is_optimal:
        is_lowered = result.graph.program.dialect == "lowered"
        return (
            "as the file has it, which is lowered already"
            if is_lowered
            else "the best that a search found, not proven least"
        )
    scope = "" if result.bound.over_all_orders else ", among the orders that spread from its pins and kernels"
    scope += held_phrase(result) + (", counting known sizes only" if result.is_partly_unknown else "")
    if result.is_optimal:
        return f"proven optimal under this target's model{scope}"
    return f"the best found in the time allowed; no plan costs less than {format_bytes(result.bound.cost)}{scope}"


def held_phrase(result: Result) -> str:
    """What a claim to be least takes as given, as a clause that starts with a comma; empty if nothing is."""
    parts, given = [], ""
    for kind, names in result.held_fixed:
        if kind == "pins":
            given = ", given your pins" if result.request.config is None else ", given the configuration"
        elif kind in ("inputs", "outputs"):
            parts.append(f"the {kind if len(names) > 1 else kind[:-1]}")
        else:
            op, *others = dict.fromkeys(result.graph.nodes[str(name)].op for name in names)
            several = f"{len(names):,} nodes ({listed([op, *others], 3)})"
            parts.append(several if len(names) > 1 else f"the {op}")
    return given + (f", with the layouts of {listed(parts)} held fixed" if parts else "")


def basis(result: Result) -> Inline:
    """What the figures rest on, in whole sentences."""
    if result.observed_in:
        return f"Copies were observed in {result.observed_in}, in one run."
    first = next(iter(result.graph.nodes.values()), None)
    if first is not None and isinstance(first.invocation, RecordedInvocation):
        return "As it is, on target torch, its copies are those that were recorded. Any change is modelled from rules."
    return joined(" ", ["Bytes are modelled from the target's rules; nothing was run.", *caveats(result)])


def config_phrase(result: Result) -> str:
    measured = measured_ns(result)
    return (
        "" if measured is None else f"{result.request.config} ran in {measured / 1e6:,.2f} ms, as measured on a TPU v3"
    )


def most_padded(result: Result, most: int) -> list[str]:
    return [name for name, _ in Counter(result.padding).most_common(most)]


def padding_phrase(result: Result, tensor: str) -> Text:
    size, padded = format_bytes(result.graph.bytes[tensor]), format_bytes(result.padded_bytes(tensor))
    return Text(Name(tensor), f" holds {size} in {padded}: {padded_axes_phrase(result, tensor)}")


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


def graph_sheet(graph: TypedGraph) -> Section:
    return fact_sheet(graph_headline(graph), graph_facts(graph))


def graph_facts(graph: TypedGraph) -> list[Fact]:
    facts: list[Fact] = []
    for label, names in (("input", graph.inputs), ("output", graph.outputs)):
        facts += _labelled(label, [f"{name}: {graph.types[name]}" for name in names])
    common = Counter(node.op for node in graph.nodes.values()).most_common()
    facts.append(("ops", listed([f"{op} ×{count}" for op, count in common], most=8) or "none"))
    return facts + _caveats(
        graph, (*graph.problems, *graph.frozen_sizes), () if graph.program.dialect else graph.unmodelled
    )


def plan_headline(result: Result) -> str:
    return f"{result.graph.program.name} on {result.target.name}, {result.strategy}: {copies_phrase(result)}"


def plan_sheet(result: Result) -> Section:
    return fact_sheet(plan_headline(result), plan_facts(result))


def plan_facts(result: Result) -> list[Fact]:
    graph = result.graph
    counts = " of copies and padding" if result.cost > result.moved_bytes else ""
    facts: list[Fact] = [("total", f"{result.cost:,} bytes{counts}, {verdict(result)}")]
    if measured_ns(result) is None:
        facts += _labelled("pin", pin_phrases(graph, result.pins), _MOST_PINS)
    else:
        facts.append(("config", config_phrase(result)))
    facts += [("padding", padding_phrase(result, name)) for name in most_padded(result, _MOST_PADDED)]
    if result.weight_copies:
        size = format_bytes(result.moved_bytes - result.copy_bytes)
        facts.append(
            ("weights", f"{size} of that is {counted(len(result.weight_copies), 'weight')} copied on every call")
        )
    facts += [("traffic", phrase) for phrase in large_traffic(result)]
    if kinds := Counter(piece.kind for piece in result.pieces.values()):
        parts = [counted(count, kind, "copies" if kind == "copy" else "") for kind, count in kinds.items()]
        aside = ", which as slices are outside the total" if "copy" in kinds else ""
        facts.append(("pieces", listed(parts) + aside))
    if absorbed := listed_spans([Name(name) for name, axes in graph.axes.items() if axes.family == ABSORBED]):
        facts.append(("weights", Text("the rows of the dense weights after ", absorbed, " may be reordered")))
    if result.changes:
        facts.append(("sets", listed_spans(pin_phrases(graph, result.changes))))
    facts += _labelled("input", conversion_costs(result, caller_conversions(result)))
    facts += _labelled("removes", removals(result))
    facts += _labelled("fixes", made_fixes(result))
    facts += _labelled("unsure", [Text(mention(graph.nodes[name]), ": ", why) for name, why in result.doubts.items()])
    facts += _caveats(graph, all_problems(result), result.unmodelled)
    return facts + [("note", note) for note in (*result.notes, *caveats(result))]


def _caveats(graph: TypedGraph, problems: Sequence[Problem], unmodelled: Collection[str]) -> list[Fact]:
    facts: list[Fact] = [("sizes", f"bytes are counted at {sizes_phrase(graph)}")] if graph.sizes else []
    facts += _labelled("open", [f"{name}: {why}" for name, why in unsettled_sizes(graph).items()])
    if graph.checks:
        first = graph.checks[0]
        example = Text(f"such as {first.condition} at ", Name(first.at))
        facts.append(("checks", Text(f"{len(graph.checks)} left to run time, ", example)))
    facts += [(problem.kind, problem.message) for problem in problems[:_MOST_PROBLEMS]]
    if len(problems) > _MOST_PROBLEMS:
        facts.append(("error", f"and {len(problems) - _MOST_PROBLEMS} more"))
    return facts + [("note", line) for line in warnings(graph, unmodelled)]


def _labelled(label: str, lines: Sequence[Inline], most: int = _MOST_LISTED) -> list[Fact]:
    """The first few lines under one label, and a count of the rest."""
    rest = [f"and {len(lines) - most:,} more"] if len(lines) > most else []
    return [(label, line) for line in (*lines[:most], *rest)]


def removals(result: Result) -> list[Text]:
    """The nodes that the strategy leaves out, those of one line together."""
    by_line: dict[str, list[Node]] = {}
    for node in result.graph.in_order(result.removed):
        by_line.setdefault(node.source or node.name, []).append(node)
    return [
        Text(listed_spans(list(map(mention, nodes)), 2), f", at {nodes[0].source}" if nodes[0].source else "")
        for nodes in by_line.values()
    ]


def copy_text(graph: TypedGraph, explainer: Explainer, copy: Copy) -> str:
    """A copy's reason, and its line where the file records one."""
    line = printable(str(line_of_copy(graph, copy)))
    return f"{explainer.copy(copy)}\n  {line}" if line else str(explainer.copy(copy))


def failure_phrase(error: Exception) -> str:
    """Why an extra could not be worked out. Only our own messages are quoted, since others may hold a path."""
    return str(error) if isinstance(error, LayoutLabError) else f"layoutlab failed on it ({type(error).__name__})."


def pin_phrases(graph: TypedGraph, pins: Pins) -> list[Inline]:
    return [mention_pin(graph, key, order) for key, order in pins.items()]
