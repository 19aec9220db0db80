"""Where each site's order came from, step by step."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from layoutlab.solve.dense.problem.network import End
from layoutlab.solve.dense.strategies.decisions import Decision


class Trail(NamedTuple):
    """The way by which an order reached a site."""

    previous: End
    cause: End
    length: int


def trails(parents: dict[int, End]) -> dict[int, Trail]:
    """`parents` lists each site after its own parent."""
    found: dict[int, Trail] = {}
    for site, parent in parents.items():
        before = found.get(parent.site)
        found[site] = Trail(parent, before.cause, before.length + 1) if before else Trail(parent, parent, 1)
    return found


def trails_of(steps: Iterable[Decision]) -> dict[int, Trail]:
    return trails({site: origin for action, site, origin, _ in steps if origin and action == "spread"})


class Record:
    """The steps that `propagate` took. Any other strategy has none."""

    def __init__(self, steps: Sequence[Decision] = ()) -> None:
        self._steps = steps

    @property
    def steps(self) -> Sequence[Decision]:
        return self._steps

    @cached_property
    def spread_from(self) -> Mapping[int, Trail]:
        return trails_of(self._steps)
