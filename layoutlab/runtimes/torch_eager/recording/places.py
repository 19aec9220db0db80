"""Turning the log of lines into the places of a trace."""

import linecache
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from types import CodeType
from typing import Any

from layoutlab.graph.origins import file_label, without_home
from layoutlab.graph.quotes import Quote, quotes_of_code
from layoutlab.runtimes.torch_eager.recording.lines import Entry, ThreadLog
from layoutlab.runtimes.torch_eager.recording.modules import Modules
from layoutlab.trace.events import NOWHERE, Frame, Place, Region
from layoutlab.trace.names import owner_of, short_names

_LONGEST_TEXT = 160


class Places:
    """Answers where a thread was at a time. The trace began at `first_tick`, and a second has `rate` ticks."""

    def __init__(self, logs: Sequence[ThreadLog], modules: Modules, first_tick: float, rate: float) -> None:
        self.logs, self._modules, self._first_tick, self._rate = logs, modules, first_tick, rate
        self._by_entry: dict[int, Place] = {id(None): NOWHERE}
        self._by_value: dict[tuple[Place, int, Any], Place] = {}
        self._frames: dict[tuple[int, int], Frame] = {}
        files = {entry[1].co_filename for log in logs for entry in log.entries if entry and entry[1]}
        self._files = short_names(set(map(file_label, files)))
        self._codes: dict[Frame, CodeType] = {}

    def _to_seconds(self, tick: int) -> float:
        return (tick - self._first_tick) / self._rate

    def entry_at(self, log: ThreadLog, seconds: float) -> Entry:
        index = bisect_right(log.starts, self._first_tick + seconds * self._rate)
        return log.entries[index - 1] if index else None

    def failures(self, log: ThreadLog) -> list[tuple[float, float]]:
        """When each line began that an op's exception ended, and when that was raised."""
        return [(self._to_seconds(begun), self._to_seconds(ended)) for begun, ended in log.failures]

    def place_of(self, entry: Entry) -> Place:
        unknown = []
        while entry and id(entry) not in self._by_entry:
            unknown.append(entry)
            entry = entry[0]
        place = self._by_entry[id(entry)]
        for each in reversed(unknown):
            key = place, id(each[1]), each[2]
            if (inner := self._by_value.get(key)) is None:
                inner = self._by_value[key] = self._inside(place, each[1], each[2])
            place = self._by_entry[id(each)] = inner
        return place

    def _inside(self, outer: Place, code: CodeType | None, detail: Any) -> Place:
        if code is None:
            is_helper = outer.modules and detail.root is detail and detail.size == 1  # no model holds it
            path = outer.modules[-1] if is_helper else self._modules.path_of(detail)
            return Place(outer.frames, (*outer.modules, path), (*outer.module_types, detail.type))
        if (frame := self._frames.get((id(code), detail))) is None:
            path, line = code.co_filename, detail or code.co_firstlineno
            file = self._name_of(file_label(path))
            text = without_home(linecache.getline(path, line).strip()[:_LONGEST_TEXT])
            frame = self._frames[id(code), detail] = Frame(file, line, code.co_name, owner_of(path), text)
            self._codes[frame] = code
        return Place((*outer.frames, frame), outer.modules, outer.module_types)

    def _name_of(self, file: str) -> str:
        return self._files.get(file) or short_names([file])[file]

    def quotes(self, places: Iterable[Place]) -> list[Quote]:
        """The functions that hold the lines of these places."""
        frames = {frame: None for place in places for frame in (place.own_line, place.line) if frame}
        users = {frame.file for frame in frames if frame.owner == "user"}
        quotes = quotes_of_code((self._codes[frame], frame.line) for frame in frames)
        return [each._replace(file=(file := self._name_of(each.file)), is_library=file not in users) for each in quotes]

    def passes(self) -> Iterator[Region]:
        """Each call of a module that no other module made."""
        for log in self.logs:
            outermost: dict[int, Entry] = {id(None): None}
            current, begun = None, 0
            for tick, entry in (*zip(log.starts, log.entries, strict=False), (log.starts[-1], None)):
                if (call := _outermost_module(entry, outermost)) is not current:
                    if current:
                        start = self._to_seconds(begun)
                        yield Region("pass", current[2].type, start, self._to_seconds(tick) - start)
                    current, begun = call, tick


def _outermost_module(entry: Entry, known: dict[int, Entry]) -> Entry:
    unknown = []
    while entry and id(entry) not in known:
        unknown.append(entry)
        entry = entry[0]
    found = known[id(entry)]
    for each in reversed(unknown):
        found = known[id(each)] = found or (each if each[1] is None else None)
    return found
