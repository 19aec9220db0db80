"""A layout for every tensor and use."""

from collections.abc import MutableMapping
from dataclasses import dataclass

from layoutlab.tensor.orders import DimOrder


@dataclass(frozen=True)
class Assignment:
    """The essential order of every tensor and use.

    `layouts` has each ranked tensor's order as its readers find it. `written` is how its producer writes it, which
    differs where a copy follows to meet a pin or a graph output. `reads` is what a node needs at a slot; one that is
    absent takes any.
    """

    layouts: MutableMapping[str, DimOrder]
    written: MutableMapping[str, DimOrder]
    reads: MutableMapping[tuple[str, int], DimOrder]
