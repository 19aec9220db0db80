"""Replaying a delegate's layout pass: one greedy sweep through each partition."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Literal

from layoutlab.backends.delegates.attention import add_attention_copies
from layoutlab.backends.delegates.partitions import Partitioning
from layoutlab.backends.executorch.portable import is_plain, written_order
from layoutlab.backends.executorch.replay import replay_lowering
from layoutlab.graph import aten
from layoutlab.graph.aten import kernel_name
from layoutlab.graph.aten.record import Wants
from layoutlab.graph.ir import Node
from layoutlab.plan.copies import Copy
from layoutlab.plan.reasons import Cause, mention
from layoutlab.plan.strided_tensor import Origin, StridedTensor
from layoutlab.solve.replay.state import ReplayState
from layoutlab.solve.replay.trial import Trial
from layoutlab.solve.replay.walk import Walk
from layoutlab.support.spans import Text
from layoutlab.tensor.orders import DimOrder, channels_last, essential, row_major, strides_of

_LONGEST_CHAIN = 24
_PARTLY_TAKEN = frozenset(name for name, op in aten.OPS.items() if op.is_partly_delegated)


def replay_delegate(parts: Partitioning, trial: Trial) -> Walk:
    """Replay a program on a delegate. Outside the partitions, all is as with portable kernels alone."""
    walk = replay_lowering(trial, uses_dim_order=True)
    walk.state = (_CancellingSweep if parts.delegate.cancels_permutes else _Sweep)(parts, walk.state).run()
    return walk


class _Sweep:
    """The delegate's pass. Inside a partition an image is NHWC from the first kernel that wants that."""

    def __init__(self, parts: Partitioning, outside: ReplayState) -> None:
        self._parts, self._graph, self._outside, self._title = parts, parts.graph, outside, parts.delegate.title
        self._converted: set[Hashable] = set()
        self._state = replace(
            outside,
            strided_tensors=dict(outside.strided_tensors),
            copies=[],
            weight_copies=[copy for copy in outside.weight_copies if copy.at not in parts.ops],
            problems=[problem for problem in outside.problems if problem.at not in parts.ops],
            doubts={name: doubt for name, doubt in outside.doubts.items() if name not in parts.ops},
        )

    def run(self) -> ReplayState:
        kept: dict[str, list[Copy]] = {name: [] for name in self._graph.nodes}
        effects = self._parts.pass_effects
        for copy in self._outside.copies:
            if copy.kind == "inserted" or not (copy.at in self._parts.ops or self._is_taken_out(copy)):
                kept[copy.at].append(copy)
        for node in self._graph.nodes.values():
            if kernel_name(node) == "scaled_dot_product_attention" and node.name not in self._parts.ops:
                if self._parts.restored:  # as plain products it copies nothing of its own
                    continue
                add_attention_copies(self._state, self._outside, node, not effects.drops_idle_expands)
            elif node.name in self._parts.ops and not self._graph.types[node.results[0] or ""].constant:
                self._visit(node)
                self._doubt(node)
            elif kernel_name(node) in _PARTLY_TAKEN and node.name not in self._parts.ops:
                self._state.doubts[node.name] = "it is decomposed, and the delegate may take some of its parts"
            self._state.copies += kept[node.name]
        return self._state

    def _doubt(self, node: Node) -> None:
        """Call a delegated node unsure where its real lowering is known to differ from this model."""
        kernel, operand = kernel_name(node), self._outside.strided_tensors[node.operands[0] or ""]
        if kernel in aten.BATCH_NORMS and len(operand.shape) == 2 and not self._parts.is_fused(node):
            self._state.doubts[node.name] = "it may run as a convolution, whose conversions are not counted"
        elif kernel in ("clone", "contiguous") and is_plain(operand) != is_plain(
            self._outside.strided_tensors[node.results[0] or ""]
        ):
            self._state.doubts[node.name] = (
                "it changes the dim order, so the delegate may leave it to a portable kernel"
            )

    def _is_taken_out(self, copy: Copy) -> bool:
        """Whether an opt-in pass removes the portable kernel that makes this copy."""
        effects, node = self._parts.pass_effects, self._graph.nodes[copy.at]
        is_expand = kernel_name(node) in ("expand", "expand_as")  # which is a copy only if it is idle
        return copy.at in effects.removed or (effects.drops_idle_expands and is_expand)

    def _visit(self, node: Node) -> None:
        name, wants = node.results[0] or "", self._parts.runs_on(node)
        operands = [self._seen_from(node, each) for each in node.operands if each and not self._is_constant(each)]
        leader = next((tensor for tensor in operands if not is_plain(tensor)), operands[0])
        is_last = wants is Wants.NHWC or (wants is Wants.EITHER and self._stays_last(node, leader))
        verb = "has mixed operands, and takes" if wants is Wants.EITHER else "works on"
        origin = Origin.at(node, f"{verb} {'NHWC' if is_last else 'the logical order'} in {self._title}")
        need = Cause(origin.text, node.name)
        for tensor in operands:
            if self._parts.is_expanded(node):
                why = f"is lowered with an expand_copy of each operand, which {self._title} leaves out"
                self._state.add_copy(node, "inside", tensor, tensor, _because(node, why))
            if self._parts.lacks_batch_axis(node):
                why = "has no batch axis, so portable kernels add one to its operand and drop it from its result"
                for copied in (tensor, self._outside.strided_tensors[name]):
                    self._state.add_copy(node, "inside", copied, copied, _because(node, why))
            if is_plain(tensor) == is_last and not self._comes_free(node, tensor.name):
                self._convert(node, tensor, is_last, need)
        if wants is Wants.EITHER and is_last and not self._parts.is_fused(node):
            for weight in filter(self._is_constant, filter(None, node.operands)):
                self._convert(node, replace(self._outside.strided_tensors[weight], is_weight=True), True, need)
        if wants is Wants.EITHER and is_plain(leader) != is_last:
            origin = leader.origin._replace(through=(*leader.origin.through, node.name)[-_LONGEST_CHAIN:])
        result = self._state.strided_tensors[name] = replace(
            _in_format(self._outside.strided_tensors[name], is_last), origin=origin
        )
        if kernel_name(node) in aten.TRANSPOSES and node.name not in self._parts.pass_effects.removed:
            always = _because(node, f"always runs as a transpose in {self._title}")
            self._state.add_copy(node, "in", operands[0], operands[0], always)
        self._hand_on(node, result)

    def _comes_free(self, node: Node, tensor: str) -> bool:
        delegate = self._parts.delegate
        if not self._is_inside(node, tensor):
            return not delegate.converts_at_edges
        neighbours = map(kernel_name, (node, self._graph.producers[tensor]))
        return delegate.fuses_permutes and not aten.TRANSPOSES.isdisjoint(neighbours)

    def _stays_last(self, node: Node, leader: StridedTensor) -> bool:
        """Whether an op on either format stays NHWC. All operands need four axes for that, and a number has none."""
        assert node.invocation is not None
        if (wanted := node.invocation.arguments.get("memory_format")) in ("channels_last", "contiguous_format"):
            is_converting = kernel_name(node) in ("to", "_to_copy")
            return wanted == "channels_last" if is_converting else not is_plain(leader)
        if self._parts.is_fused(node):
            return not is_plain(leader)
        has_number = isinstance(node.invocation.arguments.get("other"), int | float)
        are_images = all(len(self._graph.types[name or ""].shape or ()) == 4 for name in node.operands)
        return not is_plain(leader) and are_images and not has_number and not self._parts.ops[node.name].takes_scalars

    def _convert(self, node: Node, tensor: StridedTensor, is_last: bool, need: Cause) -> None:
        """Count a conversion: once for each partition for an image, and once for each kernel for a signal."""
        key = tensor.name, self._parts.numbers[node.name]
        if len(tensor.shape) == 3 or (len(tensor.shape) == 4 and key not in self._converted):
            self._converted.add(key)
            moved = self._as_moved(tensor)
            self._state.add_copy(node, "before", moved, _in_format(moved, is_last), need)

    def _hand_on(self, node: Node, result: StridedTensor) -> None:
        outside, number = self._outside.strided_tensors[result.name], self._parts.numbers[node.name]
        if is_plain(result) == is_plain(outside):
            return
        if len(result.shape) == 3:
            why = f"{self._title} runs it on an image of one column, and drops that axis in the logical order only"
            self._state.strided_tensors[result.name] = outside
        elif self._leaves(node, result.name) and self._parts.delegate.converts_at_edges:
            why = "it leaves its partition, whose edge restores the layout"
            self._converted.add((result.name, number))
        else:
            return
        moved = self._as_moved(result)
        self._state.add_copy(node, "after", moved, replace(outside, dtype=moved.dtype), Cause(why))

    def _as_moved(self, tensor: StridedTensor) -> StridedTensor:
        """The tensor with the dtype that is moved: the integers, if it is dequantised or a quantised convolution's."""
        maker = self._graph.producers.get(tensor.name)
        if maker is not None and kernel_name(maker) in aten.CONVOLUTIONS:
            maker = self._graph.producers.get(maker.operands[0] or "")
        if maker is None or maker.name not in self._parts.ops or "dequantize" not in kernel_name(maker):
            return tensor
        return replace(tensor, dtype=self._graph.types[maker.operands[0] or ""].dtype)

    def _is_constant(self, tensor: str) -> bool:
        return self._graph.types[tensor].constant

    def _seen_from(self, node: Node, tensor: str) -> StridedTensor:
        return (self._state if self._is_inside(node, tensor) else self._outside).strided_tensors[tensor]

    def _is_inside(self, node: Node, tensor: str) -> bool:
        maker, numbers = self._graph.producers.get(tensor), self._parts.numbers
        return maker is not None and numbers.get(maker.name) == numbers[node.name]

    def _leaves(self, node: Node, tensor: str) -> bool:
        numbers, readers = self._parts.numbers, self._graph.readers[tensor]
        return tensor in self._graph.outputs or any(numbers.get(each.name) != numbers[node.name] for each in readers)


