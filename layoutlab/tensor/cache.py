"""A model of a processor's cache, and what it loads on a walk over a tensor. `cache.js` counts the same."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Literal, TypeAlias

Way: TypeAlias = Literal["rows", "columns"]
LINE_BYTES = 64
USUAL_BITS = 32  # of an element whose type is not known


def line_length(bits: int | None) -> int:
    """How many elements one cache line holds."""
    return 8 * LINE_BYTES // (bits or USUAL_BITS)


def walk(shape: Sequence[int], way: Way) -> Iterator[tuple[int, ...]]:
    """Yield every index. By rows the last one runs fastest, and by columns the first."""
    step = 1 if way == "rows" else -1
    return (index[::step] for index in product(*map(range, shape[::step])))


def count_loads(lines: Iterable[int], capacity: int) -> int:
    """The lines loaded to read these in turn. The cache starts empty, and drops the line that was used longest ago."""
    held: dict[int, bool] = {}
    loads = 0
    for line in lines:
        loads += not held.pop(line, False)
        held[line] = True
        if len(held) > capacity:
            del held[next(iter(held))]
    return loads
