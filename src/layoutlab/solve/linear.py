"""Picking one column from each group at the least cost, with HiGHS."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil, gcd, inf

import highspy
import numpy as np

_TOLERANCE = 1e-6


@dataclass(frozen=True)
class Picked:
    """`picks` has a place in each group, or is None if time ran out first. `bound` is at most the least cost."""

    picks: list[int] | None
    bound: int
    finished: bool


@dataclass
class LinearProgram:
    """Columns lie between 0 and 1. A weight is in bytes, and None if unknown; ties only settle equal weights."""

    weights: list[int | None] = field(default_factory=list)
    ties: list[int] = field(default_factory=list)
    groups: list[list[int]] = field(default_factory=list)
    rows: list[tuple[float, float, dict[int, float]]] = field(default_factory=list)

    def column(self, weight: int | None, tie: int = 0) -> int:
        self.weights.append(weight)
        self.ties.append(tie)
        return len(self.weights) - 1

    def pick_one(self, columns: list[int]) -> list[int]:
        self.groups.append(columns)
        self.rows.append((1, 1, dict.fromkeys(columns, 1)))
        return columns

    def cover(self, wanting: Sequence[int], providers: Sequence[int]) -> None:
        """If one of `wanting` is picked, or if there are none, so is a provider."""
        row: dict[int, float] = dict.fromkeys(providers, 1)
        for column in wanting:
            row[column] = row.get(column, 0) - 1
        self.rows.append((0 if wanting else 1, inf, row))

    def minimise(self, seconds: float) -> Picked:
        # Known bytes come first, then copies of unknown size, then ties: all lesser terms sum to under half a unit.
        unit = gcd(*(weight or 0 for weight in self.weights)) or 1
        all_ties = sum(max(self.ties[column] for column in group) for group in self.groups) + 1
        small = 0.5 / (all_ties * (self.weights.count(None) + 1))
        costs = [
            (all_ties * small if weight is None else weight // unit) + tie * small
            for weight, tie in zip(self.weights, self.ties, strict=True)
        ]
        choices = np.array([column for group in self.groups for column in group], np.int32)
        values, bound, finished = _optimise(_highs(self, costs, seconds), choices)
        picks = None if values is None else [int(values[group].argmax()) for group in self.groups]
        return Picked(picks, max(ceil(bound - 0.75), 0) * unit, finished)


def _highs(model: LinearProgram, costs: list[float], seconds: float) -> highspy.Highs:
    highs = highspy.Highs()  # type: ignore[no-untyped-call]
    highs.setOptionValue("output_flag", False)
    highs.setOptionValue("time_limit", seconds)
    highs.setOptionValue("mip_rel_gap", 0.0)
    highs.setOptionValue("infinite_cost", 1e300)
    count = len(costs)
    highs.addVars(count, np.zeros(count), np.ones(count))
    highs.changeColsCost(count, np.arange(count, dtype=np.int32), np.array(costs, float))
    lower, upper, rows = zip(*model.rows, strict=True)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    indices = np.array([column for row in rows for column in row], np.int32)
    factors = np.array([factor for row in rows for factor in row.values()], float)
    highs.addRows(
        len(rows), np.array(lower, float), np.array(upper, float), len(indices), starts[:-1], indices, factors
    )
    return highs


def _optimise(highs: highspy.Highs, choices: np.ndarray) -> tuple[np.ndarray | None, float, bool]:
    """The best values found, a lower bound on the objective, and whether the search ran to its end."""
    highs.run()
    if highs.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return None, 0, False
    values, relaxed = np.array(highs.getSolution().col_value), highs.getInfo().objective_function_value
    if np.abs(values - values.round()).max() < _TOLERANCE:
        return values, relaxed, True
    highs.changeColsIntegrality(len(choices), choices, np.ones(len(choices), np.uint8))
    highs.run()
    info = highs.getInfo()
    if info.primal_solution_status == highspy.SolutionStatus.kSolutionStatusFeasible:
        values = np.array(highs.getSolution().col_value)
    return values, max(relaxed, info.mip_dual_bound), highs.getModelStatus() == highspy.HighsModelStatus.kOptimal
