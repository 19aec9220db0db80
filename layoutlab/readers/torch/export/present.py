"""The exported program of a module as it is now, which may be long after it was loaded."""

from contextlib import ExitStack
from typing import Any

import torch
from torch.utils import _pytree as pytree

from layoutlab.readers.torch.export.tracing import export_module
from layoutlab.readers.torch.private import fingerprint, private_copy
from layoutlab.readers.torch.source import Example, LiveSource
from layoutlab.support.errors import ModelError


def present_program(source: LiveSource) -> Any:
    """The program that was traced, with the weights and constants that the module has now.

    It shares their memory. A `ModelError` says so if the module no longer makes the calls that were planned.
    """
    if source.module is None or source.fingerprint == fingerprint(source.module):
        return source.exported
    module = private_copy(source.module, share_memory=True)
    _lay_out_as_planned(module, source.exported)
    with ExitStack() as stack:
        for device in {"cpu", *source.autocast}:
            stack.enter_context(torch.autocast(device, source.autocast.get(device), device in source.autocast))
        example = Example(source.args, source.kwargs, source.dynamic_shapes, source.backward)
        exported = export_module(module, example).source.exported
    old, new = _calls(source.exported), _calls(exported)
    if old != new:
        changed = next(name for name in (*old, *new) if old.get(name) != new.get(name))
        raise ModelError(
            f"{source.name} has changed since it was loaded, first at {changed!r}, so the plan no longer fits it. "
            "Load it again."
        )
    return exported


def _lay_out_as_planned(module: torch.nn.Module, exported: Any) -> None:
    """Give the module's weights the strides that the plan starts from, since the user may have followed its advice."""
    planned = {**exported.state_dict, **exported.constants}
    for path, weight in (*module.named_parameters(), *module.named_buffers()):
        old = planned.get(path)
        if old is not None and old.shape == weight.shape and old.stride() != weight.stride():
            weight.data = torch.empty_like(old, dtype=weight.dtype, device=weight.device).copy_(weight.detach())


def _calls(exported: Any) -> dict[str, Any]:
    """All that a plan depends on, by node: the call, and its results' sizes and dtypes."""
    return {
        f"{path}/{node.name}".lstrip("/"): (node.format_node(), [_type(each) for each in _values(node)])
        for path, module in exported.graph_module.named_modules()
        if isinstance(module, torch.fx.GraphModule)
        for node in module.graph.nodes
    }


def _values(node: torch.fx.Node) -> list[Any]:
    return list(pytree.tree_leaves(node.meta.get("val")))


def _type(value: Any) -> str:
    return f"{value.dtype}{list(value.shape)}" if torch.is_tensor(value) else ""
