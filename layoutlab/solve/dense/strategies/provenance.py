"""Where each variable's order came from, step by step."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from layoutlab.solve.dense.problem.network import Endpoint
from layoutlab.solve.dense.strategies.decisions import Decision


class Provenance(NamedTuple):
    """How an order reached a variable: from the `previous` endpoint, and `length` steps from its `cause`."""

    previous: Endpoint
    cause: Endpoint
    length: int


def provenances(parents: dict[int, Endpoint]) -> dict[int, Provenance]:
    """The provenance of each variable in `parents`, which lists every variable after its own parent."""
    found: dict[int, Provenance] = {}
    for variable, parent in parents.items():
        before = found.get(parent.variable)
        found[variable] = (
            Provenance(parent, before.cause, before.length + 1) if before else Provenance(parent, parent, 1)
        )
    return found


def provenances_of(steps: Iterable[Decision]) -> dict[int, Provenance]:
    return provenances({variable: origin for action, variable, origin, _ in steps if origin and action == "spread"})


class PropagationLog:
    """The steps that `propagate` took. Any other strategy has none."""

    def __init__(self, steps: Sequence[Decision] = ()) -> None:
        self._steps = steps

    @property
    def steps(self) -> Sequence[Decision]:
        return self._steps

    @cached_property
    def spread_from(self) -> Mapping[int, Provenance]:
        return provenances_of(self._steps)
