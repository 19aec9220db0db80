"""One run of ONNX Runtime in our terms: copies and layouts on the user's own graph."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import prod
from typing import Literal

from layoutlab.graph.ir import Node
from layoutlab.plan.copies import Copy
from layoutlab.plan.reasons import Cause, Reason
from layoutlab.plan.result import Result
from layoutlab.runtimes.observed import Observation
from layoutlab.runtimes.onnxruntime.blocks import block_size
from layoutlab.runtimes.onnxruntime.kernels import REORDER_IN, REORDER_OUT, TRANSPOSE, Kernel, kernels_of
from layoutlab.runtimes.onnxruntime.matching import Holding, Matching
from layoutlab.runtimes.onnxruntime.reasons import Causes
from layoutlab.runtimes.onnxruntime.sessions import RUNTIME, ProfiledRuns
from layoutlab.runtimes.profile import ObservedCopy, Profile, Work, paired
from layoutlab.support.wording import counted, format_bytes, listed
from layoutlab.tensor.orders import DimOrder, row_major
from layoutlab.tensor.spelling import describe
from layoutlab.tensor.tiles import Tiling, tiled

_TRAFFIC_OPS = ("Concat", "Expand", "Tile")
_LEAST_TRAFFIC, _LEAST_TRAFFIC_SHARE = 4096, 0.1  # bytes, and their share of those of the copies


@dataclass(frozen=True)
class _MatchedKernel:
    """A kernel that ran, with the user's nodes whose work it does, the main one first. A layout kernel has a `copy`."""

    op: str
    nodes: tuple[str, ...]
    seconds: float
    bytes: int
    copy: Copy | None


def observation_of(planned: Result, profiled: ProfiledRuns, level: str | None, notes: Sequence[str]) -> Observation:
    """Read the copies and layouts of a run. `planned` is the plan on `onnx` whose model was run."""
    reader, kernels = _read(planned, profiled)
    runtime = f"{RUNTIME} {profiled.version}" + (f" at optimisation level {level}" if level else "")
    copies = tuple(kernel.copy for kernel in kernels if kernel.copy)
    return Observation(runtime, copies, reader.layouts, reader.causes, (*_traffic(kernels), *notes))


def profile_of(result: Result, profiled: ProfiledRuns) -> tuple[Profile, list[str]]:
    """Read the times of a plan's kernels and copies, with notes on its traffic."""
    _, kernels = _read(result.for_writing, profiled)
    works = [Work(each.op, each.nodes, each.seconds, each.copy is not None) for each in kernels]
    copies = paired(
        result.all_copies,
        [_observed(each, each.copy) for each in kernels if each.copy],
        (lambda copy: (copy.at, copy.kind, copy.tensor), lambda seen: (seen.at, seen.kind, seen.tensor)),
        (lambda copy: (copy.at, copy.kind), lambda seen: (seen.at, seen.kind)),
        # On `onnx` the copies are transposes. The runtime may make one a node earlier or later than the file does.
        (lambda copy: copy.tensor, lambda seen: seen.tensor if seen.op == TRANSPOSE else None),
    )
    return Profile(tuple(works), tuple(copies)), _traffic(kernels)


def _read(planned: Result, profiled: ProfiledRuns) -> "tuple[_Reader, list[_MatchedKernel]]":
    kernels = kernels_of(profiled)
    block = block_size() if any(kernel.writes_blocked for kernel in kernels) else 1
    reader = _Reader(planned, Matching(planned, kernels), block)
    return reader, list(map(reader.matched, kernels))


def _observed(kernel: _MatchedKernel, copy: Copy) -> ObservedCopy:
    assert copy.reason is not None
    return ObservedCopy(kernel.op, copy.kind, copy.at, copy.tensor, copy.bytes, kernel.seconds, copy.reason)


def _traffic(kernels: Sequence[_MatchedKernel]) -> list[str]:
    """Write a sentence for each kind of kernel that is no copy, yet only moves data, and much of it."""
    least = max(_LEAST_TRAFFIC, _LEAST_TRAFFIC_SHARE * sum(each.copy.bytes or 0 for each in kernels if each.copy))
    lines = []
    for op in _TRAFFIC_OPS:
        own = [kernel for kernel in kernels if kernel.op == op]
        if (size := sum(kernel.bytes for kernel in own)) >= least:
            largest = Counter({kernel.nodes[0]: kernel.bytes for kernel in own if kernel.nodes}).most_common(3)
            places = listed([f"{name!r} ({format_bytes(each)})" for name, each in largest])
            where = f", most at {places}" if places else ""
            lines.append(
                f"Beside the copies, {op} writes {format_bytes(size)} in {counted(len(own), 'kernel')}{where}."
            )
    return lines


