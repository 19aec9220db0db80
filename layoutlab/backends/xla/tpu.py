"""A TPU's tiles. An axis of size 1 among the two innermost is padded, so the short form records it as a block."""

from dataclasses import dataclass

from layoutlab.backends.xla.precedence import tpu_precedence
from layoutlab.targets.tiling import Precedence, Tiler
from layoutlab.tensor.orders import DimOrder, Shape, essential
from layoutlab.tensor.tiles import Tiling, tiling_of, tpu_tiling

_ROW, _LANE = 8, 128


@dataclass(frozen=True)
class TpuTiler(Tiler):
    """Tiles on the two innermost axes, chosen by their sizes and the dtype."""

    keeps_stated: bool = True
    retiles: bool = True
    precedence: Precedence | None = tpu_precedence

    def short_blocks(self, shape: Shape, order: DimOrder) -> tuple[tuple[int, int], ...]:
        short = essential(order, shape)
        has_room = len(short) > 1 or (len(order) > 1 and shape[order[-1]] == 1)
        places = zip(order[-2:], (_ROW, _LANE), strict=False) if short and has_room else ()
        return tuple((axis, size) for axis, size in places if shape[axis] == 1)

    def completed(self, short: DimOrder, rank: int) -> DimOrder:
        inner = list(short)
        for axis, size in reversed(tiling_of(short).blocks):
            inner.insert(len(inner) - 1 if size == _ROW else len(inner), axis)
        return (*(axis for axis in range(rank) if axis not in inner), *inner)

    def chosen(self, shape: tuple[int, ...], order: DimOrder, dtype: str | None) -> Tiling:
        return tpu_tiling(shape, order, dtype)
