"""Opening the explorer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from layoutlab.api.loading import plan_from
from layoutlab.api.measuring import Timing
from layoutlab.api.tuning import TunedPlan
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.gc import collector_paused
from layoutlab.view.drawing.graphviz import worker_waiting

if TYPE_CHECKING:
    from layoutlab.api.notebook.explorer import Explorer

_LEAST_HEIGHT = 360


@collector_paused()
def explore(source: object, *, height: int = 720) -> Explorer:
    """A notebook widget for a plan, a timing, a graph, or whatever `load` takes. Its `.plan` follows the edits."""
    from layoutlab.api.notebook.explorer import Explorer

    if not isinstance(height, int) or height < _LEAST_HEIGHT:
        raise LayoutLabError(f"`height` is in pixels, and at least {_LEAST_HEIGHT}; {height!r} will not do.")
    with worker_waiting():
        if isinstance(source, Timing):
            return Explorer(source._measurement.result, height, source._measurement)
        return Explorer(
            plan_from(source)._result, height, tuning=source._tuning if isinstance(source, TunedPlan) else None
        )
