"""The checks about cache lines. They use the memory widget's model."""

from operator import mul
from typing import Any

import numpy as np
from numpy.typing import NDArray

from layoutlab.course.verdict import NotYetError, check, misshapen, whole_number
from layoutlab.support.wording import counted
from layoutlab.tensor.arrays import fields_of
from layoutlab.tensor.cache import LINE_BYTES, Way, count_loads, walk


def _lines(array: NDArray[Any], way: Way) -> list[int]:
    """The line of each element that a walk reads."""
    start = fields_of(array).elem_offset * array.itemsize
    return [(start + sum(map(mul, index, array.strides))) // LINE_BYTES for index in walk(array.shape, way)]


@check
def check_column_loads(array: NDArray[Any], cache_lines: int, answer: object) -> str:
    """The answer is how many lines a walk by columns loads."""
    given, lines = whole_number(answer), _lines(array, "columns")
    truth, by_rows = count_loads(lines, cache_lines), count_loads(_lines(array, "rows"), cache_lines)
    if given == truth:
        return f"By columns it loads {counted(truth, 'line')} for {array.size} elements. By rows it loads {by_rows}."
    touched = counted(len(set(lines[: len(array)])), "line")
    column = f"One column touches {touched}, and the cache holds {cache_lines}."
    if given == len(set(lines)):
        raise NotYetError(f"That loads each line just once. {column} Is the first still there for the next column?")
    if given > array.size:
        raise NotYetError(f"A read loads one line at most, and there are only {array.size} reads.")
    if given == array.size:
        raise NotYetError(f"That makes every read a miss. {column} Which of them does the next column need?")
    raise NotYetError(f"{column} Count the loads of the first column, then those of the second, and go on from there.")


@check
def check_smallest_cache(array: NDArray[Any], answer: object) -> str:
    """The answer is the fewest lines that a cache needs for a walk by columns to load each line once."""
    given, lines = whole_number(answer), _lines(array, "columns")
    if given < 1:
        raise NotYetError("A cache holds at least one line.")
    loads, least = count_loads(lines, given), len(set(lines))
    if loads > least:
        raise NotYetError(
            f"With {counted(given, 'line')} the walk still loads {loads}, where {least} would do. "
            "A line is dropped before the next column comes back to it."
        )
    if given > 1 and count_loads(lines, given - 1) == least:
        raise NotYetError("That is enough, but a smaller cache is too. It need hold only what one column touches.")
    return f"A cache of {counted(given, 'line')} keeps a whole column, so the next ones hit: {least} lines are loaded."


@check
def check_column_storage(array: NDArray[Any], cache_lines: int, answer: object) -> str:
    """The answer is an equal array, on which a walk by columns loads no more lines than its bytes fill."""
    if not isinstance(answer, np.ndarray):
        raise misshapen(answer, "a NumPy array")
    if answer.shape != array.shape:
        raise NotYetError(f"Its shape is {answer.shape}, and must stay {array.shape}. Only the layout is to change.")
    if answer.dtype != array.dtype or not np.array_equal(answer, array):
        raise NotYetError("Its values or its dtype differ. Every element must keep its index, and only lie elsewhere.")
    loads = count_loads(_lines(answer, "columns"), cache_lines)
    if loads > -(-array.nbytes // LINE_BYTES):
        raise NotYetError(
            f"The walk still loads {loads} lines. The strides are {fields_of(answer).strides}: "
            "a column's neighbours must lie side by side."
        )
    return f"With the strides {fields_of(answer).strides}, the walk by columns loads {counted(loads, 'line')}."