class _CancellingSweep(_Sweep):
    """The pass of a delegate that cancels permutes.

    A permute only relabels, and an op of one tensor passes its order on. What then differs is converted.
    """

    def _visit(self, node: Node) -> None:
        name, wants, axes = node.results[0] or "", self._parts.runs_on(node), self._graph.axes[node.name]
        operands = [self._seen_from(node, each) for each in node.operands if each and not self._is_constant(each)]
        outside, first = self._outside.strided_tensors[name], written_order(operands[0])
        origin = operands[0].origin
        if axes.family == "transpose":
            order = tuple((axes.writes[0] or ()).index((axes.reads[0] or ())[axis]) for axis in first)
        elif wants is Wants.EITHER and len(operands) == 1 and len(first) == len(outside.shape):
            order = first
        else:
            in_format = channels_last if wants is Wants.NHWC else row_major
            order = in_format(len(outside.shape))
            origin = Origin.at(
                node, f"works on {'NHWC' if wants is Wants.NHWC else 'the logical order'} in {self._title}"
            )
            for tensor in operands:
                self._bring(node, "before", tensor, in_format(len(tensor.shape)), Cause(origin.text, node.name))
        result = self._state.strided_tensors[name] = replace(_in_order(outside, order), origin=origin)
        if self._leaves(node, name):
            why = "it leaves its partition, whose edge restores the layout"
            self._bring(node, "after", result, written_order(outside), Cause(why))

    def _bring(
        self, node: Node, where: Literal["before", "after"], tensor: StridedTensor, order: DimOrder, need: Cause
    ) -> None:
        key = tensor.name, self._parts.numbers[node.name], order
        if (
            essential(written_order(tensor), tensor.shape) != essential(order, tensor.shape)
            and key not in self._converted
        ):
            self._converted.add(key)
            moved = self._as_moved(tensor)
            self._state.add_copy(node, where, moved, _in_order(moved, order), need)


def _because(node: Node, action: str) -> Cause:
    return Cause(Text(mention(node), " ", action), node.name)


def _in_format(tensor: StridedTensor, is_last: bool) -> StridedTensor:
    rank = len(tensor.shape)
    return _in_order(tensor, channels_last(rank) if is_last and rank in (3, 4) else row_major(rank))


def _in_order(tensor: StridedTensor, order: DimOrder) -> StridedTensor:
    return replace(tensor, strides=strides_of(order, tensor.shape), stated_order=order)
