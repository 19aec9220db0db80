"""Making an ONNX op work on tensors whose axes are in another order: its axes, pads, slices and shapes follow."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_letters
from typing import Any

import numpy as np
import onnx

from layoutlab.graph.ir import Node
from layoutlab.graph.rules.products import Gemm, MatMul
from layoutlab.graph.typed import TypedGraph
from layoutlab.support.errors import WriteError
from layoutlab.tensor.content import is_numeric
from layoutlab.tensor.orders import DimOrder
from layoutlab.writers.onnx.emitter import Emitter
from layoutlab.writers.onnx.protos import set_attribute
from layoutlab.writers.onnx.values import OnnxValues

_NO_SLOT = 1 << 20
# Ops of these families name no axis: they treat all alike, or the target keeps in place those that they single out.
_SELF_ADAPTING = ("elementwise", "matmul", "norm.channel", "triangle")
_COUNTED_FROM_THE_END = ("norm.layer", "softmax.flat", "softmax.first")  # all from `axis` on, which stay innermost


@dataclass(frozen=True)
class PermutedNode:
    """A node whose tensors have these orders: one for each operand, and the first result's.

    `added` has, by operand, the axes of size 1 that it was given so that it broadcasts.
    """

    node: Node
    proto: onnx.NodeProto
    reads: Sequence[DimOrder]
    written: DimOrder
    added: Mapping[int, Sequence[int]]
    graph: TypedGraph
    permutations: OnnxValues
    into: Emitter

    @property
    def order(self) -> DimOrder:
        return self.reads[0]

    def get(self, name: str, default: Any = None) -> Any:
        found = next((attribute for attribute in self.proto.attribute if attribute.name == name), None)
        return default if found is None else onnx.helper.get_attribute_value(found)

    def set(self, name: str, value: Any) -> None:
        set_attribute(self.proto, name, value)

    def has(self, slot: int) -> bool:
        return slot < len(self.node.operands) and self.node.operands[slot] is not None

    def feed(self, slot: int, name: str) -> None:
        self.proto.input.extend([""] * (slot + 1 - len(self.proto.input)))
        self.proto.input[slot] = name

    def known(self, slot: int) -> Any:
        type_ = self.graph.types[self.node.operands[slot] or ""]
        return (
            np.array(type_.content.tolist(), type_.dtype)
            if type_.content is not None and is_numeric(type_.content)
            else None
        )

    def length(self, slot: int) -> Any:
        return (self.graph.types[self.node.operands[slot] or ""].shape or (None,))[0]

    def pick(self, name: str, slot: int, places: Sequence[int]) -> None:
        """Reorder a list that is an attribute or an operand."""
        if (listed := self.get(name)) is not None:
            self.set(name, [listed[place] for place in places])
        elif self.has(slot) and self.length(slot) != 0:
            values = self.known(slot)
            picked = self.into.picked(self.proto.input[slot], places) if values is None else None
            self.feed(slot, picked or self.into.constant(values[list(places)], f"{self.node.name}_{name}"))

    def renumber(self, name: str, slot: int = _NO_SLOT, default: Sequence[int] | None = None) -> bool:
        """Have a list of axes name the same ones in their new places. False if there is none."""
        listed = self.get(name)
        is_operand = listed is None and self.has(slot) and self.length(slot) != 0
        axes = self.known(slot) if is_operand else default if listed is None else listed
        if axes is None:
            if is_operand:
                raise WriteError(f"Nothing was written, because the axes of {self.node} are not known ahead of a run.")
            return False
        moved = np.array([self.order.index(axis % len(self.order)) for axis in np.ravel(axes)])
        if is_operand or (listed is None and len(self.proto.input) > 1):
            dtype = self.graph.types[self.node.operands[1] or ""].dtype
            self.feed(slot, self.into.constant(moved.reshape(np.shape(axes)).astype(dtype), f"{self.node.name}_{name}"))
        else:
            self.set(name, moved.tolist())
        return True


def _axis(default: int) -> Callable[[PermutedNode], None]:
    return lambda op: op.set("axis", op.order.index(op.get("axis", default) % len(op.order)))


def _softmax(op: PermutedNode) -> None:
    if op.graph.axes[op.node.name].family == "softmax":
        _axis(-1)(op)


def _quantize(op: PermutedNode) -> None:
    if op.graph.types[op.node.operands[1] or ""].shape not in ((), (1,)) and (op.into.opset >= 13 or op.proto.domain):
        _axis(1)(op)


def _concat(op: PermutedNode) -> None:
    op.set("axis", op.written.index(op.get("axis") % len(op.written)))


def _one_hot(op: PermutedNode) -> None:
    op.set("axis", op.written.index(op.get("axis", -1) % len(op.written)))


def _reduce(op: PermutedNode) -> None:
    op.renumber("axes", 1)


def _slice(op: PermutedNode) -> None:
    op.renumber("axes", 3, range(len(op.get("starts", ())) or op.length(1)))


def _pad(op: PermutedNode) -> None:
    if not op.renumber("axes", 3):
        op.pick("pads", 1, [*op.order, *(axis + len(op.order) for axis in op.order)])


def _resize(op: PermutedNode) -> None:
    if op.get("axes") is not None:
        op.renumber("axes")
    elif len(op.node.operands) <= 2:
        op.pick("scales", 1, op.order)
    else:
        if op.get("coordinate_transformation_mode") == b"tf_crop_and_resize":  # no other mode reads it
            op.pick("roi", 1, [*op.order, *(axis + len(op.order) for axis in op.order)])
        op.pick("scales", 2, op.order)
        op.pick("sizes", 3, op.order)


def _expand(op: PermutedNode) -> None:
    missing, values = len(op.written) - op.length(1), op.known(1)
    if values is not None:
        op.feed(1, op.into.integers([[*[1] * missing, *values][axis] for axis in op.written]))
        return
    whole = op.into.derive("Concat", [op.into.integers([1] * missing), op.proto.input[1]], axis=0) if missing else None
    op.feed(1, op.into.picked(whole or op.proto.input[1], op.written))


def _gemm(op: PermutedNode) -> None:
    assert isinstance(op.node.rule, Gemm)
    for name, slot in (("transA", op.node.rule.left), ("transB", op.node.rule.right)):
        if op.reads[slot] == (1, 0):
            op.set(name, 1 - op.get(name, 0))


def _scaled_product(
    left: Sequence[int], right: Sequence[int], result: Sequence[int] = ()
) -> Callable[[PermutedNode], None]:
    """The adapter of a quantised product, whose operands in these slots are each matrix's scale and zero point."""

    def adapt(op: PermutedNode) -> None:
        rule = op.node.rule
        assert isinstance(rule, MatMul)
        for slot in filter(op.has, left):
            _follow(op, slot, op.reads[rule.left], op.added.get(rule.left, ()), is_by_row=True)
        for slot in filter(op.has, right):
            _follow(op, slot, op.reads[rule.right], op.added.get(rule.right, ()), is_by_row=False)
        for slot in filter(op.has, result):
            _follow(op, slot, op.written, (), is_by_row=True)

    return adapt


