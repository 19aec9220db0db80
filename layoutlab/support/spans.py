"""Sentences whose parts have types, so that no code has to parse one to find a name or a piece of code."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True, slots=True)
class Name:
    """The name of a node or a tensor. Plain text quotes it, and a page links it to the drawing."""

    name: str

    def __str__(self) -> str:
        return repr(self.name)


@dataclass(frozen=True, slots=True)
class Code:
    """Something to type. Plain text puts it in backticks."""

    code: str

    def __str__(self) -> str:
        return f"`{self.code}`"


Span: TypeAlias = str | Name | Code


class Text:
    """A run of spans: `Text("copy before ", Name(node), ", ", size)`. A `Text` among the parts adds its own spans."""

    __slots__ = ("spans",)

    def __init__(self, *parts: Span | Text) -> None:
        self.spans: tuple[Span, ...] = tuple(
            span for part in parts for span in (part.spans if isinstance(part, Text) else (part,)) if span
        )

    def __str__(self) -> str:
        return "".join(map(str, self.spans))

    def __repr__(self) -> str:
        return f"Text({', '.join(map(repr, self.spans))})"

    def __bool__(self) -> bool:
        return bool(self.spans)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Text) and self.spans == other.spans

    def __hash__(self) -> int:
        return hash(self.spans)


Inline: TypeAlias = Span | Text


def spans_of(inline: Inline) -> tuple[Span, ...]:
    return inline.spans if isinstance(inline, Text) else (inline,)
