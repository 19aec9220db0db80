"""Seeing through a sequence that only carries the pieces of a split to the nodes that take them out, or join them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from layoutlab.graph.ir import Node, Program, Region
from layoutlab.graph.rules.tensor_lists import JoinList, PieceOfSplit, SplitToList, item
from layoutlab.tensor.lists import TensorList
from layoutlab.tensor.types import TensorType


def seeing_through_splits(nodes: Sequence[Node], results: Iterable[str | None]) -> tuple[Node, ...]:
    """Let each node of a region that takes such a piece also read what was split, so that an order can pass on."""
    splits = {
        node.results[0]: (node, node.rule) for node in nodes if isinstance(node.rule, SplitToList) and _is_whole(node)
    }
    if not splits:
        return tuple(nodes)
    escaped = set(results)
    for node in nodes:
        escaped.update(node.reads[1:] if _takes_item(node) else node.reads)
        escaped.update(name for region in node.regions for inner in region.walk() for name in inner.reads)
    changed = {}
    for node in nodes:
        if _takes_item(node) and node.operands[0] in splits and node.operands[0] not in escaped:
            split, rule = splits[node.operands[0]]
            changed[split] = replace(split, rule=replace(rule, is_seen_through=True))
            piece = PieceOfSplit(rule.axis, rule.keeps_axis)
            changed[node] = replace(node, rule=piece, operands=node.operands + split.operands, fallback=None)
    return tuple(changed.get(node, node) for node in nodes)


def _is_whole(split: Node) -> bool:
    return len(split.results) == 1 and len(split.operands) in (1, 2) and split.operands[0] is not None


def _takes_item(node: Node) -> bool:
    return node.rule is item and len(node.operands) == 2 and None not in node.operands


def with_rejoined_splits(program: Program, types: Mapping[str, TensorType]) -> Program | None:
    """Mark as a copy each split whose pieces are joined on another axis; None if there is none left to mark."""
    if not any(type_.foreign for type_ in types.values()):
        return None
    nodes = list(program.body.walk())
    splits = {node.results[0]: node for node in nodes if isinstance(node.rule, SplitToList) and _is_whole(node)}
    marked = {}
    for join in (node for node in nodes if isinstance(node.rule, JoinList) and node.operands):
        split = splits.get(join.operands[0])
        if split is not None and not split.needed_because and (order := _rejoined_order(split, join, types)):
            why = f"{join} joins its pieces on another axis, which reorders the elements as a transpose does"
            marked[split] = replace(split, needed_because=why, needed_order=order)
    return replace(program, body=_replacing(program.body, marked)) if marked else None


def _rejoined_order(split: Node, join: Node, types: Mapping[str, TensorType]) -> tuple[int, ...] | None:
    """The order of the split tensor's axes in which the join leaves it; None if no element moves."""
    assert isinstance(split.rule, SplitToList)
    assert isinstance(join.rule, JoinList)
    shape, held = types[split.operands[0] or ""].shape, types[split.results[0] or ""].foreign
    if not shape or not isinstance(held, TensorList) or held.count == 1 or not held.element or not held.element.shape:
        return None
    piece = held.element.shape
    start, end = split.rule.axis % len(shape), join.rule.axis % (len(piece) + join.rule.new_axis)
    if all(size == 1 for size in piece[min(start, end) : max(start, end)]):  # those that the pieces' index passes
        return None
    others = [axis for axis in range(len(shape)) if axis != start]
    place = end - (len(piece) == len(shape) and end > start)
    return (*others[:place], start, *others[place:])


def _replacing(region: Region, marked: Mapping[Node, Node]) -> Region:
    nodes = (
        replace(node, regions=tuple(_replacing(inner, marked) for inner in node.regions))
        if node.regions
        else marked.get(node, node)
        for node in region.nodes
    )
    return replace(region, nodes=tuple(nodes))
