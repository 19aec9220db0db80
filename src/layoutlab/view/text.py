"""Graphs and plans in plain text."""

from collections import Counter
from collections.abc import Sequence

from layoutlab.graph.ir import Node
from layoutlab.graph.typed import TypedGraph
from layoutlab.solve.costs import Copy
from layoutlab.solve.pins import describe_pin
from layoutlab.solve.reasons import Explainer
from layoutlab.solve.result import Result
from layoutlab.solve.wording import counted, format_bytes, listed, printable
from layoutlab.view.records import unmodelled_counts

_MOST_LISTED = 5


def total(result: Result) -> str:
    return ("at least " if result.is_partly_unknown else "") + format_bytes(result.cost)


def copies_phrase(result: Result) -> str:
    return f"{total(result)} in {counted(len(result.copies), 'copy', 'copies')}" if result.copies else "no copies"


def verdict(result: Result) -> str:
    """What kind of number the total is."""
    if result.strategy != "optimal":
        return "modelled"
    scope = "" if result.bound.over_all_orders else ", among the orders that spread from its pins and kernels"
    scope += ", counting known sizes only" if result.is_partly_unknown else ""
    if result.is_optimal:
        return f"proven optimal under this target's model{scope}"
    return f"the best found in the time allowed; no plan copies less than {format_bytes(result.bound.bytes)}{scope}"


def sizes_phrase(graph: TypedGraph) -> str:
    return ", ".join(f"{name}={value}" for name, value in graph.sizes.items())


def warnings(graph: TypedGraph) -> list[str]:
    """All that limits how far the figures can be trusted, apart from predicted failures."""
    lines = list(graph.notes)
    if counts := unmodelled_counts(graph):
        ops = listed([f"{op} ×{count}" for op, count in counts.items()], most=8)
        lines.append(f"Unmodelled, and taken to need the file's layouts: {ops}.")
    unranked = [
        name
        for name, type_ in graph.types.items()
        if type_.shape is None and type_.foreign is None and graph.tensor_trips[name] != 0
    ]
    if unranked:
        lines.append(
            f"Copies of {counted(len(unranked), 'tensor')} of unknown rank are not counted ({unranked[0]!r} is one)."
        )
    if any(_live_regions(graph, node) > 1 for node in graph.nodes.values()):
        lines.append("Where a branch depends on the data, the copies of both sides are counted.")
    return lines


def _live_regions(graph: TypedGraph, node: Node) -> int:
    return sum(graph.trips[region.nodes[0].name] != 0 for region in node.regions if region.nodes)


def graph_headline(graph: TypedGraph) -> str:
    program = graph.program
    weight_bytes = sum(graph.bytes[name] or 0 for name in program.weights)
    return (
        f"{program.name}: {program.format} graph, {counted(len(graph.nodes), 'node')}, "
        f"{counted(len(program.weights), 'weight')} ({format_bytes(weight_bytes)})"
    )


def graph_facts(graph: TypedGraph) -> list[tuple[str, str]]:
    facts = []
    for label, names in (("input", graph.inputs), ("output", graph.outputs)):
        facts += [(label, f"{name}: {graph.types[name]}") for name in names[:_MOST_LISTED]]
        if len(names) > _MOST_LISTED:
            facts.append((label, f"and {len(names) - _MOST_LISTED} more"))
    common = Counter(node.op for node in graph.nodes.values()).most_common()
    facts.append(("ops", listed([f"{op} ×{count}" for op, count in common], most=8) or "none"))
    return facts + _caveats(graph)


def plan_headline(result: Result) -> str:
    return f"{result.graph.program.name} on {result.target.name}, {result.strategy}: {copies_phrase(result)}"


def plan_facts(result: Result) -> list[tuple[str, str]]:
    pins = [("pin", describe_pin(result.graph, key, order)) for key, order in result.pins.items()]
    return [("total", f"{result.cost:,} bytes, {verdict(result)}"), *pins, *_caveats(result.graph)]


def _caveats(graph: TypedGraph) -> list[tuple[str, str]]:
    facts = [("sizes", f"bytes are counted at {sizes_phrase(graph)}")] if graph.sizes else []
    if graph.checks:
        first = graph.checks[0]
        facts.append(("checks", f"{len(graph.checks)} left to run time, such as {first.condition} at {first.at!r}"))
    facts += [(problem.kind, problem.message) for problem in graph.problems[:_MOST_LISTED]]
    if len(graph.problems) > _MOST_LISTED:
        facts.append(("error", f"and {len(graph.problems) - _MOST_LISTED} more"))
    return facts + [("note", line) for line in warnings(graph)]


def largest_copies(result: Result, most: int) -> list[Copy]:
    return sorted(result.copies, key=lambda copy: -(copy.bytes or 0))[:most]


def block(headline: str, facts: list[tuple[str, str]]) -> str:
    width = max((len(label) for label, _ in facts), default=0)
    return "\n".join(map(printable, [headline, *(f"  {label:<{width}}  {text}" for label, text in facts)]))


def strategies_text(results: Sequence[Result]) -> str:
    width = max(len(copies_phrase(result)) for result in results)
    return "\n".join(f"{r.strategy:<10} {copies_phrase(r):<{width}}  {verdict(r)}" for r in results)


def reasons_text(result: Result, explainer: Explainer, most: int) -> str:
    """The largest copies, each with its reason."""
    paragraphs = [str(explainer.copy(copy)) for copy in largest_copies(result, most)]
    if len(result.copies) > most > 0:
        paragraphs.append(f"and {counted(len(result.copies) - most, 'more copy', 'more copies')}, none larger")
    return "\n\n".join(paragraphs)
