"""What one explorer has timed."""

from collections import deque
from dataclasses import replace
from typing import Any

from layoutlab.cost.time import Stopwatch
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.runtimes.budget import Budget
from layoutlab.runtimes.prediction import predicted_seconds
from layoutlab.runtimes.registry import runtimes_of
from layoutlab.runtimes.runtime import Settings, Task
from layoutlab.support.errors import MeasureError
from layoutlab.support.spans import sentence
from layoutlab.timing import measuring
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.tuning import search
from layoutlab.timing.tuning.outcome import Tuning
from layoutlab.view.describe.runs import timing_text
from layoutlab.view.explorer.session import Session
from layoutlab.view.explorer.timed import fastest_state, measured_state

_MOST_KEPT = 24
_SECONDS_TO_TUNE = 120
_LEAST_PREDICTED = 0.005  # a smaller change would read as 1.00 times as fast


class Clock:
    """The measurements of a session's plans. Each is shown again whenever its plan is, as after an undo.

    All are taken with the same threads, and with the same feeds while the sizes stay those of the first plan.
    """

    def __init__(self, session: Session, first: Measurement | None = None, tuning: Tuning | None = None) -> None:
        self._session, self._first = session, session.now.shown.request
        start = first or tuning
        self._settings = start.settings if start else Settings()
        self._tunings = deque([tuning] if tuning else [], maxlen=_MOST_KEPT)
        self._stopwatches: dict[Request, Stopwatch | None] = {}  # only the latest, since each holds the model
        if tuning and tuning.stopwatch is not None:
            self._stopwatches = {_unedited(tuning.result.request): tuning.stopwatch}
        self._kept = deque([first] if first and first.times else [], maxlen=_MOST_KEPT)

    @property
    def measurement(self) -> Measurement | None:
        """The latest measurement of the plan that is shown."""
        return self.measurement_of(self._session.now.shown)

    def measurement_of(self, result: Result) -> Measurement | None:
        return next((each for each in reversed(self._kept) if each.asked.request == result.request), None)

    @property
    def tuning(self) -> Tuning | None:
        """The latest tuning under the pins and sizes that are shown."""
        asked = search.as_written(self._session.now.shown.graph, self._session.now.shown.request)
        return next((each for each in reversed(self._tunings) if each.is_for(asked)), None)

    @property
    def shown_tuning(self) -> Tuning | None:
        """That tuning, if its winner is the plan that is shown."""
        tuning = self.tuning
        return tuning if tuning and tuning.result.request == self._session.now.shown.request else None

    def state(self) -> dict[str, Any] | None:
        """Give what the script shows of time. None for a model that no runtime is asked about."""
        now, measurement, tuning = self._session.now, self.measurement, self.tuning
        if not runtimes_of(now.shown.graph.program):
            return None
        return {
            "measured": measurement and measured_state(measurement, now.scene),
            "fastest": tuning and fastest_state(tuning, now.shown),
            "isTimed": bool(self._kept or self._tunings),
            "predicts": search.prices_kernels(now.shown),
            "canTune": search.can_tune(now.shown.graph, now.shown.request),
            "canMeasure": bool(now.shown.graph.program.source or now.shown.graph.program.path),
            "canBenchmark": measuring.can_compare(now.shown),
        }

    def measure(self) -> str:
        """Time the plan, on the target that shows what really runs, so that all on the screen is of that run."""
        shown = result = self._session.now.shown
        if reason := measuring.why_not_runnable(shown):
            raise MeasureError(reason)
        settings, request = self._settings_for(shown.request), measuring.as_run(shown.graph, shown.request)
        if request != shown.request:
            result = measuring.plan_for_run(shown.graph.unplanned, request, settings)
        measurement = measuring.measure(result, settings)
        message = "" if result is shown else self._show(result)
        self._kept.append(measurement)
        # Without a profile the drawing stays as it is, and a node's panel may cover the findings.
        return message if measurement.profile else f"{message} {sentence(timing_text.lead(measurement))}".lstrip()

    def tune(self) -> str:
        shown = self._session.now.shown
        settings, budget = self._settings_for(shown.request), Budget(_SECONDS_TO_TUNE)
        tuning = search.tune(Task(shown.graph.unplanned, shown.request, settings, budget))
        message = self._show(tuning.result)
        self._tunings.append(replace(tuning, stopwatch=None))
        if tuning.stopwatch is not None:
            self._stopwatches = {_unedited(shown.request): tuning.stopwatch}
        return message

    def show_fastest(self) -> str:
        return "" if self.tuning is None else self._show(self.tuning.result)

    def _show(self, result: Result) -> str:
        old, new = self._session.now.shown.target.name, result.target.name
        self._session.show(result)
        if old == new:
            return ""
        return f"The target is now {new}: its copies are those that really run, where {old} models the file's own."

    def predict(self, offered: Result) -> dict[str, Any]:
        """Predict how many times as fast the kernels would be. Only those in a layout not timed yet are run."""
        shown = self._session.without(offered)
        if (key := _unedited(shown.request)) not in self._stopwatches:
            self._stopwatches = {key: search.stopwatch_for(shown, self._settings_for(key))}
        if (stopwatch := self._stopwatches[key]) is None:
            return {"text": "no prediction"}
        before, after = (predicted_seconds(each, stopwatch) for each in (shown, offered))
        if not before or not after:
            return {"text": "no prediction"}
        if abs((ratio := before / after) - 1) < _LEAST_PREDICTED:
            return {"text": "predicted: no difference"}
        return {"text": f"predicted: {ratio:.2f} times as fast", "isFaster": ratio > 1, "isSlower": ratio < 1}

    def benchmark(self, offered: Result) -> dict[str, Any]:
        shown = self._session.without(offered)
        speedup = measuring.speedup(offered, shown, self._settings_for(shown.request))
        return {"text": f"measured: {speedup}", "isFaster": speedup.is_faster, "isSlower": speedup.is_slower}

    def _settings_for(self, request: Request) -> Settings:
        has_first_sizes = (request.dims, request.shapes) == (self._first.dims, self._first.shapes)
        return self._settings if has_first_sizes else self._settings._replace(feeds=None)


def _unedited(request: Request) -> Request:
    return Request(request.target, "current", dims=request.dims, shapes=request.shapes)
