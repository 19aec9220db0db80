"""Declared types, the pieces of splits, and the fields that a graph reads, as plain data."""

from typing import Any

from layoutlab.graph.reads import reads_of
from layoutlab.graph.rules.inspection import LAYOUT_FIELDS
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.result import Result
from layoutlab.plan.splits import split_axis
from layoutlab.tensor.sizes import Size, symbols


def plain_size(size: Size | None) -> int | str | None:
    return size if size is None or isinstance(size, int) else str(size)


def declared_type(graph: TypedGraph, tensor: str) -> str | None:
    """The type that the file states, if inference has found another."""
    declared = graph.program.declared.get(tensor)
    return None if declared is None or declared.foreign or str(declared) == str(graph.types[tensor]) else str(declared)


def piece_records(result: Result) -> list[dict[str, Any]]:
    graph, records = result.graph, []
    for name, piece in result.pieces.items():
        axis, shape = split_axis(graph, graph.nodes[piece.at]), graph.types[name].shape
        records.append(
            {
                "at": piece.at,
                "tensor": name,
                "start": plain_size(graph.starts.get(name)),
                "size": None if axis is None or shape is None else plain_size(shape[axis]),
                "kind": piece.kind,
                "offset": plain_size(piece.offset),
                "bytes": graph.bytes[name],
                "why": piece.why,
            }
        )
    return records


def read_records(graph: TypedGraph) -> list[dict[str, Any]]:
    """A row for each field that the graph reads. A read is folded if its value no longer depends on the field."""
    records = []
    for node, read in reads_of(graph):
        tensor, content = node.operands[0] or "", graph.types[node.results[0] or ""].content
        value = None if content is None else content.item()
        is_open = value is None or any(
            name == read.spelled(tensor) or (graph.types[tensor].shape is None and name in graph.size_origins)
            for name in symbols(value)
        )
        by = None if is_open else "plan" if read.field in LAYOUT_FIELDS else "type"
        records.append(
            {
                "at": node.name,
                "read": read.spelled(tensor),
                "value": None if is_open else plain_size(value),
                "folded_by": by,
            }
        )
    return records
