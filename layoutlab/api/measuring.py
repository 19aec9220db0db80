"""Timing a plan in its real runtime."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from layoutlab.api.graph import Graph, load
from layoutlab.api.loading import plan_from
from layoutlab.api.outputs import checked_output
from layoutlab.api.plan import Plan
from layoutlab.api.requests import request_for
from layoutlab.api.waiting import progress_shown
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import Request
from layoutlab.readers.feeds import GivenFeeds, read_feeds
from layoutlab.readers.saved import is_saved_plan
from layoutlab.runtimes.runtime import Settings
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.files import write_whole
from layoutlab.support.paths import user_path
from layoutlab.timing import measuring
from layoutlab.timing.measurement import Measurement
from layoutlab.view.describe.runs import timing_text, timings
from layoutlab.view.document import to_html, to_text
from layoutlab.view.hosts.report import report_html

if TYPE_CHECKING:
    import pandas as pd

_MOST_THREADS = 1024


class Timing:
    """A plan as measured in its real runtime. Get one from `measure`.

    A figure is None where that runtime cannot run the plan, or cannot tell.
    """

    def __init__(self, measurement: Measurement) -> None:
        self._measurement = measurement

    @property
    def plan(self) -> Plan:
        """The plan that was run, at the feeds' sizes."""
        return Plan(self._measurement.result)

    @property
    def seconds(self) -> float | None:
        """The median of whole runs, with the profiler off."""
        return self._measurement.seconds

    @property
    def spread(self) -> float | None:
        """The width of the middle half of those runs' times, in seconds."""
        return self._measurement.spread

    @property
    def copy_seconds(self) -> float | None:
        """The time of all observed copies in one run, under the profiler."""
        profile = self._measurement.profile
        return None if profile is None else profile.copy_seconds

    @property
    def nodes(self) -> pd.DataFrame:
        """A row for each node, indexed by name. `seconds` is missing for one that has no kernel of its own."""
        return _table(timings.node_records(self._measurement), timings.NODE_COLUMNS).set_index("name")

    @property
    def copies(self) -> pd.DataFrame:
        """A row for each copy that was `predicted`, `observed`, or both."""
        return _table(timings.copy_records(self._measurement), timings.COPY_COLUMNS)

    def to_dict(self) -> dict[str, Any]:
        """Give it as versioned data that `json.dumps` takes."""
        return timings.timing_record(self._measurement, timing_text.findings(self._measurement))

    def to_html(self, path: str | os.PathLike[str]) -> Path:
        """Write the plan's report, opening with its time, as one file that works offline. Returns its path."""
        result, feeds = self._measurement.result, self._measurement.settings.feeds
        file = checked_output(path, result, kind="report", also=[feeds.path] if feeds else [])
        with progress_shown():
            write_whole(file, report_html(result, self._measurement).encode(errors="backslashreplace"))
        return file

    def __repr__(self) -> str:
        return to_text(timing_text.timing_sheet(self._measurement))

    def _repr_html_(self) -> str:
        return to_html(timing_text.timing_sheet(self._measurement))


def _table(rows: list[dict[str, Any]], columns: list[str]) -> pd.DataFrame:
    import pandas as pd

    types = {"predicted": "bool", "observed": "bool", "bytes": "Int64", "reorders": "int64"}
    types |= {name: "float64" for name in columns if name.endswith("seconds")}
    table = pd.DataFrame(rows, columns=columns, dtype=object)
    return table.astype({name: type_ for name, type_ in types.items() if name in columns})


def checked_threads(threads: object) -> int | None:
    if threads is None or (type(threads) is int and 1 <= threads <= _MOST_THREADS):
        return threads
    raise LayoutLabError(f"`threads` is a whole number from 1 to {_MOST_THREADS}, not {threads!r}.")


def measure(plan: object, feeds: GivenFeeds | None = None, threads: int | None = None) -> Timing:
    """Run a plan in its target's real runtime, and time the whole run, each node and each copy.

    Args:
        plan: A plan or a saved one; or a graph or a model, which is measured as it is, on the target that really runs.
        feeds: Real inputs by name, or the path of an `.npz`. By default the traced example, or else random ones.
        threads: How many threads a kernel may use. By default the runtime decides.
    """
    threads = checked_threads(threads)
    with progress_shown():
        if isinstance(plan, Plan) or (isinstance(plan, str | os.PathLike) and is_saved_plan(user_path(plan))):
            result = plan_from(plan)._result
            return Timing(measuring.measure(result, Settings(read_feeds(result.graph, feeds), threads)))
        graph = (plan if isinstance(plan, Graph) else load(plan))._typed
        return measure_request(graph, measuring.as_run(graph, request_for(graph)), feeds, threads)


def measure_request(graph: TypedGraph, request: Request, feeds: GivenFeeds | None, threads: int | None) -> Timing:
    """Solve a request and measure its plan. An observed target is observed on the feeds."""
    settings = Settings(read_feeds(request.sized(graph), feeds), checked_threads(threads))
    with progress_shown():
        return Timing(measuring.measure(measuring.plan_for_run(graph, request, settings), settings))