def _follow(op: PermutedNode, slot: int, order: DimOrder, added: Sequence[int], *, is_by_row: bool) -> None:
    """Give a scale or zero point the axes of its matrix. A vector has an entry for each row, or for each column."""
    tensor, name = op.node.operands[slot] or "", op.proto.input[slot]
    shape = op.graph.types[tensor].shape or ()
    is_kept = list(order) == sorted(order) and not added
    if is_kept or all(size == 1 for size in shape) or (len(shape) == 1 and not is_by_row):
        return
    rank = len(order)
    missing = [*range(rank - 2), rank - 1] if len(shape) == 1 else list(range(rank - len(shape)))
    if (values := op.permutations.values(tensor, is_needed=True)) is not None:
        values = np.expand_dims(np.expand_dims(values, missing).transpose(order), tuple(added))
        op.feed(slot, op.into.constant(values, f"{tensor}_aligned"))
        return
    if missing:
        name = op.into.on_axes("Unsqueeze", name, missing)
    name = op.into.derive("Transpose", [name], perm=list(order))
    op.feed(slot, op.into.on_axes("Unsqueeze", name, added) if added else name)


def _einsum(op: PermutedNode) -> None:
    axes = op.graph.axes[op.node.name]
    # A letter that is repeated in one term has a label of its own for each repeat, such as `i_0_1`.
    terms = [
        [(labels or ())[axis].partition("_")[0] for axis in order]
        for labels, order in zip((*axes.reads, axes.writes[0]), (*op.reads, op.written), strict=True)
    ]
    letters = dict(zip(dict.fromkeys(label for term in terms for label in term), ascii_letters, strict=False))
    spelled = ["".join(letters[label] for label in term) for term in terms]
    op.set("equation", f"{','.join(spelled[:-1])}->{spelled[-1]}")


def _each(names: str, adapt: Callable[[PermutedNode], object]) -> dict[str, Callable[[PermutedNode], object]]:
    return dict.fromkeys(names.split(), adapt)


ADAPTERS: dict[str, Callable[[PermutedNode], object]] = {
    **_each("ArgMax ArgMin Gather GatherElements Scatter ScatterElements Split", _axis(0)),
    **_each("LpNormalization TopK", _axis(-1)),
    **_each("Softmax LogSoftmax Hardmax QLinearSoftmax", _softmax),
    **_each("QuantizeLinear DequantizeLinear", _quantize),
    **_each("Concat QLinearConcat", _concat),
    **_each("CumSum CumProd", lambda op: op.renumber("axis", 1)),
    **{f"Reduce{name}": _reduce for name in "L1 L2 LogSum LogSumExp Max Mean Min Prod Sum SumSquare".split()},
    **_each("Resize Upsample", _resize),
    **_each("RandomNormal RandomUniform ConstantOfShape", lambda op: op.pick("shape", 0, op.written)),
    **_each("Gemm FusedGemm QGemm", _gemm),
    "MeanVarianceNormalization": lambda op: op.renumber("axes", default=(0, 2, 3)),
    "Slice": _slice,
    "Pad": _pad,
    "Tile": lambda op: op.pick("repeats", 1, op.order),
    "Expand": _expand,
    "OneHot": _one_hot,
    "Einsum": _einsum,
    "MatMulInteger": _scaled_product(left=[2], right=[3]),
    "QLinearMatMul": _scaled_product(left=[1, 2], right=[4, 5], result=[6, 7]),
    "MatMulIntegerToFloat": _scaled_product(left=[2, 4], right=[3, 5]),
    "DynamicQuantizeMatMul": _scaled_product(left=[], right=[2, 3]),
}


def adapt(op: PermutedNode) -> None:
    """Make a node's arguments follow its axes. Raises for an op that may name axes and has no adapter."""
    family = op.graph.axes[op.node.name].family
    names_axes = any(op.get(name) is not None for name in ("axis", "axes"))
    if op.proto.op_type in ADAPTERS:
        ADAPTERS[op.proto.op_type](op)
    elif family not in _COUNTED_FROM_THE_END and (names_axes or family not in _SELF_ADAPTING):
        raise WriteError(
            f"Nothing was written, because layoutlab cannot write {op.node} with its axes in another order. "
            "Pin its operands to the order that they have now."
        )
