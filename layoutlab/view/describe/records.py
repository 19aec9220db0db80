"""A plan as plain data: the versioned JSON form."""

from collections import Counter
from collections.abc import Collection
from typing import Any

from layoutlab.backends.xla.configs import measured_ns
from layoutlab.graph.infer.open_sizes import open_sizes
from layoutlab.graph.typed import Problem, TypedGraph
from layoutlab.plan.copies import Copy
from layoutlab.plan.pins import Pins, pin_subject_record
from layoutlab.plan.result import Explainer, Result
from layoutlab.support.spans import Code, Inline, Text
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.spelling import AxisNames, tag
from layoutlab.tensor.tiles import tiling_of
from layoutlab.timing.targets import backend_of
from layoutlab.view.describe.dynamic import piece_records, read_records
from layoutlab.view.describe.lines import line_of_copy
from layoutlab.view.describe.traffic import traffic_records

FORMAT = 1
_ABOUT_SPEED = Text(
    "Kernels' speed also depends on the format: ", Code("tune"), " measures it, and finds the fastest layouts."
)


def plan_record(result: Result, explainer: Explainer) -> dict[str, Any]:
    graph = result.graph
    return {
        "format": FORMAT,
        "model": graph.program.name,
        "target": result.target.name,
        "strategy": result.strategy,
        "sizes": dict(graph.sizes),
        "pins": _pin_records(result.pins),
        "config": result.request.config,
        "measured_ns": measured_ns(result),
        "changes": _pin_records(result.changes),
        "removed": list(result.removed),
        "fixes": [{"fix": key.pattern, "node": key.node} for key in result.fixed],
        "copy_bytes": result.copy_bytes,
        "padding_bytes": result.padding_bytes,
        "cost": result.cost,
        "lower_bound": result.bound.cost,
        "optimal": result.is_optimal and not awaits_compiler(result),
        "bound_covers": "all orders" if result.bound.over_all_orders else "candidate orders",
        "tensors": {name: tensor_record(result, name) for name in graph.types},
        "copies": [copy_record(result, copy, explainer) for copy in result.copies],
        "weight_copies": [copy_record(result, copy, explainer) for copy in result.weight_copies],
        "traffic": traffic_records(result),
        "problems": problem_records(result),
        "checks": [{"at": check.at, "condition": str(check.condition)} for check in graph.checks],
        "open_sizes": open_sizes(graph),
        "pieces": piece_records(result),
        "reads": read_records(graph),
        "unmodelled": unmodelled_counts(graph, result.unmodelled),
        "unsure": [{"at": name, "message": doubt} for name, doubt in result.doubts.items()],
        "notes": list(map(str, (*graph.notes, *result.notes, *pointers(result)))),
        "observed_in": result.observed_in,
    }


def all_problems(result: Result) -> tuple[Problem, ...]:
    """The predicted failures, and then the dynamic axes that run at one value only, at which the plan does run."""
    return (*result.problems, *result.graph.frozen_sizes)


def awaits_compiler(result: Result) -> bool:
    """Whether the plan is of a module as written, to which a compiler has yet to add copies of its own."""
    program = result.graph.program
    return program.awaits_compiler and result.target.name == program.default_target


def problem_records(result: Result) -> list[dict[str, str]]:
    return [{"at": each.at, "kind": each.kind, "message": str(each.message)} for each in all_problems(result)]


def caveats(result: Result) -> list[Inline]:
    """What a plan on the file's own target cannot show."""
    caveat = backend_of(result.target).caveat
    return [caveat] if caveat and result.target.name == result.graph.program.default_target else []


def pointers(result: Result) -> list[Inline]:
    """Where to look for what this plan cannot show."""
    return caveats(result) or ([_ABOUT_SPEED] if speed_pointers(result) and result.request.edits is None else [])


def speed_pointers(result: Result) -> list[str]:
    """A pointer to `tune`, since in eager PyTorch a plan that copies nothing can take twice the time of another."""
    if backend_of(result.target).runs_as != "eager":
        return []
    return [str(_ABOUT_SPEED)]


def _pin_records(pins: Pins) -> list[dict[str, Any]]:
    return [
        pin_subject_record(key) | {"dim_order": list(order), "tiles": _tiles(order, (None,) * len(order))}
        for key, order in pins.items()
    ]


def _tiles(order: DimOrder | None, names: AxisNames) -> str | None:
    """An order's tiles or blocks in their usual spelling, such as `T(8,128)` or `nChw8c`."""
    return tag(order or (), names) if tiling_of(order).blocks else str(tiling_of(order)) or None


def tensor_record(result: Result, name: str) -> dict[str, Any]:
    graph = result.graph
    type_, order = graph.types[name], result.dim_order(name)
    strided = result.strided(name)
    return {
        "shape": None if type_.shape is None else [s if isinstance(s, int) else str(s) for s in type_.shape],
        "dtype": type_.dtype,
        "dim_order": None if order is None else list(order),
        "strides": strided and list(strided.strides),
        "offset": strided and strided.offset,
        "storage": result.storage_name(name),
        "bytes": graph.bytes[name],
        "tiles": _tiles(order, graph.axis_names.get(name, ())),
        "padded_bytes": result.padded_bytes(name),
    }


def copy_record(result: Result, copy: Copy, explainer: Explainer) -> dict[str, Any]:
    line = line_of_copy(result.graph, copy)
    return {
        "at": copy.at,
        "tensor": copy.tensor,
        "from": list(result.full_order(copy.tensor, copy.source)),
        "to": list(result.full_order(copy.goal_tensor, copy.goal)),
        "to_axes_of": copy.goal_tensor,
        "bytes": copy.bytes,
        "kind": copy.kind,
        "trips": copy.trips,
        "fusion": copy.fusion,
        "padding_bytes": copy.padding,
        "why": str(explainer.copy(copy)),
        "source": line.source,
        "module": line.module,
    }


def unmodelled_counts(graph: TypedGraph, nodes: Collection[str]) -> dict[str, int]:
    return dict(Counter(node.op for node in graph.in_order(nodes)))
