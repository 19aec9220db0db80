"""A layout for every tensor and use."""

from dataclasses import dataclass

from layoutlab.tensor.orders import DimOrder


@dataclass(frozen=True)
class Assignment:
    """The essential order of every tensor and use.

    `layouts` is how each ranked tensor is held. `written` is how its producer writes it, which differs where a copy
    follows to meet a pin or a graph output. `reads` is what a node needs at a slot; one that is absent takes any.
    """

    layouts: dict[str, DimOrder]
    written: dict[str, DimOrder]
    reads: dict[tuple[str, int], DimOrder]
