"""Just enough of the FlatBuffers wire format to read tables by slot number, with every access bounds-checked."""

from __future__ import annotations

import mmap
import struct
from dataclasses import dataclass
from typing import Any, TypeAlias

Buffer: TypeAlias = bytes | mmap.mmap


@dataclass(frozen=True)
class Table:
    """One table of a FlatBuffer. A read past the end of the data raises `struct.error`."""

    data: Buffer
    position: int

    @classmethod
    def root(cls, data: Buffer) -> Table:
        return cls(data, struct.unpack_from("<I", data)[0])

    def number(self, slot: int, code: str) -> Any:
        """Read a numeric field. `code` is a `struct` format. An absent field is 0."""
        place = self._field(slot)
        return 0 if place is None else self._read(code, place)

    def table(self, slot: int) -> Table | None:
        place = self._field(slot)
        return None if place is None else Table(self.data, self._follow(place))

    def numbers(self, slot: int, code: str) -> tuple[Any, ...]:
        start, count = self._vector(slot)
        return struct.unpack_from(f"<{count}{code}", self.data, start)

    def tables(self, slot: int) -> list[Table]:
        start = self._vector(slot)[0]
        return [Table(self.data, start + 4 * index + step) for index, step in enumerate(self.numbers(slot, "I"))]

    def text(self, slot: int) -> str:
        return bytes(self.numbers(slot, "B")).decode(errors="backslashreplace")

    def _read(self, code: str, place: int) -> Any:
        if place < 0:
            raise struct.error(f"an offset leads to byte {place}")
        return struct.unpack_from(f"<{code}", self.data, place)[0]

    def _field(self, slot: int) -> int | None:
        layout = self.position - self._read("i", self.position)
        entry = 4 + 2 * slot
        step = self._read("H", layout + entry) if entry < self._read("H", layout) else 0
        return self.position + step if step else None

    def _follow(self, place: int) -> int:
        return place + int(self._read("I", place))

    def _vector(self, slot: int) -> tuple[int, int]:
        place = self._field(slot)
        return (0, 0) if place is None else (self._follow(place) + 4, self._read("I", self._follow(place)))
