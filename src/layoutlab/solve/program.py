"""A puzzle as a linear program for HiGHS.

There is a 0/1 variable for each candidate of each site, and one for each order that a tensor might be copied to. What
a reader wants must be covered by the writer or by a copy. On real graphs the relaxation is nearly always integral,
which proves it optimal; otherwise branch and bound takes over.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import ceil, gcd

import highspy
import numpy as np

from layoutlab.solve.candidates import Candidate
from layoutlab.solve.components import Fixed, Puzzle
from layoutlab.solve.network import End
from layoutlab.tensor.orders import DimOrder

_TOLERANCE = 1e-6
_WRITE_TIE = 3  # a tensor that leaves the file's order outweighs a node that merely works in another


@dataclass(frozen=True)
class Answer:
    """`picks` is None if time ran out before any was found. `bound` is at most the least cost, in bytes."""

    picks: list[Candidate] | None
    bound: int
    finished: bool


@dataclass
class _Model:
    weights: list[int | None] = field(default_factory=list)
    ties: list[int] = field(default_factory=list)
    rows: list[tuple[float, float, dict[int, float]]] = field(default_factory=list)

    def column(self, weight: int | None, tie: int = 0) -> int:
        self.weights.append(weight)
        self.ties.append(tie)
        return len(self.weights) - 1


def solve_program(puzzle: Puzzle, candidates: Sequence[Sequence[Candidate]], seconds: float) -> Answer:
    model, columns = _build(puzzle, candidates)
    # Known bytes come first, then copies of unknown size, then ties: all lesser terms sum to under half a unit.
    unit = gcd(*(weight or 0 for weight in model.weights)) or 1
    all_ties = sum(max(model.ties[column] for column in own) for own in columns) + 1
    small = 0.5 / (all_ties * (model.weights.count(None) + 1))
    costs = [
        (all_ties * small if weight is None else weight // unit) + tie * small
        for weight, tie in zip(model.weights, model.ties, strict=True)
    ]
    highs = _highs(model, costs, seconds)
    values, bound, finished = _optimise(highs, np.array([column for own in columns for column in own], np.int32))
    picks = None
    if values is not None:
        picks = [options[int(values[own].argmax())] for options, own in zip(candidates, columns, strict=True)]
    return Answer(picks, max(ceil(bound - 0.75), 0) * unit, finished)


def _build(puzzle: Puzzle, candidates: Sequence[Sequence[Candidate]]) -> tuple[_Model, list[list[int]]]:
    model, columns = _Model(), []
    for piece, options in zip(puzzle.pieces, candidates, strict=True):
        own = []
        for index, option in enumerate(options):
            changed = sum(wanted not in (None, order) for wanted, order in zip(piece.preferred, option, strict=True))
            own.append(model.column(piece.move_weight if None in option else 0, _WRITE_TIE * changed + bool(index)))
        columns.append(own)
        model.rows.append((1, 1, dict.fromkeys(own, 1)))

    def by_order(end: End | Fixed) -> dict[DimOrder, list[int]]:
        """The columns that give an end each order; no column for an order that is certain."""
        if isinstance(end, Fixed):
            return {end.order: []}
        found = defaultdict(list)
        for column, option in zip(columns[end.site], candidates[end.site], strict=True):
            if (order := option[end.port]) is not None:
                found[order].append(column)
        return found

    for link in puzzle.links:
        written, copies = by_order(link.writer), dict[DimOrder, int]()
        for reader in dict.fromkeys(link.readers):
            for order, wanting in by_order(reader).items():
                if written.get(order) == []:
                    continue
                if order not in copies:
                    copies[order] = model.column(link.weight)
                row: dict[int, float] = dict.fromkeys([copies[order], *written.get(order, ())], 1)
                for column in wanting:
                    row[column] = row.get(column, 0) - 1
                model.rows.append((0 if wanting else 1, highspy.kHighsInf, row))
    return model, columns


def _highs(model: _Model, costs: list[float], seconds: float) -> highspy.Highs:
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
