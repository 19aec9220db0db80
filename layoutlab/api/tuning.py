"""Finding the fastest layouts on this machine."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from math import isfinite
from numbers import Real
from typing import TYPE_CHECKING

from layoutlab.api.graph import Graph
from layoutlab.api.measuring import checked_threads
from layoutlab.api.plan import Plan
from layoutlab.api.requests import request_for
from layoutlab.api.waiting import progress_shown
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.pins import PinKey
from layoutlab.plan.request import Request
from layoutlab.readers.feeds import GivenFeeds, read_feeds
from layoutlab.runtimes.budget import Budget
from layoutlab.runtimes.runtime import Settings, Task
from layoutlab.support.errors import LayoutLabError
from layoutlab.tensor.spelling import Spelling
from layoutlab.timing.tuning import search
from layoutlab.timing.tuning.outcome import Tuning
from layoutlab.view.describe.runs import tuning as tuning_text
from layoutlab.view.document import Block, to_html
from layoutlab.view.findings import Known, Names, sheets
from layoutlab.view.hosts.report import report_html

if TYPE_CHECKING:
    import pandas as pd


class TunedPlan(Plan):
    """The fastest plan that `tune` found, with the trials that chose it."""

    def __init__(self, tuning: Tuning) -> None:
        super().__init__(tuning.result)
        self._tuning = tuning

    @property
    def trials(self) -> pd.DataFrame:
        """A row for each candidate: its bytes, time and spread, or the `reason` why it has none."""
        import pandas as pd

        columns = tuning_text.TRIAL_COLUMNS
        return pd.DataFrame(tuning_text.trial_records(self._tuning), columns=list(columns), dtype=object).astype(
            columns
        )

    def _report(self) -> str:
        return report_html(self._result, tuning=self._tuning)

    def __reduce__(self) -> tuple[object, ...]:
        return TunedPlan, (self._tuning,)

    def _repr_html_(self) -> str:
        sheet, candidates = tuning_text.tuning_sheet(self._tuning), tuning_text.candidates_sheet(self._tuning)
        return to_html(*sheets.as_html(sheet, self._known, candidates))

    def _text(self, names: Names) -> list[Block]:
        return sheets.as_text(tuning_text.tuning_sheet(self._tuning), replace(self._known, names=names))

    @cached_property
    def _known(self) -> Known:
        return Known(self._result, tuning=self._tuning)


def tune(
    graph: Graph | Plan,
    target: str | os.PathLike[str] | None = None,
    feeds: GivenFeeds | None = None,
    threads: int | None = None,
    seconds: float = 120,
    *,
    pins: Mapping[PinKey, Spelling] | None = None,
) -> TunedPlan:
    """Find the layouts that make a model fastest on this machine, as a plan that `rewrite` writes.

    It raises if no candidate could be compared with the model as written.

    Args:
        graph: What `load` returned; or a plan, whose target and pins then hold.
        target: `"torch"` for a PyTorch program and `"onnxruntime"` for an ONNX model, which are the defaults;
            or `"xnnpack"`.
        feeds: Real inputs by name, or the path of an `.npz`. By default the traced example, or else random ones.
        threads: How many threads a kernel may use. By default the runtime decides.
        seconds: The most time to take. It ends sooner once the answer is clear.
        pins: Layouts to hold, as for `assign`. Converting an input is timed too, unless it is pinned.
    """
    if isinstance(graph, Plan):
        typed, saved = graph._result.graph.unplanned, graph._result.request
    elif isinstance(graph, Graph):
        typed, saved = graph._typed, None
    else:
        raise LayoutLabError(f"`tune` takes a graph or a plan, not a {type(graph).__name__}. Get one with `load`.")
    return tune_request(typed, request_for(typed, target, pins=pins, saved=saved), feeds, threads, seconds)


def tune_request(
    graph: TypedGraph, request: Request, feeds: GivenFeeds | None, threads: int | None, seconds: float
) -> TunedPlan:
    """Tune a request that has not been solved, since on an observed target solving is a run, with no budget."""
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or not isfinite(seconds) or seconds <= 0:
        raise LayoutLabError(f"`seconds` is a number above 0, not {seconds!r}.")
    settings = Settings(read_feeds(graph, feeds), checked_threads(threads))
    with progress_shown():
        return TunedPlan(search.tune(Task(graph, request, settings, Budget(float(seconds)))))
