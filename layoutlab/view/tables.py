"""A plan's tensors and copies as pandas tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import Copy
from layoutlab.plan.delta import is_pinned
from layoutlab.plan.result import Explainer, Result
from layoutlab.support.gc import collector_paused
from layoutlab.tensor.spelling import letters
from layoutlab.view.describe.dynamic import declared_type, piece_records, read_records
from layoutlab.view.describe.lines import line_of_copy
from layoutlab.view.describe.records import tensor_record
from layoutlab.view.describe.traffic import LINE_COLUMNS, TRAFFIC_COLUMNS, line_records, traffic_records

_LARGEST_COUNT = 2**63 - 1
_TENSOR_COLUMNS = [
    "name",
    "op",
    "shape",
    "dtype",
    "declared",
    "dim_order",
    "layout",
    "strides",
    "offset",
    "storage",
    "tiles",
    "bytes",
    "padded_bytes",
    "constant",
]


def tensor_table(result: Result) -> pd.DataFrame:
    graph, rows = result.graph, []
    for name, type_ in graph.types.items():
        order, producer = result.dim_order(name), graph.producers.get(name)
        extra = {
            "name": name,
            "op": producer.op if producer else "weight" if type_.constant else "input",
            "layout": None if order is None else letters(order, graph.axis_names[name]),
            "declared": declared_type(graph, name),
            "constant": type_.constant,
        }
        rows.append(tensor_record(result, name) | extra)
    return _table(rows, _TENSOR_COLUMNS, ["bytes", "padded_bytes"]).set_index("name")


def copy_table(result: Result, copies: Sequence[Copy], explainer: Explainer) -> pd.DataFrame:
    with collector_paused():
        kept = _rows_of(result.graph, result.base) if result.base else {}
        rows = [(not is_pinned(result, copy) and kept.get(id(copy))) or _row(result, copy) for copy in copies]
        at, tensor, source, goal, size, kind, trips, fusion, line, module = (
            zip(*rows, strict=True) if rows else [()] * 10
        )
        columns = {
            "at": at,
            "tensor": tensor,
            "from": source,
            "to": goal,
            "bytes": count_column(size),
            "kind": kind,
            "trips": count_column(trips),
            "fusion": fusion,
            "why": [str(explainer.copy(copy)) for copy in copies],
            "source": pd.Series(line, dtype=object),
            "module": pd.Series(module, dtype=object),
        }
    table = pd.DataFrame(columns)
    return table if copies else table.astype({name: object for name in columns if name not in ("bytes", "trips")})


def _row(result: Result, copy: Copy) -> tuple[Any, ...]:
    line = line_of_copy(result.graph, copy)
    orders = tuple(result.full_order(copy.tensor, copy.source)), tuple(result.full_order(copy.goal_tensor, copy.goal))
    return copy.at, copy.tensor, *orders, copy.bytes, copy.kind, copy.trips, copy.fusion, line.source, line.module


@per_graph
def _rows_of(_: TypedGraph, base: Result) -> dict[int, tuple[Any, ...]]:
    """The rows of a plan without pins, by the copies' identity, which the plans with pins share."""
    return {id(copy): _row(base, copy) for copy in base.all_copies}


def step_table(result: Result) -> pd.DataFrame:
    rows = [
        vars(step)
        | {"rule": str(step.rule), "text": str(step.text)}
        | {"decided": [(name, tuple(order)) for name, order in step.decided]}
        for step in result.explainer().steps()
    ]
    return _table(rows, ["action", "at", "rule", "decided", "text"], [])


def piece_table(result: Result) -> pd.DataFrame:
    return _table(piece_records(result), ["at", "tensor", "start", "size", "kind", "offset", "bytes", "why"], ["bytes"])


def traffic_table(result: Result) -> pd.DataFrame:
    return _table(traffic_records(result), TRAFFIC_COLUMNS, ["bytes"])


def line_table(result: Result) -> pd.DataFrame:
    return _table(line_records(result), LINE_COLUMNS, LINE_COLUMNS[2:-1])


def read_table(result: Result) -> pd.DataFrame:
    columns = ["at", "read", "value", "folded_by"]
    return pd.DataFrame(read_records(result.graph), columns=columns, dtype=object)


def _table(rows: list[dict[str, Any]], columns: list[str], counts: list[str]) -> pd.DataFrame:
    """A DataFrame in which lists are tuples, so that they can be grouped by, and `counts` are nullable integers."""
    cells = [[tuple(row[key]) if isinstance(row[key], list) else row[key] for key in columns] for row in rows]
    table = pd.DataFrame(cells, columns=columns, dtype=object)
    return table.assign(**{key: count_column(list(table[key])) for key in counts}).infer_objects()


def count_column(numbers: Sequence[int | None]) -> Any:
    """A column of nullable integers. Absurd sizes, as from a damaged file, stay Python's own integers."""
    if None not in numbers and max(map(abs, numbers), default=0) <= _LARGEST_COUNT:  # type: ignore[arg-type]
        return pd.arrays.IntegerArray(np.array(numbers, np.int64), np.zeros(len(numbers), bool))
    fits = all(number is None or abs(number) <= _LARGEST_COUNT for number in numbers)
    return pd.array(numbers, "Int64" if fits else object)
