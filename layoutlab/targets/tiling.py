"""How a target stores tensors in tiles."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from layoutlab.graph.ir import Node
from layoutlab.graph.signature import Labels
from layoutlab.graph.typed import TypedGraph
from layoutlab.tensor.orders import DimOrder, Shape, completed
from layoutlab.tensor.tiles import UNTILED, Tiling, tiling_of

ProposalOrigin: TypeAlias = Literal["pin", "kernel", "boundary", "none"]


class Proposal(NamedTuple):
    """One way in which `propagate` could lay out a node's tensors next, and how that order got there."""

    origin: ProposalOrigin  # what demanded the order; "none" if it is only a default
    padding: float  # how many times its own size the most padded of the tensors would take
    reshapes: int  # how many that merge or split axes it has passed
    is_partial: bool  # it says nothing of some of the node's axes


Precedence: TypeAlias = Callable[[Proposal], tuple[float, ...]]


@dataclass(frozen=True)
class Tiler:
    """Chooses a target's tiles. A back end whose hardware picks them by shape overrides the methods."""

    keeps_stated: bool = False  # a tensor has the tiles that the file gives it
    retiles: bool = False  # a new order or shape brings new tiles, so padding is part of the cost
    precedence: Precedence | None = None  # ranks the proposals of `propagate`, where padding decides which one wins

    def short_blocks(self, shape: Shape, order: DimOrder) -> tuple[tuple[int, int], ...]:
        """What the short form of a layout must keep besides its essential order."""
        return tiling_of(order).blocks

    def completed(self, short: DimOrder, rank: int) -> DimOrder:
        """The order with its axes of size 1 put back."""
        return completed(tuple(short), rank)

    def chosen(self, shape: tuple[int, ...], order: DimOrder, dtype: str | None) -> Tiling:
        """The tiles of a tensor for which nobody has stated any."""
        return UNTILED

    def fitted(self, graph: TypedGraph, node: Node, labels: Labels, order: DimOrder) -> DimOrder:
        """What a kernel wants of its tensor with these labels, where its entry asks for this order in blocks."""
        return order


NO_TILES, FILE_TILES = Tiler(), Tiler(keeps_stated=True)
