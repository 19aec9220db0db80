"""What the side panel says about one box: its layouts and copies with their reasons, and the layouts on offer."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from layoutlab.graph.infer.open_sizes import unsettled_sizes
from layoutlab.graph.ir import Node
from layoutlab.plan.pins import PinKey, pinned_tensor
from layoutlab.plan.reasons import Reason
from layoutlab.plan.result import Result
from layoutlab.solve import likely_orders
from layoutlab.support.spans import sentence
from layoutlab.support.wording import format_bytes
from layoutlab.tensor.orders import DimOrder, essential
from layoutlab.tensor.spelling import braces, exactly
from layoutlab.tensor.tiles import tiling_of
from layoutlab.timing.targets import backend_of
from layoutlab.view.describe import text
from layoutlab.view.describe.cards import copy_card
from layoutlab.view.describe.dynamic import declared_type
from layoutlab.view.describe.lines import Finding, findings_of, line_of_copy
from layoutlab.view.document import block_data, inline_data
from layoutlab.view.drawing.scene import Scene
from layoutlab.view.explorer.memory import planned_spec
from layoutlab.view.explorer.overlay import Overlay


class Details:
    """The side panel's content for each box of one result."""

    def __init__(self, scene: Scene, result: Result, overlay: Overlay) -> None:
        self._scene, self._result, self._graph, self._overlay = scene, result, result.graph, overlay
        self._explainer, self._copies = result.explainer(), result.all_copies

    def of_box(self, number: int, *, editable: bool) -> dict[str, Any]:
        box = self._scene.boxes[number]
        written = box.writes if box.kind != "output" else [name for _, name in box.reads]
        operands = box.reads if box.kind == "node" and box.node is not None else ()
        read = [self._operand(box.name, slot, editable) for slot, _ in operands if self._matters(box.name, slot)]
        if editable and box.kind == "node" and box.node is not None:
            read += self._weights(box.node)
        return {
            "results": [self._tensor(name, editable) for name in written],
            "operands": read,
            "copies": [self._copy(index) for index in self._copies_by_box.get(number, ())],
        }

    def _copy(self, index: int) -> dict[str, Any]:
        copy = self._copies[index]
        place = line_of_copy(self._graph, copy).place
        finding = self._findings.get(place) if place else None
        more = [("all", f"this line makes {len(finding.copies):,} copies, {finding.size} in all")] if finding else []
        card = block_data(copy_card(self._result, self._explainer, copy, more), self._scene.box_named)
        return {"copy": index, "card": card, "chains": self._chains(self._explainer.copy(copy))}

    @cached_property
    def _findings(self) -> dict[str, Finding]:
        """The source lines that make several copies."""
        return {each.line.place: each for each in findings_of(self._graph, self._copies) if len(each.copies) > 1}

    @cached_property
    def _copies_by_box(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = {}
        for index, copy in enumerate(self._copies):
            found.setdefault(self._overlay.box_of(copy), []).append(index)
        return found

    def _tensor(self, name: str, editable: bool) -> dict[str, Any]:
        graph, order = self._graph, self._result.dim_order(name)
        strided, storage = self._result.strided(name), self._result.storage_name(name)
        declared = declared_type(graph, name)
        facts = [("declared", declared), ("inferred", str(graph.types[name]))] if declared else []
        facts = [*(facts or [("type", str(graph.types[name]))]), ("size", format_bytes(graph.bytes[name]))]
        if (content := graph.types[name].content) is not None and content.size == 1 and content.item() is not None:
            facts.append(("value", str(content.item())))
        unsettled = unsettled_sizes(graph)
        facts += [("open", f"{size}: {unsettled[size]}") for size in graph.types[name].symbols if size in unsettled]
        if piece := self._result.pieces.get(name):
            facts.append(
                ("piece", f"a {piece.kind}, from offset {'?' if piece.offset is None else piece.offset}: {piece.why}")
            )
        if order:
            names = graph.axis_names[name]
            facts += [("axes", " ".join(axis or "·" for axis in names))] if any(names) else []
            facts += [("dim order", f"{tuple(order)}, in XLA {braces(order)}")]
            if (padded := self._result.padded_bytes(name)) != graph.bytes[name]:
                facts.append(("padded to", f"{format_bytes(padded)}: {text.padded_axes_phrase(self._result, name)}"))
            facts += [("strides", str(strided.strides))] if strided else []
            if alternatives := self._overlay.alternatives(name):
                facts.append(("same bytes", alternatives))
        if strided is not None and storage not in (None, name):
            facts.append(("view of", f"{storage}, at offset {strided.offset}"))
        reason = self._explainer.layout(name)
        is_drawn = len(order or ()) > 1 and not tiling_of(order).combines_axes
        record = {
            "tensor": self._scene.tensor_numbers[name],
            "facts": facts,
            "memory": planned_spec(self._result, name) if is_drawn else None,
            "reasons": [inline_data(sentence(cause.text), self._scene.box_named) for cause in reason.causes],
            "chains": self._chains(reason),
        }
        if editable and order is not None and name in graph.copyable:
            record |= self._picker(name, order)
        return record

    def _matters(self, node: str, slot: int) -> bool:
        return pinned_tensor(self._graph, (node, slot)) in self._graph.copyable

    def _operand(self, node: str, slot: int, editable: bool) -> dict[str, Any]:
        name, result = pinned_tensor(self._graph, (node, slot)), self._result
        order = result.full_order(name, result.reads.get((node, slot), result.layouts[name]))
        record: dict[str, Any] = {"slot": slot, "order": self._overlay.spell(name, order)}
        return record | self._picker((node, slot), order) if editable else record

    def _weights(self, node: Node) -> Iterator[dict[str, Any]]:
        """The operands that are weights, where the target reads them as they are stored. A pin is on the weight."""
        result = self._result
        for slot, name in enumerate(node.operands):
            is_stored = name in self._graph.program.weights and name in result.strided_tensors
            if name and is_stored and name not in self._scene.tensor_numbers and len(result.layouts.get(name, ())) > 1:
                order = result.dim_order(name) or ()
                yield {"slot": slot, "order": self._overlay.spell(name, order), **self._picker(name, order)}

    def _picker(self, key: PinKey, present: DimOrder) -> dict[str, Any]:
        """The picker as an entry of a record; none where the target would refuse every offer."""
        if not backend_of(self._result.target).can_pin(self._graph, key):
            return {}
        offers = self._offers(pinned_tensor(self._graph, key), present)
        return {"picker": {"key": key, "pinned": key in self._result.pins, "offers": offers}}

    def _offers(self, tensor: str, present: DimOrder) -> list[dict[str, Any]]:
        """The layouts to choose from. The list stays the same from edit to edit."""
        shape = self._graph.types[tensor].shape or ()
        distinct = {essential(order, shape): order for order in likely_orders(self._graph, tensor)}
        present = present if tiling_of(present).blocks else tuple(present)
        key = present if tiling_of(present).blocks else essential(present, shape)
        offered = (distinct | {key: present}).values()
        return [
            {"label": self._overlay.spell(tensor, o), "order": exactly(o), "present": o == present} for o in offered
        ]

    def _chains(self, reason: Reason) -> list[list[int]]:
        """The boxes along each cause, which the drawing lights."""
        chains = ((*cause.nodes, cause.origin or cause.boundary or "") for cause in reason.causes)
        return [[box for box in map(self._scene.box_named, names) if box is not None] for names in chains]
