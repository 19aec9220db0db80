"""Loading a live PyTorch module or function: by export where that is faithful, and else by recording a real run."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import torch
from torch.utils import _pytree as pytree

from layoutlab.backends.registry import find_target, solve
from layoutlab.graph.infer.analysis import analyse
from layoutlab.graph.ir import Program
from layoutlab.plan.request import Request
from layoutlab.readers.torch.compiled import INDUCTOR, compiler_of, has_own_hooks, unwrapped
from layoutlab.readers.torch.export.resizing import with_shapes
from layoutlab.readers.torch.export.tracing import ExportRefusedError, export_module, source_for
from layoutlab.readers.torch.functions import Function
from layoutlab.readers.torch.holders import opened
from layoutlab.readers.torch.live import read_exported
from layoutlab.readers.torch.private import compilers_in
from layoutlab.readers.torch.source import Example, LiveSource
from layoutlab.runtimes.torch_eager.one_call import recorded_program
from layoutlab.support.errors import LayoutLabError, ModelError
from layoutlab.support.wording import format_bytes, listed

_RECORDED = "This is a recording of one run with these inputs, because"
_SIZES_KEPT = 4


def read_callable(function: Any, example: Example) -> Program:
    """The program of one call. It is traced again when it is asked about inputs of other sizes."""
    compiler = None if has_own_hooks(function) else compiler_of(function)
    function = unwrapped(function) if compiler else function
    module = function if isinstance(function, torch.nn.Module) else Function(function)
    source = replace(source_for(module, example), compiler=compiler, compiled_parts=compilers_in(module))
    return _Sizes(_read(source)).first


def _read(source: LiveSource) -> Program:
    try:
        traced = export_module(source)
        if not (source.backward and traced.lost_gradients and _can_record(source)):
            program = read_exported(traced)
            return _as_it_runs(program, traced.source) if traced.asks_if_traced and not source.compiler else program
    except ExportRefusedError as refusal:
        if not _can_record(source):
            raise
        try:
            return _noted(recorded_program(source), f"{_RECORDED} {refusal}")
        except LayoutLabError as error:
            raise ModelError(f"{error}\nBefore that, {refusal}") from error.__cause__
    cause = f"the model uses {listed(traced.lost_gradients)}, whose own backward pass export does not keep."
    return _noted(recorded_program(source), f"{_RECORDED} {cause}")


def _can_record(source: LiveSource) -> bool:
    """Whether a real run can stand for the call. It needs values, and has no open sizes."""
    inputs = pytree.tree_leaves(opened((source.args, dict(source.kwargs))))
    tensors = filter(torch.is_tensor, (*source.module.parameters(), *source.module.buffers(), *inputs))
    has_values = not any(each.is_meta or isinstance(each, torch._subclasses.FakeTensor) for each in tensors)
    return has_values and source.dynamic_shapes is None


def _as_it_runs(exported: Program, source: LiveSource) -> Program:
    """The real run of a model that asks whether it is traced, if that copies other bytes than its export does."""
    unsure = "The model asks whether it is being traced, so its eager run may make other copies than this export."
    if not _can_record(source):
        return _noted(exported, unsure)
    try:
        recorded = recorded_program(source, shares_parameters=not (source.backward or _writes_parameters(source)))
    except LayoutLabError as error:
        return _noted(exported, f"{unsure} It could not be recorded: {error}")
    modelled, seen = _outcome(exported), _outcome(recorded)
    if modelled == seen:
        return exported
    cause = f"the model takes another path under torch.export, which would copy {format_bytes(modelled[0])}."
    return _noted(replace(recorded, uncompiled=exported), f"{_RECORDED} {cause} Other targets plan the export.")


def _writes_parameters(source: LiveSource) -> bool:
    def memory(values: Any) -> set[int]:
        return {each.untyped_storage()._cdata for each in pytree.tree_leaves(values) if torch.is_tensor(each)}

    exported, names = source.exported, source.exported.graph_signature.inputs_to_parameters
    modules = [each for each in exported.graph_module.modules() if isinstance(each, torch.fx.GraphModule)]
    nodes = [node for module in modules for node in module.graph.nodes]
    writes = [node for node in nodes if getattr(getattr(node.target, "_schema", None), "is_mutable", False)]
    written = memory([operand.meta.get("val") for node in writes for operand in node.all_input_nodes])
    return bool(written & memory([node.meta.get("val") for node in nodes if node.name in names]))


def _outcome(program: Program) -> tuple[int, bool]:
    """The bytes that it copies as it is, and whether it fails."""
    graph = analyse(program)
    result = solve(graph, Request(find_target("torch"), "current").at_sizes_of(graph))
    return result.moved_bytes, result.fails


def _noted(program: Program, note: str) -> Program:
    return replace(program, notes=(note, *program.notes))


class _Sizes:
    """One call's programs, by the shapes of its inputs. A trace has the example's sizes in its `view`s and slices."""

    def __init__(self, first: Program) -> None:
        self._recent: dict[frozenset[tuple[str, tuple[int, ...]]], Program] = {}
        self.first = self._linked(first)

    def _linked(self, program: Program) -> Program:
        exported = program.uncompiled and replace(program.uncompiled, at_shapes=self.exported_at)
        source = program.source
        is_compiled = isinstance(source, LiveSource) and (source.compiler or source.compiled_parts)
        target = INDUCTOR if is_compiled else program.default_target
        return replace(program, default_target=target, at_shapes=self.at, uncompiled=exported)

    def exported_at(self, shapes: Mapping[str, tuple[int, ...]]) -> Program:
        program = self.at(shapes)
        return program.uncompiled or program

    def at(self, shapes: Mapping[str, tuple[int, ...]]) -> Program:
        source, declared = self.first.source, self.first.declared
        assert isinstance(source, LiveSource)
        fed = {name: shape for name, shape in shapes.items() if name in source.input_names}
        sizes = (pair for name in fed for pair in zip(declared[name].shape or (), fed[name], strict=True))
        if source.module is None or not any(isinstance(old, int) and old != new for old, new in sizes):
            return self.first
        if (key := frozenset(fed.items())) not in self._recent:
            try:
                program = _read(with_shapes(source, fed))
            except ModelError as error:  # the rules then say where these sizes do not fit
                program = _noted(
                    self.first, f"It was not traced again, so its sizes follow from the first trace. {error}"
                )
            self._recent = dict([*self._recent.items(), (key, self._linked(program))][-_SIZES_KEPT:])
        return self._recent[key]
