"""Between a request and its saved form. docs/reference.md describes the format."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from layoutlab.api.requests import spelled_pins
from layoutlab.backends.xla.configs import with_config
from layoutlab.graph.infer.analysis import resized
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.pins import PinKey, pin_subject_record
from layoutlab.plan.request import TUNED, Request, strategy_called
from layoutlab.plan.result import Result
from layoutlab.readers.built.program import BuiltSource
from layoutlab.readers.model_paths import spelled_path
from layoutlab.readers.saved import SavedPlan
from layoutlab.support.errors import LayoutLabError, ModelError
from layoutlab.support.fields import many, one, optional
from layoutlab.targets.target import Target
from layoutlab.targets.toml import parse_target
from layoutlab.tensor.spelling import Spelling
from layoutlab.timing.targets import BACKENDS, OPTION_NAMES, VOCABULARY, is_built_in, with_options


def saved_form(result: Result, folder: Path) -> SavedPlan:
    """The plan as a file in this folder holds it. A built graph, and a target of the user's own, go in whole."""
    program, record = result.graph.given.program, _record(result.request)
    if isinstance(program.source, BuiltSource):
        return SavedPlan(record, program.name, None, program.source.recipe)
    return SavedPlan(record, program.name, spelled_path(program.path, folder) if program.path else None, None)


def _record(request: Request) -> dict[str, Any]:
    pins = spelled_pins(request) if request.config is None else {}
    edits = request.edits
    return {
        "target": request.target.name,
        "target_text": None if is_built_in(request.target) else request.target.text,
        "strategy": request.strategy,
        "dims": request.dims,
        "shapes": request.shapes,
        "pins": _pin_records(pins),
        "config": request.config,
        "reorder_dense_rows": request.reorder_dense_rows or None,
        **request.options.given,
        "changes": None if edits is None else _pin_records(edits.changes),
        "removed": None if edits is None else sorted(edits.removed),
        "fixes": [{"fix": key.pattern, "node": key.node} for key in sorted(edits.fixes)]
        if edits and edits.fixes
        else None,
    }


def _pin_records(pins: Mapping[PinKey, Spelling]) -> list[dict[str, Any]]:
    return [pin_subject_record(key) | {"layout": layout} for key, layout in pins.items()]


def restored(saved: SavedPlan, where: str, graph: TypedGraph, *, keeps_sizes: bool) -> tuple[TypedGraph, Request]:
    """The saved request, and the graph at its sizes. With `keeps_sizes`, any that the graph was given win."""
    record = saved.request
    try:
        name, text = one(record, "target", str), optional(record, "target_text", str)
        strategy, config = one(record, "strategy", str), optional(record, "config", int)
        dims, listed = optional(record, "dims", dict) or {}, optional(record, "shapes", dict) or {}
        shapes = {tensor: many(listed, tensor, int) for tensor in listed}
        pins, is_tuned = _pins(record, "pins"), strategy == TUNED
        changes, removed = (_pins(record, "changes"), many(record, "removed", str)) if is_tuned else ({}, ())
        listed_fixes = many(record, "fixes", dict) if is_tuned and "fixes" in record else ()
        fixes = [(one(each, "fix", str), one(each, "node", str)) for each in listed_fixes]
        reorders = bool(optional(record, "reorder_dense_rows", bool))
    except ModelError as error:
        raise ModelError(f"{where}: {error}") from None
    if not (keeps_sizes and (graph.given.dims or graph.given.shapes)):
        graph = resized(graph, dims, shapes)
    request = Request(_target(name, text), "current", reorder_dense_rows=reorders).at_sizes_of(graph)
    request = (
        request.with_spelled_edits(graph, changes, removed, fixes)
        if is_tuned
        else request.with_strategy(strategy_called(strategy))
    )
    request = with_options(request, {name: record.get(name) for name in OPTION_NAMES})
    return graph, request.with_pins(graph, pins) if config is None else with_config(graph, request, config)


def _target(name: str, text: str | None) -> Target:
    if text:
        return parse_target(text, name, "the plan's target", VOCABULARY)
    if name not in BACKENDS:
        raise LayoutLabError(f"The plan is for the target {name!r}, which this layoutlab does not have.")
    return BACKENDS[name].target


def _pins(record: Mapping[str, Any], key: str) -> dict[PinKey, Any]:
    return {_pin_key(pin): pin.get("layout") for pin in many(record, key, dict)}


def _pin_key(pin: Mapping[str, Any]) -> PinKey:
    return one(pin, "tensor", str) if "tensor" in pin else (one(pin, "node", str), one(pin, "operand", int))
