"""What one explorer has timed."""

from collections import deque
from dataclasses import replace
from typing import Any

from layoutlab.cost.time import Stopwatch
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.support.errors import MeasureError
from layoutlab.timing import runtimes
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.tuning import tuners
from layoutlab.timing.tuning.budget import Budget
from layoutlab.timing.tuning.outcome import Task, Tuning
from layoutlab.timing.tuning.prediction import predicted_seconds
from layoutlab.view.explorer.session import Session
from layoutlab.view.explorer.timed import fastest_state, measured_state

_MOST_KEPT = 24
_SECONDS_TO_TUNE = 120


class Clock:
    """The measurements of a session's plans. Each is shown again whenever its plan is, as after an undo.

    All are taken with the same threads, and with the same feeds while the sizes stay those of the first plan.
    """

    def __init__(self, session: Session, first: Measurement | None = None, tuning: Tuning | None = None) -> None:
        self._session, self._first = session, session.now.shown.request
        start = first or tuning
        self._feeds, self._threads = (start.feeds, start.asked_threads) if start else (None, None)
        self._tunings = deque([tuning] if tuning else [], maxlen=_MOST_KEPT)
        self._stopwatches: dict[Request, Stopwatch | None] = {}  # only the latest, since each holds the model
        if tuning and tuning.stopwatch is not None:
            self._stopwatches = {_unedited(tuning.result.request): tuning.stopwatch}
        self._kept = deque([first] if first and first.times else [], maxlen=_MOST_KEPT)

    @property
    def measurement(self) -> Measurement | None:
        """The latest of the plan that is shown."""
        request = self._session.now.shown.request
        return next((each for each in reversed(self._kept) if each.result.request == request), None)

    @property
    def tuning(self) -> Tuning | None:
        """The latest under the pins and sizes that are shown."""
        asked = tuners.as_written(self._session.now.shown.request)
        return next((each for each in reversed(self._tunings) if each.is_for(asked)), None)

    def state(self) -> dict[str, Any] | None:
        """None for a model that no runtime is asked about."""
        now, measurement, tuning = self._session.now, self.measurement, self.tuning
        if not runtimes.has_runtime(now.shown.graph.program):
            return None
        return {
            "measured": measurement and measured_state(measurement, now.scene),
            "fastest": tuning and fastest_state(tuning, now.shown),
            "isTimed": bool(self._kept or self._tunings),
            "predicts": tuners.prices_kernels(now.shown),
            "canTune": tuners.can_tune(now.shown),
            "canRace": runtimes.can_race(now.shown),
        }

    def measure(self) -> str:
        shown = self._session.now.shown
        if reason := runtimes.why_not_runnable(shown):
            raise MeasureError(reason)
        self._kept.append(runtimes.measure(shown, self._feeds_for(shown.request), self._threads))
        return ""

    def tune(self) -> str:
        shown = self._session.now.shown
        feeds, budget = self._feeds_for(shown.request), Budget(_SECONDS_TO_TUNE)
        tuning = tuners.tune(Task(shown.graph.unplanned, shown.request, feeds, self._threads, budget))
        self._session.show(tuning.result)
        self._tunings.append(replace(tuning, stopwatch=None))
        if tuning.stopwatch is not None:
            self._stopwatches = {_unedited(shown.request): tuning.stopwatch}
        return ""

    def show_fastest(self) -> str:
        return "" if self.tuning is None else self._session.show(self.tuning.result)

    def predict(self, offered: Result) -> dict[str, Any]:
        """The change in the kernels' time. Only kernels in a layout that has not been timed yet are run."""
        shown = self._session.without(offered)
        if (key := _unedited(shown.request)) not in self._stopwatches:
            self._stopwatches = {key: tuners.stopwatch_for(shown, self._feeds_for(key), self._threads)}
        if (stopwatch := self._stopwatches[key]) is None:
            return {"seconds": None}
        before, after = (predicted_seconds(each, stopwatch) for each in (shown, offered))
        if not before or after is None:
            return {"seconds": None}
        return {"seconds": after - before, "share": after / before - 1}

    def race(self, offered: Result) -> dict[str, Any]:
        shown = self._session.without(offered)
        speedup = runtimes.speedup(offered, shown, self._feeds_for(shown.request), self._threads)
        return {"text": str(speedup), "isFaster": speedup.is_faster, "isSlower": speedup.is_slower}

    def _feeds_for(self, request: Request) -> runtimes.OptionalFeeds:
        return self._feeds if (request.dims, request.shapes) == (self._first.dims, self._first.shapes) else None


def _unedited(request: Request) -> Request:
    return Request(request.target, "current", dims=request.dims, shapes=request.shapes)
