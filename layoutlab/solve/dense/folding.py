"""Folding the reads of strides and offsets that a plan fixes.

A folded read can prune a branch, and that can change the layout that was read. So the graph is solved again until its
reads agree with its plan. If they never do, they are left to run time, and both branches count.
"""

from collections.abc import Callable
from dataclasses import replace

from layoutlab.graph.infer.analysis import with_folded
from layoutlab.graph.reads import reads_of
from layoutlab.graph.rules.inspection import LAYOUT_FIELDS, Read
from layoutlab.graph.typed import TypedGraph
from layoutlab.solve.dense.result import DenseResult
from layoutlab.tensor.dlpack import data_type
from layoutlab.tensor.sizes import Size

_MOST_ROUNDS = 16
_UNSETTLED = "Strides and offsets are left to run time, because the branch that they would choose changes them."
_PRUNED = "A branch was pruned by this plan's strides or offsets. The other branch may cost less under another plan."


def with_reads_folded(first: DenseResult, solve: Callable[[TypedGraph], DenseResult]) -> DenseResult:
    result = first
    for _ in range(_MOST_ROUNDS):
        folded, values = dict(result.graph.folded), _fixed_values(result)
        if all(folded.get(text) == value for text, value in values.items()):
            if result is first or result.graph.trips == first.graph.trips or result.strategy != "optimal":
                return result
            return _noted(replace(result, bound=replace(result.bound, over_all_orders=False)), _PRUNED)
        wanted = {text: value for text, value in (folded | values).items() if value is not None}
        result = solve(with_folded(first.graph, wanted))
    return _noted(first, _UNSETTLED)


def _noted(result: DenseResult, note: str) -> DenseResult:
    graph = result.graph
    return replace(result, graph=replace(graph, notes=(*graph.notes, note), base=graph.unplanned))


def _fixed_values(result: DenseResult) -> dict[str, Size | None]:
    """The value of each read of a stride or an offset, by its text; None where the plan leaves it open."""
    reads = [(node.operands[0] or "", read) for node, read in reads_of(result.graph) if read.field in LAYOUT_FIELDS]
    return {read.spelled(tensor): _fixed_value(result, tensor, read) for tensor, read in reads}


def _fixed_value(result: DenseResult, tensor: str, read: Read) -> Size | None:
    if tensor in result.graph.inputs and tensor not in result.pins:  # it is read as the caller passes it
        return None
    if read.axis is not None:
        strides = result.placer.strides(tensor)
        return None if strides is None else strides[read.axis]
    place, dtype = result.placer.placement(tensor), data_type(result.graph.types[tensor].dtype or "")
    if not place.is_allocated or place.offset is None or result.graph.types[tensor].shape is None:
        return None
    if read.field == "elem_offset" or place.offset == 0:
        return place.offset
    return dtype and place.offset * dtype.bytes
