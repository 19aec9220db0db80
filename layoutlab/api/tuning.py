"""Finding the fastest layouts on this machine."""

from __future__ import annotations

import os
from collections.abc import Mapping
from html import escape
from math import isfinite
from numbers import Real
from typing import TYPE_CHECKING

from layoutlab.api.graph import Graph
from layoutlab.api.measuring import checked_threads
from layoutlab.api.plan import Plan
from layoutlab.api.requests import request_for
from layoutlab.api.waiting import progress_shown
from layoutlab.plan.pins import PinKey
from layoutlab.readers.feeds import GivenFeeds, read_feeds
from layoutlab.support.errors import LayoutLabError
from layoutlab.tensor.spelling import Spelling
from layoutlab.timing.tuning import tuners
from layoutlab.timing.tuning.budget import Budget
from layoutlab.timing.tuning.outcome import Task, Tuning
from layoutlab.view.describe import summary, text
from layoutlab.view.describe import tuning as tuning_text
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

    def __repr__(self) -> str:
        return text.block(tuning_text.headline(self._tuning), tuning_text.facts(self._tuning))

    def _repr_html_(self) -> str:
        rows = [(label, escape(fact)) for label, fact in tuning_text.facts(self._tuning)]
        return summary.card(tuning_text.headline(self._tuning), rows)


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
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or not isfinite(seconds) or seconds <= 0:
        raise LayoutLabError(f"`seconds` is a number above 0, not {seconds!r}.")
    request = request_for(typed, target, pins=pins, saved=saved)
    task = Task(typed, request, read_feeds(typed, feeds), checked_threads(threads), Budget(float(seconds)))
    with progress_shown():
        return TunedPlan(tuners.tune(task))
