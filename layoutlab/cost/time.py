"""The cost in measured time, on a replayed target: each call as it is really made, and each conversion."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from layoutlab.cost.model import CostModel, Setting, TensorPrice
from layoutlab.graph.ir import Node
from layoutlab.plan.copies import Copy
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.strided import Strided

TICKS = 20_000  # in a run of the model as written: finer than any timing is sure, and coarse enough for the LP
_FAILING = 100 * TICKS


class Stopwatch(Hashable, Protocol):
    """The measured seconds of one graph's kernels and conversions."""

    @property
    def whole(self) -> float:
        """The seconds of all the kernels of the model as written."""

    def call(self, node: str, operands: Sequence[Strided]) -> float | None:
        """The seconds of one call, with the copies inside its kernel; None if it raises on these operands."""

    def conversion(self, tensor: str, source: DimOrder, goal: DimOrder) -> float:
        """The seconds of converting a tensor from one essential order to another."""

    def feeding(self, tensor: str, order: DimOrder) -> float:
        """The seconds of converting an input from the caller's layout to an essential order; 0 if it has that order."""


@dataclass(frozen=True)
class Time(CostModel):
    """The cost model that counts measured time, in ticks.

    Each conversion also pays a `penalty`, so that a plan adds only those that clearly gain.
    """

    stopwatch: Stopwatch
    penalty: int = 0

    def tensor(self, setting: Setting, name: str) -> TensorPrice:
        return _Converting(self, name, is_fed=name in setting.graph.inputs and name not in setting.pins)

    def of_copy(self, setting: Setting, copy: Copy, written: Mapping[str, DimOrder]) -> int | None:
        """The ticks of an inserted conversion. A copy that a node makes itself is part of its call."""
        return super().of_copy(setting, copy, written) if copy.where in ("before", "after") else 0

    def of_call(self, node: Node, operands: Sequence[Strided]) -> int:
        """The ticks of one call. It is priced by exact strides, since kernels read even those of axes of size 1."""
        seconds = self.stopwatch.call(node.name, operands)
        return _FAILING if seconds is None else self.ticks(seconds)

    def ticks(self, seconds: float) -> int:
        return round(TICKS * seconds / self.stopwatch.whole) if seconds else 0

    def seconds(self, ticks: int) -> float | None:
        """A cost in seconds; None if it includes a call that raises."""
        return None if ticks >= _FAILING else ticks * self.stopwatch.whole / TICKS


class _Converting(NamedTuple):
    model: Time
    name: str
    is_fed: bool  # by the caller, who has to convert it

    def copy(self, source: DimOrder | None, goal: DimOrder) -> int:
        model = self.model
        return model.penalty + model.ticks(model.stopwatch.conversion(self.name, source or goal, goal))

    def buffer(self, order: DimOrder) -> int:
        return self.model.ticks(self.model.stopwatch.feeding(self.name, order)) if self.is_fed else 0
