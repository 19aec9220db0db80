"""The Python stacks in a trace of PyTorch's profiler."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from operator import attrgetter

from layoutlab.trace.events import NOWHERE, Frame, Place, Region
from layoutlab.trace.files.torch_events import Event
from layoutlab.trace.names import owner_of, short_names

_FUNCTION = re.compile(r"(.+)\((\d{1,9})\): (.+)")
_MODULE = "nn.Module: "
_DEEPEST = 1000


class Places:
    """The places of one file, each made once."""

    def __init__(self, names: Iterable[str]) -> None:
        self._functions = {name: found for name in names if name[:2] != "<b" and (found := _FUNCTION.fullmatch(name))}
        self._files = short_names({found[1] for found in self._functions.values()})
        self._frames: dict[str, Frame] = {}
        self._inner: dict[tuple[Place, str], Place] = {}

    def inside(self, outer: Place, name: str) -> Place:
        if (place := self._inner.get((outer, name))) is None:
            place = self._inner[outer, name] = self._new(outer, name)
        return place

    def _new(self, outer: Place, name: str) -> Place:
        if len(outer.frames) + len(outer.modules) > _DEEPEST:
            return outer
        if name.startswith(_MODULE):
            module = name.removeprefix(_MODULE)
            return Place(outer.frames, (*outer.modules, module), (*outer.module_types, module.rpartition("_")[0]))
        if (frame := self._frames.get(name)) is None:
            if (found := self._functions.get(name)) is None:
                return outer
            file, line, function = found.groups()
            frame = self._frames[name] = Frame(self._files[file], int(line), function, owner_of(file), "", False)
        return Place((*outer.frames, frame), outer.modules, outer.module_types)


class Stack:
    """One thread's stack as time goes on. `passes` collects the calls of outermost modules that it has met."""

    def __init__(self, frames: list[Event], places: Places, origin: float) -> None:
        frames.sort(key=attrgetter("dur"), reverse=True)
        frames.sort(key=attrgetter("ts"))
        self.passes: list[Region] = []
        self._frames, self._starts, self._places, self._origin = frames, [each.ts for each in frames], places, origin
        self._next = 0
        self._open: list[tuple[float, Place]] = [(float("inf"), NOWHERE)]

    def at(self, time: float) -> Place:
        """The place at a time, which is no earlier than the last one asked for."""
        running = self._open
        while running[-1][0] <= time:
            running.pop()
        first, self._next = self._next, bisect_right(self._starts, time, self._next)
        place = running[-1][1]
        for frame in self._frames[first : self._next]:
            if (end := frame.ts + frame.dur) > time and frame.name[:2] != "<b":
                inner = self._places.inside(place, frame.name)
                if inner.modules and not place.modules:
                    start = (frame.ts - self._origin) / 1e6
                    self.passes.append(Region("pass", inner.module_types[0], start, frame.dur / 1e6))
                running.append((end, place := inner))
        return place
