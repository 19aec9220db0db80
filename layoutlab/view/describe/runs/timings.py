"""A measurement as plain data: a row for each node and copy, and the versioned JSON form."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from layoutlab.plan.copies import Copy
from layoutlab.plan.result import Explainer
from layoutlab.runtimes.lowered import LoweredProgram
from layoutlab.runtimes.profile import ObservedCopy, Work
from layoutlab.support.spans import Inline
from layoutlab.timing.measurement import Measurement
from layoutlab.view.describe import traffic as plan_traffic

FORMAT = 1
NODE_COLUMNS = ["name", "op", "module", "source", "seconds", "copy_seconds", "kernel", "fused_into"]
NODE_COLUMNS += ["reorders", "reorder_seconds"]
COPY_COLUMNS = [
    "at",
    "tensor",
    "bytes",
    "kind",
    "predicted",
    "observed",
    "seconds",
    "kernel",
    "module",
    "source",
    "why",
    "library_line",
    "bandwidth",
]
TRAFFIC_COLUMNS = [*plan_traffic.TRAFFIC_COLUMNS, "seconds"]
LINE_COLUMNS = [*plan_traffic.LINE_COLUMNS, "copy_seconds", "traffic_seconds"]
UNATTRIBUTED_COLUMNS = ["kernel", "module", "source", "calls", "seconds"]


def node_records(measurement: Measurement) -> list[dict[str, Any]]:
    """A row for each node. One that was fused into another, worked out ahead, or not run has no `seconds`."""
    profile, own, hosts = measurement.profile, defaultdict[str, list[Work]](list), dict[str, str]()
    copying = defaultdict[str | None, float](float)
    for work in profile.works if profile else ():
        if work.nodes:
            own[work.nodes[0]].append(work)
            hosts |= dict.fromkeys(work.nodes[1:], work.nodes[0])
    for copy in profile.copies if profile else ():
        copying[copy.predicted.at if copy.predicted else copy.at] += copy.seconds or 0
    return [
        {
            "name": name,
            "op": node.op,
            "module": node.module,
            "source": node.source,
            "seconds": sum(work.seconds for work in own[name]) if own[name] else None,
            "copy_seconds": copying[name] if profile else None,
            "kernel": own[name][0].op if own[name] else None,
            "fused_into": None if own[name] else hosts.get(name),
            "reorders": sum(work.reorders for work in own[name]),
            "reorder_seconds": sum((work.reorder_seconds for work in own[name]), 0.0),
        }
        for name, node in measurement.result.graph.nodes.items()
    ]


def copy_records(measurement: Measurement) -> list[dict[str, Any]]:
    """The copies that ran, in running order, and then those that were only predicted."""
    explainer = measurement.result.explainer()
    seen = [_copy_record(measurement, explainer, copy.predicted, copy) for copy in measurement.observed or ()]
    return seen + [_copy_record(measurement, explainer, copy, None) for copy in measurement.unobserved]


def _copy_record(
    measurement: Measurement, explainer: Explainer, predicted: Copy | None, seen: ObservedCopy | None
) -> dict[str, Any]:
    known = predicted or seen
    assert known is not None
    node = measurement.result.graph.nodes.get(known.at or "")
    origin = node or seen
    return {
        "at": known.at,
        "tensor": known.tensor,
        "bytes": (seen or known).bytes,
        "kind": known.kind,
        "predicted": predicted is not None,
        "observed": seen is not None,
        "seconds": seen.seconds if seen else None,
        "kernel": seen.op if seen else None,
        "module": origin.module if origin else None,
        "source": origin.source if origin else None,
        "why": str(known.why if isinstance(known, ObservedCopy) else explainer.copy(known)),
        "library_line": node.library_line if node else None,
        "bandwidth": bandwidth(seen.bytes, seen.seconds) if seen else None,
    }


def bandwidth(size: int | None, seconds: float | None) -> float | None:
    """The bytes that a move wrote in a second."""
    return size / seconds if size and seconds else None


def traffic_records(measurement: Measurement) -> list[dict[str, Any]]:
    """The plan's traffic. A move has the time of its node's kernel, less that of any copies inside it."""
    spent = {
        row["name"]: max(0.0, row["seconds"] - row["copy_seconds"])
        for row in node_records(measurement)
        if row["seconds"] is not None
    }
    return [row | {"seconds": spent.pop(row["at"], None)} for row in plan_traffic.traffic_records(measurement.result)]


def line_records(measurement: Measurement) -> list[dict[str, Any]]:
    """The lines of the copies that ran, or of the plan's where the runtime shows none, and those of the traffic."""
    copies = [row for row in copy_records(measurement) if row["observed"] or measurement.observed is None]
    code = {node.source: node.source_text for node in measurement.result.graph.nodes.values() if node.source}
    return summed_by_line(copies, traffic_records(measurement), code)


