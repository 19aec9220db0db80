"""Running an exported program node by node, to find its distinct kernels and what each takes in its real place."""

import operator
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import torch
from torch.fx.node import map_aggregate

from layoutlab.readers.torch.fx import result_tensors
from layoutlab.support.progress import reached

Strides: TypeAlias = tuple[tuple[int, ...], ...]  # of each tensor operand of a call


@dataclass(eq=False)
class DistinctOp:
    """An op with all its arguments but their layouts. Its `operands` are the real values of its first call.

    `samples` has the seconds of its calls in the model as written, by their operands' strides.
    """

    op: Any
    arguments: Any
    operands: list[Any]
    samples: dict[Strides, list[float]] = field(default_factory=dict)

    @property
    def writes_operands(self) -> bool:
        return not hasattr(self.op, "_schema") or bool(self.op._schema.is_mutable)

    def bound_to(self, operands: Sequence[Any]) -> Callable[[], object]:
        given = iter(operands)
        args, kwargs = map_aggregate(self.arguments, lambda each: next(given) if each is _OPERAND else each)
        return lambda: self.op(*args, **kwargs)


_OPERAND = object()


@dataclass
class Survey:
    """What the passes have found: each node's kernel and strides, and each tensor's real shape and dtype."""

    clock: Callable[[], float]
    weight_storages: Collection[int]
    calls: dict[str, tuple[DistinctOp, Strides]] = field(default_factory=dict)
    types: dict[str, tuple[tuple[int, ...], Any]] = field(default_factory=dict)
    kernels: dict[Hashable, DistinctOp] = field(default_factory=dict)

    def add_pass(self, module: Any, placeholders: Sequence[Any], *, is_timed: bool) -> None:
        _Pass(module, self, "", is_timed).run(*placeholders)

    def kernel_of(self, op: Any, arguments: Any, operands: list[Any]) -> DistinctOp:
        bare = map_aggregate(arguments, lambda each: _OPERAND if isinstance(each, torch.Tensor) else each)
        others = repr(map_aggregate(bare, lambda each: id(each) if isinstance(each, torch.nn.Module) else each))
        key = op, others, tuple((tuple(each.shape), each.dtype) for each in operands)
        if key not in self.kernels:
            self.kernels[key] = DistinctOp(op, bare, list(map(self._kept, operands)))
        return self.kernels[key]

    def _kept(self, tensor: Any) -> Any:
        """Keep an operand's values, which later nodes may write to unless it is a weight."""
        is_weight = tensor.untyped_storage().data_ptr() in self.weight_storages
        return tensor.detach() if is_weight else restrided(tensor, tensor.stride())


class _Pass(torch.fx.Interpreter):  # type: ignore[misc]
    """One run. A `no_grad` block is entered, and a branch, a loop or an autocast region counts as one kernel."""

    def __init__(self, module: Any, survey: Survey, prefix: str, is_timed: bool) -> None:
        super().__init__(module)
        self.extra_traceback = False
        self._survey, self._prefix, self._is_timed = survey, prefix, is_timed

    def run_node(self, node: Any) -> Any:
        is_call = node.op == "call_function" and node.target is not operator.getitem
        value = self._call(node) if is_call else super().run_node(node)
        for name, tensor in result_tensors(node, value).items():
            self._survey.types[self._prefix + name] = tuple(tensor.shape), tensor.dtype
        return value

    def _call(self, node: Any) -> Any:
        survey, name = self._survey, self._prefix + node.name
        args, kwargs = self.fetch_args_kwargs_from_env(node)
        if node.target is torch.ops.higher_order.wrap_with_set_grad_enabled:
            return _Pass(args[1], survey, f"{name}/", self._is_timed).run(*args[2:])
        reached("Timing the kernels as written")
        if name not in survey.calls and (operands := _tensors_in((args, kwargs))):
            strides = tuple(tuple(each.stride()) for each in operands)
            survey.calls[name] = survey.kernel_of(node.target, (args, kwargs), operands), strides
        start = survey.clock()
        value = node.target(*args, **kwargs)
        seconds = survey.clock() - start
        if self._is_timed and name in survey.calls:
            kernel, strides = survey.calls[name]
            kernel.samples.setdefault(strides, []).append(seconds)
        return value


def _tensors_in(arguments: Any) -> list[Any]:
    leaves: list[Any] = []
    map_aggregate(arguments, leaves.append)
    return [each for each in leaves if isinstance(each, torch.Tensor)]


def restrided(tensor: Any, strides: Sequence[int]) -> Any:
    """Copy a tensor with exactly these strides, which may leave gaps or repeat an element."""
    copy = torch.empty_strided(tensor.shape, strides, dtype=tensor.dtype)
    refill(copy, tensor)
    return copy


def refill(goal: Any, source: Any) -> None:
    once = tuple(slice(1) if stride == 0 else slice(None) for stride in goal.stride())
    goal[once].copy_(source[once])
