"""The model to run for a plan. It is always a copy, so that the user's own is left as it was."""

import copy
import warnings
import zlib
from collections.abc import Mapping
from math import prod, sqrt
from operator import attrgetter
from typing import Any

import torch

from layoutlab.plan.pins import subject
from layoutlab.plan.result import Result
from layoutlab.readers.torch.source import LiveSource
from layoutlab.support.errors import MeasureError, WriteError
from layoutlab.support.wording import counted
from layoutlab.writers.torch.archive import load_without_code
from layoutlab.writers.torch.conversions import apply_plan
from layoutlab.writers.torch.weights import laid_out, weight_names


def source_of(result: Result) -> LiveSource:
    program = result.graph.program
    if program.path is not None:
        return LiveSource(load_without_code(program.path))
    source = program.source if isinstance(program.source, LiveSource) else LiveSource(program.source)
    if source.exported is None:
        raise MeasureError(f"{program.name} could not be pickled along with its graph. Load it again.")
    return source


def keeps_code(result: Result) -> bool:
    """Whether the plan only stores weights and feeds inputs otherwise."""
    graph, keys = result.graph, (*result.changes, *result.pins)
    return not result.removed and all(key in graph.program.weights or key in graph.inputs for key in keys)


def planned_module(result: Result, source: LiveSource, notes: list[str]) -> Any | None:
    """The user's module with its weights as planned. None if there is none, or if the plan edits its code."""
    if source.module is None or not keeps_code(result):
        return None
    orders = {**result.changes, **result.pins}
    try:
        module = deep_copy(source.module, _computed_attributes(source.module))
        if any(tensor.is_meta for tensor in module.state_dict(keep_vars=True).values()):
            module.to_empty(device="cpu")
            _fill({**dict(module.named_parameters()), **dict(module.named_buffers())}, notes)
        for name, path in weight_names(source.exported).items():
            if name in orders:
                weight = attrgetter(path)(module)
                weight.data = laid_out(weight, orders[name])
    except (AttributeError, TypeError, RuntimeError, copy.Error):  # it holds a lock, or a constant has no attribute
        return None
    return module


def filled_program(result: Result, source: LiveSource, notes: list[str]) -> Any:
    """The exported program, with random weights for absent ones."""
    program = result.graph.program
    exported = source.exported if program.path is not None else copy_with_names(source.exported, {})
    weights = {**exported.state_dict, **exported.constants}
    floats = {name: each for name, each in weights.items() if torch.is_tensor(each) and each.is_floating_point()}
    if program.path is not None and any(each.dim() > 1 for each in floats.values()):
        large = [each for each in floats.values() if each.dim() > 1]
        if not any(each.count_nonzero() for each in large):  # a file that was stripped to be small
            _fill({name: each for name, each in floats.items() if not each.count_nonzero()}, notes)
    return exported


def planned_program(result: Result, source: LiveSource, notes: list[str]) -> Any:
    """The exported program with the plan applied."""
    program, exported = result.graph.program, filled_program(result, source, notes)
    if result.pins or result.edits:
        _check_edits(result, exported)
        try:
            apply_plan(result, exported)
        except WriteError as error:
            raise MeasureError(f"This plan cannot be applied to {program.name}. {error}") from None
    return exported


def _check_edits(result: Result, exported: Any) -> None:
    """A training step also has nodes that autograd makes anew on each run."""
    if not result.graph.is_training:
        return
    known = {node.name for node in exported.graph.nodes}
    for key in (*result.changes, *result.pins, *result.removed):
        if (key if isinstance(key, str) else key[0]) not in known:
            raise MeasureError(f"This plan cannot be run: it changes {subject(key)}, which only autograd can reach.")


def deep_copy(value: Any, stand_ins: Mapping[int, Any]) -> Any:
    """`stand_ins` take the places of the objects with those ids."""
    with warnings.catch_warnings(action="ignore"), torch.inference_mode(False):
        return copy.deepcopy(value, dict(stand_ins))


def copy_with_names(exported: Any, stand_ins: Mapping[int, Any]) -> Any:
    """Copying a graph renames a node that is called as a builtin is, such as `input`."""
    made = deep_copy(exported, stand_ins)
    for node, original in zip(made.graph.nodes, exported.graph.nodes, strict=True):
        node.name = original.name
    made.graph_module.recompile()
    return made


def _computed_attributes(module: Any) -> dict[int, Any]:
    """PyTorch refuses to copy a tensor with a history, such as the weight that `weight_norm` keeps."""
    values = (value for each in module.modules() for value in (*vars(each).values(), *each.buffers(recurse=False)))
    return {id(value): value.detach().clone() for value in values if torch.is_tensor(value) and not value.is_leaf}


def _fill(weights: Mapping[str, Any], notes: list[str]) -> None:
    """Scaled so that values neither overflow nor fade into denormals, which are slow."""
    for name, weight in weights.items():
        random = torch.Generator().manual_seed(zlib.crc32(name.encode()))
        values = torch.randn(weight.shape, generator=random)
        if not weight.is_floating_point():
            values = torch.zeros(weight.shape)  # they may be indices
        elif weight.dim() < 2:
            values = 0.5 + 0.1 * values.abs()  # it may be a variance
        else:
            values /= sqrt(max(prod(weight.shape[1:]), 1))
        weight.detach().copy_(values)
    notes.append(f"{counted(len(weights), 'absent weight was', 'absent weights were')} filled at random.")
