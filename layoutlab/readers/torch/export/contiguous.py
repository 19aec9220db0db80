"""Keeping a `.contiguous()` that did nothing for the example input, and that `torch.export` therefore never sees.

While export traces, such a call only leaves a mark on the nodes that read its result. It becomes a node afterwards, so
every other node has the name that plain export gives it. Users' pins refer to those names.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any
from unittest.mock import patch

import torch
from torch.fx.experimental import proxy_tensor
from torch.fx.node import Node, map_arg
from torch.fx.proxy import TracerBase

from layoutlab.readers.torch.export.no_grad import NO_GRAD

_NAME, _WRAPPED = "kept_contiguous", "_export_root"
_CONTIGUOUS = torch.ops.aten.contiguous.default
_CALL, _MARKS = "layoutlab_call", "layoutlab_marks"


@dataclass(frozen=True, eq=False)
class _Call:
    """One dropped call. `before` is another, whose result it was made on."""

    options: dict[str, Any]
    origin: dict[str, Any]
    before: "_Call | None"


@dataclass
class DroppedCalls:
    """The calls that one export dropped. `returned` has, by place among the tensors returned, those that end it."""

    returned: dict[int, _Call] = field(default_factory=dict)

    @contextmanager
    def watched(self) -> Iterator[None]:
        original = TracerBase.create_node

        def create_node(tracer: TracerBase, *args: Any, **kwargs: Any) -> Node:
            return self._marked(original(tracer, *args, **kwargs))

        with patch.object(TracerBase, "create_node", create_node), patch.object(torch.Tensor, "contiguous", _Method()):
            yield

    def _marked(self, node: Node) -> Node:
        marks: dict[int, _Call] = {}

        def skip_call(place: int, operand: Node) -> Node:
            if _CALL not in operand.meta:
                return operand
            marks[place] = operand.meta[_CALL]
            return operand.all_input_nodes[0]

        if any(_CALL in operand.meta for operand in node.all_input_nodes):
            _map_tensors(node, skip_call)
            node.meta[_MARKS] = node.target, marks
        if node.op == "output":
            self.returned = marks  # the main graph ends last
            for stand_in in [each for each in node.graph.nodes if _CALL in each.meta]:
                node.graph.erase_node(stand_in)
        return node

    def put_back(self, exported: Any) -> None:
        output = exported.graph.output_node()
        output.meta[_MARKS] = output.target, self.returned
        for module in exported.graph_module.modules():
            if isinstance(module, torch.fx.GraphModule):
                _put_back(module)
        for spec, value in zip(exported.graph_signature.output_specs, output.args[0], strict=True):
            if isinstance(value, Node) and value.target is _CONTIGUOUS:
                spec.arg = type(spec.arg)(value.name)


def _put_back(module: torch.fx.GraphModule) -> None:
    graph, made = module.graph, dict[_Call, Node]()

    def node_of(call: _Call | None, operand: Node) -> Node:
        if call is None:
            return operand
        if call not in made:
            source = node_of(call.before, operand)
            made[call] = graph.create_node("call_function", _CONTIGUOUS, (source,), call.options, _NAME)
            made[call].meta = {**call.origin, "val": operand.meta["val"]}
        return made[call]

    def marked_operand(marks: dict[int, _Call], place: int, operand: Node) -> Node:
        return node_of(marks.get(place), operand)

    for node in list(graph.nodes):
        # Export hands a node's metadata on to the one that picks its result out of a region. That has another target.
        target, marks = node.meta.get(_MARKS, (None, {}))
        if target == node.target and isinstance(node.meta.get("val", ()), torch.Tensor | list | tuple):
            with graph.inserting_before(node):
                _map_tensors(node, partial(marked_operand, marks))
        node.meta = {key: value for key, value in node.meta.items() if key != _MARKS}
    if made:
        module.recompile()


def _map_tensors(node: Node, function: Callable[[int, Node], Node]) -> None:
    """Replace each operand that is a tensor by `function` of its place among those, and of itself."""
    places = count()

    def mapped(operand: Node) -> Node:
        return function(next(places), operand) if isinstance(operand.meta.get("val"), torch.Tensor) else operand

    node.args, node.kwargs = map_arg(node.args, mapped), map_arg(node.kwargs, mapped)


class _Method:
    """A stand-in for `Tensor.contiguous`. Dynamo, which traces branches and loops, finds the original on the class."""

    def __get__(self, tensor: torch.Tensor | None, owner: type) -> Any:
        return torch._C.TensorBase.contiguous if tensor is None else partial(_contiguous, tensor)


def _contiguous(tensor: torch.Tensor, *, memory_format: torch.memory_format = torch.contiguous_format) -> torch.Tensor:
    result = torch._C.TensorBase.contiguous(tensor, memory_format=memory_format)
    if torch.compiler.is_dynamo_compiling() or result is not tensor or not tensor.dim():
        return result
    mode = proxy_tensor.get_proxy_mode()
    slot = None if mode is None else proxy_tensor.get_proxy_slot(tensor, mode.tracer, None)
    if mode is None or slot is None:
        return result
    options = {} if memory_format == torch.contiguous_format else {"memory_format": memory_format}
    proxy = mode.tracer.create_proxy("call_function", _CONTIGUOUS, (slot.proxy,), options, "stand_in")
    proxy.node.meta[_CALL] = _Call(options, _origin(proxy.node), slot.proxy.node.meta.get(_CALL))
    with proxy_tensor.disable_proxy_modes_tracing():
        result = torch.ops.aten.alias(tensor)  # another object, to tell its readers from those of `tensor`
    proxy_tensor.track_tensor_tree(result, proxy, constant=None, tracer=mode.tracer)
    return result


def _origin(node: Node) -> dict[str, Any]:
    """A node's stack and modules, without the wrapper in which export traces the model."""
    modules = {
        key: (path.removeprefix(_WRAPPED).removeprefix("."), kind)
        for key, (path, kind) in node.meta.get("nn_module_stack", {}).items()
        if path
    }
    return {"stack_trace": node.stack_trace, "nn_module_stack": modules, NO_GRAD: node.meta.get(NO_GRAD, False)}
