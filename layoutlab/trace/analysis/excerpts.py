"""The part of a long recording that is drawn."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import accumulate, pairwise

from msgspec.structs import replace

from layoutlab.support.wording import counted
from layoutlab.trace.events import Call, Place, Trace

# In calls. Past the first, repeated steps are left out; past the second, repeated layers and turns of loops too.
_DRAWN_WHOLE, _LONG = 3000, 10_000
_DRAWN_OF_LONG, _MOST_DRAWN = 600, 10_000


def excerpt(trace: Trace) -> tuple[Trace, str | None]:
    """A long trace without what repeats, and a note that says so. A short one stays whole."""
    calls = trace.calls
    if len(calls) <= _DRAWN_WHOLE:
        return trace, None
    steps, repeated = _distinct_steps(trace)
    kept = [call for step in steps for call in step]
    parts = [f"{counted(repeated, 'step')} that repeat an earlier one"] * (repeated > 0)
    if len(calls) > _LONG and len(first := _first_turns(steps)) < len(kept):
        kept = first
        parts.append("the later layers and turns of each loop")
    parts += [f"all but its first {_MOST_DRAWN:,} ops"] * (len(kept) > _MOST_DRAWN)
    if not parts:
        return trace, None
    note = (
        f"The drawing and the strategies' totals have {min(len(kept), _MOST_DRAWN):,} of the run's {len(calls):,} ops, "
        f"and leave out {', and '.join(parts)}. The findings and the code's margin cover the whole run."
    )
    return replace(trace, calls=kept[:_MOST_DRAWN]), note


def _distinct_steps(trace: Trace) -> tuple[list[Sequence[Call]], int]:
    """The steps that repeat no earlier one, and how many others there are.

    A step runs from one pass through an outermost module to the next, so it has any backward pass and optimiser.
    Of one that repeats, only the calls from a line that none has made yet are kept, as are those after a loop.
    """
    calls = trace.calls
    passes = (region.start for region in trace.regions if region.kind == "pass")
    cuts = sorted({0, len(calls), *(bisect_left(calls, start, key=lambda call: call.op.start) for start in passes)})
    steps, known, places = list[Sequence[Call]](), set[tuple[str, ...]](), set[Place]()
    for start, stop in pairwise(cuts):
        step = calls[start:stop]
        ops = tuple([call.op.name for call in step if call.place.modules])
        steps.append([call for call in step if call.place not in places] if ops in known else step)
        known.add(ops)
        places.update(call.place for call in steps[-1])
    return steps, len(steps) - len(known)


def _first_turns(steps: Sequence[Sequence[Call]]) -> list[Call]:
    """The first calls of each op from each stack: as many as fit, and at least one. If it can, it does so by step."""
    stacks, numbers = dict[Hashable, int](), dict[Place, int]()
    calls, keys = list[Call](), list[tuple[int, Hashable]]()
    for index, step in enumerate(steps):
        for call in step:
            if (number := numbers.get(place := call.place)) is None:
                number = numbers[place] = stacks.setdefault((place.frames, place.module_types), len(stacks))
            keys.append((index, (number, call.op.name, call.backward)))
        calls += step
    is_by_step = len(set(keys)) <= _DRAWN_OF_LONG
    seen, turns = Counter[Hashable](), []
    for key in keys if is_by_step else [key for _, key in keys]:
        turns.append(seen[key])
        seen[key] += 1
    sizes = accumulate(count for _, count in sorted(Counter(turns).items()))
    most = max(1, sum(size <= _DRAWN_OF_LONG for size in sizes))
    return [call for call, turn in zip(calls, turns, strict=True) if turn < most]
