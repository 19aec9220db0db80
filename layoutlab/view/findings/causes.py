"""Copies grouped by what makes them, and the cause of a group in one sentence."""

from collections.abc import Collection, Hashable, Iterable, Sequence

from layoutlab.graph.aten import kernel_name
from layoutlab.graph.ir import Node
from layoutlab.plan.copies import Copy, total_bytes
from layoutlab.plan.reasons import Cause
from layoutlab.plan.result import Explainer, Result
from layoutlab.plan.views import describe_axes, merge_obstacle, view_groups
from layoutlab.support.spans import Inline, Name, Text, sentence
from layoutlab.support.wording import counted
from layoutlab.view.describe.cards import copy_card, spelled_orders
from layoutlab.view.describe.lines import line_of_copy
from layoutlab.view.document import Fact


def grouped(result: Result, copies: Iterable[Copy]) -> list[list[Copy]]:
    """The copies that one op makes on one line, or between the same two orders. The largest come first."""
    groups: dict[Hashable, list[Copy]] = {}
    for copy in copies:
        node, place = result.graph.nodes.get(copy.at), line_of_copy(result.graph, copy).place
        groups.setdefault((node and node.op, place or (copy.where, copy.source, copy.goal)), []).append(copy)
    ordered = (sorted(group, key=lambda copy: -(copy.bytes or 0)) for group in groups.values())
    return sorted(ordered, key=lambda group: -total_bytes(group))


def called(node: Node) -> Name:
    """A node by the name of its op, which is what the user wrote."""
    return Name(node.name, kernel_name(node) or node.op)


def cause_of(result: Result, explainer: Explainer, group: Sequence[Copy]) -> Text:
    """Where the largest of these copies is made, and the two demands that collide there."""
    line = line_of_copy(result.graph, group[0])
    modules = dict.fromkeys(line_of_copy(result.graph, copy).module for copy in group)
    place: Inline = f"at {line.place}, "
    if not line.source and line.module and not group[0].fusion:
        others = f" and {counted(len(modules) - 1, 'other module')}" if len(modules) > 1 else ""
        place = f"in {line.module}{others}, "
    elif not line.source:
        is_named = group[0].fusion or result.observed_in or group[0].at not in result.graph.nodes
        place = "" if is_named else Text("at ", Name(group[0].at), " and elsewhere, " if len(group) > 1 else ", ")
    count = f" ({counted(len(group), 'copy', 'copies')})" if len(group) > 1 else ""
    return sentence(Text(place, _collision(result, explainer, group[0]), count))


def named(result: Result, tensor: str) -> Name:
    """A tensor as the user knows it: a weight by its key in the state_dict, and not by the name that export made up."""
    program = result.graph.program
    signature = getattr(getattr(program.source, "exported", None), "graph_signature", None)
    exported = {**signature.inputs_to_parameters, **signature.inputs_to_buffers} if signature else {}
    paths = program.weight_paths or getattr(program.source, "weight_paths", None) or exported
    return Name(tensor, paths.get(tensor, ""))


def and_others(copies: Collection[Copy], group: Sequence[Copy]) -> str:
    """A sentence for the rest of a finding's copies, beside the group whose cause it gives."""
    rest = len(copies) - len(group)
    return f" {counted(rest, 'copy', 'copies')} elsewhere can be avoided too." if rest else ""


def details_of(result: Result, explainer: Explainer, group: Sequence[Copy]) -> list[Fact]:
    """The whole chain of reasons of the largest copy."""
    card = copy_card(result, explainer, group[0])
    return [("copy" if len(group) == 1 else "largest", Text(card.figure, " ", card.title)), *card.facts]


