"""One ATen call, as the maker of its rule sees it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from layoutlab.graph.arguments import Invocation
from layoutlab.graph.call import Operand, Rule
from layoutlab.graph.rules.general import Rearranged
from layoutlab.graph.rules.reductions import Along
from layoutlab.support.modelling import UnmodelledError
from layoutlab.tensor.content import Element
from layoutlab.tensor.sizes import Formula
from layoutlab.tensor.types import UNNAMED, TensorType

ABSENT = 1 << 20  # the number of an operand that is not given


@dataclass(frozen=True)
class CallSpec:
    """A call with the types that the file states. A rule may use their ranks, which no choice of sizes changes."""

    invocation: Invocation
    operands: Sequence[TensorType]
    results: Sequence[TensorType]

    def get(self, name: str, default: Any = None) -> Any:
        value = self.invocation.arguments.get(name)
        return default if value is None else value

    def slot(self, name: str) -> int:
        value = self.get(name)
        return value.index if isinstance(value, Operand) else ABSENT

    def rank(self, operand: int = 0) -> int:
        return len(self.operands[operand].shape or ())

    def integer(self, name: str, default: int | None = None) -> int:
        (value,) = self.integers(name, 1) or (default,)
        if value is None:
            raise UnmodelledError
        return value

    def integers(self, name: str, count: int = 1) -> tuple[int, ...]:
        """An argument's integers. One value stands for `count` of them, as in `stride=[2]`."""
        values = self.numbers(name)
        integers = tuple(value for value in values if isinstance(value, int))
        if len(integers) < len(values):
            raise UnmodelledError
        return integers * count if len(integers) == 1 else integers

    def numbers(self, *names: str) -> list[Element]:
        """The values of the first of these arguments that is given. What only a run can tell is None."""
        value = next((self.get(name) for name in names if self.get(name) is not None), ())
        values = value if isinstance(value, tuple) else (value,)
        return [each if isinstance(each, int | float | Formula) and each != UNNAMED else None for each in values]


RuleMaker: TypeAlias = Callable[[CallSpec], Rule | None]


def along(family: str, name: str = "dim") -> RuleMaker:
    """The rule of an op that works along the axes in this argument, or else along all."""
    return lambda call: Along(family, (call.integers(name) or range(call.rank())) if call.rank() else ())


def stated(family: str) -> Callable[[CallSpec], Rule]:
    """The rule of an op whose results share no axis with its operands, and have the sizes that the file states."""
    return lambda call: Rearranged(family, tuple(len(result.shape or ()) for result in call.results))


def spatial_count(kernel: str) -> int:
    """The number of spatial axes in a kernel's name: 2 for `max_pool2d`."""
    return next(int(letter) for letter in kernel if letter.isdigit())
