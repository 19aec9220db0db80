"""Folding the moves of a trace, so that what one line does many times reads as one finding."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from layoutlab.support.spans import Text
from layoutlab.trace.analysis.causes import UNKNOWN, Cause, Dataflow
from layoutlab.trace.analysis.kernel_names import Category
from layoutlab.trace.analysis.moves import Move
from layoutlab.trace.analysis.reasons import reason_of
from layoutlab.trace.analysis.remedies import Remedy, remedy_for
from layoutlab.trace.analysis.steps import Phase, phases
from layoutlab.trace.events import Frame, Place


@dataclass(frozen=True)
class Total:
    """What some moves come to. `bytes` is a lower bound if some are `unsized`."""

    count: float = 0
    bytes: float = 0
    seconds: float = 0.0
    unsized: float = 0

    @classmethod
    def of(cls, moves: Iterable[Move]) -> "Total":
        listed = list(moves)
        sizes = [move.bytes for move in listed if move.bytes is not None]
        return cls(len(listed), sum(sizes), sum([move.seconds for move in listed]), len(listed) - len(sizes))

    def divided(self, steps: int) -> "Total":
        return Total(self.count / steps, self.bytes / steps, self.seconds / steps, self.unsized / steps)

    @property
    def bandwidth(self) -> float | None:
        """The bytes written in a second. As many are read."""
        return self.bytes / self.seconds if self.seconds and self.bytes and not self.unsized else None


@dataclass(eq=False)
class Finding:
    """The moves that one op makes on one line, for one cause and in one phase. `causes` has each move's own.

    `line` is the innermost outside the framework, and `own_line` the innermost of the user's own code.
    """

    category: Category
    kind: str
    op: str
    line: Frame | None
    own_line: Frame | None
    phase: Phase | None
    is_backward: bool
    _flow: Dataflow = field(repr=False)
    moves: list[Move] = field(default_factory=list, repr=False)
    causes: list[Cause] = field(default_factory=list, repr=False)

    @cached_property
    def total(self) -> Total:
        return Total.of(self.moves)

    @property
    def sizes(self) -> tuple[int, int] | None:
        """The bytes of the smallest move and of the largest."""
        known = [move.bytes for move in self.moves if move.bytes is not None]
        return (min(known), max(known)) if known else None

    @cached_property
    def modules(self) -> list[str]:
        """The modules that it ran in, with `*` for a number in which they differ: `layers.*.attention`."""
        patterns: dict[str, set[str]] = {}
        for module in dict.fromkeys(place.module for place in dict.fromkeys([move.place for move in self.moves])):
            if module:
                patterns.setdefault(re.sub(r"(?<![^._])\d+\b", "*", module), set()).add(module)
        return [pattern if len(names) > 1 else min(names) for pattern, names in patterns.items()]

    @cached_property
    def _largest(self) -> int:
        return max(range(len(self.moves)), key=lambda index: self.moves[index].bytes or 0)

    @property
    def cause(self) -> Cause:
        """That of its largest move, which `reason` and `remedy` are about too."""
        return self.causes[self._largest]

    @cached_property
    def reason(self) -> Text:
        return self.reason_of(self._largest)

    def reason_of(self, index: int) -> Text:
        return reason_of(self._flow.trace, self.moves[index], self.causes[index])

    @cached_property
    def remedy(self) -> Remedy:
        return remedy_for(self._flow, self.moves[self._largest], self.cause, self.moves)


def fold(flow: Dataflow, moves: Sequence[Move]) -> list[Finding]:
    """The findings, with the slowest first."""
    calls, phase_of = flow.trace.calls, phases(flow.trace)
    lines: dict[Place, tuple[Frame | None, Frame | None]] = {}
    findings: dict[Hashable, Finding] = {}

    def lines_of(place: Place) -> tuple[Frame | None, Frame | None]:
        return lines.get(place) or lines.setdefault(place, (place.line, place.own_line))

    for move in moves:
        cause = flow.cause_of(move) if move.category == "copy" else UNKNOWN
        call, phase = (None, None) if move.call is None else (calls[move.call], phase_of[move.call])
        own = move.category, move.kind, move.op, *lines_of(move.place), phase, bool(call and call.backward)
        origin = (cause.origin.op.name, lines_of(cause.origin.place)[0]) if cause.origin else None
        key = own, move.label, cause.kind, origin, call.node if call else None
        if (finding := findings.get(key)) is None:
            finding = findings[key] = Finding(*own, flow)
        finding.moves.append(move)
        finding.causes.append(cause)
    return sorted(findings.values(), key=lambda finding: (-finding.total.seconds, -finding.total.bytes))
