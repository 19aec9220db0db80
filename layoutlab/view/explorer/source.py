"""What a run spent on each source line, for the source view's margin."""

from collections import defaultdict
from typing import Any

from layoutlab.timing.measurement import Measurement
from layoutlab.trace.analysis.report import Report
from layoutlab.trace.events import Place
from layoutlab.view.describe.runs.timings import line_records, node_records

_COPIES, _TRAFFIC = ("copies", "copy_bytes", "copy_seconds"), ("traffic", "traffic_bytes", "traffic_seconds")


def measured_lines(measurement: Measurement) -> dict[str, Any]:
    """The `total` time, and by place the `seconds` of its ops, its copies and its traffic.

    A line counts the library's that it leads to. A recording's figures are of the whole run, however much is drawn.
    """
    report, profile = measurement.report, measurement.profile
    if report is not None and report.trace.origin == "recording":
        lines = {"total": report.op_seconds, "places": _recorded_lines(report)}
        return lines | {"isRecording": True, "isPartDrawn": bool(measurement.notes)}
    return {"total": profile.seconds if profile else None, "places": _timed_lines(measurement)}


def _timed_lines(measurement: Measurement) -> dict[str, dict[str, float]]:
    nodes = measurement.result.graph.nodes
    lines = defaultdict[str, dict[str, float]](_nothing)
    for row in node_records(measurement):
        for place in filter(None, (row["source"], nodes[row["name"]].library_line)):
            lines[place]["seconds"] += row["seconds"] or 0
    for row in line_records(measurement):
        for place in filter(None, (row["source"], row["library_line"])):
            for key in (*_COPIES, *_TRAFFIC):
                lines[place][key] += row[key] or 0
    return dict(lines)


def _recorded_lines(report: Report) -> dict[str, dict[str, float]]:
    trace, seconds = report.trace, defaultdict[Place, float](float)
    for call in trace.calls:
        seconds[call.place] += trace.seconds_of(call.op)
    lines = defaultdict[str, dict[str, float]](_nothing)
    for place, spent in seconds.items():
        for frame in filter(None, {place.own_line, place.line}):
            lines[str(frame)]["seconds"] += spent
    for findings, keys in ((report.findings_of("copy"), _COPIES), (report.findings_of("traffic"), _TRAFFIC)):
        for finding in findings:
            total = finding.total
            for frame in filter(None, {finding.own_line, finding.line}):
                for key, value in zip(keys, (total.count, total.bytes, total.seconds), strict=True):
                    lines[str(frame)][key] += value
    return dict(lines)


def _nothing() -> dict[str, float]:
    return dict.fromkeys(("seconds", *_COPIES, *_TRAFFIC), 0)
