"""Writing one node: which permutation of each operand it reads, and which order it writes."""

from collections.abc import Sequence
from math import prod
from typing import Any, cast

import numpy as np
import onnx
from numpy.typing import NDArray

from layoutlab.graph.ir import Node
from layoutlab.graph.rules.products import Gemm, MatMul
from layoutlab.graph.rules.sources import ShapeOf, size_of
from layoutlab.graph.signature import ABSORBED, Labels
from layoutlab.plan.result import Result
from layoutlab.tensor.orders import DimOrder, row_major
from layoutlab.writers.onnx.emitter import Emitter
from layoutlab.writers.onnx.kernels import PermutedNode, adapt
from layoutlab.writers.onnx.values import OnnxValues
from layoutlab.writers.permuted import PermutedValue, order_under

_BROADCASTING = ("elementwise", "expand", "matmul", "norm.layer")
_FREE_PORTS = ("matmul.gemm", "matmul.einsum")


class NodeWriter:
    """The writer of nodes that are neither views nor control flow.

    `shuffled` has each tensor whose last axis is a flatten in another order, with the place of each element.
    """

    def __init__(self, result: Result, permutations: OnnxValues) -> None:
        self._result, self._graph, self._permutations = result, result.graph, permutations
        self._shuffled: dict[str, NDArray[np.int64]] = {}
        self._sequences: dict[tuple[str, DimOrder], str] = {}
        self.reordered_weights: list[str] = []

    def orders(self, node: Node) -> tuple[list[str] | None, list[DimOrder | None]]:
        """The order of a node's labels if they share one, and that of each tensor that it reads and writes."""
        graph, permutations, assignment = self._graph, self._permutations, self._result.assignment
        axes, tensors = graph.axes[node.name], node.reads + node.writes
        if not graph.runs(node) or node.name in graph.failing:
            return None, [permutations.plain(name) if name else None for name in tensors]
        given, shared = permutations.planned_reads(node), permutations.shared_order(node)
        orders: list[DimOrder | None] = []
        for slot, (name, labels) in enumerate(zip(tensors, axes.reads + axes.writes, strict=True)):
            order = permutations.plain(name) if name else None
            if shared is not None and labels is not None:
                order = order_under(labels, shared)
            elif (
                axes.family in _FREE_PORTS
                and name
                and not (isinstance(node.rule, Gemm) and slot == node.rule.bias < len(node.reads))
            ):
                is_written = slot >= len(node.reads) and axes.family == "matmul.einsum"
                order = (
                    tuple(self._result.full_order(name, assignment.written[name]))
                    if is_written
                    else given.get(slot, order)
                )
            orders.append(order)
        return shared, orders

    def write(self, node: Node, proto: onnx.NodeProto, into: Emitter) -> None:
        graph, permutations, axes = self._graph, self._permutations, self._graph.axes[node.name]
        if (isinstance(node.rule, ShapeOf) or node.rule is size_of) and self._write_shape(node, proto, into):
            return
        shared, orders = self.orders(node)
        reads, writes = [order or () for order in orders[: len(node.operands)]], orders[len(node.reads) :]
        if axes.family == ABSORBED:
            self._write_flatten(node, proto, reads[0], writes[0] or (), into)
            return
        if node.op == "SequenceAt" and len(node.operands) > 2:
            self._write_piece(node, proto, reads[2], writes, into)
            return
        is_turned = any(order and order != row_major(len(order)) for order in orders)
        added: dict[int, list[int]] = {}
        for slot, name in enumerate(node.operands):
            if name is not None:
                is_typed_only = node.op == "CastLike" and slot == 1
                proto.input[slot] = (
                    permutations.in_order(name, None) if is_typed_only else permutations.exactly(name, reads[slot])
                ).name
                if is_turned and shared is not None and axes.family in _BROADCASTING and node.op != "Einsum":
                    added[slot] = self._lacking_axes(node, slot, reads[slot], shared)
                    proto.input[slot] = self._widened(
                        name, PermutedValue(proto.input[slot], reads[slot]), added[slot], into
                    )
        if is_turned:
            adapt(PermutedNode(node, proto, reads, writes[0] or (), added, graph, permutations, into))
        self._follow_shuffle(node, proto, into)
        self.finish(node, proto, writes, into)

    def finish(self, node: Node, proto: onnx.NodeProto, writes: Sequence[DimOrder | None], into: Emitter) -> None:
        made = {
            n: PermutedValue(self._permutations.name_for(n, order or (), into), order or ())
            for n, order in zip(node.results, writes, strict=False)
            if n
        }
        proto.output[:] = [made[name].name if name else "" for name in node.results]
        into.nodes.append(proto)
        for name, permuted in made.items():
            self._permutations.define(name, permuted, into)

    def _lacking_axes(self, node: Node, slot: int, order: DimOrder, shared: Sequence[str]) -> list[int]:
        """The places where an operand needs axes of size 1, since broadcasting lines up the last axes."""
        axes = self._graph.axes[node.name]
        labels: Labels = axes.reads[slot] or ()
        wanted = [label for label in shared if label in (axes.writes[0] or ()) or label in labels]
        if axes.family == "matmul":  # only a batch broadcasts, and a plain matrix has none
            is_batched = len(labels) > 2 and all(
                len(other or ()) != 2 or other == labels or other[0] == "m" for other in axes.reads[:2] if other
            )
            wanted = [label for label in wanted if label in labels or (label[0] == "b" and is_batched)]
        shape = self._permutations.shape(node.operands[slot] or "", order) if labels else []
        if node.op == "OneHot" or all(size == 1 for size in shape):
            return []
        wanted = wanted[wanted.index(labels[order[0]]) :]
        return [axis for axis, label in enumerate(wanted) if label not in labels]

    def _widened(self, tensor: str, permuted: PermutedValue, added: Sequence[int], into: Emitter) -> str:
        if not added:
            return permuted.name
        if (values := self._permutations.values(tensor)) is not None:
            return into.constant(np.expand_dims(values.transpose(permuted.order), added), f"{permuted.name}_aligned")
        return into.on_axes("Unsqueeze", permuted.name, added)

    def _write_piece(
        self, node: Node, proto: onnx.NodeProto, order: DimOrder, writes: Sequence[DimOrder | None], into: Emitter
    ) -> None:
        """Write a SequenceAt that the reader has traced to a split tensor, by splitting that in its new order."""
        permutations, rule = self._permutations, cast(Any, node.rule)
        sequence, position, whole, *split = (name for name in node.operands if name)
        proto.input[:] = [permutations.exactly(name, permutations.plain(name)).name for name in (sequence, position)]
        if order != permutations.plain(whole):
            if (sequence, order) not in self._sequences:
                inputs = [
                    permutations.exactly(whole, order).name,
                    *(permutations.exactly(n, permutations.plain(n)).name for n in split),
                ]
                self._sequences[sequence, order] = permutations.home(sequence).derive(
                    "SplitToSequence", inputs, axis=order.index(rule.axis % len(order)), keepdims=int(rule.keeps_axis)
                )
            proto.input[0] = self._sequences[sequence, order]
        self.finish(node, proto, writes, into)

    def _write_shape(self, node: Node, proto: onnx.NodeProto, into: Emitter) -> bool:
        """Write a node that reads sizes from a permuted value. False if the tensor exists in its own order."""
        operand, name = node.operands[0] or "", node.results[0] or ""
        if any(
            permuted.order == self._permutations.plain(operand) for permuted in self._permutations.existing(operand)
        ):
            return False
        permuted = self._permutations.in_order(operand, None)
        proto.input[0] = permuted.name
        if isinstance(node.rule, ShapeOf):
            places = [
                permuted.order.index(axis)
                for axis in self._permutations.plain(operand)[node.rule.start : node.rule.end]
            ]
            proto.input[:], proto.op_type = [into.derive("Shape", [permuted.name]), into.integers(places)], "Gather"
            del proto.attribute[:]
        self.finish(node, proto, [self._permutations.plain(name)], into)
        return True

    def _write_flatten(
        self, node: Node, proto: onnx.NodeProto, read: DimOrder, written: DimOrder, into: Emitter
    ) -> None:
        permutations, operand, name = self._permutations, node.operands[0] or "", node.results[0] or ""
        labels, shape = self._graph.axes[node.name].reads[0] or (), self._graph.shapes[operand] or ()
        merged = [axis for axis in read if labels[axis].startswith("merged")]
        sizes = [shape[axis] for axis in sorted(merged)]
        places = (
            np.arange(prod(sizes)).reshape(sizes).transpose([sorted(merged).index(axis) for axis in merged]).ravel()
        )
        is_shuffled = merged != sorted(merged)
        output = into.name(f"{name}_shuffled") if is_shuffled else permutations.name_for(name, written, into)
        permutations.reshape(
            permutations.exactly(operand, read).name,
            permutations.shape(operand, read),
            permutations.shape(name, written),
            output,
            into,
        )
        into.stand_in_for(proto, len(into.nodes) - 1)
        permutations.define(name, PermutedValue(output, written), into)
        self._shuffled |= {name: places} if is_shuffled else {}

    def _follow_shuffle(self, node: Node, proto: onnx.NodeProto, into: Emitter) -> None:
        places = self._shuffled.get(node.operands[0] or "") if node.operands else None
        if places is None:
            return
        if not isinstance(node.rule, MatMul | Gemm):
            self._shuffled |= dict.fromkeys(filter(None, node.results), places)
            return
        weight, axis = node.operands[1] or "", int(node.rule.transpose_right)
        values = self._permutations.values(weight, is_needed=True)
        reordered = None if values is None else into.constant(values.take(places, axis), f"{weight}_reordered")
        proto.input[1] = reordered or into.picked(proto.input[1], places.tolist(), axis)
        self.reordered_weights.append(weight)
