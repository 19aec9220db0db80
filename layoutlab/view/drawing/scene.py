"""The part of the view model that no edit changes: boxes, tensors and edges, and where they are drawn.

The script gets it in parts. First comes the outline, which is all that it needs to fold, search and draw. A box's
record follows when that box is selected.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from layoutlab.graph.memo import per_graph
from layoutlab.graph.short_paths import without_folders
from layoutlab.graph.typed import TypedGraph
from layoutlab.tensor.types import TensorType
from layoutlab.view.describe import text
from layoutlab.view.drawing.drafts import placed_segments
from layoutlab.view.drawing.folds import find_folds
from layoutlab.view.drawing.labels import box_label, tensor_label
from layoutlab.view.drawing.outline import Box, Outline, outline_of
from layoutlab.view.drawing.source import source_data

MOST_PLACED_BOXES = 1500  # a larger graph opens folded, and the script places each segment when it is unfolded
_MOST_PICTURED_BOXES = 300  # of such a graph, in its still picture


@dataclass(frozen=True, eq=False)
class Scene:
    """A graph as it is drawn. The script knows boxes and tensors by their places in the lists."""

    graph: TypedGraph
    outline: Outline

    @property
    def boxes(self) -> list[Box]:
        return self.outline.boxes

    @property
    def tensors(self) -> list[str]:
        return self.outline.tensors

    @property
    def tensor_numbers(self) -> dict[str, int]:
        return self.outline.tensor_numbers

    @cached_property
    def box_numbers(self) -> dict[tuple[str, int | None], int]:
        """The box that draws each read of a node, and with None the node itself."""
        numbers: dict[tuple[str, int | None], int] = {}
        for index, box in enumerate(self.boxes):
            if box.node is not None:
                numbers.setdefault((box.name, None), index)
                for slot, _ in box.reads:
                    numbers[box.name, slot] = index
        return numbers

    @property
    def writers(self) -> dict[str, int]:
        return self.outline.writers

    def box_named(self, name: str) -> int | None:
        """The box of the node of that name, or else of the node that writes the tensor of that name."""
        return self.box_numbers.get((name, None), self.writers.get(name))

    @cached_property
    def beginning(self) -> list[dict[str, Any]]:
        """The segments that Graphviz places: all of them, unless the graph is large."""
        most = MOST_PLACED_BOXES if len(self.boxes) <= MOST_PLACED_BOXES else _MOST_PICTURED_BOXES
        count = sum(part.boxes.stop <= most for part in self.outline.segments)
        return placed_segments(self.graph, self.outline, count)

    def data(self) -> dict[str, Any]:
        """The outline, as `drawing/scene.js` reads it. What many boxes or tensors share is listed once."""
        graph, numbers, segments = self.graph, self.tensor_numbers, self.outline.segments
        looks, types = dict[tuple[str, str], int](), dict[int, tuple[int, str]]()
        return {
            "model": graph.program.name,
            "about": text.graph_phrase(graph),
            "sizes": text.sizes_phrase(graph),
            "code": source_data(graph.program, [box.node if box.kind == "node" else None for box in self.boxes]),
            "inputs": _size_fields(graph),
            "configs": len(graph.program.configs.runtimes) if graph.program.configs else 0,
            "boxes": [
                (
                    looks.setdefault((box.kind, box.title), len(looks)),
                    box.name,
                    len(box.writes),
                    *[numbers[name] for _, name in box.reads],
                )
                for box in self.boxes
            ],
            "looks": [(kind, title, *box_label(title)) for kind, title in looks],
            "tensors": self.tensors,
            "typeOf": [types.setdefault(id(graph.types[name]), (len(types), name))[0] for name in self.tensors],
            "types": [
                (str(graph.types[name]), graph.bytes[name], *tensor_label(graph, graph.types[name]))
                for _, name in types.values()
            ],
            "groups": find_folds(self.boxes, segments),
            "segments": [
                (
                    part.title,
                    part.boxes.stop,
                    part.is_backward,
                    *map(numbers.get, (part.enters or "", part.leaves or "")),
                )
                for part in segments
            ],
            "placed": self.beginning if len(self.boxes) <= MOST_PLACED_BOXES else [],
        }

    def record(self, number: int) -> dict[str, Any]:
        """A box's operands, and what the file says of its node."""
        box, numbers = self.boxes[number], self.tensor_numbers
        if (node := box.node) is None or box.kind != "node":
            return {"operands": [{"tensor": numbers[name]} for _, name in box.reads], "facts": []}
        facts = {
            "op": None if node.op == box.title else node.op,
            "module": node.module,
            "source": node.source,
            "code": node.source_text,
            "library": node.library_line,
            **{name: without_folders(value) for name, value in node.attributes.items()},
        }
        operands = [
            {"slot": slot, "tensor": numbers[name]}
            if name in numbers
            else {"slot": slot, "name": name, "type": str(self.graph.types[name])}
            for slot, name in enumerate(node.operands)
            if name is not None
        ]
        return {"operands": operands, "facts": [(key, value) for key, value in facts.items() if value]}


@per_graph
def build_scene(graph: TypedGraph) -> Scene:
    return Scene(graph, outline_of(graph))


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
