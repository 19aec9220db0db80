"""Lining up two sequences that are mostly alike."""

from collections import defaultdict
from collections.abc import Hashable, Sequence


def aligned(left: Sequence[Hashable], right: Sequence[Hashable]) -> list[tuple[int, int]]:
    """Find the places of a longest common subsequence.

    `difflib` takes the longest block first, which in a model of repeated blocks may be the wrong repeat. This is the
    usual table, a row in one integer: a bit is 0 where the length grows with that item of `right`.
    """
    if list(left) == list(right):
        return [(index, index) for index in range(len(left))]
    places = defaultdict[Hashable, int](int)
    for index, item in enumerate(right):
        places[item] |= 1 << index
    ones = (1 << len(right)) - 1
    rows = [ones]
    for item in left:
        matches = rows[-1] & places.get(item, 0)
        rows.append(((rows[-1] + matches) | (rows[-1] - matches)) & ones)
    pairs, row, column = [], len(left), len(right)
    while row and column:
        if left[row - 1] == right[column - 1]:
            row, column = row - 1, column - 1
            pairs.append((row, column))
        elif rows[row] >> (column - 1) & 1:
            column -= 1
        else:
            row -= 1
    return pairs[::-1]
