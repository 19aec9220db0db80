"""The part of the view model that depends on the plan: orders, copies, totals and notices."""

from collections.abc import Iterable
from itertools import islice
from operator import itemgetter
from typing import Any

from layoutlab.backends.traffic import traffic_of
from layoutlab.graph.infer.open_sizes import unsettled_sizes
from layoutlab.plan.copies import Copy
from layoutlab.plan.delta import delta, place_of
from layoutlab.plan.pins import describe_pin
from layoutlab.plan.result import Result
from layoutlab.solve import MOST_OFFERS
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.spans import sentence
from layoutlab.support.wording import counted, format_bytes, listed
from layoutlab.tensor.orders import DimOrder, equivalent_orders
from layoutlab.tensor.spelling import describe, letters
from layoutlab.tensor.strided import CHANNELS_LAST, CONTIGUOUS
from layoutlab.timing.targets import backend_of
from layoutlab.view.describe import text
from layoutlab.view.describe.cards import spelled_orders
from layoutlab.view.describe.lines import line_of_copy
from layoutlab.view.describe.records import all_problems, awaits_compiler
from layoutlab.view.document import Paragraph, block_data, inline_data
from layoutlab.view.drawing.legend import legend_entry
from layoutlab.view.drawing.scene import Scene
from layoutlab.view.explorer.steps import drawn_steps


