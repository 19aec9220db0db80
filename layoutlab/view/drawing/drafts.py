"""The items and edges of some segments, in the places that Graphviz gives them."""

from dataclasses import dataclass, field
from typing import Any

from layoutlab.graph.typed import TypedGraph
from layoutlab.support.wording import counted
from layoutlab.view.drawing.geometry import Arrow, Placed, Size, Sketch, place
from layoutlab.view.drawing.labels import box_label, short_name, stub_size, tensor_label
from layoutlab.view.drawing.outline import MOST_DRAWN_USES, Outline

_TIGHT = {"weight": 32, "length": 1}


def placed_segments(graph: TypedGraph, outline: Outline, count: int) -> list[dict[str, Any]]:
    """The first `count` of them."""
    drafts = [_draft(graph, outline, number) for number in range(count)]
    placed = place([Sketch(tuple(d.sizes), tuple(d.arrows), d.top, d.bottom) for d in drafts])
    return [_record(draft, own) for draft, own in zip(drafts, placed, strict=True)]


@dataclass
class _Draft:
    """A segment's items and arrows, each with what the script needs to know of it."""

    sizes: list[Size] = field(default_factory=list)
    items: list[dict[str, Any]] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    edges: list[dict[str, Any]] = field(default_factory=list)
    top: int | None = None
    bottom: int | None = None

    def add(self, size: Size, **item: Any) -> int:
        self.sizes.append(size)
        self.items.append(item)
        return len(self.items) - 1

    def add_stub(self, label: str, **item: Any) -> int:
        """A tag that stands in for an edge too long to draw."""
        return self.add(stub_size(label), label=label, **item)

    def join(self, arrow: Arrow, **edge: Any) -> None:
        self.arrows.append(arrow)
        self.edges.append(edge)


def _draft(graph: TypedGraph, outline: Outline, place: int) -> _Draft:
    part, numbers, readers = outline.segments[place], outline.tensor_numbers, outline.readers
    draft, sources = _Draft(), dict[str, int]()
    if part.enters is not None:
        draft.top = sources[part.enters] = draft.add(Size(1, 1), kind="enter", tensor=numbers[part.enters])
    for number in part.boxes:
        box = outline.boxes[number]
        item = draft.add(box_label(box.title).size, kind="box", box=number)
        for tensor in dict.fromkeys(tensor for _, tensor in box.reads):
            source = sources.get(tensor)
            if source is None or len(readers[tensor]) > MOST_DRAWN_USES:
                source = sources[tensor] = draft.add_stub(
                    f"↑ {short_name(tensor)}", kind="stub", tensor=numbers[tensor]
                )
            weight = 8 if len(readers[tensor]) == 1 else 1
            draft.join(Arrow(source, item, weight), tensor=numbers[tensor], to=number)
        for tensor in box.writes:
            own = numbers[tensor]
            sources[tensor] = draft.add(tensor_label(graph, graph.types[tensor]).size, kind="tensor", tensor=own)
            draft.join(Arrow(item, sources[tensor], **_TIGHT), tensor=own)
            last = outline.segments[place + 1] if tensor == part.leaves else part
            wired = range(part.boxes.start, last.boxes.stop) if len(readers[tensor]) <= MOST_DRAWN_USES else ()
            if unwired := [user for user in readers[tensor] if user not in wired]:
                label = f"↓ {counted(len(unwired), 'later use')}"
                stub = draft.add_stub(label, kind="onward", tensor=own, box=unwired[0])
                draft.join(Arrow(sources[tensor], stub), tensor=own)
    if part.leaves is not None:
        draft.bottom = draft.add(Size(1, 1), kind="leave", tensor=numbers[part.leaves])
        draft.join(Arrow(sources[part.leaves], draft.bottom, **_TIGHT), tensor=numbers[part.leaves])
    return draft


def _record(draft: _Draft, placed: Placed) -> dict[str, Any]:
    return {
        "size": placed.size,
        "items": [
            item | {"at": at, "size": size}
            for item, at, size in zip(draft.items, placed.centres, draft.sizes, strict=True)
        ],
        "edges": [edge | {"curve": curve} for edge, curve in zip(draft.edges, placed.curves, strict=True)],
    }
