"""The executor's tensors, and the copies between them. It makes no copy that the plan does not have."""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod
from time import perf_counter
from typing import Any

from numpy.typing import NDArray

from layoutlab.graph.ir import Node
from layoutlab.graph.signature import ABSORBED
from layoutlab.plan.copies import Copy
from layoutlab.plan.result import Result
from layoutlab.run.buffers import Buffer
from layoutlab.support.errors import RunError
from layoutlab.tensor.dtypes import byte_count
from layoutlab.tensor.orders import DimOrder, row_major
from layoutlab.tensor.tiles import tiling_of


@dataclass
class CopyTotals:
    """The totals of one of the plan's copies in a run, over all its trips."""

    times: int = 0
    bytes: int = 0
    seconds: float = 0.0


class Memory:
    """Every buffer of one run, and the copies made between them."""

    def __init__(self, result: Result) -> None:
        self._result, self._graph, self._assignment = result, result.graph, result.assignment
        self._buffers: dict[str, dict[DimOrder | None, Buffer]] = {}
        self._in_views = {copy.at: copy for copy in result.copies if copy.where == "in"}
        self._of_tensors: dict[tuple[str, DimOrder, str], Copy] = {
            (copy.tensor, copy.goal, copy.where): copy for copy in result.copies if copy.where != "in"
        }
        self.totals: dict[Copy, CopyTotals] = {}

    @property
    def names(self) -> list[str]:
        return list(self._buffers)

    def layout(self, tensor: str, rank: int, order: DimOrder | None = None) -> DimOrder:
        """A tensor's full layout, by default as its producer writes it. A tensor of unknown rank is row-major."""
        order = self._assignment.written.get(tensor) if order is None else order
        return row_major(rank) if order is None else self._result.full_order(tensor, order)

    def buffer(self, tensor: str) -> Buffer:
        return self._buffers[tensor][self._assignment.layouts.get(tensor)]

    def write(self, tensor: str, values: NDArray[Any]) -> None:
        self.define(tensor, Buffer.from_values(values, self.layout(tensor, values.ndim)))

    def pass_through(self, tensor: str, buffer: Buffer, is_constant: bool) -> None:
        """Pass a buffer into or out of a region. A constant has been laid out ahead of time for each use."""
        layout = self.layout(tensor, len(buffer.shape))
        if is_constant or self._graph.types[tensor].constant or self._is_retiled_vector(tensor, buffer.layout, layout):
            self.write(tensor, buffer.array)
        else:
            self.define(tensor, buffer.reinterpreted(buffer.shape, layout))

    def define(self, tensor: str, buffer: Buffer) -> None:
        written, final = self._assignment.written.get(tensor), self._assignment.layouts.get(tensor)
        if final == written or tensor not in self._graph.copyable:
            self._buffers[tensor] = {final: buffer}
            return
        kept = {} if tensor in self._result.pins else {written: buffer}
        self._buffers[tensor] = kept | {final: self._reordered(tensor, buffer, final, "after")}

    def read(self, node: Node, slot: int) -> Buffer:
        """A node's operand in the order that it needs.

        Uses share a copy, which lasts until the tensor is defined again.
        """
        tensor = node.reads[slot] or ""
        needed, buffers = self._assignment.reads.get((node.name, slot)), self._buffers[tensor]
        if needed is None or tensor not in self._graph.copyable:
            return self.buffer(tensor)
        if needed not in buffers:
            buffers[needed] = self._reordered(tensor, self.buffer(tensor), needed, "before")
        return buffers[needed]

    def view(self, node: Node, shape: tuple[int, ...], arrange: Callable[[NDArray[Any]], NDArray[Any]]) -> None:
        """Run a transpose or a reshape: its result is the operand's memory, unless the plan has it move data."""
        source, operand, result = self.read(node, 0), node.operands[0] or "", node.results[0] or ""
        layout, types = self.layout(result, len(shape)), self._graph.types
        if node.name in self._in_views:
            self.define(result, self._copied(self._in_views[node.name], source, shape, layout, arrange))
        elif node.is_alias and types[operand].shape is None:
            self.pass_through(result, source, types[operand].constant)
        elif types[operand].constant or types[result].constant or types[operand].shape is None:
            self.write(result, arrange(source.array))  # ahead of time, or beyond what a plan can see
        elif self._graph.axes[node.name].family == ABSORBED:
            raise RunError(
                f"{node} relies on a reordered weight, which only `rewrite` makes. Plan without that to run it."
            )
        elif self._is_retiled_vector(result, source.layout, layout) and operand not in self._graph.copyable:
            self.write(result, arrange(source.array))
        else:
            self.define(result, source.reinterpreted(shape, layout))

    def _is_retiled_vector(self, tensor: str, before: DimOrder, after: DimOrder) -> bool:
        """Whether a tensor with one long axis has tiles on either side. A plan takes any layout of it to be free."""
        return tensor not in self._graph.copyable and (tiling_of(before).cuts_axes or tiling_of(after).cuts_axes)

    def _reordered(self, tensor: str, source: Buffer, order: DimOrder | None, where: str) -> Buffer:
        copy = self._of_tensors.get((tensor, order or (), where))
        if copy is None:
            raise AssertionError(f"This is a bug in layoutlab: the plan has no copy of {tensor!r} to {order}.")
        return self._copied(copy, source, source.shape, self.layout(tensor, len(source.shape), order), lambda x: x)

    def _copied(
        self,
        copy: Copy,
        source: Buffer,
        shape: tuple[int, ...],
        layout: DimOrder,
        arrange: Callable[[NDArray[Any]], NDArray[Any]],
    ) -> Buffer:
        goal, totals = Buffer.allocated(shape, source.memory.dtype, layout), self.totals.setdefault(copy, CopyTotals())
        start = perf_counter()
        goal.fill(arrange(source.array))
        totals.seconds += perf_counter() - start
        totals.times += 1
        totals.bytes += byte_count(source.memory.dtype.name, prod(shape)) or 0
        return goal
