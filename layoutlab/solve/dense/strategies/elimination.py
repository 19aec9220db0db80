"""Solving a narrow subproblem exactly, by variable elimination.

Each step picks a variable, sums the cost tables that mention it, and keeps its best option for each choice of its
neighbours. The work is linear in the subproblem's length, where the simplex method's is quadratic, but it grows steeply
with the number of variables that meet. So it gives up on a subproblem that is too wide.
"""

import heapq
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from layoutlab.solve.dense.problem.network import Endpoint
from layoutlab.solve.dense.strategies.subproblems import Candidate, Fixed, LocalEdge, Subproblem
from layoutlab.support.progress import tracked
from layoutlab.tensor.orders import DimOrder

_LARGEST_TABLE, _MOST_AXES = 1 << 19, 16
_EXACT = 2.0**53  # below this, floats add whole numbers exactly
_ANY_ORDER = -1


class _Table(NamedTuple):
    """A cost for each choice of these variables' options, with an axis for each variable in ascending order."""

    variables: tuple[int, ...]
    costs: NDArray[np.float64]


def solve_by_elimination(subproblem: Subproblem, options: Sequence[Sequence[Candidate]]) -> list[Candidate] | None:
    """The cheapest options, with ties settled as in the linear program; None if too wide, or its costs too large."""
    order = _elimination_order(subproblem, [len(own) for own in options])
    if order is None:
        return None
    turn = {variable: place for place, variable in enumerate(order)}
    buckets: dict[int, list[_Table]] = {variable: [] for variable in order}
    tables = list(_Pricer(subproblem, options).tables())
    if sum(table.costs.max() for table in tables) >= _EXACT:
        return None
    best: dict[int, tuple[tuple[int, ...], NDArray[np.intp]]] = {}
    for variable in tracked(order, "Solving for the optimum"):
        for table in tables:
            if table.variables:
                buckets[min(table.variables, key=turn.__getitem__)].append(table)
        variables, costs = _summed(buckets.pop(variable))
        axis, others = variables.index(variable), tuple(other for other in variables if other != variable)
        choice = np.asarray(costs.argmin(axis))
        best[variable] = others, choice.astype(np.min_scalar_type(len(options[variable])))
        tables = [_Table(others, np.asarray(costs.min(axis)))]
    picks: dict[int, int] = {}
    for variable in reversed(order):
        others, choice = best[variable]
        picks[variable] = int(choice[tuple(picks[other] for other in others)])
    return [own[picks[variable]] for variable, own in enumerate(options)]


def _variables_of(edge: LocalEdge) -> tuple[int, ...]:
    return tuple(sorted({end.variable for end in edge.ends if isinstance(end, Endpoint)}))


def _elimination_order(subproblem: Subproblem, counts: Sequence[int]) -> list[int] | None:
    """The order in which to eliminate variables, always the one with the smallest table; None if one is too large."""
    around = [{variable} for variable in range(len(counts))]
    for variables in (
        *map(_variables_of, subproblem.edges),
        *(coupling.variables for coupling in subproblem.couplings),
    ):
        if prod(counts[variable] for variable in variables) > _LARGEST_TABLE or len(variables) > _MOST_AXES:
            return None
        for variable in variables:
            around[variable].update(variables)

    def size(variable: int) -> int:
        return prod(counts[other] for other in around[variable])

    waiting, order = sorted((size(variable), variable) for variable in range(len(counts))), list[int]()
    while waiting:
        entries, variable = heapq.heappop(waiting)
        if not around[variable] or entries != size(variable):  # done, or listed again since
            continue
        if entries > _LARGEST_TABLE or len(around[variable]) > _MOST_AXES:
            return None
        order.append(variable)
        others, around[variable] = around[variable] - {variable}, set()
        for other in others:
            around[other] = (around[other] | others) - {variable}
            heapq.heappush(waiting, (size(other), other))
    return order


def _summed(tables: Sequence[_Table]) -> _Table:
    variables = tuple(sorted({variable for table in tables for variable in table.variables}))
    total: NDArray[np.float64] = np.zeros(())
    for own, costs in sorted(tables, key=lambda table: table.costs.size):
        total = total + costs.reshape(
            [costs.shape[own.index(variable)] if variable in own else 1 for variable in variables]
        )
    return _Table(variables, total)


class _Pricer:
    """The maker of a subproblem's cost tables.

    Known costs come first, then copies of unknown size, then ties: each unit outweighs all the lesser ones.
    """

    def __init__(self, subproblem: Subproblem, options: Sequence[Sequence[Candidate]]) -> None:
        self._subproblem, self._options = subproblem, options
        self._ties = [list(variable.ties(own)) for variable, own in zip(subproblem.variables, options, strict=True)]
        self._unknown = 1 + sum(map(max, self._ties))
        unpriced = [
            edge for edge in subproblem.edges if edge.price.copy(None, self._orders(edge.writer)[0] or ()) is None
        ]
        self._unit = self._unknown * (1 + sum(len(edge.ends) for edge in unpriced))

    def tables(self) -> Iterator[_Table]:
        for index, (variable, options) in enumerate(zip(self._subproblem.variables, self._options, strict=True)):
            yield _Table(
                (index,), np.array([self._scaled(variable.cost(each)) for each in options]) + self._ties[index]
            )
        yield from map(self._of_edge, self._subproblem.edges)
        for coupling in self._subproblem.couplings:
            variables = tuple(sorted(coupling.variables))
            options_of = [self._options[variable] for variable in variables]
            costs = [
                self._scaled(coupling.cost(dict(zip(variables, each, strict=True)))) for each in product(*options_of)
            ]
            yield _Table(variables, np.reshape(costs, list(map(len, options_of))))

    def _scaled(self, cost: int | None) -> float:
        return float(self._unknown if cost is None else min(cost * self._unit, _EXACT))

    def _orders(self, end: Endpoint | Fixed) -> list[DimOrder | None]:
        return [end.order] if isinstance(end, Fixed) else [option[end.port] for option in self._options[end.variable]]

    def _of_edge(self, edge: LocalEdge) -> _Table:
        variables, indices, ends = _variables_of(edge), dict[DimOrder, int](), []
        for end in edge.ends:
            own = [_ANY_ORDER if o is None else indices.setdefault(o, len(indices)) for o in self._orders(end)]
            ends.append(
                np.reshape(
                    own, [-1 if isinstance(end, Endpoint) and variable == end.variable else 1 for variable in variables]
                )
            )
        written, orders = ends[0], list(indices)
        if self._subproblem.variation == "none":
            copies = np.full((len(orders),) * 2, self._scaled(edge.price.copy(None, orders[0])))
        else:
            copies = np.array([[self._scaled(edge.price.copy(source, goal)) for goal in orders] for source in orders])
        costs = np.array([self._scaled(edge.buffer_cost(order)) for order in orders])[written]
        for place, wanted in enumerate(ends[1:], 1):
            is_new = wanted != _ANY_ORDER
            for earlier in ends[:place]:
                is_new = is_new & (wanted != earlier)
            costs = costs + np.where(is_new, copies[written, wanted], 0)
        return _Table(variables, np.asarray(costs))
