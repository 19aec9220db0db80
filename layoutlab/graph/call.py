"""What a rule may ask about its node, and how it reports what the node needs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeAlias

from layoutlab.graph.conditions import Assumptions, Condition, cap_of
from layoutlab.graph.signature import Signature
from layoutlab.tensor.content import Content, Element, as_size, small_shape
from layoutlab.tensor.orders import Shape
from layoutlab.tensor.sizes import Formula, Size
from layoutlab.tensor.types import TensorType


@dataclass(frozen=True)
class Operand:
    """Stands for a parameter that the node takes from one of its operands, not from an attribute."""

    index: int


Parameter: TypeAlias = Sequence[Element] | Operand | None
DType: TypeAlias = str | Operand | None
Rule: TypeAlias = Callable[["Call"], Signature]
FIRST = Operand(0)


class UndecidedError(Exception):
    """The rule needs a rank or a value that is not known before the model runs."""


class InvalidNodeError(Exception):
    """The node cannot run, and nothing can be said about its results."""


class Context(Protocol):
    """The inference that a call belongs to."""

    def new_size(self, tensor: str, axis: int, name: str | None = None) -> Size: ...

    def bind(self, size: Size) -> Size: ...

    def define(self, name: str, size: Size) -> None: ...

    def infer_region(self, index: int, parameters: Sequence[TensorType], *, always_runs: bool) -> list[TensorType]: ...

    def count_runs(self, index: int, runs: Size | None) -> None: ...

    def region_parameters(self, index: int) -> Sequence[str]: ...

    def last_carried(self) -> list[TensorType]:
        """A list that a loop's rule may fill, and finds again when a loop around it has it inferred anew."""


@dataclass
class Call:
    """One node under inference. An absent optional operand or result has None for its name."""

    names: Sequence[str | None]
    types: list[TensorType]
    result_names: Sequence[str | None]
    known: Assumptions
    context: Context
    checks: list[Condition] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)

    @property
    def present(self) -> list[int]:
        return [index for index, name in enumerate(self.names) if name is not None]

    def has(self, index: int) -> bool:
        return index < len(self.names) and self.names[index] is not None

    def type(self, index: int) -> TensorType:
        if not self.has(index):
            raise InvalidNodeError(f"operand {index} is missing")
        return self.types[index]

    def shape(self, index: int, rank: int | None = None) -> Shape:
        """An operand's shape. A `rank` is required of it, and so becomes known if it was not."""
        shape = self.type(index).shape
        if shape is None:
            if rank is None or self.types[index].foreign is not None:
                raise UndecidedError
            shape = tuple(self.context.new_size(self.names[index] or "", axis) for axis in range(rank))
            self.types[index] = replace(self.types[index], shape=shape)
        if rank is not None and len(shape) != rank:
            raise InvalidNodeError(f"{self.names[index]!r} has {len(shape)} axes where {rank} are needed")
        return shape

    def rank(self, index: int, least: int = 0) -> int:
        rank = len(self.shape(index))
        if rank < least:
            raise InvalidNodeError(f"{self.names[index]!r} has {rank} axes where at least {least} are needed")
        return rank

    def dtype(self, source: DType = FIRST) -> str | None:
        return self.type(source.index).dtype if isinstance(source, Operand) else source

    def content(self, index: int) -> Content | None:
        return self.type(index).content

    def given(self, parameter: Parameter) -> bool:
        return self.has(parameter.index) if isinstance(parameter, Operand) else parameter is not None

    def elements(self, parameter: Parameter) -> list[Element]:
        """A parameter's values, None for each unknown one; empty if it is not given."""
        if not isinstance(parameter, Operand):
            return [self.context.bind(x) if isinstance(x, Formula) else x for x in parameter or ()]
        if not self.has(parameter.index):
            return []
        operand = self.types[parameter.index]
        if operand.content is not None:
            return list(operand.content.flat)
        shape = small_shape(operand.shape)
        if shape is None or len(shape) > 1:
            raise UndecidedError
        return [None] * (shape[0] if shape else 1)

    def sizes(self, parameter: Parameter) -> list[Size | None]:
        return [as_size(element) for element in self.elements(parameter)]

    def size(self, parameter: Parameter) -> Size | None:
        """A parameter that is one number."""
        try:
            values = self.sizes(parameter)
        except UndecidedError:
            return None
        return values[0] if len(values) == 1 else None

    def axis(self, axis: int, rank: int) -> int:
        if not -rank <= axis < rank:
            raise InvalidNodeError(f"axis {axis} is out of range for a tensor with {rank} axes")
        return axis % rank

    def axes(self, parameter: Parameter, rank: int) -> tuple[int, ...]:
        values = self.sizes(parameter)
        axes = tuple(self.axis(value, rank) for value in values if isinstance(value, int))
        if len(axes) != len(values):
            raise UndecidedError
        return axes

    def require(self, condition: Condition, failure: str) -> bool:
        """Prove the condition, or leave it as a run-time check, or report `failure` and return False."""
        left, right = condition.left, condition.right
        if condition.relation == ">=":
            answer = self.known.at_least(left, right)
        else:
            ways = [(left, right), (left, 1), (right, 1)] if condition.relation == "broadcasts" else [(left, right)]
            answers = [self.known.equal(*way) for way in ways]
            answer = True if True in answers else None if None in answers else False
        if answer is None:
            self.checks.append(condition.plainly())
            self.known.assume(condition)
        elif not answer:
            self.conflicts.append(failure)
        return answer is not False

    def same(self, left: Size, right: Size, what: str) -> Size:
        """Require two sizes to be equal."""
        if left == right:
            return left
        holds = self.require(Condition(left, "==", right), f"{what} must be equal, but are {left} and {right}")
        return self.known.simpler(left, right) if holds else left

    def at_least(self, size: Size, least: Size, what: str) -> Size | None:
        """Require a lower bound; the size is unknown if it falls short."""
        holds = self.require(Condition(size, ">=", least), f"{what} would be {size}, but must be at least {least}")
        return size if holds else None

    def broadcast(self, left: Size, right: Size, what: str) -> Size:
        if left == 1 or right == 1 or left == right:
            return right if left == 1 else left
        cap = cap_of(left, right) or cap_of(right, left)
        neither_is_one_alone = all(self.known.at_least(size, 2) for size in ([cap] if cap else [left, right]))
        if neither_is_one_alone or self.known.equal(left, right):
            return self.same(left, right, what)
        if not self.require(Condition(left, "broadcasts", right), f"{what} are {left} and {right}: neither is 1"):
            return left
        if isinstance(left, int) or isinstance(right, int):
            return left if isinstance(left, int) else right
        return self.known.maximum(left, right)
