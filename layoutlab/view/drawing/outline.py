"""Which nodes are drawn, and how they are cut into segments that Graphviz can place one at a time."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, count, pairwise
from typing import Literal

from layoutlab.graph.ir import Node, Region
from layoutlab.graph.rules.inspection import Read
from layoutlab.graph.typed import TypedGraph

MOST_DRAWN_USES = 8  # a tensor with more users, such as an attention mask, is named at each of them and not wired
_BACKWARD = "backward"  # drawn as the outermost module of its nodes
_SMALL, _COMFORTABLE, _LARGE = 3, 14, 64


@dataclass(eq=False, slots=True)
class Box:
    """A drawn node. One with regions is drawn twice: where they begin, and where they `end`."""

    kind: Literal["input", "output", "node", "end"]
    node: Node | None
    title: str
    name: str
    reads: Sequence[tuple[int, str]]  # the node's slot, and the tensor
    writes: Sequence[str]
    scope: tuple[str, ...] = ()
    path: tuple[str, ...] = ()  # its modules, and among them the functions, loops and fusions that it is in
    is_backward: bool = False


@dataclass(frozen=True)
class Segment:
    """A run of consecutive boxes, all of one pass.

    `enters` comes from the segment before and `leaves` goes to the next, if any does.
    """

    title: str
    boxes: range
    is_backward: bool
    enters: str | None
    leaves: str | None


@dataclass(frozen=True, eq=False)
class Outline:
    """The boxes, each tensor's writer and readers by their places among those, and the segments."""

    boxes: list[Box]
    writers: dict[str, int]
    readers: dict[str, list[int]]
    segments: list[Segment]

    @cached_property
    def tensors(self) -> list[str]:
        return list(self.writers)

    @cached_property
    def tensor_numbers(self) -> dict[str, int]:
        return dict(zip(self.writers, count()))


def outline_of(graph: TypedGraph) -> Outline:
    """The boxes and segments to draw, without weights, what is computed from them, and arithmetic on shapes."""
    boxes = _with_inputs_and_outputs(graph, _boxes(graph, graph.program.body))
    writers = {name: index for index, box in enumerate(boxes) for name in box.writes}
    readers: dict[str, list[int]] = {name: [] for name in writers}
    for index, box in enumerate(boxes):
        box.reads = [read for read in box.reads if read[1] in writers]
        for _, tensor in box.reads:
            if not readers[tensor] or readers[tensor][-1] != index:
                readers[tensor].append(index)
    return Outline(boxes, writers, readers, _segments(boxes, writers, readers) if boxes else [])


def _with_inputs_and_outputs(graph: TypedGraph, inner: Iterable[Box]) -> list[Box]:
    """An input goes just before its first use, and an output just after its producer."""
    inputs = {name: Box("input", None, "input", name, (), (name,)) for name in graph.inputs}
    outputs = {name: Box("output", None, "output", name, ((0, name),), ()) for name in graph.outputs}
    boxes = []
    for box in inner:
        for _, name in box.reads:
            if name in inputs:
                boxes.append(replace(inputs.pop(name), is_backward=box.is_backward))
        boxes.append(box)
        for name in box.writes:
            if name in outputs:
                boxes.append(replace(outputs.pop(name), is_backward=box.is_backward))
    return [*boxes, *inputs.values(), *outputs.values()]


def _boxes(graph: TypedGraph, region: Region, outer: Box | None = None) -> Iterator[Box]:
    for node in region.nodes:
        scope = (_BACKWARD, *node.scope) if node.is_backward else node.scope
        path = scope if outer is None else outer.path if node.fusion else outer.path + scope[len(outer.scope) :]
        reads = [(slot, name) for slot, name in enumerate(node.reads) if name is not None]
        results = [name for name in node.results if name is not None]
        if node.regions and (graph.trips[node.name] != 0 or graph.program.conventions.is_hand_written):
            parameters = [name for inner in node.regions for name in inner.parameters]
            handed_in, handed_back = (
                [read for read in reads if (read[0] < len(node.operands)) == is_in] for is_in in (True, False)
            )
            start = Box("node", node, _title(node), node.name, handed_in, parameters, node.scope, (*path, node.name))
            yield start
            for inner in node.regions:
                yield from _boxes(graph, inner, start)
            yield replace(start, kind="end", title=f"end of {start.title}", reads=handed_back, writes=results)
        elif _is_drawn(graph, node, results):
            if len(results) > 1:
                results[1:] = [name for name in results[1:] if graph.bytes[name] != 0]
            yield Box("node", node, _title(node), node.name, reads, results, scope, path, node.is_backward)


