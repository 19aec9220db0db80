"""Reading live PyTorch objects: a module, an `ExportedProgram`, or an ExecuTorch edge program."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sympy
import torch

from layoutlab.graph.ir import Program
from layoutlab.readers.origins import line_in, scope_of
from layoutlab.readers.torch.program import build_program
from layoutlab.readers.torch.pte import read_pte_bytes
from layoutlab.readers.torch.trace import (
    Named,
    TensorMeta,
    Trace,
    TracedCall,
    add_hint,
    parse_sympy,
)
from layoutlab.support.errors import ModelError
from layoutlab.tensor.sizes import Size
from layoutlab.tensor.types import UNNAMED


def read_live(source: Any, args: Sequence[Any] | None) -> Program:
    name = type(source).__name__
    if isinstance(source, torch.nn.Module):
        source = _export(source, args)
    elif args is not None:
        raise ModelError(f"An {name} already holds a graph, so it takes no `args`. To fix sizes, use `shapes`.")
    if name == "ExecutorchProgramManager":
        return read_pte_bytes(source.buffer, name)
    exported = source.exported_program() if name == "EdgeProgramManager" else source
    if not isinstance(exported, torch.export.ExportedProgram):
        raise ModelError(f"A {name} cannot be loaded. Give a module with `args`, or an exported or edge program.")
    reader = _Reader()
    trace = reader.trace(exported.graph_module)
    trace.weights = {
        spec.arg.name
        for spec in exported.graph_signature.input_specs
        if spec.kind.name in ("PARAMETER", "BUFFER", "CONSTANT_TENSOR")
    }
    is_edge = exported.dialect == "EDGE" or any(call.op.startswith("dim_order_ops.") for call in trace.calls)
    program = build_program(
        trace, name, "ExecuTorch edge" if is_edge else "PyTorch", "edge" if is_edge else "aten", reader.hints
    )
    return replace(program, source=exported)


def _export(module: torch.nn.Module, args: Any) -> torch.export.ExportedProgram:
    name = type(module).__name__
    if args is None:
        raise ModelError(f"To trace {name}, give example inputs: ll.load(model, args=(x,)).")
    try:
        with torch.no_grad():
            return torch.export.export(module, (args,) if isinstance(args, torch.Tensor) else tuple(args))
    except Exception as error:
        cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
        raise ModelError(f"torch.export could not trace {name} with these inputs: {cause}") from error


class _Reader:
    def __init__(self) -> None:
        self.hints: dict[str, int] = {}

    def trace(self, module: torch.fx.GraphModule) -> Trace:
        trace = Trace()
        for node in module.graph.nodes:
            value = node.meta.get("val")
            if node.op == "output":
                outputs = self._argument(node.args[0], module)
                trace.outputs = [
                    each.name
                    for each in (outputs if isinstance(outputs, tuple) else [outputs])
                    if isinstance(each, Named)
                ]
            elif node.op in ("placeholder", "get_attr") and isinstance(value, torch.Tensor):
                trace.inputs.append(node.name)
                trace.tensors[node.name] = self._meta(value)
            elif node.op == "call_function" and node.target is not operator.getitem:
                self._add_call(trace, node, module)
        return trace

    def _add_call(self, trace: Trace, node: torch.fx.Node, module: torch.fx.GraphModule) -> None:
        value = node.meta.get("val")
        named: dict[str, Any] = {node.name: value}
        if isinstance(value, list | tuple):
            users = {user.args[1]: user.name for user in node.users if user.target is operator.getitem}
            named = {users.get(index, f"{node.name}_unused_{index}"): each for index, each in enumerate(value)}
        tensors = {name: self._meta(each) for name, each in named.items() if isinstance(each, torch.Tensor)}
        if not tensors:
            return
        trace.tensors |= tensors
        schema = getattr(node.target, "_schema", None)
        if schema is None:
            op, names = f"higher_order.{getattr(node.target, '__name__', node.target)}", map(str, range(len(node.args)))
        else:
            op = f"{schema.name.replace('::', '.')}.{schema.overload_name or 'default'}"
            names = map(operator.attrgetter("name"), schema.arguments)
        given = dict(zip(names, node.args, strict=False)) | dict(node.kwargs)
        arguments = {name: self._argument(each, module) for name, each in given.items()}
        scope = scope_of(path for path, _ in node.meta.get("nn_module_stack", {}).values())
        source = line_in(node.meta.get("stack_trace") or "")
        trace.calls.append(TracedCall(node.name, op, arguments, tuple(tensors), scope, source))

    def _meta(self, tensor: torch.Tensor) -> TensorMeta:
        shape, strides = (tuple(map(self._size, sizes)) for sizes in (tensor.shape, tensor.stride()))
        return TensorMeta(shape, str(tensor.dtype).removeprefix("torch."), strides)

    def _size(self, value: int | torch.SymInt) -> Size:
        if isinstance(value, int):
            return value
        size = parse_sympy(sympy.srepr(value.node.expr))
        if value.node.hint is not None:
            add_hint(self.hints, size, int(value.node.hint))
        return size

    def _argument(self, argument: Any, module: torch.fx.GraphModule) -> Any:
        if isinstance(argument, torch.fx.Node):
            value = argument.meta.get("val")
            if isinstance(value, torch.Tensor):
                return Named(argument.name)
            if argument.op == "get_attr":
                inner = operator.attrgetter(str(argument.target))(module)
                return self.trace(inner) if isinstance(inner, torch.fx.GraphModule) else None
            return self._size(value) if isinstance(value, int | torch.SymInt) else UNNAMED
        if isinstance(argument, list | tuple):
            return tuple(self._argument(each, module) for each in argument)
        if isinstance(argument, torch.memory_format | torch.dtype):
            return str(argument).removeprefix("torch.")
        return argument if isinstance(argument, int | float | str) else None
