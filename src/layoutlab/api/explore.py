"""Opening the explorer."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from layoutlab.api.graph import Graph, load
from layoutlab.api.loading import load_plan
from layoutlab.api.plan import Plan, assign
from layoutlab.errors import LayoutLabError
from layoutlab.readers.saved import is_saved_plan

if TYPE_CHECKING:
    from layoutlab.api.explorer import Explorer

_LEAST_HEIGHT = 360


def explore(source: object, *, height: int = 680) -> Explorer:
    """A notebook widget for a plan, a graph, or anything that `load` takes. Its `.plan` follows the user's edits."""
    from layoutlab.api.explorer import Explorer

    if not isinstance(height, int) or height < _LEAST_HEIGHT:
        raise LayoutLabError(f"`height` is in pixels, and at least {_LEAST_HEIGHT}; {height!r} will not do.")
    if isinstance(source, str | os.PathLike) and is_saved_plan(Path(source).expanduser()):
        source = load_plan(source)
    plan = source if isinstance(source, Plan) else assign(source if isinstance(source, Graph) else load(source))
    return Explorer(plan._result, height)
