"""From a live FX graph of ATen calls to a trace."""

import operator
from collections.abc import Iterable, Mapping
from typing import Any

import sympy
import torch

from layoutlab.graph.origins import line_in, scope_of
from layoutlab.readers.torch.trace import Named, TensorMeta, Trace, TracedCall, add_hint, parse_sympy, writes_operands
from layoutlab.tensor.sizes import Size
from layoutlab.tensor.types import UNNAMED


class FxReader:
    """A reader of one program's graphs. `size_names` renames its symbols, and `hints` collects their example values."""

    def __init__(self, size_names: Mapping[str, str]) -> None:
        self.hints: dict[str, int] = {}
        self.stacks: set[str] = set()
        self._size_names = size_names
        self._parsed: dict[Any, Size] = {}

    def trace(self, module: torch.fx.GraphModule) -> Trace:
        trace = Trace()
        for node in module.graph.nodes:
            value = node.meta.get("val")
            if node.op == "output":
                outputs = self.argument(node.args[0])
                outputs = outputs if isinstance(outputs, tuple) else [outputs]
                trace.outputs = [each.name for each in outputs if isinstance(each, Named)]
            elif node.op in ("placeholder", "get_attr") and isinstance(value, torch.Tensor):
                trace.inputs.append(node.name)
                trace.tensors[node.name] = self.meta(value)
            elif node.op == "call_function" and node.target is not operator.getitem:
                tensors = result_tensors(node, value)
                trace.tensors |= {name: self.meta(tensor) for name, tensor in tensors.items()}
                if tensors or (value is None and writes_operands(named_arguments(node.target, (), {})[0])):
                    trace.calls.append(self.call(node, tensors))
        return trace

    def call(self, node: torch.fx.Node, results: Iterable[str]) -> TracedCall:
        op, given = named_arguments(node.target, node.args, node.kwargs)
        arguments = {name: self.argument(each) for name, each in given.items()}
        modules = node.meta.get("nn_module_stack", {}).values()
        scope, types = scope_of(path for path, _ in modules), tuple(str(kind) for _, kind in modules)
        self.stacks.add(stack := node.meta.get("stack_trace") or "")
        return TracedCall(node.name, op, arguments, tuple(results), scope, line_in(stack), types)

    def meta(self, tensor: torch.Tensor) -> TensorMeta:
        shape, strides = (tuple(map(self._size, sizes)) for sizes in (tensor.shape, tensor.stride()))
        return TensorMeta(shape, str(tensor.dtype).removeprefix("torch."), strides, tensor.device.type)

    def argument(self, argument: Any) -> Any:
        if isinstance(argument, torch.fx.Node):
            value = argument.meta.get("val")
            if isinstance(value, torch.Tensor):
                return Named(argument.name)
            if argument.op == "get_attr":
                inner = operator.attrgetter(str(argument.target))(argument.graph.owning_module)
                return self.trace(inner) if isinstance(inner, torch.fx.GraphModule) else None
            return self._size(value) if isinstance(value, int | torch.SymInt) else UNNAMED
        if isinstance(argument, list | tuple):
            return tuple(map(self.argument, argument))
        if isinstance(argument, torch.SymInt):
            return self._size(argument)
        if isinstance(argument, torch.SymFloat | torch.SymBool):
            return UNNAMED
        if isinstance(argument, torch.memory_format | torch.dtype):
            return str(argument).removeprefix("torch.")
        return argument if isinstance(argument, int | float | str | Named) else None

    def _size(self, value: int | torch.SymInt) -> Size:
        if isinstance(value, int):
            return value
        if value.node.expr not in self._parsed:
            size = self._parsed[value.node.expr] = parse_sympy(sympy.srepr(value.node.expr), self._size_names)
            if value.node.hint is not None:
                add_hint(self.hints, size, int(value.node.hint))
        return self._parsed[value.node.expr]


def result_tensors(node: torch.fx.Node, value: Any) -> dict[str, torch.Tensor]:
    """The tensors in a node's value. Each of several has the name of the node that picks it out."""
    named: dict[str, Any] = {node.name: value}
    if isinstance(value, list | tuple):
        users = {user.args[1]: user.name for user in node.users if user.target is operator.getitem}
        named = {users.get(index, f"{node.name}_unused_{index}"): each for index, each in enumerate(value)}
    return {name: each for name, each in named.items() if isinstance(each, torch.Tensor)}


def named_arguments(target: Any, args: Iterable[Any], kwargs: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """The op as a trace spells it, and its arguments by the names in its schema, or else by number."""
    schema = getattr(target, "_schema", None)
    if schema is None:
        numbered = {str(index): each for index, each in enumerate(args)}
        return f"higher_order.{getattr(target, '__name__', target)}", numbered | dict(kwargs)
    op = f"{schema.name.replace('::', '.')}.{schema.overload_name or 'default'}"
    return op, dict(zip((each.name for each in schema.arguments), args, strict=False)) | dict(kwargs)
