"""Where each site's order came from, step by step."""

from typing import NamedTuple

from layoutlab.solve.dense.problem.network import End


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
