"""The export pass: store and feed tensors as the plan has them, and insert its conversions."""

from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

import torch
from torch.fx.node import map_arg
from torch.utils import _pytree as pytree

from layoutlab.plan.pins import PinKey, subject
from layoutlab.plan.result import Result
from layoutlab.support.errors import WriteError
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.strided import format_of

_aten = torch.ops.aten


def laid_out(tensor: Any, order: DimOrder) -> Any:
    """With exactly the strides of that order, those of axes of size 1 too."""
    return torch.empty_permuted(tensor.shape, order, dtype=tensor.dtype, device=tensor.device).copy_(tensor.detach())


def weight_names(exported: Any) -> dict[str, str]:
    """Each weight's name in the module, by its name in the graph."""
    return {spec.arg.name: spec.target for spec in exported.graph_signature.input_specs if spec.target}


def apply_plan(result: Result, exported: Any) -> None:
    """In place."""
    graph, weights = exported.graph, weight_names(exported)
    nodes = {node.name: node for node in graph.nodes}
    wanted: Mapping[PinKey, DimOrder] = {**result.changes, **result.pins}
    shared: dict[tuple[Any, DimOrder], Any] = {}
    for key in sorted(wanted, key=lambda key: -1 if isinstance(key, str) else result.graph.places[key[0]]):
        node, order = nodes.get(key if isinstance(key, str) else key[0]), tuple(wanted[key])
        if node is None:
            raise WriteError(f"The conversion of {subject(key)} lies inside a subgraph, where none can be inserted.")
        if not isinstance(key, str):
            _convert_operand(node, key[1], order, shared)
        elif node.op == "placeholder":
            _store(exported, node, weights.get(key), order)
        else:
            users = list(node.users)
            with graph.inserting_before(node.next):
                converted = _converted(node, order)
            for user in users:
                user.replace_input_with(node, converted)
    output = graph.output_node()
    for spec, value in zip(exported.graph_signature.output_specs, output.args[0], strict=True):
        spec.arg.name = value.name if isinstance(value, torch.fx.Node) else spec.arg.name
    _trace_strides(graph)
    exported.graph_module.recompile()


def _store(exported: Any, node: Any, weight: str | None, order: DimOrder) -> None:
    value = node.meta["val"]
    with getattr(value, "fake_mode", nullcontext()):
        node.meta["val"] = laid_out(value, order).requires_grad_(value.requires_grad)
    for table in (exported.state_dict, exported.constants):
        if weight in table:
            old, new = table[weight], laid_out(table[weight], order)
            table[weight] = torch.nn.Parameter(new, old.requires_grad) if isinstance(old, torch.nn.Parameter) else new


def _convert_operand(node: Any, slot: int, order: DimOrder, shared: dict[tuple[Any, DimOrder], Any]) -> None:
    seen = -1

    def convert(operand: Any) -> Any:
        nonlocal seen
        seen += isinstance(operand.meta.get("val"), torch.Tensor)
        if seen != slot or not isinstance(operand.meta.get("val"), torch.Tensor):
            return operand
        if (operand, order) not in shared:
            with node.graph.inserting_before(node):
                shared[operand, order] = _converted(operand, order, node)
        return shared[operand, order]

    node.args, node.kwargs = map_arg((node.args, node.kwargs), convert)


def _converted(tensor: Any, order: DimOrder, beside: Any = None) -> Any:
    def call(op: Any, *arguments: Any, **options: Any) -> Any:
        node = tensor.graph.call_function(op, arguments, options)
        kept = ("stack_trace", "nn_module_stack", "torch_fn")
        node.meta = {key: value for key, value in (beside or tensor).meta.items() if key in kept}
        _trace_node(node)
        return node

    if (name := format_of(order)) is not None:
        return call(_aten.clone.default, tensor, memory_format=getattr(torch, name))
    turned = call(_aten.permute.default, tensor, list(order))
    copied = call(_aten.clone.default, turned, memory_format=torch.contiguous_format)
    return call(_aten.permute.default, copied, [order.index(axis) for axis in range(len(order))])


def _trace_node(node: Any) -> None:
    arguments, options = map_arg((node.args, node.kwargs), lambda operand: operand.meta["val"])
    modes = (
        getattr(value, "fake_mode", None) for value in pytree.tree_leaves((arguments, options, node.meta.get("val")))
    )
    with next(filter(None, modes), nullcontext()), torch.no_grad():
        node.meta["val"] = node.target(*arguments, **options)


def _trace_strides(graph: Any) -> None:
    """Each node records its strides, and those have changed. One whose sizes hang on the data keeps its own."""
    from torch.fx.experimental.symbolic_shapes import free_unbacked_symbols

    for node in graph.nodes:
        values = pytree.tree_leaves(node.meta.get("val"))
        is_plain = node.op == "call_function" and all(each.op != "get_attr" for each in node.all_input_nodes)
        if is_plain and all(isinstance(value, torch.Tensor) for value in values) and not free_unbacked_symbols(values):
            try:
                _trace_node(node)
            except (RuntimeError, ValueError) as error:
                raise WriteError(f"Nothing was written, because PyTorch cannot trace {node.name!r}: {error}") from None


def example_inputs(exported: Any) -> tuple[Any, Any]:
    """Random ones of the exported sizes and strides, as arguments and keyword arguments. Integers are 0 or 1."""
    random, values = torch.Generator().manual_seed(0), []
    placeholders = (node for node in exported.graph.nodes if node.op == "placeholder")
    for spec, node in zip(exported.graph_signature.input_specs, placeholders, strict=True):
        value = node.meta.get("val")
        if spec.kind.name != "USER_INPUT":
            continue
        if isinstance(value, torch.Tensor):
            shape, strides = ([_hint(size) for size in sizes] for sizes in (value.shape, value.stride()))
            drawn = (
                torch.randn(shape, generator=random)
                if value.is_floating_point()
                else torch.randint(2, shape, generator=random)
            )
            value = (
                drawn.to(value.dtype)
                if 0 in strides
                else torch.empty_strided(shape, strides, dtype=value.dtype).copy_(drawn)
            )
        values.append(_hint(value))
    arguments, options = pytree.tree_unflatten(values, exported.call_spec.in_spec)
    return arguments, options


def _hint(value: Any) -> Any:
    return int(value.node.hint) if isinstance(value, torch.SymInt) else value
