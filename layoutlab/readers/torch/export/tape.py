"""Listing the ATen calls that PyTorch makes below autograd, where the backward pass runs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import torch
from torch.utils import _pytree as pytree
from torch.utils._python_dispatch import TorchDispatchMode

from layoutlab.readers.torch.fx import named_arguments

_VIEWS = ("aten.view.default", "aten._unsafe_view.default", "aten._reshape_alias.default")


@dataclass(eq=False)
class Version:
    """One tensor as one call left it. A write in place gives the same tensor a new value."""

    tensor: torch.Tensor
    name: str = ""


@dataclass
class Recorded:
    """One call, with a `Version` for each tensor. `cause` is the autograd node that made it, in the backward pass."""

    op: str
    arguments: dict[str, Any]
    results: list[Version]
    cause: Any = None

    @property
    def operands(self) -> list[Version]:
        return [each for each in pytree.tree_leaves(self.arguments) if isinstance(each, Version)]


@dataclass
class Tape:
    """The calls so far, and the latest value of each tensor. `strays` are tensors that no call made."""

    calls: list[Recorded] = field(default_factory=list)
    strays: list[Version] = field(default_factory=list)
    latest: dict[int, tuple[torch.Tensor, Version]] = field(default_factory=dict)  # it keeps each id in use

    def value_of(self, tensor: torch.Tensor) -> Version:
        if id(tensor) not in self.latest:
            self.strays.append(self.define(tensor))
        return self.latest[id(tensor)][1]

    def define(self, tensor: torch.Tensor, value: Version | None = None) -> Version:
        value = value or Version(tensor)
        self.latest[id(tensor)] = tensor, value
        return value

    def take(self) -> list[Recorded]:
        """The calls since the last time, in the form that holds for any strides."""
        calls, self.calls = self.calls, []
        return _for_any_strides(calls)


class TapeMode(TorchDispatchMode):  # type: ignore[misc]
    """A mode that writes each call on a tape."""

    def __init__(self, tape: Tape) -> None:
        super().__init__()
        self._tape = tape

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Mapping[str, Any] | None = None) -> Any:
        result, tape = func(*args, **(kwargs or {})), self._tape
        tensors = [each for each in pytree.tree_leaves(result) if isinstance(each, torch.Tensor)]
        if func is torch.ops.aten.detach.default:  # how autograd saves a result and hands it back
            tape.define(result, tape.value_of(args[0]))
        elif tensors:
            op, arguments = named_arguments(func, args, kwargs or {})
            arguments = pytree.tree_map_only(torch.Tensor, tape.value_of, arguments)
            results = [tape.define(tensor) for tensor in tensors]
            tape.calls.append(Recorded(op, arguments, results, torch._C._current_autograd_node()))
        return result


def _for_any_strides(calls: list[Recorded]) -> list[Recorded]:
    """The calls with each `reshape` put back, which below autograd has become a view, or a clone and a view.

    The stand-in's strides decided which, but a pin changes them. So that choice is left to the replay.
    """
    found: list[Recorded] = []
    for call in calls:
        if call.op in _VIEWS:
            operand = call.arguments["self"]
            if call.op == "aten._unsafe_view.default" and found and _is_copy_to(found[-1], operand):
                operand = found.pop().arguments["self"]
            arguments = {"self": operand, "shape": call.arguments["size"]}
            call = Recorded("aten.reshape.default", arguments, call.results, call.cause)
        elif call.op == "aten.clone.default" and _is_conversion(call):
            call = Recorded("aten.contiguous.default", call.arguments, call.results, call.cause)
        found.append(call)
    return found


def _is_conversion(clone: Recorded) -> bool:
    wanted = clone.arguments.get("memory_format") or torch.preserve_format
    return wanted != torch.preserve_format and not clone.arguments["self"].tensor.is_contiguous(memory_format=wanted)


def _is_copy_to(call: Recorded, value: Version) -> bool:
    return call.op == "aten.contiguous.default" and call.results == [value]