def _title(node: Node) -> str:
    """A node's title, such as `conv2d` for `aten.conv2d.default`."""
    if isinstance(node.rule, Read):
        return node.rule.spelled("")
    return node.op.split(".")[1] if node.op.startswith(("aten.", "dim_order_ops.", "tosa.")) else node.op


def _is_drawn(graph: TypedGraph, node: Node, results: Sequence[str]) -> bool:
    if node.name in graph.unmodelled or node.name in graph.failing or not graph.returned.isdisjoint(results):
        return True
    if graph.program.conventions.is_hand_written:  # each node was written on purpose, and a pruned one is worth seeing
        return True
    if graph.program.dialect or node.fusion:  # PyTorch runs even what follows from constants alone
        return graph.trips[node.name] != 0
    has_data = not graph.copyable.isdisjoint(results) or any(graph.types[name].content is None for name in results)
    return has_data and graph.runs(node)


def _segments(boxes: Sequence[Box], born: Mapping[str, int], readers: Mapping[str, list[int]]) -> list[Segment]:
    """Cut the boxes where only one tensor crosses and a module ends; elsewhere only to keep a segment small."""
    change = [0] * (len(boxes) + 1)
    for tensor, users in readers.items():
        first = born[tensor]
        for user in reversed(users) if len(users) <= MOST_DRAWN_USES else ():
            if boxes[user].is_backward == boxes[first].is_backward:  # a saved tensor is never wired
                change[first + 1] += 1
                change[user + 1] -= 1
                break
    crossing = list(accumulate(change))  # how many tensors cross the cut before each box
    scopes = _filled_scopes(boxes)
    depth = [0, *[len(a if a == b else _common((a, b))) for a, b in pairwise(scopes)]]
    turns = [place for place in range(1, len(boxes)) if boxes[place - 1].is_backward != boxes[place].is_backward]
    cuts = _cuts([0, *turns, len(boxes)], crossing, depth)
    shared = len(_common(scopes))
    handed: list[str | None] = [None]
    for start, cut, stop in zip(cuts, cuts[1:], cuts[2:], strict=False):
        read = [tensor for box in boxes[cut:stop] for _, tensor in box.reads if start <= born[tensor] < cut]
        wired = (tensor for tensor in read if len(readers[tensor]) <= MOST_DRAWN_USES)
        handed.append(max(wired, key=born.__getitem__, default=None))
    handed.append(None)
    return [
        Segment(
            _segment_title(_common(scopes[start:stop])[shared:], boxes[start].is_backward),
            range(start, stop),
            boxes[start].is_backward,
            *handed[index : index + 2],
        )
        for index, (start, stop) in enumerate(pairwise(cuts))
    ]


def _segment_title(scope: tuple[str, ...], is_backward: bool) -> str:
    return " › ".join((_BACKWARD, *scope[1:][-1:]) if is_backward else scope[-2:])


def _cuts(forced: Sequence[int], crossing: Sequence[int], depth: Sequence[int]) -> list[int]:
    cuts, pending = list(forced), list(pairwise(forced))
    every_narrow = [place for place, crossers in enumerate(crossing) if crossers <= 1]
    while pending:
        start, stop = pending.pop()
        narrow = every_narrow[bisect_left(every_narrow, start + _SMALL) : bisect_right(every_narrow, stop - _SMALL)]
        if narrow and stop - start > _COMFORTABLE:
            shallowest = min(map(depth.__getitem__, narrow))
            best = [place for place in narrow if depth[place] == shallowest]
            beside = bisect_left(best, (start + stop) / 2)
            cut = min(best[max(beside - 1, 0) : beside + 1], key=lambda place: abs(2 * place - start - stop))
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
