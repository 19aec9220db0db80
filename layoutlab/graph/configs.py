"""Layout configurations that were run on real hardware, as TpuGraphs records them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from layoutlab.tensor.orders import DimOrder

MOST_AXES = 6


class Slot(NamedTuple):
    """A tensor or an operand that a configuration lays out, and where in a row that stands."""

    key: str | tuple[str, int]
    rank: int
    node: int
    column: int


@dataclass(frozen=True, eq=False)
class Configs:
    """A file's recorded configurations.

    `read(start)` streams the rows from that one on, in batches of rows × nodes × 18. Runtimes are in nanoseconds.
    """

    slots: tuple[Slot, ...]
    runtimes: NDArray[np.int64]
    read: Callable[[int], Iterator[NDArray[np.int8]]]


def order_from_columns(columns: Iterable[int], rank: int) -> DimOrder | None:
    """Read a dim order from a configuration's columns.

    The columns list axes innermost first, and may stop early: the others then lie outside, in logical order.
    """
    listed = [int(axis) for axis in columns if axis >= 0]
    if len(set(listed)) < len(listed) or max(listed, default=-1) >= rank:
        raise ValueError(f"{listed} is no layout of a tensor with {rank} axes")
    return (*(axis for axis in range(rank) if axis not in listed), *listed[::-1]) if listed else None
