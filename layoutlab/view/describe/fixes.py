"""What would remove a copy, or all the copies of one line, in a sentence."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from layoutlab.plan.copies import Copy
from layoutlab.plan.diff import CopyChange, copy_changes
from layoutlab.plan.reasons import mention
from layoutlab.plan.result import Result
from layoutlab.solve import better_boundary
from layoutlab.support.spans import Code, Inline, Name, Text, listed_spans
from layoutlab.support.wording import format_bytes, listed
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.spelling import describe
from layoutlab.timing.targets import backend_of, solve
from layoutlab.view.describe import text
from layoutlab.writers.fix_advice import open_fixes


class Fix(NamedTuple):
    """What would remove some copies: the optimal plan, perhaps with one more `pin`. Or else why they stay.

    One that `is_untried` has not been solved for, since that would take a compilation, or is for the user to write.
    """

    text: Inline
    is_possible: bool = True
    pin: tuple[str, DimOrder] | None = None
    is_untried: bool = False

    @property
    def label(self) -> str:
        return "try" if self.is_untried else "fix" if self.is_possible else "stays"


class FixFinder:
    """Finds the fixes for one plan's copies. Each figure that a fix gives has been solved for.

    `best` is the optimal plan, if it is known, and `others` are the optimal plans on other targets.
    """

    def __init__(self, result: Result, best: Result | None, others: Mapping[str, Result]) -> None:
        self._result, self._best, self._others, self._knows_best = result, best or result, others, best is not None
        self._changes = {each.before: each for each in copy_changes(result, self._best) if each.before}
        self._at_boundary, self._gone_on = cache(self._best_at_boundary), cache(self._copies_gone_on)
        self._open_fixes = cache(lambda: open_fixes(result))

    def saving(self, copy: Copy) -> int:
        """The bytes of a copy that the optimal plan does without."""
        is_better = self._best.cost < self._result.cost
        return max(-self._changes[copy].bytes, 0) if is_better and copy in self._changes else 0

    def fix_for(self, copies: Sequence[Copy]) -> Fix:
        """The fix for these copies, of which the largest is first."""
        if not self._knows_best:
            return Fix(self._to_try(copies[0]), is_untried=True)
        changes = [self._changes[copy] for copy in copies if copy in self._changes]
        if any(map(self.saving, copies)) and sum(change.bytes for change in changes) < 0:
            return Fix(Text(f"the optimal plan {_saving(copies, changes)}", self._means(copies), self._how_to_get_it()))
        for cause in self._result.explainer().copy(copies[0]).causes:
            if cause.boundary and (fix := self._at_boundary(cause.boundary)):
                return fix
        places = {copy.at for copy in copies}
        if offered := [fix for fix in self._open_fixes() if any(node.name in places for node in fix.nodes)]:
            return Fix(Text("change the code: ", offered[0].pattern.remedy), is_untried=True)
        them, they_are = ("it", "it is") if len(copies) == 1 else ("them", "they are")
        scope = "no choice of layouts" if self._best.is_optimal else "no choice of layouts that was tried"
        elsewhere = [name for name in self._others if self._gone_on(name).issuperset(copies)]
        aside = f"; on {listed(elsewhere)} {they_are} not needed" if elsewhere else ""
        given = ", given your pins" if self._result.pins else ""
        return Fix(f"{scope} saves {them} on this target{given}{aside}", is_possible=False)

    def _to_try(self, copy: Copy) -> Inline:
        graph, tune = self._result.graph, Text(Code("tune"), " measures which layouts make the compiled model fastest")
        if copy.tensor in graph.producers or copy.source == copy.goal:
            return tune
        order = describe(self._result.full_order(copy.tensor, copy.goal), graph.axis_names[copy.tensor])
        return Text("feed " if copy.tensor in graph.inputs else "store ", Name(copy.tensor), f" as {order}; ", tune)

    def _how_to_get_it(self) -> Inline:
        backend = backend_of(self._result.target)
        program = self._result.graph.program
        if self._result.graph.is_training or not backend.can_write or not (program.path or program.source):
            return ""
        what = "as much of that as today's delegate allows" if backend.runs_as == "delegated" else "that model"
        writer = "layoutlab optimize" if program.path else "ll.rewrite"
        return Text(". ", Code(writer), f" writes {what}")

    def _means(self, copies: Sequence[Copy]) -> Inline:
        """The edits by which the optimal plan avoids the copies: those next to them, or else all that it makes."""
        best = self._best
        places = {copy.at for copy in copies}
        if fixes := [fix for fix in best.fixes if any(node.name in places for node in fix.nodes)]:
            return Text(", with a change to the code: ", fixes[0].pattern.remedy)
        removed = best.graph.in_order({copy.at for copy in copies} & set(best.removed))
        if not removed and best.changes:
            near = {key for copy in copies for key in (copy.tensor, (copy.at, copy.slot))}
            changes = {key: order for key, order in best.changes.items() if key in near} or best.changes
            return Text(", with ", listed_spans(text.pin_phrases(best.graph, changes), 3))
        removed = removed or best.graph.in_order(best.removed)
        return Text(", by removing ", listed_spans(list(map(mention, removed)), 2)) if removed else ""

    def _copies_gone_on(self, target: str) -> set[Copy | None]:
        return {each.before for each in copy_changes(self._result, self._others[target]) if each.after is None}

    def _best_at_boundary(self, tensor: str) -> Fix | None:
        best, graph = self._best, self._best.graph
        if best.observed_in:  # each trial would be a real run
            return None
        if (better := better_boundary(best, tensor, solve)) is None:
            return None
        verb = "feed" if tensor in graph.inputs else "return"
        order = describe(better.pins[tensor], graph.axis_names[tensor])
        saving = format_bytes(best.cost - better.cost)
        return Fix(
            Text(f"{verb} ", Name(tensor), f" as {order}, which saves {saving} under optimal"),
            pin=(tensor, better.pins[tensor]),
        )


def _saving(copies: Sequence[Copy], changes: Sequence[CopyChange]) -> str:
    if len(copies) == 1:
        after = changes[0].after
        return "avoids it" if after is None else f"leaves {format_bytes(after.bytes)} of it"
    if sum(change.after is None for change in changes) == len(copies):
        return "avoids both" if len(copies) == 2 else f"avoids all {len(copies)}"
    return f"saves {format_bytes(-sum(change.bytes for change in changes))} of them"
