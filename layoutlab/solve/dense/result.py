"""A result on a dense target."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from layoutlab.plan.copies import Copy
from layoutlab.plan.reasons import Reason
from layoutlab.plan.result import Held, Result
from layoutlab.plan.splits import Piece
from layoutlab.solve.dense.evaluate.aliasing import Placer
from layoutlab.solve.dense.problem.held import held_by_target
from layoutlab.solve.dense.problem.network import Network, Solution
from layoutlab.solve.dense.strategies.optimal import Optimum
from layoutlab.solve.dense.strategies.provenance import PropagationLog, Provenance
from layoutlab.solve.dense.strategies.spreading import spread_pins
from layoutlab.tensor.sizes import evaluate
from layoutlab.tensor.strided import Strided


@dataclass(frozen=True, eq=False, kw_only=True)
class DenseResult(Result):
    """A result with the network and the solution that it came from.

    `unavoidable` is the part of the cost that no strategy sees. `explained` keeps each copy's reason once it has been
    asked for, with the variables that it depends on. `turned` has the variables that pins spread to under `current`.
    """

    network: Network
    solution: Solution
    record: PropagationLog
    optimum: Optimum | None
    unavoidable: int
    turned: Mapping[int, Provenance] = field(default_factory=dict)
    base: "DenseResult | None" = None
    explained: dict[Copy, tuple[Reason, frozenset[int]]] = field(default_factory=dict)

    @cached_property
    def placer(self) -> Placer:
        return Placer(self)

    @cached_property
    def pieces(self) -> Mapping[str, Piece]:
        return self.placer.pieces if self.graph.starts else {}

    def _held_by_target(self) -> list[Held]:
        return held_by_target(self.network)

    def strided(self, tensor: str) -> Strided | None:
        plain = super().strided(tensor)
        if plain is None or not self._has_views:
            return plain
        sizes, place = self.graph.sizes, self.placer.placement(tensor)
        strides = tuple(evaluate(stride, sizes) or 0 for stride in place.strides or plain.strides)
        offset = None if place.offset is None else evaluate(place.offset, sizes)
        return None if offset is None or min((offset, *strides)) < 0 else Strided(plain.shape, strides, offset)

    def storage_name(self, tensor: str) -> str | None:
        return self.placer.placement(tensor).storage if self.target.views != "none" else None

    @cached_property
    def _has_views(self) -> bool:
        return any(piece.kind != "copy" for piece in self.pieces.values())


def with_pins_spread(unspread: DenseResult, evaluated: Callable[[Solution], DenseResult]) -> DenseResult:
    """The result of `current` once its pins have spread, if that costs less.

    The search prices a copy inside a view as a copy of its operand, so the cost that counts is checked here.
    """
    solution, turned = spread_pins(unspread.network)
    if not turned:
        return unspread
    spread = replace(evaluated(solution), turned=turned)
    return min(unspread, spread, key=lambda result: (result.cost, result.unknown_copy_count))
