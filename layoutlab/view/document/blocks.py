"""The blocks that a document is made of. They say what a thing is, and each renderer decides how it looks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from layoutlab.support.spans import Inline, Strong, Text, sentence

Fact: TypeAlias = tuple[str, Inline]  # a label, and what is said under it


@dataclass(frozen=True)
class Paragraph:
    """Running text. A `lead` is the answer that a page opens with, and a `note` limits how far it can be trusted."""

    text: Inline
    role: Literal["", "lead", "muted", "advice", "note", "error"] = ""


@dataclass(frozen=True)
class Facts:
    """Labelled lines. A label may occur more than once."""

    rows: Sequence[Fact]


@dataclass(frozen=True)
class Table:
    """Rows of cells, under `columns` if it has a head. `left_out` counts the rows that are not shown."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Inline]]
    left_out: int = 0


@dataclass(frozen=True)
class CodeBlock:
    """Lines to paste, shown exactly as they are."""

    code: str


@dataclass(frozen=True)
class Card:
    """One finding: its figure, such as a size or a time, what it is, the facts about it, and any code that fixes it."""

    figure: Inline
    title: Inline
    facts: Sequence[Fact] = ()
    code: CodeBlock | None = None


@dataclass(frozen=True)
class Button:
    """Something for the explorer to do, by sending `request`. Where no kernel listens, `line` does the same."""

    label: str
    request: Mapping[str, Any]
    line: str


@dataclass(frozen=True)
class Recommendation:
    """One finding: what is at stake, its cause in one sentence, and the next step.

    It ends in code to copy or in a button. With neither there is nothing to do, and `step` says why.
    A page shows `more` on a click. `tone` tells a gain from a cost that stays, and from a failure.
    """

    figure: Inline
    cause: Inline
    step: Inline
    ending: CodeBlock | Button | None = None
    more: Sequence[Fact] = ()
    tone: Literal["", "better", "worse"] = ""

    @property
    def next_step(self) -> Inline:
        """The step, or that there is none and why."""
        return self.step if self.ending else Text(Strong("Nothing to do here."), " ", sentence(self.step))

    @property
    def code(self) -> str | None:
        """What to type, where there is no button to press."""
        if isinstance(self.ending, Button):
            return self.ending.line
        return None if self.ending is None else self.ending.code


@dataclass(frozen=True)
class Section:
    """Blocks under a title. One without blocks is its title alone. If it `is_folded`, a page opens it on a click."""

    title: Inline
    blocks: Sequence[Block] = ()
    is_folded: bool = False


@dataclass(frozen=True)
class Timeline:
    """A stretch of time in equal slices. Each list has the share of each slice that went to that kind of work."""

    caption: Inline
    busy: Sequence[float]
    copies: Sequence[float]
    traffic: Sequence[float]


Block: TypeAlias = Paragraph | Facts | Table | CodeBlock | Card | Recommendation | Section | Timeline


def fact_sheet(headline: Inline, facts: Sequence[Fact], *more: Block) -> Section:
    """A headline over its facts, which is how every result introduces itself."""
    return Section(headline, [Facts(facts), *more] if facts else more)
