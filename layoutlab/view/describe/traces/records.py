"""A trace as plain data, in the rows and the JSON form that a measured plan has too."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from layoutlab.support.gc import collector_paused
from layoutlab.timing.traced import TracedRun
from layoutlab.trace.analysis.findings import Finding
from layoutlab.trace.analysis.kernel_names import Category
from layoutlab.trace.analysis.moves import Move
from layoutlab.trace.events import Frame
from layoutlab.view.describe.runs.timings import FORMAT, NODE_COLUMNS, bandwidth, summed_by_line
from layoutlab.view.describe.traces import summary

FOLDED_COLUMNS = "category op kind phase count bytes smallest largest seconds bandwidth".split()
FOLDED_COLUMNS += "source library_line function code modules why fix".split()


def source_of(run: TracedRun, line: Frame | None, own_line: Frame | None) -> Frame | None:
    """The user's own line, as in a plan; or the innermost for a profiler's file, which hardly tells whose it is."""
    return (own_line or line) if run.trace.origin == "recording" else line


def _lines(run: TracedRun, finding: Finding) -> dict[str, str | None]:
    source = source_of(run, finding.line, finding.own_line)
    library = None if source == finding.line else finding.line
    return {"source": str(source) if source else None, "library_line": str(library) if library else None}


def _moves(run: TracedRun, category: Category) -> Iterator[tuple[Finding, int, Move, dict[str, Any]]]:
    """Each move in running order, with its finding, its number there, and where it was made."""
    lines = {finding: _lines(run, finding) for finding in run.report.findings_of(category)}
    owners = {move: (finding, index) for finding in lines for index, move in enumerate(finding.moves)}
    for move in run.report.moves:
        if move in owners:
            (finding, index), at = owners[move], run.node_at(move)
            where = lines[finding] | {"at": at, "module": move.place.module}
            if run.model is not None and (node := run.nodes.get(at or "")):
                where |= {"source": node.source, "library_line": node.library_line, "module": node.module}
            yield finding, index, move, where


@collector_paused()
def copy_records(run: TracedRun) -> list[dict[str, Any]]:
    return [
        where
        | {
            "tensor": run.tensor_of(move, finding.causes[index].tensor),
            "bytes": move.bytes,
            "kind": run.kind_of(move),
            "predicted": bool(run.has_graph and where["at"] and move.bytes and run.kind_of(move) != "inserted"),
            "observed": True,
            "seconds": move.seconds,
            "kernel": move.op,
            "why": str(finding.reason_of(index)),
            "bandwidth": bandwidth(move.bytes, move.seconds),
        }
        for finding, index, move, where in _moves(run, "copy")
    ]


@collector_paused()
def traffic_records(run: TracedRun) -> list[dict[str, Any]]:
    return [
        {
            "at": where["at"],
            "op": move.op,
            "kind": move.kind,
            "tensor": run.tensor_of(move, None),
            "bytes": move.bytes,
            "source": where["source"],
            "library_line": where["library_line"],
            "seconds": move.seconds,
        }
        for _, _, move, where in _moves(run, "traffic")
    ]


def line_records(run: TracedRun) -> list[dict[str, Any]]:
    frames = (source_of(run, finding.line, finding.own_line) for finding in run.report.findings)
    code = {str(frame): frame.text or None for frame in frames if frame}
    if run.model is not None:
        code = {node.source: node.source_text for node in run.nodes.values() if node.source}
    copies, traffic = (
        [where | {"bytes": move.bytes, "seconds": move.seconds} for _, _, move, where in _moves(run, category)]
        for category in ("copy", "traffic")
    )
    return summed_by_line(copies, traffic, code)


@collector_paused()
def node_records(run: TracedRun) -> list[dict[str, Any]]:
    """A row for each node, with its time over the whole trace. Without a graph, each call counts as a node."""
    blank = dict.fromkeys(NODE_COLUMNS) | {"copy_seconds": 0.0, "reorders": 0, "reorder_seconds": 0.0}
    rows: dict[str, dict[str, Any]] = {
        name: blank | {"name": name, "op": node.op, "module": node.module, "source": node.source}
        for name, node in run.nodes.items()
    }
    for call, name in zip(run.trace.calls, run.node_names, strict=True):
        if name is None:
            continue
        if name not in rows:
            frame = source_of(run, call.place.line, call.place.own_line)
            where = {"module": call.place.module, "source": str(frame) if frame else None}
            rows[name] = blank | {"name": name, "op": call.op.name} | where
        row = rows[name]
        row["kernel"], row["seconds"] = call.op.name, (row["seconds"] or 0) + run.trace.seconds_of(call.op)
    for move in run.report.moves:
        if move.category == "copy" and (at := run.node_at(move)):
            rows[at]["copy_seconds"] += move.seconds
    return list(rows.values())


def folded_records(run: TracedRun) -> list[dict[str, Any]]:
    """A row for each finding, the slowest first."""
    return [
        {
            "category": finding.category,
            "op": finding.op,
            "kind": run.kind_of(finding.moves[0]) if finding.category == "copy" else finding.kind,
            "phase": "backward" if finding.is_backward else finding.phase,
            "count": finding.total.count,
            "bytes": finding.total.bytes if finding.sizes else None,
            "smallest": finding.sizes and finding.sizes[0],
            "largest": finding.sizes and finding.sizes[1],
            "seconds": finding.total.seconds,
            "bandwidth": finding.total.bandwidth,
            **_lines(run, finding),
            "function": finding.line.function if finding.line else None,
            "code": finding.line.text or None if finding.line else None,
            "modules": ", ".join(finding.modules) or None,
            "why": str(finding.reason),
            "fix": str(finding.remedy.text) if finding.remedy.is_change else None,
        }
        for finding in run.report.findings
    ]


def _unattributed_records(run: TracedRun) -> list[dict[str, Any]]:
    times = defaultdict[str, list[float]](list)
    for call, name in zip(run.trace.calls, run.node_names, strict=True):
        if name is None:
            times[call.op.name].append(run.trace.seconds_of(call.op))
    rows = [(op, len(each), sum(each)) for op, each in times.items()]
    rows += [(each.why, each.kernels, each.seconds) for each in run.report.unattributed if each.kernels]
    return [
        {"kernel": kernel, "module": None, "source": None, "calls": calls, "seconds": seconds}
        for kernel, calls, seconds in sorted(rows, key=lambda row: -row[2])
    ]


def trace_record(run: TracedRun) -> dict[str, Any]:
    trace, report = run.trace, run.report
    return {
        "format": FORMAT,
        "model": run.name,
        "target": "onnxruntime" if trace.origin == "onnxruntime" else "torch",
        "strategy": "current",
        "sizes": {},
        "runtime": "ONNX Runtime" if trace.origin == "onnxruntime" else "PyTorch",
        "machine": trace.machine,
        "runs": report.step_count or 1,
        "seconds": trace.seconds,
        "kernel_seconds": report.kernel_seconds,
        "copy_seconds": report.copies.seconds,
        "layout_share": report.copy_share,
        **dict.fromkeys(("threads", "spread", "speedup", "reorders", "reorder_seconds", "lowering")),
        "origin": trace.origin,
        "slowdown": report.slowdown,
        "is_complete": not (trace.is_cut or trace.ending),
        "nodes": node_records(run),
        "copies": copy_records(run),
        "traffic": traffic_records(run),
        "lines": line_records(run),
        "folded": folded_records(run),
        "unattributed": _unattributed_records(run),
        "findings": list(map(str, (summary.lead(report), *summary.causes(report), *summary.changes(report)))),
        "notes": list(map(str, summary.notes(report))),
    }
