"""The measured prices of an eager program: each distinct kernel in each layout that is asked for, timed once."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from statistics import median
from typing import Any

import torch

from layoutlab.runtimes.sessions import cause_of
from layoutlab.runtimes.torch_eager.feeding import Inputs
from layoutlab.runtimes.torch_eager.modes import Conditions
from layoutlab.runtimes.torch_eager.tuning.survey import DistinctOp, Strides, Survey, refill, restrided
from layoutlab.support.benchmark import interleave
from layoutlab.support.errors import MeasureError
from layoutlab.support.progress import reached
from layoutlab.tensor.orders import DimOrder, completed, order_of, strides_of
from layoutlab.tensor.strided import Strided
from layoutlab.writers.torch.weights import laid_out, stored_tensors

_PASSES = 3
_LEAST_ROUNDS, _MOST_ROUNDS, _SECONDS = 5, 15, 0.005


class KernelTimes:
    """A `Stopwatch` for one graph in eager PyTorch. A kernel is timed when its price is first asked for.

    Kernels as written are timed in their place in whole runs, where weights come from memory and not from a cache.
    Another layout is timed alone, in turn with the one as written, and only the difference is taken from that. So
    prices that were measured minutes apart, while the machine's speed drifted, can still be added up.
    """

    def __init__(self, exported: Any, inputs: Inputs, conditions: Conditions, clock: Callable[[], float]) -> None:
        self._conditions, self._clock = conditions, clock
        tensors = {name: each for name, each in inputs.values.items() if torch.is_tensor(each)}
        self._input_orders = {name: order_of(each.stride(), each.shape) for name, each in tensors.items()}
        storages = {each.untyped_storage().data_ptr() for each in stored_tensors(exported).values()}
        self._survey = survey = Survey(clock, storages)
        for number in range(1 + _PASSES):
            with self._timing():
                try:
                    survey.add_pass(exported.graph_module, _placeholders(exported, inputs), is_timed=number > 0)
                except (RuntimeError, IndexError, ValueError) as error:
                    raise MeasureError(f"PyTorch cannot run the model node by node: {cause_of(error)}") from None
        self._calls: dict[tuple[DistinctOp, Strides], float | None] = {
            (kernel, strides): median(samples)
            for kernel in survey.kernels.values()
            for strides, samples in kernel.samples.items()
        }
        self._conversions: dict[Hashable, float] = {}
        self.whole = sum(self._calls[call] or 0 for call in survey.calls.values())

    def __len__(self) -> int:
        """How many prices have been measured."""
        return len(self._calls) + len(self._conversions)

    def call(self, node: str, operands: Sequence[Strided]) -> float | None:
        if node not in self._survey.calls:  # it lies in a region that counts as one kernel
            return 0.0
        kernel, strides = self._survey.calls[node]
        if [len(each.shape) for each in operands] == [each.dim() for each in kernel.operands]:
            strides = tuple(map(_strides_for, kernel.operands, operands))
        if (kernel, strides) not in self._calls:
            reached(f"Timing kernels: {len(self)} so far")
            with self._timing():
                self._calls[kernel, strides] = self._beside_written(kernel, strides)
        return self._calls[kernel, strides]

    def conversion(self, tensor: str, source: DimOrder, goal: DimOrder) -> float:
        if tensor not in self._survey.types:
            return 0.0
        shape, dtype = self._survey.types[tensor]
        key = shape, dtype, source, goal
        if key not in self._conversions:
            reached(f"Timing kernels: {len(self)} so far")
            with self._timing():
                before = laid_out(torch.zeros(shape, dtype=dtype), completed(source, len(shape)))
                times = self._interleaved({"": partial(laid_out, before, completed(goal, len(shape)))})
            self._conversions[key] = median(times[""])
        return self._conversions[key]

    def feeding(self, tensor: str, order: DimOrder) -> float:
        given = tuple(axis for axis in self._input_orders.get(tensor, order) if axis in order)
        return 0.0 if given == order else self.conversion(tensor, given, order)

    def _beside_written(self, kernel: DistinctOp, strides: Strides) -> float | None:
        written = next(iter(kernel.samples))
        in_place = median(kernel.samples[written])
        times = self._interleaved({"written": _alone(kernel, written), "other": _alone(kernel, strides)})
        if "written" not in times:  # it needs more of its surroundings than its operands
            return in_place
        if "other" not in times:
            return None
        ratio = median(other / own for other, own in zip(times["other"], times["written"], strict=True))
        return in_place + (ratio - 1) * min(median(times["written"]), in_place)

    def _interleaved(self, runs: Mapping[str, Callable[[], object]]) -> Mapping[str, Sequence[float]]:
        return interleave(runs, _SECONDS, least_rounds=_LEAST_ROUNDS, most_rounds=_MOST_ROUNDS, clock=self._clock).times

    @contextmanager
    def _timing(self) -> Iterator[None]:
        with self._conditions.applied(), self._conditions.autocasting(), torch.no_grad():
            yield


def _placeholders(exported: Any, inputs: Inputs) -> list[Any]:
    """Give the arguments of a program's bare graph, with fresh inputs and state."""
    values, stored = iter(inputs.fresh().values()), {**exported.state_dict, **exported.constants}
    state = {name: each for name, each in stored_tensors(exported).items() if not isinstance(each, torch.nn.Parameter)}
    stored |= {name: each.clone() for name, each in state.items()}
    specs = exported.graph_signature.input_specs
    return [next(values) if spec.kind.name == "USER_INPUT" else stored.get(spec.target) for spec in specs]


def _strides_for(real: Any, planned: Strided) -> tuple[int, ...]:
    """Give the planned strides at the real shape, which feeds or the data may have changed."""
    return planned.strides if planned.shape == tuple(real.shape) else strides_of(planned.dim_order(), real.shape)


def _alone(kernel: DistinctOp, strides: Strides) -> Callable[[], object]:
    """Give one call of a kernel. One that writes to its operands gets their values back before each."""
    operands = [
        value if tuple(value.stride()) == own and not kernel.writes_operands else restrided(value, own)
        for value, own in zip(kernel.operands, strides, strict=True)
    ]

    def reset() -> None:
        for operand, value in zip(operands, kernel.operands, strict=True):
            if operand.shape == value.shape:
                refill(operand, value)

    run = kernel.bound_to(operands)
    return _Resetting(run, reset) if kernel.writes_operands else run


@dataclass(frozen=True)
class _Resetting:
    run: Callable[[], object]
    reset: Callable[[], None]

    def __call__(self) -> object:
        return self.run()
