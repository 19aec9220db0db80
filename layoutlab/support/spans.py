"""Sentences whose parts have types, so that no code has to parse one to find a name or a piece of code."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias


@dataclass(frozen=True, slots=True)
class Name:
    """The name of a node or a tensor. Plain text quotes it, and a page links it to the drawing."""

    name: str
    label: str = ""  # a shorter spelling to show

    def __str__(self) -> str:
        return repr(self.label or self.name)


@dataclass(frozen=True, slots=True)
class Code:
    """Something to type. Plain text puts it in backticks."""

    code: str

    def __str__(self) -> str:
        return f"`{self.code}`"


@dataclass(frozen=True, slots=True)
class Strong:
    """A figure that a page sets in bold, and colours as a gain or a cost."""

    text: str
    tone: Literal["", "better", "worse"] = ""

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class Link:
    """A pointer into the explorer: to the node or tensor `name`, in the plan `plan`. Plain text leaves it out."""

    label: str
    name: str | None = None
    plan: Literal["own", "optimal", "unpinned"] = "own"

    def __str__(self) -> str:
        return ""


Span: TypeAlias = str | Name | Code | Strong | Link


class Text:
    """A run of spans: `Text("copy before ", Name(node), ", ", size)`. A `Text` among the parts adds its own spans."""

    __slots__ = ("spans",)
    spans: tuple[Span, ...]

    def __init__(self, *parts: Span | Text) -> None:
        spans: list[Span] = []
        for part in parts:  # a plain loop, since one edit builds thousands
            if isinstance(part, Text):
                spans += part.spans
            elif part:
                spans.append(part)
        self.spans = tuple(spans)

    def __str__(self) -> str:
        return "".join([span if type(span) is str else str(span) for span in self.spans])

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


def joined(separator: str, parts: Iterable[Inline]) -> Text:
    """`str.join` for sentences. Empty parts are left out."""
    return Text(*[each for part in parts if part for each in (separator, part)][1:])


def listed_spans(items: Sequence[Inline], most: int = 4) -> Text:
    """`wording.listed` for sentences: `a`, `a and b`, `a, b, c and 5 more`."""
    shown = [*items[: most - 1], f"{len(items) - most + 1} more"] if len(items) > most else items
    parts = [each for item in shown for each in (", ", item)]
    if len(shown) > 1:
        parts[-2] = " and "
    return Text(*parts[1:])


def capitalized(phrase: Inline) -> Text:
    """The phrase with a capital. A name or a piece of code at its start keeps its spelling."""
    spans = list(spans_of(phrase))
    if spans and isinstance(spans[0], str):
        spans[0] = spans[0][:1].upper() + spans[0][1:]
    return Text(*spans)


def sentence(phrase: Inline) -> Text:
    """The phrase with a capital and a full stop."""
    return Text(capitalized(phrase), "" if not phrase or str(phrase).endswith(".") else ".")
