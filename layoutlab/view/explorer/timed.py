"""A measurement in the scene's numbers."""

from typing import Any

from layoutlab.plan.copies import Copy
from layoutlab.plan.result import Result
from layoutlab.runtimes.profile import ObservedCopy
from layoutlab.runtimes.sessions import AS_WRITTEN
from layoutlab.support.spans import sentence
from layoutlab.support.wording import format_bytes
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.tuning.outcome import Tuning
from layoutlab.view.describe.runs import timing_text
from layoutlab.view.describe.runs import tuning as tuning_text
from layoutlab.view.describe.runs.timings import node_records, unattributed_records
from layoutlab.view.document import block_data, inline_data
from layoutlab.view.drawing.scene import Scene
from layoutlab.view.explorer.overlay import Overlay
from layoutlab.view.explorer.source import measured_lines

_WHERE = {"inserted": "before", "explicit": "in", "in-kernel": "inside"}


def measured_state(measurement: Measurement, scene: Scene) -> dict[str, Any]:
    """What the script shows by time. `total` is the kernels' time under the profiler, if the runtime gives it."""
    profile, overlay = measurement.profile, Overlay(scene, measurement.result)
    seen = [_seen_copy(measurement, scene, overlay, copy) for copy in (profile.copies if profile else ())]
    return {
        "total": profile.seconds if profile else None,
        "nodes": _kernels(measurement, scene),
        "lines": measured_lines(measurement) if profile else None,
        # A recording begins with whatever its code set up, so it opens at its slowest copy.
        "opensAt": max(seen, key=lambda copy: copy["seconds"])["box"] if seen and measurement.report else None,
        "copies": seen + [_planned_copy(overlay, copy) for copy in measurement.unobserved] if profile else [],
    }


def fastest_state(tuning: Tuning, shown: Result) -> dict[str, Any]:
    figure, interval = "as written", "nothing beats it"
    if tuning.selection.baseline != AS_WRITTEN:
        figure, interval = "it runs", "as written it does not"
    elif tuning.winner.name != AS_WRITTEN:
        ratio, low, high = tuning.selection.standings[tuning.winner.name].speedup
        figure, interval = f"{ratio:.2f}×", f"{low:.2f} to {high:.2f}"
    elif len(tuning.selection.standings) < 2:
        interval = "no other is worth timing"
    return {
        "figure": figure,
        "range": interval,
        "verdict": inline_data(sentence(tuning_text.verdict(tuning))),
        "isShown": shown.request == tuning.result.request,
    }


def _kernels(measurement: Measurement, scene: Scene) -> list[dict[str, Any]]:
    """The nodes that ran, and then the kernels that stand for none."""
    nodes = [
        {
            "box": scene.box_numbers.get((row["name"], None)),
            "host": scene.box_numbers.get((row["fused_into"], None)),
            **{key: row[key] for key in ("name", "op", "kernel", "module", "source", "seconds", "reorders")},
            "reorderSeconds": row["reorder_seconds"],
        }
        for row in node_records(measurement)
        if row["seconds"] is not None or row["fused_into"]
    ]
    if measurement.report is not None:  # one line of the user's, such as `generate`, may have made them all
        for row in nodes:
            row["source"] = measurement.result.graph.nodes[row["name"]].library_line or row["source"]
    others = [
        {"box": None, "host": None, "name": "no node", "op": ""} | row for row in unattributed_records(measurement)
    ]
    return nodes + others


def _planned_copy(overlay: Overlay, copy: Copy) -> dict[str, Any]:
    planned = overlay.copy_state(copy)
    return {
        **{key: planned[key] for key in ("box", "tensor", "name", "where", "kind", "bytes", "size")},
        "change": f"{planned['from']} → {planned['to']}",
        "source": planned["line"] and (planned["line"]["library_line"] or planned["line"]["source"]),
        "seconds": None,
        "isPredicted": True,
    }


def _seen_copy(measurement: Measurement, scene: Scene, overlay: Overlay, copy: ObservedCopy) -> dict[str, Any]:
    if copy.predicted is not None:
        return _planned_copy(overlay, copy.predicted) | {"seconds": copy.seconds}
    node = measurement.result.graph.nodes.get(copy.at or "")
    card = timing_text.observed_card(measurement.result, measurement.result.explainer(), copy)
    return {
        "box": scene.box_numbers.get((copy.at or "", None), scene.writers.get(copy.tensor or "")),
        "tensor": scene.tensor_numbers.get(copy.tensor or ""),
        "name": copy.tensor or "",
        "where": _WHERE[copy.kind],
        "kind": copy.kind,
        "bytes": copy.bytes,
        "size": format_bytes(copy.bytes),
        "change": copy.op,
        "source": node.source if node else copy.source,
        "seconds": copy.seconds,
        "isPredicted": False,
        "card": block_data(card, scene.box_named),
    }
