"""The checks about strides, dim orders and views."""

from itertools import pairwise
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from layoutlab.course.verdict import NotYetError, check, truth_value, whole_number, whole_numbers
from layoutlab.support.wording import counted
from layoutlab.tensor.arrays import fields_of
from layoutlab.tensor.layout import Layout


@check
def check_strides(layout: Layout, answer: object) -> str:
    """The answer is the layout's strides, in elements."""
    given, truth = whole_numbers(answer, len(layout.shape)), layout.strides
    if given == truth:
        return f"The strides are {truth}: each is the product of the sizes of the axes that lie further in."
    if given == Layout(layout.shape).strides:
        raise NotYetError(f"Those are the row-major strides. Here axis {layout.dim_order[-1]} is innermost.")
    if given == tuple(truth[axis] for axis in layout.dim_order):
        raise NotYetError("Those are the right numbers, in the order of memory. List them in the order of the shape.")
    if any(given == tuple(size * stride for stride in truth) for size in (2, 4, 8)):
        raise NotYetError("Those count bytes, as NumPy does. Count elements.")
    axis = next(axis for axis in reversed(layout.dim_order) if given[axis] != truth[axis])
    inner = layout.dim_order[layout.dim_order.index(axis) + 1 :]
    if not inner:
        raise NotYetError(f"Axis {axis} is innermost, so its neighbours lie side by side, and not {given[axis]} apart.")
    sizes = " × ".join(str(layout.shape[each]) for each in inner)
    raise NotYetError(
        f"Look again at axis {axis}. One step along it passes all that lies further in: {sizes} elements."
    )


@check
def check_offset(layout: Layout, index: tuple[int, ...], answer: object) -> str:
    """The answer is where the element at `index` lies, in elements."""
    given, truth = whole_number(answer), layout.offset(index)
    if given == truth:
        terms = " + ".join(f"{place}×{stride}" for place, stride in zip(index, layout.strides, strict=True))
        return f"It lies at {terms} = {truth}."
    if given == Layout(layout.shape).offset(index):
        raise NotYetError("That is where it would lie in row-major order. Use this layout's strides.")
    if given in (4 * truth, 8 * truth):
        raise NotYetError("That counts bytes. Count elements.")
    if given == truth + 1:
        raise NotYetError("That is one too far. The first element lies at offset 0.")
    raise NotYetError("Multiply each index by the stride of its own axis, and add up the products.")


@check
def check_dim_order(array: NDArray[Any], answer: object) -> str:
    """The answer is the array's axes, from outermost to innermost in memory."""
    fields = fields_of(array)
    given, truth = whole_numbers(answer, array.ndim), tuple(fields.dim_order)
    if sorted(given) != sorted(truth):
        raise NotYetError(f"A dim order names each axis once, from 0 to {array.ndim - 1}.")
    if Layout(array.shape, truth).is_equivalent(given):
        return f"Its strides are {fields.strides}, and from the longest to the shortest those are the axes {truth}."
    if given == truth[::-1]:
        raise NotYetError("That is backwards. The outermost axis, with the longest stride, comes first.")
    if given == tuple(sorted(truth)):
        raise NotYetError(
            "That is row-major, as a fresh copy would be. A transpose leaves the elements where they are."
        )
    if given == tuple(np.argsort(truth)):
        raise NotYetError(
            "That is what `transpose` was given: the old axis that each new one is. "
            "The dim order goes the other way, and says what the old axes, which still lie in order, are called now."
        )
    outer, inner = next(pair for pair in pairwise(given) if truth.index(pair[0]) > truth.index(pair[1]))
    raise NotYetError(f"You put axis {outer} outside axis {inner}, but its stride is the shorter. Look at `.strides`.")


@check
def check_moves(layout: Layout, order: str, answer: object) -> str:
    """The answer is whether storing the tensor in that order moves any element."""
    other = Layout(layout.shape, order)
    moved = [index for index in np.ndindex(layout.shape) if layout.offset(index) != other.offset(index)]
    if truth_value(answer) == bool(moved):
        orders = counted(len(layout.equivalent_orders()), "dim order")
        elements = f"{len(moved)} of its {prod(layout.shape)} elements move"
        return f"{elements}." if moved else f"Nothing moves: {orders} describe these same bytes, and {order} is one."
    index = moved[0] if moved else tuple(size // 2 for size in layout.shape)
    raise NotYetError(
        f"Element {list(index)} lies at offset {layout.offset(index)} before, and at {other.offset(index)} after."
        + ("" if moved else " Can you find one whose offset differs? An index that is always 0 adds nothing to it.")
    )


@check
def check_merge(array: NDArray[Any], answer: object) -> str:
    """The answer is a shape that merges two neighbouring axes, and that NumPy gives without a copy."""
    given, shape = whole_numbers(answer), array.shape
    merges = {(*shape[:a], shape[a] * shape[a + 1], *shape[a + 2 :]): a for a in range(array.ndim - 1)}
    if given.count(-1) == 1 and (rest := -prod(given)) > 0:
        given = tuple(array.size // rest if size == -1 else size for size in given)
    if prod(given) != array.size:
        raise NotYetError(f"That shape holds {prod(given)} elements, and the array has {array.size}.")
    if given not in merges:
        raise NotYetError(f"Multiply two neighbouring sizes of {shape} together, and leave the others as they are.")
    axis, strides = merges[given], fields_of(array).strides
    needed = f"{shape[axis + 1]} × {strides[axis + 1]}"
    if not np.shares_memory(array, array.reshape(given)):
        raise NotYetError(
            f"NumPy copies. To merge, axis {axis} must go on where axis {axis + 1} ends, "
            f"which takes a stride of {needed}. Its stride is {strides[axis]}."
        )
    return f"{given} is a view: axis {axis} has the stride {needed}, so it goes on just where axis {axis + 1} ends."


@check
def check_dense_split(array: NDArray[Any], answer: object) -> str:
    """The answer is an axis along which the array splits in two without gaps in either piece."""
    axis = whole_number(answer)
    if not -array.ndim <= axis < array.ndim:
        raise NotYetError(f"The axes are numbered from 0 to {array.ndim - 1}.")
    axis %= array.ndim
    if array.shape[axis] < 2:
        raise NotYetError(f"Axis {axis} has size {array.shape[axis]}, so it cannot be split.")
    order = tuple(fields_of(array).dim_order)
    if all(piece.transpose(order).flags.c_contiguous for piece in np.array_split(array, 2, axis)):
        return f"Nothing longer than 1 lies outside axis {axis}, so each piece is one stretch of memory."
    raise NotYetError(f"Those pieces have gaps. Another axis lies outside axis {axis}, so they take turns in memory.")
