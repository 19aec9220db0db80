"""A puzzle as a linear program for HiGHS.

There is a 0/1 variable for each candidate of each site, and one for each order that a tensor might be copied to. What
a reader wants must be covered by the writer or by a copy. On real graphs the relaxation is nearly always integral,
which proves it optimal; otherwise branch and bound takes over.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from layoutlab.solve.candidates import Candidate
from layoutlab.solve.components import Fixed, Puzzle
from layoutlab.solve.linear import LinearProgram
from layoutlab.solve.network import End
from layoutlab.tensor.orders import DimOrder

_WRITE_TIE = 3  # a tensor that leaves the file's order outweighs a node that merely works in another


@dataclass(frozen=True)
class Answer:
    """`picks` is None if time ran out before any was found. `bound` is at most the least cost, in bytes."""

    picks: list[Candidate] | None
    bound: int
    finished: bool


def solve_program(puzzle: Puzzle, candidates: Sequence[Sequence[Candidate]], seconds: float) -> Answer:
    picked = _build(puzzle, candidates).minimise(seconds)
    picks = [options[pick] for options, pick in zip(candidates, picked.picks or (), strict=False)]
    return Answer(picks or None, picked.bound, picked.finished)


def _build(puzzle: Puzzle, candidates: Sequence[Sequence[Candidate]]) -> LinearProgram:
    model = LinearProgram()
    for piece, options in zip(puzzle.pieces, candidates, strict=True):
        own = []
        for index, option in enumerate(options):
            changed = sum(wanted not in (None, order) for wanted, order in zip(piece.preferred, option, strict=True))
            own.append(model.column(piece.cost(option), _WRITE_TIE * changed + bool(index)))
        model.pick_one(own)

    def by_order(end: End | Fixed) -> dict[DimOrder, list[int]]:
        """The columns that give an end each order; no column for an order that is certain."""
        if isinstance(end, Fixed):
            return {end.order: []}
        found = defaultdict(list)
        for column, option in zip(model.groups[end.site], candidates[end.site], strict=True):
            if (order := option[end.port]) is not None:
                found[order].append(column)
        return found

    for link in puzzle.links:
        written, copies = by_order(link.writer), dict[DimOrder, int]()
        for order, columns in written.items() if link.price else ():
            for column in columns or model.pick_one([model.column(0)]):
                model.weights[column] = (model.weights[column] or 0) + (link.price.padding(order) if link.price else 0)
        for reader in dict.fromkeys(link.readers):
            for order, wanting in by_order(reader).items():
                if written.get(order) == []:
                    continue
                if order not in copies:
                    copies[order] = model.column(link.copy_cost(order))
                model.cover(wanting, [copies[order], *written.get(order, ())])
    return model
