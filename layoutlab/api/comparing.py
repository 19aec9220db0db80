"""Comparing two plans, or two runs."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from layoutlab.api.loading import plan_from
from layoutlab.api.outputs import checked_output
from layoutlab.api.timings.opening import timing_or
from layoutlab.api.timings.timing import Timing, typed_table
from layoutlab.api.timings.traced import TracedTiming
from layoutlab.plan.result import Result
from layoutlab.support.files import write_whole
from layoutlab.timing.traced import TracedRun
from layoutlab.view.describe.comparison import Sides
from layoutlab.view.describe.traces.comparison import CHANGE_COLUMNS, RunSides
from layoutlab.view.document import to_html, to_page, to_text

if TYPE_CHECKING:
    import pandas as pd

_MOST_SHOWN = 8
_Sides = TypeVar("_Sides", Sides, RunSides)


class _Compared(Generic[_Sides]):
    """Two sides as data, as a page and as text. The page never replaces a file that `_plans` were read from."""

    _sides: _Sides
    _plans: tuple[Result, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The comparison as versioned data that `json.dumps` takes."""
        return self._sides.record()

    def to_html(self, path: str | os.PathLike[str]) -> Path:
        """Write the comparison as one page that works offline. Returns its path."""
        file = checked_output(path, *self._plans, kind="report")
        write_whole(file, to_page(self._sides.title(), *self._sides.document()).encode(errors="backslashreplace"))
        return file

    def __repr__(self) -> str:
        return to_text(*self._sides.document(_MOST_SHOWN))

    def _repr_html_(self) -> str:
        return to_html(*self._sides.document(_MOST_SHOWN))


class Comparison(_Compared[Sides]):
    """The copies added, removed and moved between two plans, and the layouts changed. Get one from `compare`."""

    def __init__(self, before: Result, after: Result) -> None:
        self._sides = Sides(before, after)
        self._plans = tuple(self._sides.results)

    @property
    def copies(self) -> pd.DataFrame:
        """A row for each copy that differs, the largest first. `bytes` is what it adds to the total."""
        import pandas as pd

        keys = [(side, key) for side in ("before", "after") for key in ("at", "tensor")]
        rows = [
            [each.change, each.bytes, *(getattr(getattr(each, side), key, None) for side, key in keys)]
            for each in self._sides.copies
        ]
        return pd.DataFrame(rows, columns=["change", "bytes", *(f"{key}_{side}" for side, key in keys)])

    @property
    def layouts(self) -> pd.DataFrame:
        """A row for each tensor whose layout differs, with its two dim orders."""
        import pandas as pd

        rows = [(name, tuple(old), tuple(new)) for name, old, new in self._sides.layouts]
        return pd.DataFrame(rows, columns=["tensor", "before", "after"]).set_index("tensor")


class RunComparison(_Compared[RunSides]):
    """What two recordings or traces move, by line or function and by op. Get one from `compare`."""

    def __init__(self, before: TracedRun, after: TracedRun) -> None:
        self._sides = RunSides(before, after)

    @property
    def copies(self) -> pd.DataFrame:
        """A row for each line and op whose copies differ, the largest first. `bytes` is what it adds to one step."""
        return typed_table(self._sides.rows("copy"), CHANGE_COLUMNS)

    @property
    def traffic(self) -> pd.DataFrame:
        """The same for the other moves of data."""
        return typed_table(self._sides.rows("traffic"), CHANGE_COLUMNS)


def compare(before: object, after: object) -> Comparison | RunComparison:
    """Set two plans, or two runs, side by side.

    Two recordings or traces, or their paths, are compared by line. Otherwise each side is a plan, or stands for one: a
    timing for its own, and a graph, model or saved plan for its default plan.
    """
    old, new = timing_or(before), timing_or(after)
    if isinstance(old, TracedTiming) and isinstance(new, TracedTiming):
        return RunComparison(old._run, new._run)
    return Comparison(*((each.plan if isinstance(each, Timing) else plan_from(each))._result for each in (old, new)))
