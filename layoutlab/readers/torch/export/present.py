"""The exported program of a module as it is now, which may be long after it was loaded."""

from dataclasses import replace
from typing import Any

import torch
from torch.utils import _pytree as pytree

from layoutlab.readers.torch.export.tracing import export_module
from layoutlab.readers.torch.functions import name_of
from layoutlab.readers.torch.fx import named_arguments
from layoutlab.readers.torch.private import fingerprint, private_copy
from layoutlab.readers.torch.source import LiveSource
from layoutlab.support.errors import ModelError


def present_program(source: LiveSource) -> Any:
    """The program that was traced, with the weights and constants that the module has now.

    It shares their memory. A `ModelError` says so if the module no longer makes the calls that were planned.
    """
    if source.module is None or source.fingerprint == fingerprint(source.module):
        return source.exported
    module = private_copy(source.module, share_memory=True)
    _lay_out_as_planned(module, source.exported)
    exported = export_module(replace(source, module=module)).source.exported
    old, new = _calls(source.exported), _calls(exported)
    if old != new:
        changed = next(name for name in (*old, *new) if old.get(name) != new.get(name))
        raise ModelError(
            f"{name_of(module)} has changed since it was loaded, first at {changed!r}, so the plan no longer fits it. "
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
        f"{path}/{node.name}".lstrip("/"): (_call(node), [_type(each) for each in _values(node)])
        for path, module in exported.graph_module.named_modules()
        if isinstance(module, torch.fx.GraphModule)
        for node in module.graph.nodes
    }


def _call(node: torch.fx.Node) -> str:
    """The op and its arguments, in a spelling that saving and loading do not change."""
    op, arguments = named_arguments(node.target, node.args, node.kwargs)
    return f"{op}{pytree.tree_leaves(arguments)}"


def _values(node: torch.fx.Node) -> list[Any]:
    return [] if node.op == "output" else list(pytree.tree_leaves(node.meta.get("val")))


def _type(value: Any) -> str:
    return f"{value.dtype}{list(value.shape)}" if torch.is_tensor(value) else ""