class _Reader:
    def __init__(self, planned: Result, matching: Matching, block: int) -> None:
        self._planned, self._graph, self._matching, self._block = planned, planned.graph, matching, block
        self._why = Causes(matching, block)
        self.layouts: dict[str, DimOrder] = {}
        self.causes: dict[str, Cause] = {}

    def matched(self, kernel: Kernel) -> _MatchedKernel:
        nodes, written = self._matching.nodes[kernel], self._matching.writes[kernel]
        if nodes and written is not None:
            self._note_layouts(kernel, nodes, written)
        copy = self._copy(kernel) if kernel.is_layout else None
        return _MatchedKernel(kernel.op, tuple(node.name for node in nodes), kernel.seconds, kernel.bytes_written, copy)

    def _note_layouts(self, kernel: Kernel, nodes: list[Node], written: Holding) -> None:
        """Note how a kernel writes its results. One inside a fused kernel is never stored, and is shown as the last."""
        graph, main = self._graph, nodes[0]
        for tensor in (name for node in nodes for name in node.results if name in graph.essential_axes):
            is_alike = graph.shapes[tensor] == graph.shapes[written.tensor] and len(nodes) > 1
            held = written if tensor == written.tensor or is_alike else None
            if held is None:
                continue
            self.layouts[tensor] = self._layout(Holding(tensor, held.order), kernel.writes_blocked)
            how = "writes it so" if tensor == written.tensor else "takes it in, so it is never stored"
            text = f"the runtime's {'blocked ' if kernel.writes_blocked else ''}{kernel.op} for {main} {how}"
            self.causes[tensor] = Cause(text, main.name, (main.name,))

    def _layout(self, held: Holding, is_blocked: bool) -> DimOrder:
        order = tuple(axis for axis in held.order if axis in self._graph.essential_axes.get(held.tensor, ()))
        if is_blocked and len(held.order) > 1:
            return tiled(order, Tiling(blocks=((held.order[1], self._block),)))
        return order

    def _copy(self, kernel: Kernel) -> Copy:
        graph, node = self._graph, self._matching.main_node(kernel)
        before, after = self._sides(kernel, node)
        tensor = before.tensor
        source, goal = self._layout(before, kernel.op == REORDER_OUT), self._layout(after, kernel.op == REORDER_IN)
        at, where, slot = self._place(kernel, node, tensor)
        size = kernel.bytes_written
        if kernel.op == REORDER_IN and size:  # without the channels that pad the last block
            size = size * prod(kernel.input_shapes[0]) // prod(kernel.shape)
        orders = (describe(self._planned.full_order(tensor, each), graph.axis_names[tensor]) for each in (source, goal))
        change = " from {} to {}".format(*orders) if source != goal else ", whose elements keep their order"
        place = f"{where} {graph.nodes.get(at) or repr(at)}"
        headline = f"copy {place}, {format_bytes(size)}: {tensor!r}{change}, by the runtime's {kernel.op}"
        reason = Reason(headline, self._why.of(kernel))
        return Copy(at, where, slot, tensor, source, goal, tensor, size, kernel.calls, reason)

    def _sides(self, kernel: Kernel, node: Node | None) -> tuple[Holding, Holding]:
        """Give what a layout kernel reads and writes, in the axes of one tensor."""
        matching, turn = self._matching, kernel.permutation
        after = matching.writes[kernel] or matching.reads[kernel] or Holding(self._nearest_tensor(kernel), ())
        if node is not None and node.op == TRANSPOSE:
            own = matching.permutation(node)
            is_result = after.tensor == node.results[0] and len(own) == len(after.order)
            after = Holding(node.operands[0] or "", tuple(own[axis] for axis in after.order)) if is_result else after
        if len(after.order) != len(turn):  # the runtime has reshaped it, and the user's axes tell nothing
            plain = Holding(after.tensor, row_major(matching.rank(after.tensor)))
            return plain, plain
        return Holding(after.tensor, tuple(after.order[turn.index(axis)] for axis in range(len(turn)))), after

    def _nearest_tensor(self, kernel: Kernel) -> str:
        """Name a tensor for a kernel that reads a constant of the runtime's own making."""
        reader = self._reader(kernel)
        return next(filter(None, (*(reader.operands if reader else ()), *self._graph.outputs)))

    def _reader(self, kernel: Kernel) -> Node | None:
        """Find the first of the user's nodes after a kernel."""
        while kernel.users:
            kernel = kernel.users[0]
            if node := self._matching.main_node(kernel):
                return node
        return None

    def _place(
        self, kernel: Kernel, node: Node | None, tensor: str
    ) -> tuple[str, Literal["before", "in", "after"], int | None]:
        if node is not None:
            return node.name, "in", 0
        reader = self._reader(kernel)
        if reader is None:
            maker = self._graph.producers.get(tensor)
            return (maker.name if maker else tensor), "after", None
        for each in self._matching.nodes[kernel.users[0]]:
            if tensor in each.operands:
                return each.name, "before", each.operands.index(tensor)
        computed = (slot for slot, name in enumerate(reader.operands) if name and not self._graph.types[name].constant)
        return reader.name, "before", next(computed, None)
