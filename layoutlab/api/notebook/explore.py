"""Opening the explorer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from layoutlab.api.loading import plan_from
from layoutlab.api.timings.measured import MeasuredTiming
from layoutlab.api.timings.opening import timing_or
from layoutlab.api.timings.timing import Timing
from layoutlab.api.timings.traced import TracedTiming
from layoutlab.api.tuning import TunedPlan
from layoutlab.api.waiting import progress_shown
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.gc import collector_paused
from layoutlab.view.drawing.graphviz import worker_waiting

if TYPE_CHECKING:
    from layoutlab.api.notebook.explorer import Explorer, FindingsExplorer

_LEAST_HEIGHT = 360


@collector_paused()
def explore(source: object, *, height: int = 720, model: object = None) -> Explorer | FindingsExplorer:
    """A notebook widget for a plan, a timing, a graph, or whatever `load` or `measure` opens.

    Its `.plan` follows the edits. `model` is the ONNX model to draw a profile of ONNX Runtime on.
    """
    from layoutlab.api.notebook.explorer import Explorer, FindingsExplorer

    if not isinstance(height, int) or height < _LEAST_HEIGHT:
        raise LayoutLabError(f"`height` is in pixels, and at least {_LEAST_HEIGHT}; {height!r} will not do.")
    source = timing_or(source, model)
    with worker_waiting():
        if isinstance(source, Timing) and not isinstance(source, MeasuredTiming):
            with progress_shown():
                drawn, notes = source._drawing() if isinstance(source, TracedTiming) else (None, [])
            if drawn is None:
                return FindingsExplorer(source, notes, height)
            return Explorer(drawn.result, height, drawn, timing=source)
        if isinstance(source, MeasuredTiming):
            return Explorer(source._measurement.asked, height, source._measurement)
        return Explorer(
            plan_from(source)._result, height, tuning=source._tuning if isinstance(source, TunedPlan) else None
        )
