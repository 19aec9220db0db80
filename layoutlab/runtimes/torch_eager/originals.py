"""Private copies of the user's module and of its export, as written and with a plan applied."""

import zlib
from collections.abc import Mapping
from functools import cached_property
from math import prod, sqrt
from typing import Any

import torch

from layoutlab.graph.ir import Program
from layoutlab.plan.pins import subject
from layoutlab.plan.result import Result
from layoutlab.readers.torch.private import private_copy
from layoutlab.readers.torch.source import LiveSource
from layoutlab.runtimes.torch_eager.models import deep_copy, large_parameters
from layoutlab.support.errors import MeasureError, WriteError
from layoutlab.support.spans import Inline
from layoutlab.support.wording import counted
from layoutlab.writers.module_edits import module_edits
from layoutlab.writers.torch.applying import add_hooks
from layoutlab.writers.torch.conversions import apply_plan
from layoutlab.writers.torch.original import exported_of
from layoutlab.writers.torch.weights import (
    laid_out,
    named_tensors,
    stored_tensors,
    tied_orders,
    weight_names,
)


class Originals:
    """Private copies of one program's module and export, with random values for absent weights, and plans on them."""

    def __init__(self, program: Program) -> None:
        self._program, self.notes = program, list[Inline]()
        self.source = program.source if isinstance(program.source, LiveSource) else LiveSource(program.source)

    @property
    def has_export(self) -> bool:
        return self._program.path is not None or self.source.exported is not None

    @cached_property
    def present(self) -> Any:
        """The exported program as the user has it now. It may share their memory."""
        try:
            return exported_of(self._program)
        except WriteError as error:
            raise MeasureError(str(error)) from None

    @cached_property
    def exported(self) -> Any:
        is_file = self._program.path is not None
        exported = self.present if is_file else _copy_with_names(self.present, {})
        for table in (exported.state_dict, exported.constants):
            table.update({name: _on_cpu(each) for name, each in table.items() if getattr(each, "is_meta", False)})
        floats = {name: each for name, each in stored_tensors(exported).items() if each.is_floating_point()}
        large = [each for each in floats.values() if each.dim() > 1]
        if large and not any(each.count_nonzero() for each in large) and (is_file or has_meta_weights(self.present)):
            self._fill({name: each for name, each in floats.items() if not each.count_nonzero()})  # it was stripped
        return exported

    @cached_property
    def module(self) -> Any:
        absent = {name: each for name, each in named_tensors(self.source.module).items() if each.is_meta}
        stand_ins = {id(each): _on_cpu(each) for each in absent.values()}
        if absent:
            self._fill({name: stand_ins[id(each)] for name, each in absent.items()})
        return private_copy(self.source.module, stand_ins=stand_ins)

    def planned_program(self, result: Result) -> Any:
        """Copy the exported program, and apply a plan to the copy."""
        exported = _copy_with_names(self.exported, large_parameters(stored_tensors(self.exported)))
        if result.pins or result.edits:
            _check_reach(result, exported)
            try:
                apply_plan(result, exported)
            except WriteError as error:
                raise _not_applicable(result, error) from None
        return exported

    def planned_module(self, result: Result) -> Any:
        """Copy the module with the plan's weights and hooks, as `apply` leaves it. It must be able to take them."""
        edits, tensors = module_edits(result), named_tensors(self.module)
        try:
            orders = tied_orders(tensors, {self._weight_paths[edit.tensor]: edit.order for edit in edits.weights})
        except WriteError as error:
            raise _not_applicable(result, error) from None
        stored = {
            id(tensors[path]): _like(tensors[path], laid_out(tensors[path], each)) for path, each in orders.items()
        }
        if not (stored or edits.hooks or edits.convolutions):
            return self.module
        module = private_copy(self.module, stand_ins=large_parameters(tensors) | stored)
        add_hooks(module, edits)
        return module

    def can_plan_module(self, result: Result) -> bool:
        """Tell whether a plan can be made on the module, without changing its code."""
        edits = module_edits(result)
        if self.source.module is None or edits.by_hand:
            return False
        tensors = named_tensors(self.source.module)
        return all(self._weight_paths.get(edit.tensor) in tensors for edit in edits.weights)

    @cached_property
    def _weight_paths(self) -> Mapping[str, str]:
        return weight_names(self.present) if self.has_export else self.source.weight_paths

    def _fill(self, weights: Mapping[str, Any]) -> None:
        """Draw weights, scaled so that values neither overflow nor fade into denormals, which are slow."""
        for name, weight in weights.items():
            values = torch.randn(weight.shape, generator=torch.Generator().manual_seed(zlib.crc32(name.encode())))
            if not weight.is_floating_point():
                values = torch.zeros(weight.shape)  # they may be indices
            elif weight.dim() < 2:
                values = 0.5 + 0.1 * values.abs()  # it may be a variance
            else:
                values /= sqrt(max(prod(weight.shape[1:]), 1))
            weight.detach().copy_(values)
        self.notes[:] = [f"{counted(len(weights), 'absent weight was', 'absent weights were')} filled at random."]


def has_meta_weights(exported: Any) -> bool:
    return any(each.is_meta for each in stored_tensors(exported).values())


def _on_cpu(meta: Any) -> Any:
    return _like(meta, torch.zeros_like(meta, device="cpu"))


def _like(weight: Any, values: Any) -> Any:
    return torch.nn.Parameter(values, weight.requires_grad) if isinstance(weight, torch.nn.Parameter) else values


def _not_applicable(result: Result, error: WriteError) -> MeasureError:
    return MeasureError(f"This plan cannot be applied to {result.graph.program.name}: {error}")


def _check_reach(result: Result, exported: Any) -> None:
    """Refuse a plan that changes a node of the backward pass, which autograd makes anew on each run."""
    known = {node.name for node in exported.graph.nodes}
    for key in (*result.changes, *result.pins, *result.removed) if result.graph.is_training else ():
        if (key if isinstance(key, str) else key[0]) not in known:
            raise MeasureError(f"This plan cannot be run: it changes {subject(key)}, which only autograd can reach.")


def _copy_with_names(exported: Any, stand_ins: Mapping[int, Any]) -> Any:
    """Copy a program. Copying its graph alone would rename a node that is called as a builtin is, such as `input`."""
    made = deep_copy(exported, stand_ins)
    for node, original in zip(made.graph.nodes, exported.graph.nodes, strict=True):
        node.name = original.name
    made.graph_module.recompile()
    return made
