"""The part of the view model that no edit changes: boxes, tensors and wires, and where they are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.support.wording import counted
from layoutlab.tensor.sizes import Formula
from layoutlab.tensor.types import TensorType
from layoutlab.view.describe import text
from layoutlab.view.drawing.folds import find_folds
from layoutlab.view.drawing.geometry import Arrow, Placed, Size, Sketch, place
from layoutlab.view.drawing.outline import Box, Segment, drawn_boxes, far_reaching, segments

# The script draws text of these sizes; see drawing.css.
_TITLE_CHARACTER, _SMALL_CHARACTER = 7.6, 6.4
_BOX_WIDTH, _BOX_HEIGHT, _PILL_HEIGHT = 148, 36, 18
_LONGEST_TITLE, _LONGEST_NAME, _LONGEST_SHAPE = 26, 21, 30
_GROWTH_ROOM = 5  # characters, for the factor by which tiles pad a tensor
_TIGHT = {"weight": 32, "length": 1}


@dataclass(frozen=True, eq=False)
class Scene:
    """A graph as it is drawn. `data` goes to the script, which knows boxes and tensors by their places in the lists."""

    boxes: list[Box]
    tensors: list[str]
    data: dict[str, Any]

    @cached_property
    def tensor_numbers(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.tensors)}

    @cached_property
    def box_numbers(self) -> dict[tuple[str, int | None], int]:
        """The box that draws each read of a node, and with None the node itself."""
        numbers: dict[tuple[str, int | None], int] = {}
        for index, box in enumerate(self.boxes):
            if box.node is not None:
                numbers.setdefault((box.name, None), index)
                numbers.update({(box.name, slot): index for slot, _ in box.reads})
        return numbers

    @cached_property
    def writers(self) -> dict[str, int]:
        return {name: index for index, box in enumerate(self.boxes) for name in box.writes}


@dataclass
class _Draft:
    """A segment's items and arrows, each with what the script needs to know of it."""

    sizes: list[Size] = field(default_factory=list)
    items: list[dict[str, Any]] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    wires: list[dict[str, Any]] = field(default_factory=list)
    top: int | None = None
    bottom: int | None = None

    def add(self, size: Size, **item: Any) -> int:
        self.sizes.append(size)
        self.items.append(item)
        return len(self.items) - 1

    def add_stub(self, label: str, **item: Any) -> int:
        """A tag that stands in for a wire too long to draw."""
        return self.add(Size(round(len(label) * _SMALL_CHARACTER) + 14, _PILL_HEIGHT), label=label, **item)

    def join(self, arrow: Arrow, **wire: Any) -> None:
        self.arrows.append(arrow)
        self.wires.append(wire)


@per_graph
def build_scene(graph: TypedGraph) -> Scene:
    boxes = drawn_boxes(graph)
    tensors = [name for box in boxes for name in box.writes]
    drafter = _Drafter(graph, boxes, tensors)
    parts = segments(boxes)
    drafts = [
        drafter.draft(part, following.boxes if following else ())
        for part, following in pairwise([*parts, None])
        if part
    ]
    placed = place([Sketch(tuple(d.sizes), tuple(d.arrows), d.top, d.bottom) for d in drafts])
    data = {
        "model": graph.program.name,
        "about": text.graph_phrase(graph),
        "sizes": text.sizes_phrase(graph),
        "hasLines": any(node.source for node in graph.nodes.values()),
        "inputs": _size_fields(graph),
        "configs": len(graph.program.configs.runtimes) if graph.program.configs else 0,
        "boxes": [drafter.box(box) for box in boxes],
        "tensors": [drafter.tensor(name) for name in tensors],
        "groups": [
            [*vars(group).values(), _shortened(group.title, _LONGEST_NAME)] for group in find_folds(boxes, parts)
        ],
        "segments": [_segment(*each) for each in zip(parts, drafts, placed, strict=True)],
    }
    return Scene(boxes, tensors, data)


def _size_fields(graph: TypedGraph) -> dict[str, Any]:
    """The symbols and inputs whose sizes can be given, with what has been."""
    given = graph.given
    declared = {name: given.program.declared.get(name, TensorType()) for name in graph.inputs}
    symbols = dict.fromkeys(symbol for type_ in declared.values() for symbol in type_.symbols)
    return {
        "dims": [{"name": name, "given": given.dims.get(name), "example": graph.sizes.get(name)} for name in symbols],
        "shapes": [
            {"name": name, "given": given.shapes.get(name), "declared": type_.shape and "×".join(map(str, type_.shape))}
            for name, type_ in declared.items()
            if type_.shape != () and type_.foreign is None
        ],
    }


def _segment(part: Segment, draft: _Draft, placed: Placed) -> dict[str, Any]:
    return {
        "title": part.title,
        "backward": part.boxes[0].is_backward,
        "size": placed.size,
        "items": [
            item | {"at": at, "size": size}
            for item, at, size in zip(draft.items, placed.centres, draft.sizes, strict=True)
        ],
        "wires": [wire | {"curve": curve} for wire, curve in zip(draft.wires, placed.curves, strict=True)],
    }


