"""The export pass: store and feed tensors as the plan has them, and make its fixes, conversions and removals."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import cache, partial
from operator import attrgetter
from typing import Any

import torch
from torch._dispatch.python import enable_python_dispatcher
from torch.fx.node import map_arg
from torch.utils import _pytree as pytree

from layoutlab.fixes.expressions import Read, Value, map_values
from layoutlab.fixes.fix import Fix
from layoutlab.plan.model_edits import ConvertTensor, FeedInput, MakeFix, RemoveCall, StoreWeight, model_edits
from layoutlab.plan.pins import PinKey, subject
from layoutlab.plan.result import Result
from layoutlab.support.errors import WriteError
from layoutlab.tensor.strided import format_of
from layoutlab.writers.torch.weights import laid_out, store_weights

_aten = torch.ops.aten


def apply_plan(result: Result, exported: Any) -> None:
    """Make the plan's edits to `exported`, in place."""
    edits, nodes = model_edits(result), dict(_named_nodes(exported.graph_module, ""))
    orders = store_weights(exported, {edit.tensor: edit.order for edit in edits if isinstance(edit, StoreWeight)})
    orders |= {edit.tensor: edit.order for edit in edits if isinstance(edit, FeedInput)}
    for name in orders.keys() & nodes.keys():
        value = nodes[name].meta["val"]
        with getattr(value, "fake_mode", nullcontext()):
            nodes[name].meta["val"] = laid_out(value, orders[name]).requires_grad_(value.requires_grad)
    made: dict[PinKey, Any] = {}
    with module_calls_kept(exported):
        for edit in edits:
            match edit:
                case MakeFix():
                    _make_fix(nodes, edit.fix)
                case ConvertTensor():
                    _convert(nodes, edit, made)
                case RemoveCall():
                    _remove(nodes, edit.node.name)
    retrace(exported)


@contextmanager
def module_calls_kept(exported: Any) -> Iterator[None]:
    """Refuse edits to the tensors that `preserve_module_call_signature` recorded, which `unflatten` finds by name."""
    calls = [entry for entry in exported.module_call_graph[1:] if entry.signature]

    def readers() -> dict[str, set[str]]:
        return {node.name: {user.name for user in node.users} for node in exported.graph.nodes} if calls else {}

    before = readers()
    yield
    after = readers()
    for entry in calls:
        lost = any(each.name in before.keys() - after.keys() for each in entry.signature.inputs)
        if lost or any(before.get(each.name) != after.get(each.name) for each in entry.signature.outputs):
            raise WriteError(
                f"Nothing was written, because the program preserves the call signature of {entry.fqn!r}, and this "
                "plan changes a tensor in it. Export without `preserve_module_call_signature`."
            )


def _make_fix(nodes: dict[str, Any], fix: Fix) -> None:
    """Put the fix's calls before its last node, whose name the last of them takes, and erase the nodes."""
    if absent := [node.name for node in fix.nodes if node.name not in nodes]:
        raise WriteError(f"The fix {fix.pattern.name!r} cannot be written: the exported program lacks {absent[0]!r}.")
    assert fix.value is not None
    last = nodes[fix.node.name]

    @cache
    def made(value: Value) -> Any:
        if isinstance(value, Read):
            return _tensor_operands(nodes[value.node])[value.slot]
        op = attrgetter(value.op)(_aten)
        given = {name: map_values(each, made) for name, each in value.arguments.items()}
        given = {name: list(each) if isinstance(each, tuple) else each for name, each in given.items()}
        schema = [each for each in op._schema.arguments if not each.kwarg_only]
        args = [given.pop(each.name, each.default_value) for each in schema]
        return _new_call(last, op, *args, **given)

    with last.graph.inserting_before(last):
        result = made(fix.value)
    last.replace_all_uses_with(result)
    for node in (nodes.pop(each.name) for each in reversed(fix.nodes)):
        for check in list(node.users):  # only assertions of its dtype are left
            node.graph.erase_node(check)
        node.graph.erase_node(node)
    result.name, nodes[fix.node.name] = last.name, result


def _tensor_operands(node: Any) -> list[Any]:
    operands: list[Any] = []
    map_arg((node.args, node.kwargs), operands.append)
    return [each for each in operands if isinstance(each.meta.get("val"), torch.Tensor)]


def _new_call(beside: Any, op: Any, /, *arguments: Any, **options: Any) -> Any:
    """Insert a call that has the source line and the modules of the node `beside`."""
    node = beside.graph.call_function(op, arguments, options)
    kept = ("stack_trace", "nn_module_stack", "torch_fn")
    node.meta = {key: value for key, value in beside.meta.items() if key in kept}
    trace_node(node)
    return node


def _convert(nodes: Mapping[str, Any], edit: ConvertTensor, made: dict[PinKey, Any]) -> None:
    if (node := nodes.get(edit.tensor if edit.slot is None else edit.node.name)) is None:
        raise WriteError(f"No conversion of {subject(edit.key)} can be written: it is unused, or in a subgraph.")
    if edit.slot is None:
        _convert_result(node, edit)
    else:
        _convert_operand(node, edit.slot, edit, made)


