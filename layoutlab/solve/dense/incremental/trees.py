"""The spread trees of a run of `propagate` without pins: each is a seed and the variables that its orders reached.

A tree is *symmetric* if each of its variables would take the same option from any neighbour in it, and would give that
neighbour its option back. Its options then do not depend on where it is entered, so they can be reused without
spreading again.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property

from layoutlab.solve.dense.problem.choices import Option
from layoutlab.solve.dense.problem.network import Endpoint, Network, Solution
from layoutlab.solve.dense.strategies.decisions import Decision

NEAR = 64  # variables; so many are quicker to visit than to reason about


class SpreadTree:
    """A seed and the variables that took their orders from it.

    `reached_by` has the endpoint from which each variable took its order, and `onward` the variables that each one
    reached.
    """

    def __init__(self, network: Network, solution: Solution, seed: int) -> None:
        self._network, self._solution, self.seed = network, solution, seed
        self.variables = [seed]
        self.reached_by: dict[int, Endpoint] = {}
        self.onward: dict[int, list[int]] = {}

    def __contains__(self, variable: int) -> bool:
        return variable in self.reached_by or variable == self.seed

    def neighbours(self, network: Network, variable: int) -> Iterator[tuple[int, Option]]:
        """The neighbours that could take this variable's orders, each with the option that it would then have."""
        own = self._solution[variable]
        for (_, port), (other, other_port), _ in network.arcs[variable]:
            if option := network.variables[other].choices.fit((other_port, own[port] or ())):
                yield other, option

    @cached_property
    def contested(self) -> set[int] | None:
        """The variables that the tree would have reached if an earlier one had not; None unless it is symmetric."""
        variables, ways, contested = self._network.variables, set(), set[int]()
        for variable in self.variables:
            for other, option in self.neighbours(self._network, variable):
                if other not in self:
                    contested.update(() if variables[other].choices.is_fixed else (other,))
                elif option != self._solution[other]:
                    return None
                else:
                    ways.add((variable, other))
        return contested if all((other, variable) in ways for variable, other in ways) else None

    def unreached(
        self, network: Network, sources: Iterable[int], roots: Collection[int], is_gap: Callable[[int], bool]
    ) -> set[int] | None:
        """The variables of a symmetric tree with gaps that `sources` do not reach; None if a local search cannot tell.

        The gaps cut the tree into pieces, which begin at the `roots`. A search around each of those finds the pieces
        that touch.
        """
        spans = sorted(((self._spans[root], root) for root in roots), key=lambda pair: -pair[0].start)

        def piece_of(variable: int) -> int:
            return next(root for span, root in spans if self._spans[variable].start in span)

        arounds = {root: self._around(network, root, is_gap) for root in roots}
        touching = {root: set(map(piece_of, around)) for root, around in arounds.items()}
        reached = set(map(piece_of, sources))
        while joined := [root for root, pieces in touching.items() if not reached.isdisjoint(pieces)]:
            reached.update(*map(touching.pop, joined))
        islands = [arounds[root] for root in touching]
        return None if any(len(island) > NEAR for island in islands) else set().union(*islands)

    def _around(self, network: Network, start: int, is_gap: Callable[[int], bool]) -> list[int]:
        """The variables of the tree that are connected to `start`. The search stops once it has more than `NEAR`."""
        found, seen = [start], {start}
        for variable in found:
            for other, _ in self.neighbours(network, variable):
                if other not in seen and other in self and not is_gap(other):
                    seen.add(other)
                    found.append(other)
                    if len(found) > NEAR:
                        return found
        return found

    @cached_property
    def _spans(self) -> dict[int, range]:
        """A range of preorder numbers for each variable, which covers its subtree."""
        sizes = dict.fromkeys(self.variables, 1)
        for variable in reversed(self.reached_by):
            sizes[self.reached_by[variable].variable] += sizes[variable]
        spans = {self.seed: range(len(self.variables))}
        for variable in self.variables:
            start = spans[variable].start + 1
            for other in self.onward.get(variable, ()):
                spans[other] = range(start, start := start + sizes[other])
        return spans


def trees_by_variable(network: Network, solution: Solution, steps: Sequence[Decision]) -> dict[int, SpreadTree]:
    found: dict[int, SpreadTree] = {}
    for action, variable, origin, _ in steps:
        if origin is None:
            found[variable] = SpreadTree(network, solution, variable)
        elif action == "spread":
            own = found[variable] = found[origin.variable]
            own.variables.append(variable)
            own.reached_by[variable] = origin
            own.onward.setdefault(origin.variable, []).append(variable)
    return found
