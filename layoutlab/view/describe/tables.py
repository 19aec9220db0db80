"""A plan's tensors and copies as pandas tables."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from layoutlab.plan.copies import Copy
from layoutlab.plan.result import Explainer, Result
from layoutlab.support.gc import collector_paused
from layoutlab.tensor.spelling import letters
from layoutlab.view.describe.dynamic import declared_type, piece_records, read_records
from layoutlab.view.describe.lines import line_of_copy
from layoutlab.view.describe.records import tensor_record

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
        lines = [line_of_copy(result.graph, copy) for copy in copies]
        columns = {
            "at": [copy.at for copy in copies],
            "tensor": [copy.tensor for copy in copies],
            "from": [tuple(result.full_order(copy.tensor, copy.source)) for copy in copies],
            "to": [tuple(result.full_order(copy.goal_tensor, copy.goal)) for copy in copies],
            "bytes": _counts([copy.bytes for copy in copies]),
            "kind": [copy.kind for copy in copies],
            "trips": _counts([copy.trips for copy in copies]),
            "fusion": [copy.fusion for copy in copies],
            "why": [str(explainer.copy(copy)) for copy in copies],
            "source": pd.Series([line.source for line in lines], dtype=object),
            "module": pd.Series([line.module for line in lines], dtype=object),
        }
    table = pd.DataFrame(columns)
    return table if copies else table.astype({name: object for name in columns if name not in ("bytes", "trips")})


def step_table(result: Result) -> pd.DataFrame:
    rows = [
        vars(step) | {"decided": [(name, tuple(order)) for name, order in step.decided]}
        for step in result.explainer().steps()
    ]
    return _table(rows, ["action", "at", "rule", "decided", "text"], [])


def piece_table(result: Result) -> pd.DataFrame:
    return _table(piece_records(result), ["at", "tensor", "start", "size", "kind", "offset", "bytes", "why"], ["bytes"])


def read_table(result: Result) -> pd.DataFrame:
    columns = ["at", "read", "value", "folded_by"]
    return pd.DataFrame(read_records(result.graph), columns=columns, dtype=object)


def _table(rows: list[dict[str, Any]], columns: list[str], counts: list[str]) -> pd.DataFrame:
    """Lists become tuples, which can be grouped by. Counts stay integers even where some are unknown."""
    cells = [[tuple(row[key]) if isinstance(row[key], list) else row[key] for key in columns] for row in rows]
    table = pd.DataFrame(cells, columns=columns, dtype=object)
    return table.assign(**{key: _counts(list(table[key])) for key in counts}).infer_objects()


def _counts(numbers: Sequence[int | None]) -> Any:
    """Absurd sizes, such as a damaged file may lead to, stay Python's own integers."""
    fits = all(number is None or abs(number) <= _LARGEST_COUNT for number in numbers)
    return pd.array(numbers, "Int64" if fits else object)