class _Drafter:
    """The maker of one graph's drafts, and of its boxes' and tensors' records."""

    def __init__(self, graph: TypedGraph, boxes: list[Box], tensors: list[str]) -> None:
        self._graph, self._stubs = graph, far_reaching(boxes)
        self._box_numbers = {box: index for index, box in enumerate(boxes)}
        self._numbers = {name: index for index, name in enumerate(tensors)}
        self._shapes: dict[int, str] = {}
        self._readers: dict[str, list[Box]] = {name: [] for name in tensors}
        for box in boxes:
            for name in {tensor for _, tensor in box.reads}:
                self._readers[name].append(box)

    def draft(self, part: Segment, following: Sequence[Box]) -> _Draft:
        draft, sources, here = _Draft(), dict[str, int](), set(part.boxes)
        if part.enters is not None:
            draft.top = sources[part.enters] = draft.add(Size(1, 1), kind="enter", tensor=self._numbers[part.enters])
        for box in part.boxes:
            number = self._box_numbers[box]
            width = max(_BOX_WIDTH, round(len(_shortened(box.title, _LONGEST_TITLE)) * _TITLE_CHARACTER) + 24)
            item = draft.add(Size(width, _BOX_HEIGHT), kind="box", box=number)
            for tensor in dict.fromkeys(tensor for _, tensor in box.reads):
                source = sources.get(tensor)
                if source is None or tensor in self._stubs:
                    label = f"↑ {_shortened(tensor, _LONGEST_NAME)}"
                    source = sources[tensor] = draft.add_stub(label, kind="stub", tensor=self._numbers[tensor])
                is_chain = len(self._readers[tensor]) == 1 and tensor not in self._stubs
                draft.join(Arrow(source, item, weight=8 if is_chain else 1), tensor=self._numbers[tensor], to=number)
            for tensor in box.writes:
                rank = len(self._graph.types[tensor].shape or ())
                # Room for the shape, the axis letters and the dim order, whatever an edit makes of them.
                growth = _GROWTH_ROOM if self._graph.program.conventions.states_tiles else 0
                room = 2 * rank + 3 + growth if rank > 1 else 0
                width = round((len(self._shape(tensor)) + room) * _SMALL_CHARACTER) + 18
                sources[tensor] = draft.add(Size(width, _PILL_HEIGHT), kind="tensor", tensor=self._numbers[tensor])
                draft.join(Arrow(item, sources[tensor], **_TIGHT), tensor=self._numbers[tensor])
                wired = here.union(following) if tensor == part.leaves else here
                if unwired := [user for user in self._readers[tensor] if user not in wired or tensor in self._stubs]:
                    place = {"tensor": self._numbers[tensor], "box": self._box_numbers[unwired[0]]}
                    stub = draft.add_stub(f"↓ {counted(len(unwired), 'later use')}", kind="onward", **place)
                    draft.join(Arrow(sources[tensor], stub), tensor=self._numbers[tensor])
        if part.leaves is not None:
            draft.bottom = draft.add(Size(1, 1), kind="leave", tensor=self._numbers[part.leaves])
            draft.join(Arrow(sources[part.leaves], draft.bottom, **_TIGHT), tensor=self._numbers[part.leaves])
        return draft

    def box(self, box: Box) -> dict[str, Any]:
        node, graph = box.node, self._graph
        record: dict[str, Any] = {
            "kind": box.kind,
            "title": box.title,
            "name": box.name,
            "label": [_shortened(box.title, _LONGEST_TITLE), _shortened(box.name, _LONGEST_NAME)],
            "writes": [self._numbers[name] for name in box.writes],
            "operands": [{"tensor": self._numbers.get(name), "name": name} for _, name in box.reads],
        }
        if node is not None and box.kind == "node":
            record["operands"] = [
                {"slot": slot, "tensor": self._numbers[name]}
                if name in self._numbers
                else {"slot": slot, "name": name, "type": str(graph.types[name])}
                for slot, name in enumerate(node.operands)
                if name is not None
            ]
            facts = {
                "op": None if node.op == box.title else node.op,
                "module": node.module,
                "source": node.source,
                "code": node.source_text,
                "library": node.library_line,
                **node.attributes,
            }
            record["facts"] = [(key, value) for key, value in facts.items() if value]
        return record

    def tensor(self, name: str) -> dict[str, Any]:
        graph = self._graph
        return {
            "name": name,
            "shape": self._shape(name),
            "type": str(graph.types[name]),
            "bytes": graph.bytes[name],
        }

    def _shape(self, tensor: str) -> str:
        type_ = self._graph.types[tensor]
        return self._shapes.get(id(type_)) or self._shapes.setdefault(id(type_), self._spelled(type_))

    def _spelled(self, type_: TensorType) -> str:
        """Formulas where they fit; else the example sizes, marked as such."""
        if type_.shape is None:
            return "rank unknown" if type_.foreign is None else "no tensor"
        if type_.shape == () and type_.content is not None and type_.content.item() is not None:
            return _shortened(f"= {type_.content.item()}", _LONGEST_SHAPE)
        shape = "×".join(map(_as_factor, type_.shape)) or "scalar"
        example = type_.shape_at(self._graph.sizes)
        if len(shape) > _LONGEST_SHAPE and example is not None and example != type_.shape:
            shape = "e.g. " + "×".join(map(str, example))
        return _shortened(shape, _LONGEST_SHAPE)


def _as_factor(size: int | Formula) -> str:
    spelled = str(size).replace(" ", "")
    return f"({spelled})" if isinstance(size, Formula) and len(size.terms) > 1 else spelled


def _shortened(label: str, most: int) -> str:
    """The end of a long name tells the most."""
    return label if len(label) <= most else "…" + label[1 - most :]
