"""What an edit of the pins changed, found in a time that depends on the change and not on the graph."""

from bisect import bisect_left
from typing import NamedTuple

from layoutlab.plan.copies import Copy
from layoutlab.plan.pins import pinned_tensor
from layoutlab.plan.result import Result
from layoutlab.support.patched import differing


class Delta(NamedTuple):
    """The difference between two plans: only the `tensors` may differ in layout, padding or pin.

    A pin changes how its tensor's orders are spelled. So a copy of that tensor is both `removed` and `added`.
    """

    tensors: set[str]
    removed: list[Copy]
    added: list[Copy]


def delta(before: Result, after: Result) -> Delta | None:
    """The difference between two plans with one base; None for others, such as those of a replayed target."""
    if before.base is None or before.base is not after.base:
        return None
    graph, old, new = after.graph, before.assignment, after.assignment
    pinned = {pinned_tensor(graph, key) for key, _ in before.pins.items() ^ after.pins.items()}
    read = {graph.nodes[node].reads[slot] or "" for node, slot in differing(old.reads, new.reads)}
    tensors = pinned | read | differing(old.layouts, new.layouts) | differing(old.written, new.written)
    tensors |= differing(before.padding, after.padding)
    viewed = {name for node in map(graph.producers.get, pinned) if node for name in node.reads[:1] if name}
    copied = sorted(pinned | viewed | differing(before.copies_by_tensor, after.copies_by_tensor))
    removed, added = ([c for name in copied for c in each.copies_by_tensor.get(name, ())] for each in (before, after))
    return Delta(tensors, removed, added)


def is_pinned(result: Result, copy: Copy) -> bool:
    """Whether a pin is on one of the copy's tensors. If none is, it is spelled as in any other plan on that target."""
    return copy.tensor in result.pins or copy.goal_tensor in result.pins


def place_of(result: Result, copy: Copy) -> int:
    """The index of a copy among those of a result that has a base, which are in running order."""
    places = result.graph.places
    first = bisect_left(result.copies, places.get(copy.at, -1), key=lambda each: places.get(each.at, -1))
    return result.copies.index(copy, first)
