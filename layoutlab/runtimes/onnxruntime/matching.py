"""Which of the user's nodes each kernel stands for, and which tensor each of the runtime's values holds.

The runtime keeps the name of every value that it leaves as it was, and names most new kernels after an old node or
tensor. The rest is found from neighbours.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from layoutlab.graph.ir import Node
from layoutlab.graph.signature import VIEW_FAMILIES
from layoutlab.plan.result import Result
from layoutlab.readers.onnx.runtime_operators import BLOCKED_DOMAIN
from layoutlab.readers.onnx.source import OnnxSource
from layoutlab.runtimes.onnxruntime.kernels import REORDER_IN, TRANSPOSE, Kernel
from layoutlab.tensor.orders import DimOrder, channels_last, row_major

_HEAVY_FAMILIES = ("convolution", "matmul", "attention")
_MOST_AXES_TRIED = 6
_SUM_SLOT = 3  # of a blocked convolution


class Holding(NamedTuple):
    """A value of the runtime whose axis `i` is axis `order[i]` of the user's tensor."""

    tensor: str
    order: DimOrder


class Matching:
    """The kernels of one run beside the user's graph.

    `nodes` has, for each kernel, the nodes whose work it does, the main one first. A layout kernel has
    one only if it does a Transpose of the user's. `reads` and `writes` have what its first input and output hold.
    """

    def __init__(self, planned: Result, kernels: Sequence[Kernel]) -> None:
        self.graph, self.kernels, self._pins = planned.graph, kernels, planned.pins
        self.nodes: dict[Kernel, list[Node]] = {}
        self.reads: dict[Kernel, Holding | None] = {}
        self.writes: dict[Kernel, Holding | None] = {}
        self._holdings: dict[str, Holding] = {}
        self._own = {kernel: node for kernel in kernels if (node := self._own_node(kernel))}
        self._taken = {node.name for node in self._own.values()}
        for kernel in kernels:
            self.reads[kernel] = self.holding(kernel.inputs[0]) if kernel.inputs else None
            if kernel.is_layout:
                self._match_layout(kernel)
            else:
                self._match_computation(kernel)

    def main_node(self, kernel: Kernel | None) -> Node | None:
        return next(iter(self.nodes[kernel]), None) if kernel else None

    def holding(self, value: str) -> Holding | None:
        return self.named(value) or self._holdings.get(value)

    def named(self, value: str) -> Holding | None:
        """Find what a value holds by its name alone: the user's, or the writer's for another order, as `x_0231`."""
        graph = self.graph
        if value in graph.types:
            is_turned = value in self._pins and value in (*graph.inputs, *graph.outputs)
            return Holding(value, tuple(self._pins[value]) if is_turned else row_major(self.rank(value)))
        tensor, _, digits = value.rpartition("_")
        if tensor in graph.types and sorted(digits) == [str(axis) for axis in range(self.rank(tensor))]:
            return Holding(tensor, tuple(map(int, digits)))
        return None

    def rank(self, tensor: str) -> int:
        return len(self.graph.types[tensor].shape or ())

    def permutation(self, transpose: Node) -> DimOrder:
        source = self.graph.program.source
        assert isinstance(source, OnnxSource)
        stated = source.nodes[transpose.name].attributes.get("perm")
        return tuple(stated.ints) if stated else row_major(self.rank(transpose.results[0] or ""))[::-1]

    def _own_node(self, kernel: Kernel) -> Node | None:
        node = self.graph.nodes.get(kernel.name)
        return node if node and kernel.is_layout == (node.op in (TRANSPOSE, f"{BLOCKED_DOMAIN}.{kernel.op}")) else None

    def _match_layout(self, kernel: Kernel) -> None:
        read, written = self.reads[kernel], self.named(kernel.outputs[0])
        node = self._own.get(kernel) or self._transpose_done_by(kernel, read, written)
        if written is None and node is not None and read is not None and read.tensor == node.operands[0]:
            turn = self.permutation(node) if node.op == TRANSPOSE else kernel.permutation
            if len(read.order) == len(turn) == len(kernel.permutation):
                order = tuple(turn.index(read.order[axis]) for axis in kernel.permutation)
                written = Holding(node.results[0] or "", order)
        if written is None and read is not None and len(read.order) == len(kernel.permutation):
            written = Holding(read.tensor, tuple(read.order[axis] for axis in kernel.permutation))
        self._settle(kernel, [node] if node else [], [written or read])

    def _transpose_done_by(self, kernel: Kernel, read: Holding | None, written: Holding | None) -> Node | None:
        if kernel.permutation == row_major(len(kernel.permutation)):
            return None
        if written is not None:
            maker = self.graph.producers.get(written.tensor)
            is_other = read is None or read.tensor != written.tensor
            return maker if maker and is_other and maker.op == TRANSPOSE and maker.name not in self._taken else None
        if read is None or read.order != row_major(len(read.order)):
            return None
        readers = (node for node in self.graph.readers[read.tensor] if node.op == TRANSPOSE)
        alike = (node for node in readers if self.permutation(node) == kernel.permutation)
        return next((node for node in alike if node.name not in self._taken), None)

    def _match_computation(self, kernel: Kernel) -> None:
        named = [self.named(value) for value in kernel.outputs]
        ends = [self.graph.producers.get(each.tensor) for each in named if each]
        ends = [node for node in ends if node and node.name not in self._taken]
        start = self._own.get(kernel) or self._namesake(kernel)
        if start is not None and not any(named):
            ends = [self._last_fused(kernel, start)]
        nodes = self._done_before([*filter(None, ends), *filter(None, [start])], kernel)
        nodes.sort(key=lambda node: self._likeness(kernel, node), reverse=True)
        last = next(filter(None, ends), start)
        for index, tensor in enumerate(last.results[: len(named)] if last else ()):
            if tensor and named[index] is None:
                named[index] = Holding(tensor, self._order_written(kernel, index, tensor, nodes))
        if named and named[0] is None:  # a step that the runtime added, such as a Reshape around a Gemm
            named[0] = next(filter(None, map(self.holding, kernel.inputs)), None)
        if kernel.op == "Reshape" and start is None and (maker := kernel.makers[0]) and self.nodes[maker]:
            computed = [node for node in nodes if self._family(node) not in VIEW_FAMILIES]  # such as a Gemm's bias
            self.nodes[maker] += computed
            self._taken.update(node.name for node in computed)
            nodes = [node for node in nodes if node not in computed]
        self._settle(kernel, nodes, named)

    def _settle(self, kernel: Kernel, nodes: list[Node], written: Sequence[Holding | None]) -> None:
        self.nodes[kernel], self.writes[kernel] = nodes, written[0] if written else None
        self._taken.update(node.name for node in nodes)
        self._holdings.update({value: each for value, each in zip(kernel.outputs, written, strict=False) if each})

    def _namesake(self, kernel: Kernel) -> Node | None:
        """The node in a name such as `conv1_token_3`, `conv1_out_nchwc` or `mul/QuickGeluFusion/`."""
        cuts = [found.start() for found in re.finditer("[_/]", kernel.name)]
        for stem in (kernel.name[:cut] for cut in reversed(cuts)):
            held = self.named(stem)
            maker = self.graph.producers.get(held.tensor) if held else None
            node = (maker or self.graph.nodes.get(stem)) if kernel.domain == BLOCKED_DOMAIN else None
            if node := node or self.graph.nodes.get(stem) or maker:
                return node
        return None

    def _last_fused(self, kernel: Kernel, node: Node) -> Node:
        """A kernel shows that it has taken in a sum, an activation or the quantising of its result."""
        result = _first_result(node)
        if result not in self.graph.types:
            return node
        wanted: list[tuple[str, ...]] = []
        if kernel.domain == BLOCKED_DOMAIN and len(kernel.inputs) > _SUM_SLOT:
            wanted.append(("Add", "Sum"))
        if activation := kernel.attributes.get("activation"):
            wanted.append((activation.decode(errors="replace"),))
        if kernel.writes_integers and "float" in (self.graph.types[result].dtype or ""):
            wanted.append(("QuantizeLinear",))
        for ops in wanted:
            if node.op not in ops:
                node = next((each for each in self._chain_after(node) if each.op in ops), node)
        return node

    def _chain_after(self, node: Node) -> Iterator[Node]:
        """While each has one reader, which has no kernel of its own."""
        while len(readers := self.graph.readers.get(_first_result(node), [])) == 1:
            if readers[0].name in self._taken or self._family(readers[0]) in _HEAVY_FAMILIES:
                return
            yield (node := readers[0])

    def _done_before(self, ends: Sequence[Node], kernel: Kernel) -> list[Node]:
        """List these nodes and their ancestors, back to what the kernel reads or another kernel has done."""
        graph, found = self.graph, dict.fromkeys(ends)
        given = {each.tensor for each in map(self.holding, kernel.inputs) if each}
        waiting = [node for node in found if not node.regions]
        while waiting:
            for name in filter(None, waiting.pop().operands):
                maker = None if name in given else graph.producers.get(name)
                if maker and maker not in found and maker.name not in self._taken and graph.runs(maker):
                    found[maker] = None
                    waiting.append(maker)
        own = self._own.get(kernel)
        return [node for node in found if node is own or (node.op != TRANSPOSE and not node.regions)]

    def _family(self, node: Node) -> str:
        return self.graph.axes[node.name].family.partition(".")[0]

    def _likeness(self, kernel: Kernel, node: Node) -> tuple[bool, ...]:
        family = self._family(node)
        has_its_op = kernel.op.endswith(node.op.rpartition(".")[2])
        return node is self._own.get(kernel), has_its_op, family in _HEAVY_FAMILIES, family not in VIEW_FAMILIES

    def _order_written(self, kernel: Kernel, index: int, tensor: str, nodes: Sequence[Node]) -> DimOrder:
        """The likeliest order that gives the shape which the profile shows."""
        rank, shape = self.rank(tensor), self.graph.shapes[tensor]
        plain, last = row_major(rank), channels_last(rank)
        likely = [last] if kernel.is_channels_last else []
        if nodes and self._family(nodes[0]) not in ("convolution", "pool"):
            operands = {name for node in nodes for name in node.operands}
            likely += [each.order for each in map(self.holding, kernel.inputs) if each and each.tensor in operands]
        likely = [order for order in (*likely, plain, last, tuple(map(last.index, plain))) if len(order) == rank]
        real = kernel.output_shapes[index] if index < len(kernel.output_shapes) else None
        if shape is None or real is None or len(real) != rank:
            return likely[0]
        padded = 1 if kernel.writes_blocked or kernel.op == REORDER_IN else None

        def fits(order: DimOrder) -> bool:
            return all(place == padded or shape[axis] == real[place] for place, axis in enumerate(order))

        others = permutations(plain) if rank <= _MOST_AXES_TRIED else ()
        return next(filter(fits, likely), None) or next(filter(fits, others), likely[0])


def _first_result(node: Node) -> str:
    return next(iter(node.results), None) or ""
