"""Solving a thin puzzle exactly, one cell at a time.

Each step picks a cell, sums the cost tables that mention it, and keeps its best option for each choice of its
neighbours. The work is linear in the puzzle's length, where the simplex method's is quadratic, but it grows steeply
with the number of cells that meet. So it gives up on a puzzle that is too wide.
"""

import heapq
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from layoutlab.solve.dense.problem.network import End
from layoutlab.solve.dense.strategies.components import Candidate, Fixed, Link, Puzzle
from layoutlab.support.progress import tracked
from layoutlab.tensor.orders import DimOrder

_LARGEST_TABLE, _MOST_AXES = 1 << 19, 16
_EXACT = 2.0**53  # below this, floats add whole numbers exactly
_ANY_ORDER = -1


class _Table(NamedTuple):
    """A cost for each choice of these cells' options, with an axis for each cell in ascending order."""

    cells: tuple[int, ...]
    costs: NDArray[np.float64]


def solve_by_elimination(puzzle: Puzzle, options: Sequence[Sequence[Candidate]]) -> list[Candidate] | None:
    """The cheapest picks, with ties settled as in the linear program; None if it is too wide or its costs too vast."""
    order = _elimination_order(puzzle, [len(own) for own in options])
    if order is None:
        return None
    turn = {cell: place for place, cell in enumerate(order)}
    buckets: dict[int, list[_Table]] = {cell: [] for cell in order}
    tables = list(_Pricer(puzzle, options).tables())
    if sum(table.costs.max() for table in tables) >= _EXACT:
        return None
    best: dict[int, tuple[tuple[int, ...], NDArray[np.intp]]] = {}
    for cell in tracked(order, "Solving for the optimum"):
        for table in tables:
            if table.cells:
                buckets[min(table.cells, key=turn.__getitem__)].append(table)
        cells, costs = _summed(buckets.pop(cell))
        axis, others = cells.index(cell), tuple(other for other in cells if other != cell)
        choice = np.asarray(costs.argmin(axis))
        best[cell] = others, choice.astype(np.min_scalar_type(len(options[cell])))
        tables = [_Table(others, np.asarray(costs.min(axis)))]
    picks: dict[int, int] = {}
    for cell in reversed(order):
        others, choice = best[cell]
        picks[cell] = int(choice[tuple(picks[other] for other in others)])
    return [own[picks[cell]] for cell, own in enumerate(options)]


def _cells_of(link: Link) -> tuple[int, ...]:
    return tuple(sorted({end.site for end in link.ends if isinstance(end, End)}))


def _elimination_order(puzzle: Puzzle, counts: Sequence[int]) -> list[int] | None:
    """Always the cell whose table is smallest."""
    around = [{cell} for cell in range(len(counts))]
    for cells in (*map(_cells_of, puzzle.links), *(coupling.cells for coupling in puzzle.couplings)):
        if prod(counts[cell] for cell in cells) > _LARGEST_TABLE or len(cells) > _MOST_AXES:
            return None
        for cell in cells:
            around[cell].update(cells)

    def size(cell: int) -> int:
        return prod(counts[other] for other in around[cell])

    waiting, order = sorted((size(cell), cell) for cell in range(len(counts))), list[int]()
    while waiting:
        entries, cell = heapq.heappop(waiting)
        if not around[cell] or entries != size(cell):  # done, or listed again since
            continue
        if entries > _LARGEST_TABLE or len(around[cell]) > _MOST_AXES:
            return None
        order.append(cell)
        others, around[cell] = around[cell] - {cell}, set()
        for other in others:
            around[other] = (around[other] | others) - {cell}
            heapq.heappush(waiting, (size(other), other))
    return order


def _summed(tables: Sequence[_Table]) -> _Table:
    cells = tuple(sorted({cell for table in tables for cell in table.cells}))
    total: NDArray[np.float64] = np.zeros(())
    for own, costs in sorted(tables, key=lambda table: table.costs.size):
        total = total + costs.reshape([costs.shape[own.index(cell)] if cell in own else 1 for cell in cells])
    return _Table(cells, total)


class _Pricer:
    """Known costs come first, then copies of unknown size, then ties: each unit outweighs all the lesser ones."""

    def __init__(self, puzzle: Puzzle, options: Sequence[Sequence[Candidate]]) -> None:
        self._puzzle, self._options = puzzle, options
        self._ties = [list(cell.ties(own)) for cell, own in zip(puzzle.cells, options, strict=True)]
        self._unknown = 1 + sum(map(max, self._ties))
        unpriced = [link for link in puzzle.links if link.price.copy(None, self._orders(link.writer)[0] or ()) is None]
        self._unit = self._unknown * (1 + sum(len(link.ends) for link in unpriced))

    def tables(self) -> Iterator[_Table]:
        for number, (cell, options) in enumerate(zip(self._puzzle.cells, self._options, strict=True)):
            yield _Table((number,), np.array([self._scaled(cell.cost(each)) for each in options]) + self._ties[number])
        yield from map(self._of_link, self._puzzle.links)
        for coupling in self._puzzle.couplings:
            cells = tuple(sorted(coupling.cells))
            options_of = [self._options[cell] for cell in cells]
            costs = [self._scaled(coupling.cost(dict(zip(cells, each, strict=True)))) for each in product(*options_of)]
            yield _Table(cells, np.reshape(costs, list(map(len, options_of))))

    def _scaled(self, cost: int | None) -> float:
        return float(self._unknown if cost is None else min(cost * self._unit, _EXACT))

    def _orders(self, end: End | Fixed) -> list[DimOrder | None]:
        return [end.order] if isinstance(end, Fixed) else [option[end.port] for option in self._options[end.site]]

    def _of_link(self, link: Link) -> _Table:
        cells, numbers, ends = _cells_of(link), dict[DimOrder, int](), []
        for end in link.ends:
            own = [_ANY_ORDER if o is None else numbers.setdefault(o, len(numbers)) for o in self._orders(end)]
            ends.append(np.reshape(own, [-1 if isinstance(end, End) and cell == end.site else 1 for cell in cells]))
        written, orders = ends[0], list(numbers)
        if self._puzzle.variation == "none":
            copies = np.full((len(orders),) * 2, self._scaled(link.price.copy(None, orders[0])))
        else:
            copies = np.array([[self._scaled(link.price.copy(source, goal)) for goal in orders] for source in orders])
        costs = np.array([self._scaled(link.buffer_cost(order)) for order in orders])[written]
        for place, wanted in enumerate(ends[1:], 1):
            is_new = wanted != _ANY_ORDER
            for earlier in ends[:place]:
                is_new = is_new & (wanted != earlier)
            costs = costs + np.where(is_new, copies[written, wanted], 0)
        return _Table(cells, np.asarray(costs))
