"""One node in a replay: what the model of its kernel is given, and how that reports what it did."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

from layoutlab.graph.arguments import Invocation
from layoutlab.graph.call import Operand
from layoutlab.graph.ir import Node
from layoutlab.plan.strided_tensor import Origin, StridedTensor
from layoutlab.support.spans import Inline
from layoutlab.tensor.orders import DimOrder, row_major, strides_of
from layoutlab.tensor.sizes import Formula, evaluate
from layoutlab.tensor.strided import CONTIGUOUS, format_order, is_dense, order_by_strides


class KernelCopy(NamedTuple):
    """A copy that a kernel makes.

    `is_own` marks one that is the op's very purpose, as opposed to one hidden inside it. One that `is_traced` shows as
    a clone when the op is decomposed; the others happen beneath the last ATen call, where no tracer sees them.
    """

    source: StridedTensor
    goal: StridedTensor
    why: Inline
    is_own: bool
    is_traced: bool = True


class Fault(NamedTuple):
    """How a node fails. `fix` has, by operand, the orders in which the node would work."""

    kind: str
    text: Inline
    fix: Mapping[int, DimOrder]


Kernel: TypeAlias = Callable[["Step"], StridedTensor | Sequence[StridedTensor]]


@dataclass
class Step:
    """One node in a replay. `shapes` and `dtypes` are the results', which inference has already worked out."""

    node: Node
    call: Invocation
    operands: list[StridedTensor]
    shapes: list[tuple[int, ...]]
    dtypes: list[str | None]
    sizes: Mapping[str, int]
    moved: list[KernelCopy] = field(default_factory=list)
    fault: Fault | None = None
    doubt: str | None = None

    @property
    def first(self) -> StridedTensor:
        return self.operands[0]

    @property
    def shape(self) -> tuple[int, ...]:
        return self.shapes[0]

    def get(self, name: str, default: Any = None) -> Any:
        """An argument of the call, with tensors as they lie and sizes as numbers."""
        value = self._concrete(self.call.arguments.get(name))
        return default if value is None else value

    def axis(self, name: str = "dim", default: int = 0, extra: int = 0) -> int:
        return int(self.get(name, default)) % max(len(self.first.shape) + extra, 1)

    def new(
        self, order: DimOrder | str = CONTIGUOUS, why: Inline = "", shape: Sequence[int] | None = None
    ) -> StridedTensor:
        """A fresh tensor, whose layout is this node's decision."""
        shape = self.shape if shape is None else tuple(shape)
        axes = (format_order(order, len(shape)) or row_major(len(shape))) if isinstance(order, str) else order
        text = why or f"always writes {'a contiguous result' if axes == row_major(len(axes)) else 'this order'}"
        return StridedTensor(shape, strides_of(axes, shape), dtype=self.dtypes[0], origin=Origin.at(self.node, text))

    def following(
        self, leader: StridedTensor, order: DimOrder | str, shape: Sequence[int] | None = None
    ) -> StridedTensor:
        """A fresh tensor whose layout follows from an operand's."""
        return replace(self.new(order, shape=shape), origin=leader.origin)

    def like(self, tensor: StridedTensor) -> StridedTensor:
        """A new tensor as `empty_like` makes it: in the same order, with any gaps closed."""
        if is_dense(tensor):
            return replace(tensor, offset=0, storage="")
        return self.following(tensor, order_by_strides(tensor.shape, [tensor.strides]), tensor.shape)

    def copy(
        self, tensor: StridedTensor, goal: StridedTensor, why: Inline, is_own: bool = False, is_traced: bool = True
    ) -> StridedTensor:
        goal = replace(goal, name=tensor.name, dtype=tensor.dtype, is_weight=False)
        if tensor.shape and 0 not in tensor.shape:
            self.moved.append(KernelCopy(tensor, goal, why, is_own, is_traced))
        return goal

    def contiguous(
        self, tensor: StridedTensor, memory_format: str = CONTIGUOUS, why: Inline = "", is_own: bool = False
    ) -> StridedTensor:
        """Model `Tensor.contiguous`: the tensor itself if it has this format, and else a copy."""
        if tensor.is_contiguous(memory_format):
            return tensor
        wanted = "contiguous" if memory_format == CONTIGUOUS else memory_format
        goal = self.new(memory_format, f"makes it {wanted}", tensor.shape)
        return self.copy(tensor, goal, why or f"works on {wanted} tensors only", is_own)

    def reshape(self, tensor: StridedTensor, shape: Sequence[int], why: Inline, is_own: bool = False) -> StridedTensor:
        """Model `Tensor.reshape`: a view if there is one, and else a view of a contiguous copy."""
        view = tensor.view(shape) or self.contiguous(tensor, why=why, is_own=is_own).view(shape)
        assert view is not None
        return view

    def _concrete(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(self._concrete, value))
        if isinstance(value, Operand):
            return self.operands[value.index]
        return evaluate(value, self.sizes) if isinstance(value, Formula) else value
