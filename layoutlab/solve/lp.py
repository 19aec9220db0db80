"""Picking one column from each group at the least cost, with HiGHS."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import partial
from itertools import chain
from math import ceil, gcd, inf
from time import monotonic
from typing import NamedTuple, TypeAlias

import highspy
import numpy as np

Column: TypeAlias = tuple[int, bool, int, bool]  # weight, whether unknown, tie, whether in a group
_TOLERANCE = 1e-6
_ROUNDING = 1e-14  # of a sum of floats, by which a bound on vast sizes could come out too high
_OPTIONS = {"output_flag": False, "mip_rel_gap": 0.0, "infinite_cost": 1e300}
_WARM_OPTIONS = {"simplex_dual_edge_weight_strategy": 0, "simplex_scale_strategy": 0}  # no set-up for a few steps


if hasattr(os, "register_at_fork"):  # a child would wait for ever on workers that the fork left behind
    os.register_at_fork(before=partial(highspy.Highs.resetGlobalScheduler, True))


class Picked(NamedTuple):
    """The solution of a program: its `columns`, or None if time ran out first. `bound` is at most the least cost."""

    columns: list[int] | None
    bound: int
    finished: bool


class OneOf(NamedTuple):
    """Columns of which exactly one is picked, and the row that says so."""

    columns: range
    row: int


class Group(NamedTuple):
    """Alternative columns, which can be added to a program any number of times."""

    columns: list[Column]
    worst_tie: int

    @classmethod
    def of(cls, costs: Sequence[tuple[int | None, int]]) -> Group:
        """A group with one column for each pair of a weight and a tie-breaker."""
        return cls([(weight or 0, weight is None, tie, True) for weight, tie in costs], max(tie for _, tie in costs))


class LinearProgram:
    """A linear program over columns between 0 and 1. A weight is None if unknown; ties only settle equal weights.

    One with a `base`, which must have been solved, has that one's columns and rows before its own.
    """

    def __init__(self, base: LinearProgram | None = None) -> None:
        self.base = base
        self.column_count: int = base.column_count if base else 0
        self.row_count: int = base.row_count if base else 0
        self._unit: int = base._unit if base else 0
        self._all_ties: int = base._all_ties if base else 1
        self._columns: list[Column] = []
        self._bounds: list[float] = []  # each row's lower, then its upper
        self._starts: list[int] = []
        self._indices: list[int] = []
        self._factors: list[int] = []
        self._withdrawn: list[OneOf] = []
        self._released: list[int] = []
        self._table: np.ndarray = np.zeros((0, 4))
        self._relaxed: tuple[highspy.HighsLp, highspy.HighsBasis] | None = None

    def column(self, weight: int | None) -> int:
        self._columns.append((weight or 0, weight is None, 0, False))
        self.column_count += 1
        return self.column_count - 1

    def pick_one(self, group: Group) -> OneOf:
        """Add a group's columns, and a row that picks exactly one of them."""
        columns = range(self.column_count, self.column_count + len(group.columns))
        self._columns += group.columns
        self.column_count = columns.stop
        self._all_ties += group.worst_tie
        self._add_row(1, 1, columns, ())
        return OneOf(columns, self.row_count - 1)

    def cover(self, wanting: Sequence[int], providers: Sequence[int]) -> None:
        """Require a provider if one of `wanting` is picked, or if `wanting` is empty. No column may be in both."""
        self._add_row(0 if wanting else 1, inf, providers, wanting)

    def _add_row(self, lower: float, upper: float, plus: Sequence[int], minus: Sequence[int]) -> None:
        self._bounds += lower, upper
        self._starts.append(len(self._indices))
        self._indices += plus
        self._indices += minus
        self._factors += [1] * len(plus) + [-1] * len(minus)
        self.row_count += 1

    def withdraw(self, group: OneOf) -> None:
        self._withdrawn.append(group)

    def release(self, covers: range) -> None:
        self._released += covers

    def minimise(self, deadline: float) -> Picked:
        """Solve for the cheapest whole columns. `deadline` is on the clock of `time.monotonic`."""
        if self.column_count == 0:
            return Picked([], 0, True)
        self._unit = gcd(self._unit, *{column[0] for column in self._columns})
        own = np.fromiter(chain.from_iterable(self._columns), float).reshape(-1, 4)
        self._table = np.concatenate([self.base._table, own]) if self.base else own
        weights, unknown, ties, is_choice = self._table.T
        # Known costs come first, then copies of unknown size, then ties: all lesser terms sum to under half a unit.
        small, unit = 0.5 / (self._all_ties * (unknown.sum() + 1)), self._unit or 1
        highs = self._highs(weights / unit + (unknown * self._all_ties + ties) * small)
        self._columns, self._bounds, self._starts, self._indices, self._factors = [], [], [], [], []
        _run(highs, deadline)
        if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return Picked(None, 0, False)
        if self.base is None:
            self._relaxed = highs.getLp(), highs.getBasis()
        values, bound, finished = _solve_integral(highs, np.flatnonzero(is_choice).astype(np.int32), deadline)
        columns = None if values is None else np.flatnonzero((values > 0.5) & (is_choice > 0)).tolist()
        return Picked(columns, max(ceil(bound * (1 - _ROUNDING) - 0.75), 0) * unit, finished)

    def _highs(self, costs: np.ndarray) -> highspy.Highs:
        highs = highspy.Highs()  # type: ignore[no-untyped-call]
        for name, value in (_OPTIONS | (_WARM_OPTIONS if self.base else {})).items():
            highs.setOptionValue(name, value)
        if self.base is not None and self.base._relaxed is not None:
            highs.passModel(self.base._relaxed[0])
            highs.setBasis(self.base._relaxed[1])
            # Rows get bounds that always hold, and are not freed: that keeps the basis dual feasible.
            for row in self._released:
                highs.changeRowBounds(row, -1, inf)
            for columns, row in self._withdrawn:
                highs.changeRowBounds(row, 0, 0)
                highs.changeColsBounds(len(columns), np.array(columns, np.int32), *np.zeros((2, len(columns))))
        highs.addVars(len(self._columns), np.zeros(len(self._columns)), np.ones(len(self._columns)))
        highs.changeColsCost(len(costs), np.arange(len(costs), dtype=np.int32), costs)
        lower, upper = np.array(self._bounds[::2], float), np.array(self._bounds[1::2], float)
        starts, indices = np.array(self._starts, np.int32), np.array(self._indices, np.int32)
        highs.addRows(len(starts), lower, upper, len(indices), starts, indices, np.array(self._factors, float))
        return highs


def _run(highs: highspy.Highs, deadline: float) -> None:
    highs.setOptionValue("time_limit", max(deadline - monotonic(), 0.0))
    highs.run()


def _solve_integral(
    highs: highspy.Highs, choices: np.ndarray, deadline: float
) -> tuple[np.ndarray | None, float, bool]:
    """Turn a solved relaxation into whole values, by branch and bound if it is fractional.

    Returns the best values found, a lower bound, and whether the search ran to its end.
    """
    values, relaxed = np.array(highs.getSolution().col_value), highs.getInfo().objective_function_value
    if np.abs(values - values.round()).max() < _TOLERANCE:
        return values, relaxed, True
    highs.changeColsIntegrality(len(choices), choices, np.ones(len(choices), np.uint8))
    highs.clearSolver()  # or HiGHS first tries to complete the relaxation, under a time limit of its own
    _run(highs, deadline)
    info = highs.getInfo()
    if info.primal_solution_status != highspy.SolutionStatus.kSolutionStatusFeasible:
        return None, relaxed, False
    values = np.array(highs.getSolution().col_value)
    return values, max(relaxed, info.mip_dual_bound), highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
