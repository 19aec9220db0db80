"""What would remove a copy, or all the copies of one line, in a sentence."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from layoutlab.backends.delegates.partitions import DelegateTarget
from layoutlab.plan.copies import Copy
from layoutlab.plan.diff import CopyChange, copy_changes
from layoutlab.plan.pins import describe_pin
from layoutlab.plan.result import Result
from layoutlab.solve import better_boundary
from layoutlab.support.wording import format_bytes, listed
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.spelling import describe
from layoutlab.timing.targets import backend_of, solve


class Mend(NamedTuple):
    """A sentence, and how to get what it says: with the optimal plan, and perhaps one more `pin`."""

    text: str
    is_possible: bool = True
    pin: tuple[str, DimOrder] | None = None


class Mender:
    """An adviser on one plan's copies. Each mend that gives a figure has been solved for.

    `best` is the optimal plan, and `others` are the optimal plans on other targets.
    """

    def __init__(self, result: Result, best: Result, others: Mapping[str, Result]) -> None:
        self._result, self._best, self._others = result, best, others
        self._changes = {each.before: each for each in copy_changes(result, best) if each.before}
        self._at_boundary, self._gone_on = cache(self._best_at_boundary), cache(self._copies_gone_on)

    def saving(self, copy: Copy) -> int:
        """The bytes of it that the optimal plan does without."""
        is_better = self._best.cost < self._result.cost
        return max(-self._changes[copy].bytes, 0) if is_better and copy in self._changes else 0

    def mend(self, copies: Sequence[Copy]) -> Mend:
        """The largest of `copies` is first."""
        changes = [self._changes[copy] for copy in copies if copy in self._changes]
        if any(map(self.saving, copies)) and sum(change.bytes for change in changes) < 0:
            return Mend(f"the optimal plan {_saving(copies, changes)}{self._means(copies)}{self._how_to_get_it()}")
        for cause in self._result.explainer().copy(copies[0]).causes:
            if cause.boundary and (mend := self._at_boundary(cause.boundary)):
                return mend
        them, they_are = ("it", "it is") if len(copies) == 1 else ("them", "they are")
        scope = "no choice of layouts" if self._best.is_optimal else "no choice of layouts that was tried"
        elsewhere = [name for name in self._others if self._gone_on(name).issuperset(copies)]
        aside = f"; on {listed(elsewhere)} {they_are} not needed" if elsewhere else ""
        given = ", given your pins" if self._result.pins else ""
        return Mend(f"{scope} saves {them} on this target{given}{aside}", is_possible=False)

    def _how_to_get_it(self) -> str:
        target = self._result.target
        if self._result.graph.is_training or not backend_of(target).can_write:
            return ""
        what = "as much of that as today's delegate allows" if isinstance(target, DelegateTarget) else "that model"
        return f". `layoutlab optimize` writes {what}"

    def _means(self, copies: Sequence[Copy]) -> str:
        best = self._best
        if removed := best.graph.in_order({copy.at for copy in copies} & set(best.removed)):
            return f", by removing {listed(list(map(str, removed)), 2)}"
        near = {key for copy in copies for key in (copy.tensor, (copy.at, copy.slot))}
        keys = [key for key in best.changes if key in near] or list(best.changes)
        if keys:
            return f", with {listed([describe_pin(best.graph, key, best.changes[key]) for key in keys], 3)}"
        return f", by removing {listed(list(map(str, best.graph.in_order(best.removed))), 2)}" if best.removed else ""

    def _copies_gone_on(self, target: str) -> set[Copy | None]:
        return {each.before for each in copy_changes(self._result, self._others[target]) if each.after is None}

    def _best_at_boundary(self, tensor: str) -> Mend | None:
        best, graph = self._best, self._best.graph
        if best.observed_in:  # each trial would be a real run
            return None
        if (better := better_boundary(best, tensor, solve)) is None:
            return None
        verb = "feed" if tensor in graph.inputs else "return"
        order = describe(better.pins[tensor], graph.axis_names[tensor])
        saving = format_bytes(best.cost - better.cost)
        return Mend(
            f"{verb} {tensor!r} as {order}, which saves {saving} under optimal", pin=(tensor, better.pins[tensor])
        )


def _saving(copies: Sequence[Copy], changes: Sequence[CopyChange]) -> str:
    if len(copies) == 1:
        after = changes[0].after
        return "avoids it" if after is None else f"leaves {format_bytes(after.bytes)} of it"
    if sum(change.after is None for change in changes) == len(copies):
        return "avoids both" if len(copies) == 2 else f"avoids all {len(copies)}"
    return f"saves {format_bytes(-sum(change.bytes for change in changes))} of them"
