"""The part of a long recording that is drawn."""

from bisect import bisect_left
from itertools import pairwise

from msgspec.structs import replace

from layoutlab.support.wording import counted
from layoutlab.trace.events import Trace

_DRAWN_WHOLE, _MOST_DRAWN = 3000, 10_000  # calls


def excerpt(trace: Trace) -> tuple[Trace, str | None]:
    """A long trace without the steps that repeat an earlier one, and a note that says so. A short one stays whole.

    A step runs from one pass through an outermost module to the next, so it has any backward pass and optimiser.
    """
    calls = trace.calls
    if len(calls) <= _DRAWN_WHOLE:
        return trace, None
    passes = (region.start for region in trace.regions if region.kind == "pass")
    cuts = sorted({0, len(calls), *(bisect_left(calls, start, key=lambda call: call.op.start) for start in passes)})
    steps: dict[tuple[str, ...], slice] = {}
    for start, stop in pairwise(cuts):
        steps.setdefault(tuple([call.op.name for call in calls[start:stop] if call.place.modules]), slice(start, stop))
    kept = [call for step in steps.values() for call in calls[step]]
    parts = [f"{counted(len(cuts) - 1 - len(steps), 'step')} that repeat an earlier one"] * (len(kept) < len(calls))
    parts += [f"all but its first {_MOST_DRAWN:,} ops"] * (len(kept) > _MOST_DRAWN)
    if not parts:
        return trace, None
    note = f"The drawing and its totals leave out {', and '.join(parts)}. The findings cover the whole run."
    return replace(trace, calls=kept[:_MOST_DRAWN]), note
