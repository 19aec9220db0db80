"""One tensor's layout, as the script that draws its memory needs it."""

from collections.abc import Sequence
from math import prod
from typing import Any

from layoutlab.plan.result import Result
from layoutlab.support.errors import LayoutLabError
from layoutlab.tensor.dtypes import bit_width
from layoutlab.tensor.orders import DimOrder, strides_of
from layoutlab.tensor.spelling import AxisNames
from layoutlab.tensor.tiles import tiling_of


def memory_spec(
    shape: Sequence[int],
    order: DimOrder,
    names: AxisNames,
    strides: Sequence[int] | None = None,
    offset: int = 0,
    extent: int = 0,
    dtype: str | None = None,
) -> dict[str, Any]:
    """What the memory view draws from.

    `strides` are kept only for a view that its order does not describe. `extent` is its storage's length.
    """
    tiling = tiling_of(order)
    if tiling.combines_axes:
        raise LayoutLabError(f"{tiling} merges axes, which cannot be drawn. Draw the merged shape, without the *.")
    is_view = strides is not None and (tuple(strides) != strides_of(order, shape) or offset or extent > prod(shape))
    spec = {
        "shape": list(shape),
        "order": list(order),
        "names": [name or "" for name in names] if any(names) else None,
        "tiles": [list(tile) for tile in tiling.tiles],
        "blocks": [list(block) for block in tiling.blocks],
        "offset": offset,
        "extent": extent if is_view else 0,
        "bits": bit_width(dtype),
    }
    spec = {key: value for key, value in spec.items() if value or key in ("shape", "order")}
    return spec | {"strides": list(strides or ())} if is_view else spec


def planned_spec(result: Result, tensor: str) -> dict[str, Any] | None:
    """The memory spec of a plan's tensor at the example sizes, or None if a size is unknown."""
    graph, order, strided = result.graph, result.dim_order(tensor), result.strided(tensor)
    if (shape := graph.shapes[tensor]) is None or order is None:
        return None
    extent = prod(graph.shapes.get(result.storage_name(tensor) or tensor) or ())
    strides, offset = (strided.strides, strided.offset) if strided else (None, 0)
    return memory_spec(shape, order, graph.axis_names[tensor], strides, offset, extent, graph.types[tensor].dtype)
