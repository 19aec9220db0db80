"""A cursor over MLIR text. Types and attribute values are taken whole, as text."""

import re
from collections.abc import Callable
from typing import NoReturn, TypeVar

from layoutlab.support.errors import ModelError

_Item = TypeVar("_Item")

STRING = r'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
WORD = r"[A-Za-z_][\w.$]*"
_BLANK = re.compile(r"(?:\s++|//[^\n]*+)*+")
_MARKS = re.compile(rf"{STRING}|//[^\n]*|->|[<(\[{{]|[>)\]}}]|[,\n]")


class Scanner:
    """A place in a text, which always rests after blanks and comments."""

    def __init__(self, text: str, start: int = 0) -> None:
        self.text, self.place = text, start
        self._counted, self._line = 0, 1
        self._move(start)

    @property
    def line(self) -> int:
        self._line += self.text.count("\n", self._counted, self.place)
        self._counted = self.place
        return self._line

    @property
    def at_end(self) -> bool:
        return self.place >= len(self.text)

    def fail(self, wanted: str) -> NoReturn:
        found = "the text ends: it may be cut off" if self.at_end else f"found {self._next_words()!r}"
        raise ModelError(f"line {self.line}: expected {wanted}, but {found}.")

    def sees(self, literal: str | tuple[str, ...]) -> bool:
        return self.text.startswith(literal, self.place)

    def take(self, literal: str) -> bool:
        if found := self.sees(literal):
            self._move(self.place + len(literal))
        return found

    def expect(self, literal: str) -> None:
        if not self.take(literal):
            self.fail(repr(literal))

    def match(self, pattern: str) -> str | None:
        found = re.compile(pattern).match(self.text, self.place)
        return found and self._until(found.end())

    def need(self, pattern: str, wanted: str) -> str:
        return self.match(pattern) or self.fail(wanted)

    def items(self, item: Callable[[], _Item], closer: str) -> list[_Item]:
        """Read a list with commas, whose opening bracket has been taken."""
        found: list[_Item] = []
        while not self.take(closer):
            if found and not self.take(","):
                self.fail(f"',' or {closer!r}")
            found.append(item())
        return found

    def bracketed(self) -> str:
        """Read from the bracket at the cursor to the one that closes it."""
        return self._until(self._scan(lambda mark, depth: depth == 0).end())

    def value(self, ends: str = ",") -> str:
        """Read up to one of `ends` or a closing bracket, outside all brackets of its own."""
        return self._until(self._scan(lambda mark, depth: depth < 0 or (depth == 0 and mark in ends)).start()).strip()

    def _scan(self, is_last: Callable[[str, int], bool]) -> re.Match[str]:
        depth = 0
        for mark in _MARKS.finditer(self.text, self.place):
            depth += (mark[0] in ("<", "(", "[", "{")) - (mark[0] in (">", ")", "]", "}"))
            if is_last(mark[0][:2], depth):
                return mark
        raise ModelError(f"line {self.line}: {self._next_words()!r} is never closed. The text may be cut off.")

    def _until(self, end: int) -> str:
        taken = self.text[self.place : end]
        self._move(end)
        return taken

    def _move(self, place: int) -> None:
        blank = _BLANK.match(self.text, place)
        self.place = blank.end() if blank else place

    def _next_words(self) -> str:
        return self.text[self.place : self.place + 30].partition("\n")[0]
