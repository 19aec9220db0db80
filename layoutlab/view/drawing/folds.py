"""What can be folded: modules, functions, loops and fusions; or in a graph without any, runs of segments."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from layoutlab.view.drawing.outline import Box, Segment

_BRANCHING = 12  # segments in a run, and runs in a longer one


class Fold(NamedTuple):
    """A group that can be drawn as one box: those from `first` to `last`, but for the graph's inputs and outputs.

    In a list, parents stand before their children.
    """

    title: str
    first: int
    last: int
    parent: int | None
    is_fusion: bool = False


def find_folds(boxes: Sequence[Box], parts: Sequence[Segment]) -> list[Fold]:
    members = [(number, box) for number, box in enumerate(boxes) if box.node is not None]
    if len({box.scope for _, box in members if box.scope and box.path == box.scope}) < 2 and len(parts) > 1:
        paths = _in_runs(parts, boxes)
    else:
        paths = _filled([box.path for _, box in members])
    folds: list[Fold] = []
    pending: list[tuple[range, int, int | None]] = [(range(len(members)), 0, None)]
    for span, depth, parent in pending:
        own = span[:0]
        for head, run in groupby(paths[span.start : span.stop], key=itemgetter(slice(depth, depth + 1))):
            own = range(own.stop, own.stop + len(list(run)))
            if not head or len(own) < 2:
                continue
            first, box = members[own[0]]
            is_fusion = bool(box.node and box.node.is_fusion and len(paths[own[0]]) == depth + 1)
            if len(own) == len(span) and not is_fusion:  # a module that only wraps another
                pending.append((own, depth + 1, parent))
                continue
            folds.append(Fold(head[0], first, members[own[-1]][0], parent, is_fusion))
            pending.append((own, depth + 1, len(folds) - 1))
    return folds


def _filled(paths: Sequence[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """A node without a module goes with the nodes on both sides of it."""
    filled, before = list(paths), tuple[str, ...]()
    for is_empty, run in groupby(range(len(paths)), key=lambda index: not paths[index]):
        own = list(run)
        if is_empty and own[-1] + 1 < len(paths):
            pairs = zip(before, paths[own[-1] + 1], strict=False)
            shared = next((depth for depth, (a, b) in enumerate(pairs) if a != b), len(paths[own[-1] + 1]))
            filled[own[0] : own[-1] + 1] = [before[:shared]] * len(own)
        before = paths[own[-1]]
    return filled


def _in_runs(parts: Sequence[Segment], boxes: Sequence[Box]) -> list[tuple[str, ...]]:
    """For each node, the runs of segments that it is in, longest first; then its functions and fusions, never cut."""
    sizes = [_BRANCHING**level for level in range(5, -1, -1) if _BRANCHING**level < len(parts)]
    paths, runs, before = [], tuple[str, ...](), tuple[str, ...]()
    for place, part in enumerate(parts):
        starts = [(place // size * size, size) for size in sizes]
        own = tuple(
            f"part {s + 1}" if size == 1 else f"parts {s + 1} to {min(s + size, len(parts))}" for s, size in starts
        )
        for box in boxes[part.boxes.start : part.boxes.stop]:
            if box.node is not None:
                inside = () if box.path == box.scope else box.path
                runs, before = runs if inside and inside[:1] == before[:1] else own, inside
                paths.append(runs + inside)
    return paths