def summed_by_line(
    copies: Iterable[Mapping[str, Any]], traffic: Iterable[Mapping[str, Any]], code: Mapping[str, str | None]
) -> list[dict[str, Any]]:
    """A row for each `source` and `library_line` of these moves, the slowest first. Those without share a row."""
    rows: dict[tuple[str | None, str | None], dict[str, Any]] = {}
    for moves, count, prefix in ((copies, "copies", "copy"), (traffic, "traffic", "traffic")):
        for move in moves:
            source, library_line = key = move["source"], move["library_line"]
            if (row := rows.get(key)) is None:
                where = {"source": source, "code": code.get(source), "library_line": library_line}
                row = rows[key] = dict.fromkeys(LINE_COLUMNS, 0) | where
            row[count] += 1
            row[f"{prefix}_bytes"] += move["bytes"] or 0
            known = row[f"{prefix}_seconds"] if row[count] > 1 else None
            row[f"{prefix}_seconds"] = known if move["seconds"] is None else (known or 0) + move["seconds"]

    def weight(row: dict[str, Any]) -> tuple[float, int]:
        return (row["copy_seconds"] or 0) + (row["traffic_seconds"] or 0), row["copy_bytes"] + row["traffic_bytes"]

    return sorted(rows.values(), key=weight, reverse=True)


def unattributed_records(measurement: Measurement) -> list[dict[str, Any]]:
    """The kernels that stand for no node, by op and place, the slowest first."""
    groups = defaultdict[tuple[str, str | None, str | None], list[float]](list)
    for work in measurement.profile.unattributed if measurement.profile else ():
        groups[work.op, work.module, work.source].append(work.seconds)
    ranked = sorted(groups.items(), key=lambda group: -sum(group[1]))
    return [dict(zip(UNATTRIBUTED_COLUMNS, (*key, len(times), sum(times)), strict=True)) for key, times in ranked]


def timing_record(measurement: Measurement, findings: Sequence[Inline]) -> dict[str, Any]:
    result, profile = measurement.result, measurement.profile
    return {
        "format": FORMAT,
        "model": result.graph.program.name,
        "target": result.target.name,
        "strategy": result.strategy,
        "sizes": dict(result.graph.sizes),
        "runtime": measurement.runtime,
        "machine": measurement.machine,
        "threads": measurement.threads,
        "runs": len(measurement.times),
        "seconds": measurement.seconds,
        "spread": measurement.spread,
        "speedup": measurement.over_written and measurement.over_written._asdict(),
        "kernel_seconds": profile.seconds if profile else None,
        "copy_seconds": profile.copy_seconds if profile else None,
        "reorders": profile.reorders if profile else None,
        "reorder_seconds": profile.reorder_seconds if profile else None,
        "layout_share": measurement.layout_share,
        "lowering": _lowering_record(measurement.lowered),
        "nodes": node_records(measurement),
        "copies": copy_records(measurement),
        "traffic": traffic_records(measurement),
        "lines": line_records(measurement),
        "unattributed": unattributed_records(measurement),
        "findings": list(map(str, findings)),
        "notes": list(map(str, measurement.notes)),
    }


def _lowering_record(lowered: LoweredProgram | None) -> dict[str, Any] | None:
    if lowered is None:
        return None
    estimate = lowered.estimate and asdict(lowered.estimate)
    return {"tool": lowered.tool, "permutes": lowered.permutes, "partitions": lowered.partitions, "estimate": estimate}
