"""What a plan for a replayed target does to the program, beside the user's pins."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from layoutlab.plan.pins import PinKey, Pins
from layoutlab.tensor.orders import DimOrder


@dataclass(frozen=True)
class Edits:
    """A strategy's edits: `changes` are pins of its own, and `removed` are nodes that only copied their operand."""

    changes: Pins = field(default_factory=dict)
    removed: frozenset[str] = frozenset()

    def __or__(self, other: Edits) -> Edits:
        return Edits({**self.changes, **other.changes}, self.removed | other.removed)

    def __sub__(self, other: Edits) -> Edits:
        kept = {key: order for key, order in self.changes.items() if key not in other.changes}
        return Edits(kept, self.removed - other.removed)

    def __len__(self) -> int:
        return len(self.changes) + len(self.removed)

    def __hash__(self) -> int:
        return hash((frozenset(self.changes.items()), self.removed))


class Conversion(NamedTuple):
    """What a pin on a result or an operand adds to the program. A pin that is met already has none.

    `made_for` is the pin at which it runs, which later ones may share. Unless it `copies`, it is a view that only sets
    the strides of axes of size 1.
    """

    order: DimOrder
    copies: bool
    made_for: PinKey
