"""The copies that a compiled module makes whatever the orders say: its `copy` ops, and those inside its fusions."""

from collections.abc import Collection, Iterator

from layoutlab.graph.ir import Node
from layoutlab.graph.signature import VIEW_FAMILIES
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.assignment import Assignment
from layoutlab.plan.copies import Copy, copy_bytes
from layoutlab.plan.orders import file_orders, stated_layout
from layoutlab.plan.reasons import Cause, Reason, mention
from layoutlab.plan.views import needed_for, reorders, view_groups
from layoutlab.solve.dense.evaluate.scope import Scope
from layoutlab.support.spans import Inline, Name, Text
from layoutlab.support.wording import format_bytes
from layoutlab.targets.target import Target
from layoutlab.tensor.spelling import describe
from layoutlab.tensor.tiles import tiling_of


def needless_copies(
    graph: TypedGraph, assignment: Assignment, counted: Collection[str], scope: Scope
) -> Iterator[Copy]:
    """The copies of nodes that write their elements again although the order stays. A better plan drops them."""
    for node in scope.nodes:
        is_uncounted = node.always_copies and not node.needed_because and node.name not in counted
        if is_uncounted and next(iter(node.operands), "") in scope.tensors and graph.trips[node.name] != 0:
            operand, result = node.operands[0] or "", node.results[0] or ""
            before, after = (str(tiling_of(stated_layout(graph, name))) or "none" for name in (operand, result))
            if graph.types[operand].shape != graph.types[result].shape:
                why = "the order stays, but under these tiles the two shapes put their elements in different places"
            elif before != after:
                why = f"the order stays, but the tiles change from {before} to {after}"
            else:
                why = "the layout stays, and nothing in the module needs a second buffer"
            order, size = assignment.layouts[operand], copy_bytes(graph, operand, graph.trips[node.name])
            yield _explicit(graph, node, order, order, operand, size, why)


def needed_copies(graph: TypedGraph, assignment: Assignment, scope: Scope) -> Iterator[Copy]:
    """The copies that give a value the buffer that it needs. Every plan has them, in whatever orders it chose."""
    for node in scope.nodes:
        if not is_needed_copy(graph, node) or node.operands[0] not in scope.tensors:
            continue
        operand, result, trips = node.operands[0] or "", node.results[0] or "", graph.trips[node.name]
        size = copy_bytes(graph, operand, trips)
        headline = _headline("copy", node, size)
        reason = Reason(headline, (Cause(node.needed_because or ""), Cause("so no choice of layouts avoids it")))
        source, axes = assignment.layouts[operand], graph.essential_axes[operand]
        goal = tuple(a for a in node.needed_order if a in axes) if node.needed_order else assignment.written[result]
        yield Copy(node.name, "in", 0, operand, source, goal, operand, size, trips, reason, is_needed=True)


def is_needed_copy(graph: TypedGraph, node: Node) -> bool:
    return bool(node.needed_because) and node.name not in graph.failing and graph.trips[node.name] != 0


def fused_copies(graph: TypedGraph, target: Target) -> Iterator[Copy]:
    """The copies inside fusions. Those of one fusion together count no more than it reads or writes."""
    if not graph.fused:
        return
    orders, room = file_orders(graph, target), dict[str, int]()
    for node in graph.nodes.values():
        if node.fusion is None or graph.axes[node.name].family not in VIEW_FAMILIES or graph.trips[node.name] == 0:
            continue
        operand, result, fusion = node.operands[0] or "", node.results[0] or "", graph.nodes[node.fusion]
        groups = view_groups(graph, node)
        goal = needed_for(groups, orders[result])
        if node.is_alias or not reorders(groups, orders[operand], orders[result]):
            continue
        sides = (sum(graph.bytes[name] or 0 for name in side if name) for side in (fusion.operands, fusion.results))
        size = min(graph.bytes[operand] or 0, room.setdefault(fusion.name, max(sides)))
        room[fusion.name] -= size
        why = Text(
            "it is fused into ", mention(fusion), ", which reorders as it computes, and is charged at its boundary"
        )
        goal, owner = (orders[result], result) if goal is None else (goal, operand)
        yield _explicit(graph, node, orders[operand], goal, owner, size * (graph.trips[node.name] or 1), why)


def _explicit(
    graph: TypedGraph,
    node: Node,
    source: tuple[int, ...],
    goal: tuple[int, ...],
    owner: str,
    size: int | None,
    why: Inline,
) -> Copy:
    operand, result = node.operands[0] or "", node.results[0] or ""
    headline = _headline("fused copy" if node.fusion else "copy", node, size)
    causes = _as_stated(graph, operand), _as_stated(graph, result), Cause(why)
    trips = graph.trips[node.name]
    return Copy(node.name, "in", 0, operand, source, goal, owner, size, trips, Reason(headline, causes), node.fusion)


def _headline(kind: str, node: Node, size: int | None) -> Text:
    operand, result = Name(node.operands[0] or ""), Name(node.results[0] or "")
    return Text(f"{kind} in ", mention(node), f", {format_bytes(size)}: ", operand, " to ", result)


def _as_stated(graph: TypedGraph, tensor: str) -> Cause:
    layout = describe(stated_layout(graph, tensor), graph.axis_names[tensor])
    return Cause(Text("the file has ", Name(tensor), f" as {layout}"))
