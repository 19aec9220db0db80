"""The checks about tiles and their padding."""

from collections.abc import Mapping
from math import prod

from layoutlab.api.plan import Plan
from layoutlab.course.verdict import NotYetError, check, misshapen, whole_number, whole_numbers
from layoutlab.support.wording import format_bytes, listed
from layoutlab.tensor.layout import Layout


@check
def check_padded_size(layout: Layout, answer: object) -> str:
    """The answer is the cells that a tiled layout takes, padding included."""
    given, count = whole_number(answer), prod(layout.shape)
    padded = [layout.padded_axes.get(axis, size) for axis, size in enumerate(layout.shape)]
    if given == layout.padded_size:
        return f"It is padded to {'×'.join(map(str, padded))}, which is {given} cells for {count} elements."
    if given == count:
        raise NotYetError("That counts only the elements. A tile takes all its cells, even if it is partly empty.")
    if given == layout.padded_size - count:
        raise NotYetError("That is the padding alone. Add the elements.")
    for axis, size in layout.padded_axes.items():
        if given == layout.padded_size // size * layout.shape[axis]:
            raise NotYetError(f"Axis {axis} needs padding too: its {layout.shape[axis]} do not fill whole tiles.")
    raise NotYetError("Round each size up to a multiple of the tile's side along that axis, and then multiply.")


@check
def check_unpadded_order(shape: tuple[int, ...], tile: tuple[int, ...], answer: object) -> str:
    """The answer is a dim order in which the tile adds no padding."""
    order = whole_numbers(answer, len(shape))
    if sorted(order) != list(range(len(shape))):
        raise NotYetError(f"A dim order names each axis once, from 0 to {len(shape) - 1}.")

    def tiled(order: tuple[int, ...]) -> Layout:
        return Layout(shape, f"{{{','.join(map(str, order[::-1]))}:T({','.join(map(str, tile))})}}")

    if not (layout := tiled(order)).padded_axes:
        growth = tiled(tuple(sorted(order))).padded_size / prod(shape)
        return f"The tiled axes fill whole tiles, so nothing is padded. Row-major, it takes {growth:g} times its size."
    padded = listed([f"axis {axis} from {shape[axis]} to {size}" for axis, size in layout.padded_axes.items()])
    advice = "" if tiled(order[::-1]).padded_axes else " A dim order ends with the innermost axis; XLA starts with it."
    raise NotYetError(
        f"That pads {padded}, so the tensor takes {layout.padded_size / prod(shape):g} times its size.{advice}"
    )


@check
def check_worst_axis(plans: Mapping[str, Plan], tensor: str, answer: object) -> str:
    """The answer is the innermost axis, by its letter, of the order that pads the tensor most.

    `plans` has a plan for each order, by its letters.
    """
    rows = {order[-1]: plan.to_dict()["tensors"][tensor] for order, plan in plans.items()}
    if not isinstance(answer, str) or answer.upper() not in rows:
        raise misshapen(answer, f"one of the letters {listed([repr(each) for each in rows], len(rows))}")
    growths = {letter: row["padded_bytes"] / row["bytes"] for letter, row in rows.items()}
    given = answer.upper()
    size = format_bytes(rows[given]["padded_bytes"])
    fact = f"With {given} innermost it takes {growths[given]:g} times its size, {size}."
    if growths[given] < max(growths.values()):
        raise NotYetError(f"{fact} Another axis is shorter, and so is padded more.")
    return fact
