"""A run of `propagate` without pins, as a series of floods: each a seed, and the tree of sites that its orders reached.

A flood is *even* if each of its sites would take the same option from whichever neighbour in it, and would give it
back. Then the way by which it is entered has no bearing on its options, and it need not be run to know them.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property

from layoutlab.solve.dense.problem.choices import Option
from layoutlab.solve.dense.problem.network import End, Network, Solution
from layoutlab.solve.dense.strategies.decisions import Decision

NEAR = 64  # sites; so many are quicker to visit than to reason about


class Flood:
    """`reached_by` has the end from which each site took its order, and `onward` the sites that each one reached."""

    def __init__(self, network: Network, solution: Solution, seed: int) -> None:
        self._network, self._solution, self.seed = network, solution, seed
        self.sites = [seed]
        self.reached_by: dict[int, End] = {}
        self.onward: dict[int, list[int]] = {}

    def __contains__(self, site: int) -> bool:
        return site in self.reached_by or site == self.seed

    def offers(self, network: Network, site: int) -> Iterator[tuple[int, Option]]:
        """The neighbours that could take this site's orders, each with the option that it would then have."""
        own = self._solution[site]
        for (_, port), (other, other_port), _ in network.offers[site]:
            if option := network.sites[other].choices.fit((other_port, own[port] or ())):
                yield other, option

    @cached_property
    def rivals(self) -> set[int] | None:
        """The sites that it would have reached if an earlier flood had not. None unless it is even."""
        sites, ways, rivals = self._network.sites, set(), set[int]()
        for site in self.sites:
            for other, option in self.offers(self._network, site):
                if other not in self:
                    rivals.update(() if sites[other].choices.is_fixed else (other,))
                elif option != self._solution[other]:
                    return None
                else:
                    ways.add((site, other))
        return rivals if all((other, site) in ways for site, other in ways) else None

    def stranded(
        self, network: Network, sources: Iterable[int], tops: Collection[int], is_gap: Callable[[int], bool]
    ) -> set[int] | None:
        """Of an even flood with gaps, the sites that `sources` do not reach; None if that is not seen near the gaps.

        The gaps cut its tree into pieces, which begin at the `tops`. A look around each top finds pieces that touch.
        """
        spans = sorted(((self._spans[top], top) for top in tops), key=lambda pair: -pair[0].start)

        def piece_of(site: int) -> int:
            return next(top for span, top in spans if self._spans[site].start in span)

        arounds = {top: self._around(network, top, is_gap) for top in tops}
        touching = {top: set(map(piece_of, around)) for top, around in arounds.items()}
        reached = set(map(piece_of, sources))
        while joined := [top for top, pieces in touching.items() if not reached.isdisjoint(pieces)]:
            reached.update(*map(touching.pop, joined))
        islands = [arounds[top] for top in touching]
        return None if any(len(island) > NEAR for island in islands) else set().union(*islands)

    def _around(self, network: Network, start: int, is_gap: Callable[[int], bool]) -> list[int]:
        """All that are joined to it, or else more than `NEAR` of them."""
        found, seen = [start], {start}
        for site in found:
            for other, _ in self.offers(network, site):
                if other not in seen and other in self and not is_gap(other):
                    seen.add(other)
                    found.append(other)
                    if len(found) > NEAR:
                        return found
        return found

    @cached_property
    def _spans(self) -> dict[int, range]:
        """The sites numbered so that each one's range holds those of all that were reached through it."""
        sizes = dict.fromkeys(self.sites, 1)
        for site in reversed(self.reached_by):
            sizes[self.reached_by[site].site] += sizes[site]
        spans = {self.seed: range(len(self.sites))}
        for site in self.sites:
            start = spans[site].start + 1
            for other in self.onward.get(site, ()):
                spans[other] = range(start, start := start + sizes[other])
        return spans


def floods_by_site(network: Network, solution: Solution, steps: Sequence[Decision]) -> dict[int, Flood]:
    found: dict[int, Flood] = {}
    for action, site, origin, _ in steps:
        if origin is None:
            found[site] = Flood(network, solution, site)
        elif action == "spread":
            own = found[site] = found[origin.site]
            own.sites.append(site)
            own.reached_by[site] = origin
            own.onward.setdefault(origin.site, []).append(site)
    return found