def _remove(nodes: Mapping[str, Any], name: str) -> None:
    if (node := nodes.get(name)) is None:
        raise WriteError(f"{name!r} cannot be removed: it lies in a subgraph.")
    node.replace_all_uses_with(node.all_input_nodes[0])
    node.graph.erase_node(node)


def retrace(exported: Any) -> None:
    """Bring what a program records of its outputs and its strides up to date."""
    for spec, value in zip(exported.graph_signature.output_specs, exported.graph.output_node().args[0], strict=True):
        spec.arg.name = value.name if isinstance(value, torch.fx.Node) else spec.arg.name
    _trace_strides(exported.graph_module)


def _body(module: Any, node: Any) -> Any:
    """The subgraph of a `with torch.no_grad()` block; None for any other node."""
    is_block = node.target is torch.ops.higher_order.wrap_with_set_grad_enabled
    return module.get_submodule(node.args[1].target) if is_block else None


def _named_nodes(module: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for node in module.graph.nodes:
        yield prefix + node.name, node
        if (body := _body(module, node)) is not None:
            yield from _named_nodes(body, f"{prefix}{node.name}/")


def _convert_result(node: Any, conversion: ConvertTensor) -> None:
    users = list(node.users)
    with node.graph.inserting_before(node.next):
        converted = _converted(node, conversion, node)
    for user in users:
        user.replace_input_with(node, converted)


def _convert_operand(node: Any, slot: int, conversion: ConvertTensor, made: dict[PinKey, Any]) -> None:
    seen = -1

    def convert(operand: Any) -> Any:
        nonlocal seen
        if not isinstance(operand.meta.get("val"), torch.Tensor):
            return operand
        seen += 1
        if seen != slot:
            return operand
        if conversion.made_for not in made:
            with node.graph.inserting_before(node):
                made[conversion.made_for] = _converted(operand, conversion, node)
        return made[conversion.made_for]

    node.args, node.kwargs = map_arg((node.args, node.kwargs), convert)


def _converted(tensor: Any, conversion: ConvertTensor, beside: Any) -> Any:
    call, order = partial(_new_call, beside), tuple(conversion.order)
    if conversion.copies and (name := format_of(order)) is not None:
        return call(_aten.clone.default, tensor, memory_format=getattr(torch, name))
    permuted = call(_aten.permute.default, tensor, list(order))
    if conversion.copies:
        permuted = call(_aten.clone.default, permuted, memory_format=torch.contiguous_format)
    else:  # an axis that is put back gets the stride that its place calls for
        units = [axis for axis, size in enumerate(permuted.meta["val"].shape) if isinstance(size, int) and size == 1]
        permuted = call(_aten.squeeze.dims, permuted, units)
        for axis in units:
            permuted = call(_aten.unsqueeze.default, permuted, axis)
    return call(_aten.permute.default, permuted, [order.index(axis) for axis in range(len(order))])


def trace_node(node: Any) -> None:
    """Record the sizes and strides of a node's result, from those of its operands."""
    arguments, options = map_arg((node.args, node.kwargs), lambda operand: operand.meta["val"])
    modes = (
        getattr(value, "fake_mode", None) for value in pytree.tree_leaves((arguments, options, node.meta.get("val")))
    )
    with next(filter(None, modes), nullcontext()), torch.no_grad(), enable_python_dispatcher():  # keeps sizes dynamic
        if torch.Tag.inplace_view in getattr(node.target, "tags", ()):  # the operand's own record must stay
            arguments = (arguments[0].detach(), *arguments[1:])
        node.meta["val"] = node.target(*arguments, **options)


def _trace_strides(module: Any) -> None:
    """Record each node's strides anew. A node whose sizes depend on the data keeps the record that it has."""
    from torch.fx.experimental.symbolic_shapes import free_unbacked_symbols

    for node in module.graph.nodes:
        values = pytree.tree_leaves(node.meta.get("val"))
        is_plain = node.op == "call_function" and all(each.op != "get_attr" for each in node.all_input_nodes)
        if (body := _body(module, node)) is not None:
            _trace_block(node, body)
        elif is_plain and all(isinstance(each, torch.Tensor) for each in values) and not free_unbacked_symbols(values):
            try:
                trace_node(node)
            except (RuntimeError, ValueError) as error:
                raise WriteError(f"Nothing was written, because PyTorch cannot trace {node.name!r}: {error}") from None
    module.recompile()


def _trace_block(node: Any, body: Any) -> None:
    for parameter, operand in zip(body.graph.find_nodes(op="placeholder"), node.args[2:], strict=True):
        if isinstance(operand, torch.fx.Node):
            parameter.meta["val"] = operand.meta.get("val")
    _trace_strides(body)
    results = map_arg(body.graph.output_node().args[0], lambda result: result.meta.get("val"))
    node.meta["val"] = tuple(results) if isinstance(results, list) else results
