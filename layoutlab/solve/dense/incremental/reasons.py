"""Reasons under pins: each is reused from the plan without pins, unless they changed something that it depends on."""

from functools import cached_property

from layoutlab.plan.copies import Copy
from layoutlab.plan.reasons import Reason
from layoutlab.solve.dense.explain.reasons import DenseExplainer
from layoutlab.solve.dense.explain.trace import ANYWHERE
from layoutlab.solve.dense.incremental.scope import changed_tensors
from layoutlab.solve.dense.result import DenseResult
from layoutlab.support.patched import differing


class IncrementalExplainer(DenseExplainer):
    """The explainer of a result that has a base."""

    def __init__(self, result: DenseResult) -> None:
        super().__init__(result)
        self._base = result.base or result
        self._unpinned = DenseExplainer(self._base)

    def explained(self, copy: Copy) -> tuple[Reason, frozenset[int]]:
        known = None if copy.tensor in self._changed_tensors else self._unpinned.explained(copy)
        return known if known and self._changed_variables.isdisjoint(known[1]) else super().explained(copy)

    @cached_property
    def _changed_tensors(self) -> set[str]:
        return changed_tensors(self._network, self._result.solution, self._base)

    @cached_property
    def _changed_variables(self) -> set[int]:
        reached_otherwise = differing(self._result.record.spread_from, self._base.record.spread_from)
        return {ANYWHERE, *self._network.variables_on(self._changed_tensors), *reached_otherwise}
