"""Choosing the fixes that save bytes, one pattern after another."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from layoutlab.fixes.catalogue import without_overlaps
from layoutlab.fixes.fix import Fix
from layoutlab.plan.edits import Edits
from layoutlab.solve.replay.zones import Scored
from layoutlab.support.progress import reached

_MOST_LINES = 6  # of one pattern, which are left out one at a time


class Fixed(NamedTuple):
    """A plan's fixes, and its replay."""

    fixes: list[Fix]
    scored: Scored

    @property
    def rank(self) -> tuple[int, ...]:
        """Less is better. A `repeat` is traffic, which no cost counts, so doing without one breaks a tie."""
        hazards, problems, cost, _ = self.scored.score
        return hazards, problems, cost, -sum(fix.saves_traffic for fix in self.fixes), len(self.fixes)


def best_fixes(possible: Sequence[Fix], unfixed: Scored, replay: Callable[[Edits], Scored]) -> Fixed:
    """Try all of a pattern's fixes at once, as one may only pass a copy on to the next; then without each line.

    They take the place of any earlier fixes that they overlap.
    """
    by_pattern: dict[str, dict[object, list[Fix]]] = {}
    for fix in possible:
        by_pattern.setdefault(fix.pattern.name, {}).setdefault(fix.line, []).append(fix)
    best = Fixed([], unfixed)

    def tried(groups: Sequence[list[Fix]]) -> Fixed:
        fixes = without_overlaps([*(fix for group in groups for fix in group), *best.fixes])
        return best if fixes == best.fixes else Fixed(fixes, replay(Edits.making(fixes)))

    for name, lines in by_pattern.items():
        reached(f"Searching: the fix {name}")
        groups = list(lines.values())
        own = tried(groups)
        for group in list(groups) if len(groups) <= _MOST_LINES else ():
            if (other := tried(rest := [each for each in groups if each is not group])).rank < own.rank:
                own, groups = other, rest
        best = own if own.rank < best.rank else best
    return best