def _collision(result: Result, explainer: Explainer, copy: Copy) -> Inline:
    graph, causes = result.graph, explainer.copy(copy).causes
    source, goal, moves = spelled_orders(result, copy)
    if not causes:
        return explainer.copy(copy).headline
    if copy.fusion is not None:
        return Text("the fusion ", Name(copy.fusion), f" reorders the data from {source} to {goal} as it computes")
    if result.observed_in:
        return Text(named(result, copy.tensor), " is copied because ", causes[min(len(causes), 2) - 1].text)
    if len(causes) == 1 or copy.is_needed:
        return causes[0].text
    has, needs = causes[:2]
    node = graph.nodes.get(copy.at)
    if node and (merging := _merging(result, node, copy, has)):
        return merging
    if result.strided_tensors and moves:
        return needs.text
    if node and moves:
        return Text(
            called(node), " writes ", named(result, copy.tensor), f" again, {moves.removeprefix('written again ')}"
        )
    return Text(_giver(result, copy, has), f" as {source}, but ", _taker(result, copy, needs), f" as {goal}")


def _merging(result: Result, node: Node, copy: Copy, has: Cause) -> Text | None:
    """Why a reshape is no view, if its operand's order is the reason."""
    graph = result.graph
    if graph.axes[node.name].family != "reshape" or copy.tensor != node.reads[0]:
        return None
    if (held := result.strided_tensors.get(copy.tensor)) and any(
        size > 1 and not stride for size, stride in zip(held.shape, held.strides, strict=True)
    ):
        return Text(
            called(node), " writes out the repeats in ", named(result, copy.tensor), " to merge that axis with another"
        )
    order = tuple(axis for axis in copy.source if axis in graph.essential_axes[copy.tensor])
    if (obstacle := merge_obstacle(graph, node, order)) is None:
        return None
    merged = [describe_axes(graph, copy.tensor, axes) for axes, _ in view_groups(graph, node) if len(axes) > 1]
    culprit = _culprit(result, copy, has)
    left = Text(_located(culprit, node), " left ") if culprit else Text(named(result, copy.tensor), " has ")
    axes = "them" if len(merged) == 1 and obstacle.endswith(merged[0]) else None
    return Text(
        called(node),
        f" merges {', and '.join(merged)}, but ",
        left,
        f"{obstacle.removesuffix(merged[0])}them" if axes else obstacle,
        " in memory",
    )


def _culprit(result: Result, copy: Copy, has: Cause) -> Node | None:
    """The node to blame for an order: in a replay the last transpose on the way, and else the one that decided it."""
    graph = result.graph
    on_the_way = reversed(has.nodes if result.strided_tensors else ())
    last = next((name for name in on_the_way if graph.axes[name].family == "transpose"), has.origin)
    return graph.nodes.get(last or "")


def _located(node: Node, beside: Node | None) -> Text:
    is_elsewhere = node.source and (beside is None or node.source != beside.source)
    return Text(called(node), f" ({node.source})" if is_elsewhere else "")


def _giver(result: Result, copy: Copy, has: Cause) -> Text:
    graph, culprit = result.graph, _culprit(result, copy, has)
    if culprit is not None and not any(name in result.pins for name in culprit.results):
        return Text(_located(culprit, graph.nodes.get(copy.at)), " leaves the data")
    name = has.boundary or copy.tensor
    if name in result.pins or culprit is not None:
        return Text("a pin holds the data")
    if name in graph.program.weights:
        return Text("the weight ", named(result, name), " is stored")
    return Text("the input ", Name(name), " arrives") if name in graph.inputs else Text("the data lies")


def _taker(result: Result, copy: Copy, needs: Cause) -> Text:
    graph = result.graph
    if needs.boundary is not None:
        return Text(
            f"the {'input' if needs.boundary in graph.inputs else 'output'} ", Name(needs.boundary), " needs it"
        )
    if (node := graph.nodes.get(needs.origin or "")) is None:
        return Text("a pin asks for it" if result.pins else "it is written again")
    verb = " rewrites it" if node.name == copy.at and copy.where == "in" else " needs it"
    return Text(_located(node, graph.nodes.get(copy.at)), verb)
