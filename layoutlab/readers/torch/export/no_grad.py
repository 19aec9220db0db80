"""Keeping a model's own `torch.no_grad()` blocks, which export drops when gradients are off around it.

What leaves such a block gets a `detach`, so that a written program trains no layer that the module keeps frozen.
"""

import operator
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

import torch
from torch.fx.node import Node
from torch.fx.proxy import TracerBase
from torch.utils import _pytree as pytree

NO_GRAD, _NAME = "layoutlab_no_grad", "no_grad_detach"
_BLOCKS = (torch.no_grad, torch.enable_grad, torch.set_grad_enabled, torch.inference_mode)


@contextmanager
def no_grad_marked() -> Iterator[None]:
    """Mark each node that this thread traces inside a block that turns gradients off."""
    thread, is_off, create_node = threading.get_ident(), [False], TracerBase.create_node

    def watch(kind: Any) -> Any:
        enter, leave = kind.__enter__, kind.__exit__

        def entered(block: Any) -> Any:
            result = enter(block)
            if threading.get_ident() == thread:
                changes_nothing = kind is torch.inference_mode and not block.mode
                is_off.append(is_off[-1] if changes_nothing else not torch.is_grad_enabled())
            return result

        def left(block: Any, *error: Any) -> Any:
            if threading.get_ident() == thread:
                is_off.pop()
            return leave(block, *error)

        return patch.multiple(kind, __enter__=entered, __exit__=left)

    def marked(tracer: TracerBase, *args: Any, **kwargs: Any) -> Node:
        node = create_node(tracer, *args, **kwargs)
        if is_off[-1] and node.op == "call_function":
            node.meta[NO_GRAD] = True
        return node

    with ExitStack() as patches:
        for kind in _BLOCKS:
            patches.enter_context(watch(kind))
        patches.enter_context(patch.object(TracerBase, "create_node", marked))
        yield


def detach_marked(exported: Any) -> None:
    """Detach what the marked nodes hand to the others, where a gradient could reach it. This edits `exported`."""
    specs = exported.graph_signature.input_specs
    fixed = {spec.arg.name for spec in specs if spec.kind.name not in ("USER_INPUT", "PARAMETER")}
    for module in exported.graph_module.modules():
        if isinstance(module, torch.fx.GraphModule):
            _detach_in(module, fixed)
    for spec, value in zip(exported.graph_signature.output_specs, exported.graph.output_node().args[0], strict=True):
        if isinstance(value, Node) and value.name.startswith(_NAME):
            spec.arg = type(spec.arg)(value.name)


def _detach_in(module: torch.fx.GraphModule, fixed: set[str]) -> None:
    nodes = list(module.graph.nodes)
    marked = {node for node in nodes if node.meta.pop(NO_GRAD, False) and not _picks_from_region(node)}
    learning: set[Node] = set()
    for node in nodes:
        reads_learning = node.name not in fixed if node.op == "placeholder" else learning & {*node.all_input_nodes}
        if reads_learning and _holds_floats(node):
            learning.add(node)
    for node in (each for each in nodes if each in marked and each in learning):
        outside = [user for user in node.users if user not in marked]
        if _writes_first_operand(node) and (target := node.args[0]) not in marked:
            with module.graph.inserting_before(node):  # the tensor keeps its history, and the write is no part of it
                for operand in [each for each in node.all_input_nodes if each in learning]:
                    node.replace_input_with(operand, detached(operand, node))
            node.replace_all_uses_with(target, lambda user, outside=outside: user in outside)
        elif outside and isinstance(node.meta["val"], torch.Tensor):
            with module.graph.inserting_before(node.next):
                node.replace_all_uses_with(detached(node, node), lambda user, outside=outside: user in outside)
    if marked:
        module.recompile()


def detached(tensor: Any, beside: Node) -> Node:
    """A new node that detaches `tensor`, with the source line of `beside`."""
    node = beside.graph.create_node("call_function", torch.ops.aten.detach.default, (tensor,), name=_NAME)
    node.meta = {key: beside.meta[key] for key in ("stack_trace", "nn_module_stack", "torch_fn") if key in beside.meta}
    node.meta["val"] = tensor.meta["val"]
    return node


def _holds_floats(node: Node) -> bool:
    tensors = filter(torch.is_tensor, pytree.tree_leaves(node.meta.get("val")))
    return any(each.is_floating_point() or each.is_complex() for each in tensors)


def _picks_from_region(node: Node) -> bool:
    """Export gives such a node the marks of the one inside the region, which is detached there."""
    return node.target is operator.getitem and isinstance(
        node.all_input_nodes[0].target, torch._ops.HigherOrderOperator
    )


def _writes_first_operand(node: Node) -> bool:
    schema = getattr(node.target, "_schema", None)
    return bool(schema and node.args and isinstance(node.args[0], Node) and schema.arguments[0].is_write)
