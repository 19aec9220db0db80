"""What every timing offers."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from layoutlab.api.outputs import OutputKind, checked_output
from layoutlab.api.plan import Plan
from layoutlab.api.waiting import progress_shown
from layoutlab.support.files import write_whole
from layoutlab.view.describe.runs import timings
from layoutlab.view.document import Block, to_html, to_text
from layoutlab.view.findings import Names

if TYPE_CHECKING:
    import pandas as pd

TableName: TypeAlias = Literal["nodes", "copies", "traffic", "lines"]
COLUMNS: dict[TableName, list[str]] = {
    "nodes": timings.NODE_COLUMNS,
    "copies": timings.COPY_COLUMNS,
    "traffic": timings.TRAFFIC_COLUMNS,
    "lines": timings.LINE_COLUMNS,
}
_TYPES = {
    **dict.fromkeys(("predicted", "observed"), "bool"),
    **dict.fromkeys(("reorders", "count"), "int64"),
    **dict.fromkeys(("copies", "traffic", "smallest", "largest", "rank", "steps"), "Int64"),
    **dict.fromkeys(("bandwidth", "layout_share", "count_before", "count_after"), "float64"),
}


class Timing(ABC):
    """What ran, and how long it took. Get one from `measure` or `record`.

    A figure is None where the runtime cannot run the plan, or cannot tell. Those of a recording or a profiler's trace
    are totals over all of it.
    """

    @property
    @abstractmethod
    def plan(self) -> Plan:
        """The plan that was run, at the feeds' sizes. For a profiler's trace, which has no graph, this raises."""

    @property
    @abstractmethod
    def seconds(self) -> float | None:
        """The median of whole runs, with the profiler off; or the length of a recording or a trace."""

    @property
    def spread(self) -> float | None:
        """The width of the middle half of those runs' times, in seconds."""
        return None

    @property
    @abstractmethod
    def copy_seconds(self) -> float | None:
        """The time of all observed copies, under the profiler."""

    @property
    def nodes(self) -> pd.DataFrame:
        """A row for each node, indexed by name. `seconds` is missing for one that has no kernel of its own."""
        return self._table("nodes").set_index("name")

    @property
    def copies(self) -> pd.DataFrame:
        """A row for each copy that was `predicted`, `observed`, or both."""
        return self._table("copies")

    @property
    def traffic(self) -> pd.DataFrame:
        """A row for each other move of data, such as a `cat`, a cast or state written back. No total counts these."""
        return self._table("traffic")

    @property
    def lines(self) -> pd.DataFrame:
        """A row for each source line that moves data, with its code, copies and traffic. The slowest comes first."""
        return self._table("lines")

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """Give it as versioned data that `json.dumps` takes."""

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write it for `measure` to open, gzipped if the name ends in `.gz`. It holds no values. Returns the path."""
        file = self._checked(path, "saved run")
        self._save(file)
        return file

    def to_html(self, path: str | os.PathLike[str]) -> Path:
        """Write its report, as one file that works offline. Returns its path."""
        file = self._checked(path, "report")
        with progress_shown():
            write_whole(file, self._report().encode(errors="backslashreplace"))
        return file

    def __repr__(self) -> str:
        return to_text(*self._text())

    def _repr_html_(self) -> str:
        return to_html(*self._html())

    def _table(self, name: TableName) -> pd.DataFrame:
        with progress_shown():
            return typed_table(self._rows(name), COLUMNS[name])

    def _checked(self, path: object, kind: OutputKind) -> Path:
        return checked_output(path, kind=kind)

    @abstractmethod
    def _rows(self, name: TableName) -> list[dict[str, Any]]: ...

    @abstractmethod
    def _text(self, most: int = 0, names: Names | None = None) -> list[Block]:
        """Its figures and first findings, and the whole reasons of about `most` copies."""

    @abstractmethod
    def _html(self) -> list[Block]:
        """Its first findings, with the rest folded."""

    @abstractmethod
    def _report(self) -> str: ...

    @abstractmethod
    def _save(self, file: Path) -> None: ...


def typed_table(rows: list[dict[str, Any]], columns: Sequence[str]) -> pd.DataFrame:
    """A DataFrame whose columns have their types even if it is empty."""
    import numpy as np
    import pandas as pd

    from layoutlab.view.tables import count_column

    def column(name: str) -> Any:
        values = [row[name] for row in rows]
        if name.endswith("bytes") or _TYPES.get(name) == "Int64":
            return count_column(values)
        type_ = "float64" if name.endswith("seconds") else _TYPES.get(name, "object")
        return pd.Series(values, dtype=object) if type_ == "object" else np.array(values, type_)

    return pd.DataFrame({name: column(name) for name in columns})
