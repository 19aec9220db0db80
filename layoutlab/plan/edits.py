"""What a plan for a replayed target does to the program, beside the user's pins."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from layoutlab.fixes.fix import Fix, FixKey
from layoutlab.plan.pins import PinKey, Pins
from layoutlab.tensor.orders import DimOrder


@dataclass(frozen=True)
class Edits:
    """A strategy's edits: pins of its own, nodes to remove that only copy, and fixes from the catalogue."""

    changes: Pins = field(default_factory=dict)
    removed: frozenset[str] = frozenset()
    fixes: frozenset[FixKey] = frozenset()

    @staticmethod
    def making(fixes: Iterable[Fix]) -> Edits:
        """The edits that make these fixes, and store their weights as they want them."""
        fixes = list(fixes)
        stored: Pins = {name: order for fix in fixes for name, order in fix.weights.items()}
        return Edits(stored, fixes=frozenset(fix.key for fix in fixes))

    def __or__(self, other: Edits) -> Edits:
        return Edits({**self.changes, **other.changes}, self.removed | other.removed, self.fixes | other.fixes)

    def __sub__(self, other: Edits) -> Edits:
        kept = {key: order for key, order in self.changes.items() if key not in other.changes}
        return Edits(kept, self.removed - other.removed, self.fixes - other.fixes)

    def __len__(self) -> int:
        return len(self.changes) + len(self.removed) + len(self.fixes)

    def __hash__(self) -> int:
        return hash((frozenset(self.changes.items()), self.removed, self.fixes))


class Conversion(NamedTuple):
    """What a pin on a result or an operand adds to the program. A pin that is met already has none.

    `made_for` is the pin at which it runs, which later ones may share. Unless it `copies`, it is a view that only sets
    the strides of axes of size 1.
    """

    order: DimOrder
    copies: bool
    made_for: PinKey
