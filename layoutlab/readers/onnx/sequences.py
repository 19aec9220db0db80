"""Seeing through a sequence that only carries the pieces of a split to the nodes that take them out again."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from layoutlab.graph.ir import Node
from layoutlab.graph.rules.tensor_lists import PieceOfSplit, SplitToList, item


def seeing_through_splits(nodes: Sequence[Node], results: Iterable[str | None]) -> tuple[Node, ...]:
    """One region's nodes. Each that takes such a piece also reads what was split, so that an order can pass on."""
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