class Overlay:
    """One result, in the scene's numbers."""

    def __init__(self, scene: Scene, result: Result) -> None:
        self._scene, self._result, self._graph = scene, result, result.graph
        self._tensor_numbers, self._box_numbers, self._writers = scene.tensor_numbers, scene.box_numbers, scene.writers

    def state(self) -> dict[str, Any]:
        """All that is painted of this result alone."""
        result, orders = self._result, dict[tuple[str, str, str], int]()
        return self._head() | {
            "tensorOrders": [
                orders.setdefault(legend_entry(result, name), len(orders)) for name in self._scene.tensors
            ],
            "orders": [_order(entry) for entry in orders],
            "copies": [self.copy_state(copy) for copy in result.all_copies],
            "traffic": self._traffic(),
            "padded": self._padded(result.padding),
            "ambiguous": [number for number, name in enumerate(self._scene.tensors) if self.alternatives(name)]
            if result.strided_tensors
            else [],
            "pruned": [n for n, box in enumerate(self._scene.boxes) if box.node and self._graph.trips[box.name] == 0],
            "notices": self._notices(),
        }

    def patch(self, other: Result, most: float) -> dict[str, Any] | None:
        """What turns the other's state into this one, for `hosts/patches.js`. None unless `most` changes will do."""
        result, numbers, change = self._result, self._tensor_numbers, delta(other, self._result)
        is_alike = other.graph is result.graph and (other.problems, other.notes) == (result.problems, result.notes)
        if change is None or not is_alike or sum(map(len, change)) > most:
            return None
        moved = (*change.removed, *change.added)
        if any(copy.kind == "explicit" for copy in moved) and traffic_of(result) != traffic_of(other):
            return None  # a node is traffic only while it is no copy
        tensors = sorted(filter(numbers.__contains__, change.tensors), key=numbers.__getitem__)
        return {
            "head": self._head(),
            "orders": [(numbers[name], _order(legend_entry(result, name))) for name in tensors],
            "padded": self._padded(filter(result.padding.__contains__, tensors)),
            "removed": [place_of(other, copy) for copy in change.removed],
            "added": sorted(
                ((place_of(result, copy), self.copy_state(copy)) for copy in change.added), key=itemgetter(0)
            ),
        }

    def _head(self) -> dict[str, Any]:
        """The part of the state that does not grow with the graph."""
        result, find = self._result, self._scene.box_named
        return {
            "target": result.target.name,
            "targetAbout": str(sentence(result.target.description)),
            "strategy": result.strategy,
            "config": result.request.config,
            "hasSteps": backend_of(result.target).narrates,
            "isReplayed": bool(result.strided_tensors),
            "remarks": [block_data(each, find) for each in self._remarks() if each.text],
            "changes": [inline_data(each, find) for each in text.pin_phrases(self._graph, result.changes)],
            "removals": [inline_data(each, find) for each in text.removals(result)],
            "pins": [
                {
                    "key": key,
                    "text": describe_pin(self._graph, key, order),
                    "tensor": self._tensor_numbers.get(key) if isinstance(key, str) else None,
                    "box": self._box_numbers.get((key[0], key[1])) if isinstance(key, tuple) else None,
                }
                for key, order in result.pins.items()
            ],
        }

    def _remarks(self) -> list[Paragraph]:
        """What the side panel says of the plan, beside the findings."""
        result = self._result
        weights, config = result.moved_bytes - result.copy_bytes, text.config_phrase(result)
        return [
            Paragraph(f"{format_bytes(weights)} of the total is weights, copied on every call." if weights else ""),
            Paragraph(config and f"Configuration {config}."),
        ]

    def steps(self) -> list[dict[str, Any]]:
        return drawn_steps(self._scene, self._result)

    def _notices(self) -> list[dict[str, Any]]:
        result, graph = self._result, self._graph
        unmodelled = graph.in_order(result.unmodelled)
        entries = [
            *(("error", problem.at, problem.message) for problem in all_problems(result)),
            *(("note", "", line) for line in text.plan_warnings(result)),
            *(("unmodelled", node.name, f"{node} is unmodelled, and keeps the file's layouts.") for node in unmodelled),
            *(("unsure", name, f"Unsure of {graph.nodes[name]}: {doubt}.") for name, doubt in result.doubts.items()),
            *(
                ("open", graph.size_origins.get(name, ("",))[0], f"{name}: {why}.")
                for name, why in unsettled_sizes(graph).items()
            ),
            *(("check", check.at, f"{check.at!r} needs {check.condition}") for check in graph.checks),
        ]
        return [{"kind": kind, "box": self._scene.box_named(at), "text": str(line)} for kind, at, line in entries]

    def alternatives(self, tensor: str) -> str:
        """In a replay, why a dim order is ambiguous: two memory formats fit, or the strides do not tell."""
        held = self._result.strided_tensors.get(tensor)
        if held is None or len(held.shape) < 2:
            return ""
        if (
            len(held.shape) in CHANNELS_LAST
            and held.is_contiguous()
            and held.is_contiguous(CHANNELS_LAST[len(held.shape)])
        ):
            return "both contiguous and channels-last"
        try:
            held.dim_order([CONTIGUOUS, *CHANNELS_LAST.values()])
        except LayoutLabError:
            others = islice(equivalent_orders(held.dim_order(), held.shape), MOST_OFFERS + 1)
            return listed([letters(order, (None,) * len(order)) for order in others], MOST_OFFERS + 1)
        return ""

    def box_of(self, copy: Copy) -> int:
        """The box of the node that reads, or where none is drawn, of the one that writes."""
        reader = None if copy.slot is None else self._box_numbers.get((copy.at, copy.slot))
        fallback = self._box_numbers.get((copy.at, None), 0)
        return self._writers.get(copy.tensor, fallback) if reader is None else reader

    def _traffic(self) -> list[dict[str, Any]]:
        """The moves of data that are no copies."""
        nodes = self._graph.nodes
        return [
            {
                "box": self._scene.box_named(move.at),
                "at": move.at,
                "kind": move.kind,
                "name": move.tensor,
                "bytes": move.bytes,
                "line": {"source": move.source, "library_line": nodes[move.at].library_line},
            }
            for move in traffic_of(self._result)
        ]

    def _padded(self, tensors: Iterable[str]) -> list[dict[str, Any]]:
        """The padding of these tensors, in the scene's order."""
        numbers = self._tensor_numbers
        return [
            {
                "tensor": numbers[name],
                "bytes": self._result.padding[name],
                "growth": (self._result.padded_bytes(name) or 0) / (self._graph.bytes[name] or 1),
                "why": text.padded_axes_phrase(self._result, name),
            }
            for name in sorted(filter(numbers.__contains__, tensors), key=numbers.__getitem__)
        ]

    def copy_state(self, copy: Copy) -> dict[str, Any]:
        """One copy, as the script's tables and marks need it."""
        source, goal, moves = spelled_orders(self._result, copy)
        line = line_of_copy(self._graph, copy)
        return {
            "line": line._asdict() if any(line) else None,
            "box": self.box_of(copy),
            "tensor": self._tensor_numbers.get(copy.tensor),
            "name": copy.tensor,
            "where": copy.where,
            "kind": copy.kind,
            "bytes": copy.bytes,
            "size": format_bytes(copy.bytes),
            "trips": copy.trips,
            "fusion": copy.fusion,
            "from": source,
            "to": goal,
            "same": moves,
        }

    def spell(self, tensor: str, order: DimOrder) -> str:
        return describe(order, self._graph.axis_names[tensor])


def _order(entry: tuple[str, str, str]) -> dict[str, str]:
    return dict(zip(("key", "letters", "digits"), entry, strict=True))


def cost_phrase(result: Result) -> str:
    """The total with its padding, where the target counts that."""
    return ("at least " if result.is_partly_unknown or awaits_compiler(result) else "") + format_bytes(result.cost)


def total_of(strategy: str, result: Result) -> dict[str, Any]:
    return {
        "strategy": strategy,
        "bytes": result.cost,
        "moved": result.moved_bytes,
        "padding": result.padding_bytes,
        "cost": cost_phrase(result),
        "text": text.total(result),
        "count": counted(len(result.all_copies), "copy", "copies"),
        "fails": bool(result.problems),
        "verdict": text.verdict(result),
        "proven": strategy == "optimal" and result.is_optimal and not (result.problems or awaits_compiler(result)),
    }
