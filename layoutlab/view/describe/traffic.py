"""A plan's traffic, which is the data that it moves besides its copies: as rows, by source line, and in words."""

from typing import Any

from layoutlab.backends.traffic import Traffic, traffic_of
from layoutlab.graph.ir import Node
from layoutlab.plan.result import Result
from layoutlab.support.spans import Name, Text, listed_spans
from layoutlab.support.wording import format_bytes
from layoutlab.view.describe.lines import Line, line_of_copy

TRAFFIC_COLUMNS = ["at", "op", "kind", "tensor", "bytes", "source", "library_line"]
LINE_COLUMNS = ["source", "code", "copies", "copy_bytes", "traffic", "traffic_bytes", "library_line"]
# Traffic is named in words only if one op on one line moves this many bytes, and this share of what is copied.
_LEAST_BYTES, _LEAST_SHARE = 256 << 10, 0.1
_MOST_NAMED = 3


def traffic_records(result: Result) -> list[dict[str, Any]]:
    nodes, own = result.graph.nodes, TRAFFIC_COLUMNS[:-1]
    return [
        {key: getattr(move, key) for key in own} | {"library_line": nodes[move.at].library_line}
        for move in traffic_of(result)
    ]


def line_records(result: Result) -> list[dict[str, Any]]:
    """A row for each source line that moves data, the most first. What has no known line shares one row.

    A line that only calls a library has a row for each line that it leads to there.
    """
    graph, rows = result.graph, dict[tuple[str | None, str | None], dict[str, Any]]()

    def add(line: Line | Node, count: str, total: str, size: int | None) -> None:
        where = {"source": line.source, "code": line.source and line.source_text, "library_line": line.library_line}
        row = rows.setdefault((line.source, line.library_line), dict.fromkeys(LINE_COLUMNS, 0) | where)
        row[count] += 1
        row[total] += size or 0

    for copy in result.all_copies:
        add(line_of_copy(graph, copy), "copies", "copy_bytes", copy.bytes)
    for move in traffic_of(result):
        add(graph.nodes[move.at], "traffic", "traffic_bytes", move.bytes)
    return sorted(rows.values(), key=lambda row: -row["copy_bytes"] - row["traffic_bytes"])


def large_traffic(result: Result) -> list[Text]:
    """A phrase for each of the largest sources of traffic."""
    groups: dict[tuple[str | None, str], list[Traffic]] = {}
    for move in traffic_of(result):
        groups.setdefault((move.source, "" if move.is_state else move.op), []).append(move)
    least = max(_LEAST_BYTES, _LEAST_SHARE * result.moved_bytes)
    largest = sorted(groups.values(), key=_total, reverse=True)[:_MOST_NAMED]
    return [_phrase(moves) for moves in largest if _total(moves) >= least]


def _total(moves: list[Traffic]) -> int:
    return sum(move.bytes or 0 for move in moves)


def _phrase(moves: list[Traffic]) -> Text:
    first = moves[0]
    if first.is_state:
        what = Text("written back to ", listed_spans([Name(move.tensor) for move in moves], 3))
    else:
        what = Text("written by ", listed_spans([Name(move.at) for move in moves], 3), f" ({first.op})")
    line = f", at {first.source}" if first.source else ""
    return Text(f"{format_bytes(_total(moves))} besides the copies, ", what, line)
