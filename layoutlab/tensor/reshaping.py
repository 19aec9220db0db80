"""When a reshape is free.

Cut both shapes wherever their running products agree. Inside one such group an element's row-major index is all that
the two shapes share, so the address maps agree exactly when each group's axes are adjacent in memory and in logical
order, and the groups themselves lie in the same order on both sides.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from operator import mul
from typing import NamedTuple

from layoutlab.tensor.orders import DimOrder, essential_axes
from layoutlab.tensor.sizes import Size, divide_exactly, product


class AxisGroup(NamedTuple):
    """Axes of the operand and of the result that hold the same elements."""

    before: tuple[int, ...]
    after: tuple[int, ...]


def reshape_groups(before: Sequence[Size], after: Sequence[Size]) -> tuple[AxisGroup, ...]:
    """The finest groups that provably hold for every size. Axes of size 1 are in none."""
    old, new = essential_axes(before), essential_axes(after)
    old_sizes, new_sizes = [before[axis] for axis in old], [after[axis] for axis in new]
    # The totals are equal in any run that succeeds, so products from the back give cuts as well.
    cuts = set(_equal_prefixes(old_sizes, new_sizes))
    cuts |= {(len(old) - i, len(new) - j) for i, j in _equal_prefixes(old_sizes[::-1], new_sizes[::-1])}
    kept = [(0, 0)]
    for i, j in sorted(cuts):
        if kept[-1][0] < i < len(old) and kept[-1][1] < j < len(new):
            kept.append((i, j))
    kept.append((len(old), len(new)))
    return tuple(AxisGroup(old[i:k], new[j:m]) for (i, j), (k, m) in pairwise(kept) if old or new)


def reshaped(order: DimOrder, groups: Sequence[AxisGroup]) -> DimOrder | None:
    """The essential order of the result, given the operand's; None if no view exists."""
    by_first = {group.before[0]: group for group in groups if group.before}
    lying = [by_first[axis] for axis in order if axis in by_first]
    if tuple(axis for group in lying for axis in group.before) != order:
        return None
    return tuple(axis for group in lying for axis in group.after)


def has_common_refinement(before: Sequence[Size], after: Sequence[Size]) -> bool:
    """Whether some finer shape splits into both, so that one transpose of it leads from any order to any other."""
    for group in reshape_groups(before, after):
        old = [product(before[axis] for axis in group.before[:end]) for end in range(1, len(group.before))]
        new = [product(after[axis] for axis in group.after[:end]) for end in range(1, len(group.after))]
        if any(divide_exactly(a, b) is None and divide_exactly(b, a) is None for a in old for b in new):
            return False
    return True


def _equal_prefixes(left: Sequence[Size], right: Sequence[Size]) -> list[tuple[int, int]]:
    ends = {size: index for index, size in enumerate(accumulate(right, mul), 1)}
    return [(index, ends[size]) for index, size in enumerate(accumulate(left, mul), 1) if size in ends]
