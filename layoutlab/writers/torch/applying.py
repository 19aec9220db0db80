"""Making a plan's edits on the user's own module. All is checked before anything changes."""

import inspect
from collections.abc import Mapping
from typing import Any

import torch
from torch.utils import _pytree as pytree

from layoutlab.graph.ir import Program
from layoutlab.plan.model_edits import FeedInput, ModelEdit, StoreWeight
from layoutlab.plan.result import Result
from layoutlab.readers.torch.holders import is_holder
from layoutlab.readers.torch.source import LiveSource
from layoutlab.support.errors import WriteError
from layoutlab.tensor.orders import DimOrder
from layoutlab.writers.module_edits import ModuleEdits, module_edits
from layoutlab.writers.source.diffs import source_diff
from layoutlab.writers.torch.edits import source_edits
from layoutlab.writers.torch.hooks import Conversion, ConvertInput, ConvertResult, ConvolveAsImage
from layoutlab.writers.torch.original import exported_of
from layoutlab.writers.torch.weights import laid_out, named_tensors, tied_orders, weight_names

_REFUSED = "Nothing was changed, because"


def apply_to_module(result: Result, module: Any) -> None:
    """Store the module's weights as planned, and add hooks for its conversions, which replace any earlier plan's."""
    program, edits = result.graph.program, module_edits(result)
    source = program.source if isinstance(program.source, LiveSource) else LiveSource(program.source)
    exported = None if source.is_recorded else source.exported or exported_of(program)
    paths, tensors = source.weight_paths if exported is None else weight_names(exported), named_tensors(module)
    constants = exported.constants if exported else {}  # they need not be attributes
    weights = {name: path for name, path in paths.items() if name in program.weights and path not in constants}
    _check_same_model(
        program,
        source,
        module,
        {path: (program.weights[name].shape, tensors.get(path)) for name, path in weights.items()},
    )
    inputs = {edit: _input_hook(edit, source, exported, module) for edit in edits.inputs}
    by_hand: list[ModelEdit] = [edit for edit in edits.weights if paths.get(edit.tensor) not in tensors]
    by_hand += [*(edit for edit, hook in inputs.items() if hook is None), *edits.by_hand]
    if by_hand:
        lines = "".join(f"\n  {line}" for line in source_edits(result, exported, by_hand))
        lines += f"\n{diff}" if (diff := source_diff(result)) else ""
        raise WriteError(
            f"{_REFUSED} this plan edits the model's code. Make these edits by hand, and load it again:{lines}"
        )
    changes = _new_weights(edits.weights, paths, tensors)

    for weight, values, gradient in changes:
        weight.data = values
        if gradient is not None:
            weight.grad.data = gradient
    _remove_earlier_hooks(module)
    for hook in inputs.values():
        module.register_forward_pre_hook(hook, prepend=True, with_kwargs=True)
    add_hooks(module, edits)


def add_hooks(module: Any, edits: ModuleEdits) -> None:
    """Have submodules convert their inputs or results, and Conv1d modules run as Conv2d."""
    for conv in (module.get_submodule(each.fix.node.module or "") for each in edits.convolutions):
        conv._conv_forward = ConvolveAsImage.of(conv)
    for edit in edits.hooks:
        submodule = module.get_submodule(edit.node.module)
        if edit.slot is None:
            submodule.register_forward_hook(ConvertResult(edit.order), prepend=True)
        else:
            name = next(iter(inspect.signature(submodule.forward).parameters), None)
            submodule.register_forward_pre_hook(ConvertInput(edit.order, 0, name), with_kwargs=True)


def _check_same_model(program: Program, source: LiveSource, module: Any, weights: Mapping[str, Any]) -> None:
    def kinds(root: Any) -> dict[str, str]:  # by name, since running a notebook's cell again makes a new class
        return {path or "the model": type(each).__name__ for path, each in root.named_modules()}

    other = f"{_REFUSED} the plan is for another model, {program.name}:"
    planned, own = (kinds(source.module), kinds(module)) if source.module is not None else ({}, {})
    for path in (path for path in (*planned, *own) if planned.get(path) != own.get(path)):
        raise WriteError(f"{other} there {path} is {planned.get(path, 'absent')}, and here {own.get(path, 'absent')}.")
    for path, (shape, weight) in weights.items():
        if weight is None:
            raise WriteError(f"{other} this one lacks its weight {path!r}.")
        if tuple(weight.shape) != shape:
            raise WriteError(f"{other} there {path!r} has the shape {shape}, and here {tuple(weight.shape)}.")


def _new_weights(
    edits: list[StoreWeight], paths: Mapping[str, str], tensors: Mapping[str, Any]
) -> list[tuple[Any, Any, Any]]:
    """List each weight to change, with its new values and gradient. Those that share their memory go on sharing it."""
    try:
        orders = tied_orders(tensors, {paths[edit.tensor]: edit.order for edit in edits})
    except WriteError as error:
        raise WriteError(f"{_REFUSED} {error}") from None
    made: dict[tuple[int, DimOrder], Any] = {}
    weights = []
    for path, order in orders.items():
        weight = tensors[path]
        if (key := (weight.data_ptr() or id(weight), order)) not in made:
            made[key] = laid_out(weight, order)
        has_gradient = weight.is_leaf and weight.grad is not None and not weight.grad.is_sparse
        weights.append((weight, made[key], laid_out(weight.grad, order) if has_gradient else None))
    return weights


def _input_hook(edit: FeedInput, source: LiveSource, exported: Any, module: Any) -> ConvertInput | None:
    """Make the hook for an input. None if it lies in an object that a hook cannot rebuild, or is a gradient."""
    if source.module is not None:
        example, names = (source.args, dict(source.kwargs)), source.input_names
    else:
        specs = [spec for spec in exported.graph_signature.input_specs if spec.kind.name == "USER_INPUT"]
        example, names = exported.call_spec.in_spec.unflatten([0] * len(specs)), tuple(spec.arg.name for spec in specs)
    leaves = pytree.tree_leaves_with_path(example)
    index = names.index(edit.tensor) if edit.tensor in names else len(leaves)
    if index >= len(leaves) or any(is_holder(leaf) for _, leaf in leaves[: index + 1]):
        return None
    _, argument, *path = (getattr(key, "idx", getattr(key, "key", None)) for key in leaves[index][0])
    if None in path:
        return None
    parameters = inspect.signature(module.forward).parameters.values()
    positional = [each.name for each in parameters if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)]
    position: int | None
    if isinstance(argument, int):
        position, name = argument, positional[argument] if argument < len(positional) else None
    else:
        position, name = positional.index(argument) if argument in positional else None, argument
    return ConvertInput(edit.order, position, name, tuple(each for each in path if each is not None))


def _remove_earlier_hooks(module: torch.nn.Module) -> None:
    for each in module.modules():
        if isinstance(vars(each).get("_conv_forward"), Conversion):
            del each._conv_forward
        for hooks in (each._forward_pre_hooks, each._forward_hooks):
            for key in [key for key, hook in hooks.items() if isinstance(hook, Conversion)]:
                del hooks[key]
                each._forward_pre_hooks_with_kwargs.pop(key, None)
