"""Tuning under the user's pins: every candidate holds them, and every speed-up is over the model without them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from layoutlab.runtimes.runtime import Candidate, Runtime, Search, Task
from layoutlab.runtimes.sessions import AS_PINNED, AS_WRITTEN, Entry
from layoutlab.support.benchmark import Speedup
from layoutlab.support.spans import Text
from layoutlab.timing.selection import Selection


@contextmanager
def search_beside_unpinned(runtime: Runtime, task: Task) -> Iterator[Search]:
    """Search as the runtime does. With pins, its first candidate is `AS_PINNED`, and the model as written is added."""
    with runtime.search(task) as search:
        if not task.request.pins:
            yield search
            return
        unpinned = runtime.plan(task.graph, replace(task.request, pins={}), task.settings)
        with runtime.prepare(unpinned, task.settings, search.form) as prepared:
            assert prepared.executable is not None
            first, *others = (
                each._replace(name=_renamed(each.name), baseline=_renamed(each.baseline)) for each in search.entries
            )
            written = Entry(AS_WRITTEN, prepared.executable, 0, AS_PINNED, is_compared=False, may_win=False)
            candidates = [Candidate(AS_WRITTEN, unpinned), *map(_under_pins, search.candidates)]
            yield replace(search, candidates=candidates, entries=[first, written, *others])


def over_unpinned(selection: Selection) -> Selection:
    """Restate the speed-ups over the model as written, if they are over the pinned one and both ran."""
    written = selection.standings.get(AS_WRITTEN)
    if selection.baseline != AS_PINNED or written is None:
        return selection
    standings = {
        name: each._replace(speedup=_divided(each.speedup, written.speedup), baseline=AS_WRITTEN)
        for name, each in selection.standings.items()
        if name == AS_PINNED or name != each.baseline
    }
    standings[AS_WRITTEN] = standings[AS_WRITTEN]._replace(speedup=selection.standings[AS_PINNED].speedup)
    return replace(selection, baseline=AS_WRITTEN, standings=standings)


def _renamed(name: str) -> str:
    return AS_PINNED if name == AS_WRITTEN else name


def _under_pins(candidate: Candidate) -> Candidate:
    advice = Text("keep your pins", *((", and ", candidate.advice) if candidate.advice else ()))
    same_as = candidate.same_as and _renamed(candidate.same_as)
    return replace(candidate, name=_renamed(candidate.name), advice=advice, same_as=same_as)


def _divided(one: Speedup, other: Speedup) -> Speedup:
    """Divide two speed-ups over one baseline. The interval is the widest that theirs allow."""
    if one.low is None or one.high is None or other.low is None or other.high is None:
        return Speedup(one.ratio / other.ratio, None, None)
    return Speedup(one.ratio / other.ratio, one.low / other.high, one.high / other.low)
