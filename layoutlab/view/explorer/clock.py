"""What one explorer has timed."""

from collections import deque
from typing import Any

from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds
from layoutlab.support.errors import MeasureError
from layoutlab.timing import runtimes
from layoutlab.timing.measurement import Measurement
from layoutlab.view.explorer.session import Session
from layoutlab.view.explorer.timed import measured_state

_MOST_KEPT = 24


class Clock:
    """The measurements of a session's plans. Each is shown again whenever its plan is, as after an undo.

    All are taken with the same threads, and with the same feeds while the sizes stay those of the first plan.
    """

    def __init__(self, session: Session, first: Measurement | None = None) -> None:
        self._session, self._first = session, session.now.shown.request
        self._feeds, self._threads = (first.feeds, first.asked_threads) if first else (None, None)
        self._kept = deque([first] if first and first.times else [], maxlen=_MOST_KEPT)

    @property
    def measurement(self) -> Measurement | None:
        """The latest of the plan that is shown."""
        request = self._session.now.shown.request
        return next((each for each in reversed(self._kept) if each.result.request == request), None)

    def state(self) -> dict[str, Any] | None:
        """None for a model that no runtime is asked about."""
        now, measurement = self._session.now, self.measurement
        if not runtimes.has_runtime(now.shown.graph.program):
            return None
        return {
            "measured": measurement and measured_state(measurement, now.scene),
            "isTimed": bool(self._kept),
            "canRace": runtimes.can_race(now.shown),
        }

    def measure(self) -> str:
        shown = self._session.now.shown
        if reason := runtimes.why_not_runnable(shown):
            raise MeasureError(reason)
        self._kept.append(runtimes.measure(shown, self._feeds_for(shown.request), self._threads))
        return ""

    def race(self, offered: Result) -> dict[str, Any]:
        shown = self._session.now.shown
        speedup = runtimes.speedup(offered, shown, self._feeds_for(shown.request), self._threads)
        return {"text": str(speedup), "isFaster": speedup.is_faster, "isSlower": speedup.is_slower}

    def _feeds_for(self, request: Request) -> Feeds | None:
        return self._feeds if (request.dims, request.shapes) == (self._first.dims, self._first.shapes) else None
