"""The checks and the data of the course's notebooks.

A check takes what its exercise is about, and then the student's answer. It works out the truth from the former, so it
holds for any other array or plan too. It returns a `Verdict`, and raises for no answer.
"""

from layoutlab.course.arrays import (
    check_dense_split,
    check_dim_order,
    check_merge,
    check_moves,
    check_offset,
    check_strides,
)
from layoutlab.course.caches import check_column_loads, check_column_storage, check_smallest_cache
from layoutlab.course.data import recording, write_tpugraph
from layoutlab.course.plans import check_budget, check_copy_count, check_pins, check_repair
from layoutlab.course.runs import check_break_even, check_call_bytes, check_deletion, check_largest_line, check_slowdown
from layoutlab.course.shapes import check_folded_reads, check_output_shape
from layoutlab.course.tiles import check_padded_size, check_unpadded_order, check_worst_axis
from layoutlab.course.verdict import Verdict

__all__ = [
    "Verdict",
    "check_break_even",
    "check_budget",
    "check_call_bytes",
    "check_column_loads",
    "check_column_storage",
    "check_copy_count",
    "check_deletion",
    "check_dense_split",
    "check_dim_order",
    "check_folded_reads",
    "check_largest_line",
    "check_merge",
    "check_moves",
    "check_offset",
    "check_output_shape",
    "check_padded_size",
    "check_pins",
    "check_repair",
    "check_slowdown",
    "check_smallest_cache",
    "check_strides",
    "check_unpadded_order",
    "check_worst_axis",
    "recording",
    "write_tpugraph",
]
