"""The calls of a rewritten program, and the values that hold each of the original's tensors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from layoutlab.graph.call import Operand
from layoutlab.graph.ir import Node
from layoutlab.plan.result import Result
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.sizes import Size
from layoutlab.tensor.types import TensorType
from layoutlab.writers.permuted import PermutedValue, PermutedValues
from layoutlab.writers.views import Reshaping, moves_data

PERMUTE, RESHAPE = "aten.permute_copy.default", "aten.reshape.default"  # a copy, so that every tensor is contiguous


@dataclass(frozen=True)
class Statement:
    """A call that stands for the node `origin`, or serves it.

    One that `is_copied` is that node's own call, with these `arguments` changed. Any other has all its arguments there.
    """

    name: str
    op: str
    operands: tuple[str, ...]
    arguments: Mapping[str, Any]
    results: tuple[str | None, ...]
    origin: Node
    is_copied: bool = False


@dataclass
class Script:
    """A whole program. `held` has a permutation of each of the original's tensors, from which its sizes can be read."""

    statements: list[Statement] = field(default_factory=list)
    types: dict[str, TensorType] = field(default_factory=dict)
    outputs: list[str] = field(default_factory=list)
    held: dict[str, PermutedValue] = field(default_factory=dict)


class Values(PermutedValues):
    """A script as it is written. `origin` is the node that new calls serve."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.script = Script()
        self.origin: Node = next(iter(result.graph.nodes.values()))
        self._names = {*result.graph.types, *result.graph.nodes}
        self._permutes: dict[str, tuple[str, DimOrder]] = {}  # by value: what it is a permute of
        self._made_already: dict[tuple[str, str, tuple[Any, ...]], str] = {}

    def hold(self, tensor: str, permuted: PermutedValue) -> None:
        super().hold(tensor, permuted)
        self.script.held[tensor] = permuted

    def name(self, wanted: str) -> str:
        number, name = 0, wanted
        while name in self._names:
            name = f"{wanted}_{(number := number + 1)}"
        self._names.add(name)
        return name

    def call(self, op: str, operands: Sequence[str], arguments: Mapping[str, Any], shape: Sequence[Size]) -> str:
        """Add a call, whose first operand is its `self`."""
        name, first = self.name(f"{self.origin.name}_{op.split('.')[1].strip('_')}"), self.script.types[operands[0]]
        self.script.types[name] = TensorType(tuple(shape), first.dtype)
        given = {"self": Operand(0), **arguments}
        self.script.statements.append(Statement(name, op, tuple(operands), given, (name,), self.origin))
        return name

    def permute(self, value: str, perm: Sequence[int]) -> str:
        """Permute a value. Two permutes in a row become one, or none."""
        if value in self._permutes:
            value, earlier = self._permutes[value]
            perm = [earlier[axis] for axis in perm]
        shape = self.script.types[value].shape or ()
        after = [shape[axis] for axis in perm]
        if not moves_data(shape, perm) and can_reshape_to(after):
            return self.reshape(value, after)
        if list(perm) == sorted(perm):
            return value
        permuted = self._once(PERMUTE, value, "dims", tuple(perm), after)
        self._permutes[permuted] = value, tuple(perm)
        return permuted

    def reshape(self, value: str, shape: Sequence[Size]) -> str:
        if tuple(shape) == self.script.types[value].shape:
            return value
        return self._once(
            RESHAPE, value, "shape", tuple(size if isinstance(size, int) else -1 for size in shape), shape
        )

    def widened(self, value: str, shape: Sequence[Size | None]) -> str:
        """The value with an axis of size 1 wherever `shape` has None."""
        whole = [1 if size is None else size for size in shape]
        if can_reshape_to(whole):
            return self.reshape(value, whole)
        for axis in (axis for axis, size in enumerate(shape) if size is None):
            own = self.script.types[value].shape or ()
            value = self.call("aten.unsqueeze.default", [value], {"dim": axis}, [*own[:axis], 1, *own[axis:]])
        return value

    def step(self, value: str, step: Reshaping) -> str:
        return self.reshape(value, step.after) if step.perm is None else self.permute(value, step.perm)

    def _once(self, op: str, value: str, argument: str, given: tuple[Any, ...], shape: Sequence[Size]) -> str:
        if (op, value, given) not in self._made_already:
            self._made_already[op, value, given] = self.call(op, [value], {argument: given}, shape)
        return self._made_already[op, value, given]

    def _made(self, tensor: str, source: PermutedValue, order: DimOrder) -> PermutedValue:
        return PermutedValue(self.permute(source.name, tuple(map(source.order.index, order))), order)


def can_reshape_to(shape: Sequence[Size]) -> bool:
    """Whether `reshape` can be told this shape: it works out one dynamic size by itself."""
    dynamic = sum(not isinstance(size, int) for size in shape)
    return dynamic == 0 or (dynamic == 1 and 0 not in shape)
