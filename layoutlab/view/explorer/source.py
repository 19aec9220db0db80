"""The source view's data: the code that a scene's boxes come from, and what a run spent on each line."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from layoutlab.graph.ir import Node, Program
from layoutlab.graph.origins import place_name, split_place
from layoutlab.timing.measurement import Measurement
from layoutlab.trace.analysis.report import Report
from layoutlab.trace.events import Place
from layoutlab.view.describe.runs.timings import line_records, node_records

_MOST_LINES = 20_000  # quoted in all; a file's own lines could be any number
_SUMMED = ("copies", "copy_bytes", "copy_seconds", "traffic", "traffic_bytes", "traffic_seconds")


@dataclass
class _Function:
    """One block of the view. A line's text is None where only its number is known."""

    file: str
    name: str
    is_library: bool
    lines: dict[int, str | None] = field(default_factory=dict)


def source_data(program: Program, nodes: Sequence[Node | None]) -> dict[str, Any] | None:
    """What `source/source.js` reads, given each box's node; None if no node has a line.

    `places` are the lines that make nodes. A box has the numbers of its own and of its library's, or -1.
    """
    every = list(program.body.walk())
    places = {place: None for node in every for place in (node.source, node.library_line) if place}
    numbers = {place: number for number, place in enumerate(places)}
    functions = _functions(program, every)
    if not functions or sum(len(each.lines) for each in functions) > _MOST_LINES:
        return None
    is_model_itself = all(each.file == program.name for each in functions) and not program.quotes
    return {
        "places": list(places),
        "own": [numbers.get(node.source or "", -1) if node else -1 for node in nodes],
        "inner": [numbers.get(node.library_line or "", -1) if node else -1 for node in nodes],
        "functions": [
            {
                "file": each.file,
                "name": each.name,
                "isLibrary": each.is_library,
                "lines": [
                    (line, text, numbers.get(place_name(each.file, line), -1))
                    for line, text in sorted(each.lines.items())
                ],
            }
            for each in functions
        ],
        # A graph that was built by hand, or whose lines are those of its own file, reads better as a drawing.
        "opens": not (program.conventions.is_hand_written or is_model_itself),
    }


def _functions(program: Program, nodes: Sequence[Node]) -> list[_Function]:
    """The quoted functions, and for each file the nodes' lines that those lack. No line is in two."""
    functions, taken = list[_Function](), set[tuple[str, int]]()
    for quote in sorted(program.quotes, key=lambda quote: -len(quote.lines)):  # a function before those inside it
        lines: dict[int, str | None] = {line: text for line, text in quote.lines if (quote.file, line) not in taken}
        taken.update((quote.file, line) for line in lines)
        functions += [_Function(quote.file, quote.function, quote.is_library, lines)] if lines else []
    rest: dict[str, _Function] = {}
    for (place, is_library), text in dict(_lines_of(nodes)).items():
        file, line = split_place(place)
        if line is not None and (file, line) not in taken:
            taken.add((file, line))
            rest.setdefault(file, _Function(file, "", is_library)).lines[line] = text
    return sorted([*functions, *rest.values()], key=lambda each: (each.is_library, each.file, min(each.lines)))


def _lines_of(nodes: Sequence[Node]) -> Iterator[tuple[tuple[str, bool], str | None]]:
    for node in nodes:
        if node.source:
            yield (node.source, False), node.source_text
        if node.library_line:
            yield (node.library_line, True), None


def measured_lines(measurement: Measurement) -> dict[str, dict[str, float]]:
    """By place: the `seconds` of its ops, and its copies and traffic. A line counts the library's that it leads to.

    For a recording these are of the whole run, even where only a part is drawn.
    """
    report, nodes = measurement.report, measurement.result.graph.nodes
    if report is not None and report.trace.origin == "recording":
        return _recorded_lines(report)
    lines = defaultdict[str, dict[str, float]](_nothing)
    for row in node_records(measurement):
        for place in filter(None, (row["source"], nodes[row["name"]].library_line)):
            lines[place]["seconds"] += row["seconds"] or 0
    for row in line_records(measurement):
        for place in filter(None, (row["source"], row["library_line"])):
            for key in _SUMMED:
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
    for category, keys in (("copy", _SUMMED[:3]), ("traffic", _SUMMED[3:])):
        for finding in report.findings_of("copy" if category == "copy" else "traffic"):
            total = finding.total
            for frame in filter(None, {finding.own_line, finding.line}):
                for key, value in zip(keys, (total.count, total.bytes, total.seconds), strict=True):
                    lines[str(frame)][key] += value
    return dict(lines)


def _nothing() -> dict[str, float]:
    return dict.fromkeys(("seconds", *_SUMMED), 0)
