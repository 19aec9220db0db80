"""Which nodes are drawn, and how they are cut into segments that Graphviz can place one at a time."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Literal

from layoutlab.graph.ir import Node, Region
from layoutlab.graph.rules.inspection import Read
from layoutlab.graph.typed import TypedGraph

MOST_DRAWN_USES = 8  # a tensor with more users, such as an attention mask, is named at each of them and not wired
_BACKWARD = "backward"  # drawn as the outermost module of its nodes
_SMALL, _COMFORTABLE, _LARGE = 3, 14, 64


@dataclass(frozen=True, eq=False)
class Box:
    """A drawn node. One with regions is drawn twice: where they begin, and where they `end`."""

    kind: Literal["input", "output", "node", "end"]
    node: Node | None
    title: str
    name: str
    reads: tuple[tuple[int, str], ...]  # the node's slot, and the tensor
    writes: tuple[str, ...]
    scope: tuple[str, ...] = ()
    path: tuple[str, ...] = ()  # its modules, and among them the functions, loops and fusions that it is in
    is_backward: bool = False


@dataclass(frozen=True)
class Segment:
    """A run of consecutive boxes, all of one pass.

    `enters` comes from the segment before and `leaves` goes to the next, if any does.
    """

    title: str
    boxes: Sequence[Box]
    enters: str | None
    leaves: str | None


def drawn_boxes(graph: TypedGraph) -> list[Box]:
    """Weights, what is computed from them, and arithmetic on shapes are left out."""
    inner = list(_boxes(graph, graph.program.body))
    boxes, waiting = [], dict.fromkeys(graph.inputs)

    def add_inputs(names: Sequence[str], is_backward: bool) -> None:
        for name in names:
            if name in waiting:
                del waiting[name]
                boxes.append(Box("input", None, "input", name, (), (name,), is_backward=is_backward))

    outputs = {name: Box("output", None, "output", name, ((0, name),), ()) for name in graph.outputs}
    for box in inner:  # an input goes just before its first use, and an output just after its producer
        add_inputs([tensor for _, tensor in box.reads], box.is_backward)
        boxes.append(box)
        boxes += [replace(outputs.pop(name), is_backward=box.is_backward) for name in box.writes if name in outputs]
    add_inputs(list(waiting), False)
    boxes += outputs.values()
    drawn = {name for box in boxes for name in box.writes}
    return [_reading_only(box, drawn) for box in boxes]


def _reading_only(box: Box, drawn: set[str]) -> Box:
    reads = tuple([read for read in box.reads if read[1] in drawn])
    return Box(box.kind, box.node, box.title, box.name, reads, box.writes, box.scope, box.path, box.is_backward)


def _boxes(graph: TypedGraph, region: Region, outer: Box | None = None) -> Iterator[Box]:
    for node in region.nodes:
        scope = (_BACKWARD, *node.scope) if node.is_backward else node.scope
        path = scope if outer is None else outer.path if node.fusion else outer.path + scope[len(outer.scope) :]
        reads = [(slot, name) for slot, name in enumerate(node.reads) if name is not None]
        results = tuple(name for name in node.results if name is not None)
        if node.regions and (graph.trips[node.name] != 0 or graph.program.format == "built"):
            count = len(node.operands)
            parameters = tuple(name for inner in node.regions for name in inner.parameters)
            handed_in, handed_back = (
                tuple(read for read in reads if (read[0] < count) == is_in) for is_in in (True, False)
            )
            start = Box("node", node, _title(node), node.name, handed_in, parameters, node.scope, (*path, node.name))
            yield start
            for inner in node.regions:
                yield from _boxes(graph, inner, start)
            yield replace(start, kind="end", title=f"end of {start.title}", reads=handed_back, writes=results)
        elif _is_drawn(graph, node, results):
            shown = tuple(name for name in results if name == results[0] or graph.bytes[name] != 0)
            yield Box("node", node, _title(node), node.name, tuple(reads), shown, scope, path, node.is_backward)


def _title(node: Node) -> str:
    """`conv2d` for `aten.conv2d.default`."""
    if isinstance(node.rule, Read):
        return node.rule.spelled("")
    return node.op.split(".")[1] if node.op.startswith(("aten.", "dim_order_ops.", "tosa.")) else node.op


def _is_drawn(graph: TypedGraph, node: Node, results: Sequence[str]) -> bool:
    if node.name in graph.unmodelled or node.name in graph.failing or any(name in graph.outputs for name in results):
        return True
    if graph.program.format == "built":  # each node was written on purpose, and a pruned one is worth seeing
        return True
    if graph.program.dialect or node.fusion:  # PyTorch runs even what follows from constants alone
        return graph.trips[node.name] != 0
    return graph.runs(node) and any(graph.types[name].content is None or name in graph.copyable for name in results)


def far_reaching(boxes: Sequence[Box]) -> set[str]:
    uses = Counter(tensor for box in boxes for tensor in {tensor for _, tensor in box.reads})
    return {tensor for tensor, count in uses.items() if count > MOST_DRAWN_USES}


def segments(boxes: Sequence[Box]) -> list[Segment]:
    """Cut where only one tensor crosses and a module ends; elsewhere only to keep a segment small."""
    if not boxes:
        return []
    born = {name: index for index, box in enumerate(boxes) for name in box.writes}
    stubs = far_reaching(boxes)
    last_use = {
        tensor: index
        for index, box in enumerate(boxes)
        for _, tensor in box.reads
        if tensor not in stubs and boxes[born[tensor]].is_backward == box.is_backward  # a saved tensor is never wired
    }
    change = [0] * (len(boxes) + 1)
    for tensor, index in last_use.items():
        change[born[tensor] + 1] += 1
        change[index + 1] -= 1
    crossing = list(accumulate(change))  # how many tensors cross the cut before each box
    scopes = _filled_scopes(boxes)
    depth = [0, *(len(_common(pair)) for pair in pairwise(scopes))]
    turns = [place for place in range(1, len(boxes)) if boxes[place - 1].is_backward != boxes[place].is_backward]
    cuts = _cuts([0, *turns, len(boxes)], crossing, depth)
    shared = len(_common(scopes))
    handed: list[str | None] = [None]
    for start, cut, stop in zip(cuts, cuts[1:], cuts[2:], strict=False):
        read = [tensor for box in boxes[cut:stop] for _, tensor in box.reads if start <= born[tensor] < cut]
        handed.append(max((tensor for tensor in read if tensor not in stubs), key=born.__getitem__, default=None))
    handed.append(None)
    return [
        Segment(
            _segment_title(_common(scopes[start:stop])[shared:], boxes[start].is_backward),
            boxes[start:stop],
            *handed[index : index + 2],
        )
        for index, (start, stop) in enumerate(pairwise(cuts))
    ]


def _segment_title(scope: tuple[str, ...], is_backward: bool) -> str:
    return " › ".join((_BACKWARD, *scope[1:][-1:]) if is_backward else scope[-2:])


def _cuts(forced: Sequence[int], crossing: Sequence[int], depth: Sequence[int]) -> list[int]:
    cuts, pending = list(forced), list(pairwise(forced))
    while pending:
        start, stop = pending.pop()
        places = range(start + _SMALL, stop - _SMALL + 1)
        narrow = [place for place in places if crossing[place] <= 1]
        if narrow and stop - start > _COMFORTABLE:
            shallowest = min(depth[place] for place in narrow)
            cut = min((p for p in narrow if depth[p] == shallowest), key=lambda place: abs(2 * place - start - stop))
        elif stop - start > _LARGE:
            middle = range(start + (stop - start) // 4, stop - (stop - start) // 4)
            cut = min(middle, key=lambda place: (depth[place], crossing[place], abs(2 * place - start - stop)))
        else:
            continue
        cuts.append(cut)
        pending += [(start, cut), (cut, stop)]
    return sorted(cuts)


def _filled_scopes(boxes: Sequence[Box]) -> list[tuple[str, ...]]:
    """A box without a scope goes with its neighbour."""
    scopes, latest = [], next((box.scope for box in boxes if box.scope), ())
    for box in boxes:
        latest = box.scope or latest
        scopes.append(latest)
    return scopes


def _common(scopes: Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    first, last = min(scopes), max(scopes)
    same = next((index for index, (a, b) in enumerate(zip(first, last, strict=False)) if a != b), len(first))
    return first[:same]
