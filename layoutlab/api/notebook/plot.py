"""Charts of plans and rankings."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from layoutlab.api.plan import Plan
from layoutlab.support.errors import LayoutLabError, suggestion

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


def plot(subject: Plan | Sequence[Plan] | pd.DataFrame, kind: str | None = None, *, ax: Axes | None = None) -> Axes:
    """A matplotlib chart.

    Args:
        subject: A plan; several plans, to set side by side; or the table from `rank_configs`, for cost against runtime.
        kind: For one plan: its copies by `"module"` (the default) or by `"cause"`, or its `"padding"`.
        ax: Where to draw. By default in a new figure.
    """
    from layoutlab.view import plots

    if isinstance(subject, Plan):
        kinds = {"module": plots.by_module, "cause": plots.by_cause, "padding": plots.padding}
        chosen = str(kind or "module").strip().lower()
        if chosen not in kinds:
            raise LayoutLabError(f"There is no plot by {kind!r}.{suggestion(chosen, kinds)} Use {', '.join(kinds)}.")
        return kinds[chosen](subject._result, ax)
    if kind is not None:
        raise LayoutLabError("`kind` goes with a single plan.")
    if isinstance(subject, Sequence):
        if subject and all(isinstance(plan, Plan) for plan in subject):
            return plots.side_by_side([plan._result for plan in subject], ax)
    elif {"cost", "runtime_ns"} <= set(getattr(subject, "columns", ())):
        return plots.cost_against_runtime(subject, ax)
    raise LayoutLabError("`plot` takes a plan, a list of plans, or the table from `rank_configs`.")
