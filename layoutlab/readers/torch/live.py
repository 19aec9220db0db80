"""Reading live PyTorch objects: an `ExportedProgram`, or an ExecuTorch edge or lowered program."""

from dataclasses import replace
from typing import Any

import torch

from layoutlab.graph.ir import Conventions, Program
from layoutlab.graph.quotes import quotes_in_stacks
from layoutlab.readers.torch.export.tracing import Exported
from layoutlab.readers.torch.functions import name_of
from layoutlab.readers.torch.fx import FxReader
from layoutlab.readers.torch.program import build_program
from layoutlab.readers.torch.pte import read_pte_bytes
from layoutlab.readers.torch.source import Example, LiveSource
from layoutlab.readers.torch.training import trace_step
from layoutlab.support.errors import ModelError
from layoutlab.support.wording import listed
from layoutlab.tensor.formulas import symbol_name

_WEIGHT_KINDS = ("PARAMETER", "BUFFER", "CONSTANT_TENSOR")


def read_live(source: Any, example: Example) -> Program:
    """The program that an exported, edge or lowered program holds."""
    name = type(source).__name__
    if example.given:
        given = example.given[0]
        raise ModelError(f"An {name} already holds a graph, so it takes no `{given}`. To fix sizes, use `shapes`.")
    if name == "ExecutorchProgramManager" and not example.backward:
        return read_pte_bytes(source.buffer, name)
    exported = source.exported_program() if name == "EdgeProgramManager" else source
    if example.backward and getattr(exported, "dialect", None) not in ("TRAINING", "ATEN"):
        raise ModelError(f"`backward` needs a module or its exported program, and cannot take this {name}.")
    if not isinstance(exported, torch.export.ExportedProgram):
        raise ModelError(f"A {name} cannot be loaded. Give a module with `args`, or an exported or edge program.")
    return read_exported(Exported(LiveSource(exported, backward=example.backward)), name)


def read_exported(traced: Exported, name: str | None = None) -> Program:
    """The program of an export, which by default has its module's name."""
    exported, backward, name = traced.source.exported, traced.source.backward, name or name_of(traced.source.module)
    reader = FxReader({symbol: symbol_name(given) for symbol, given in traced.size_names.items()})
    trace, notes = trace_step(exported, reader) if backward else (reader.trace(exported.graph_module), [])
    trace.weights |= {spec.arg.name for spec in exported.graph_signature.input_specs if spec.kind.name in _WEIGHT_KINDS}
    trace.quotes = [*traced.quotes, *quotes_in_stacks(reader.stacks)]
    if backward and traced.lost_gradients:
        notes.append(
            f"The model uses {listed(traced.lost_gradients)}, whose own backward pass export does not keep. "
            "The plain derivative of its forward ops stands in."
        )
    if exported.dialect == "EDGE" or any(call.op.startswith("dim_order_ops.") for call in trace.calls):
        program = build_program(trace, name, "ExecuTorch edge", "edge", reader.hints)
    else:
        program = build_program(trace, name, "PyTorch", "aten", reader.hints, tuple(notes), has_onednn=has_onednn())
    return replace(
        program,
        source=traced.source,
        state_updates={} if backward else _state_updates(exported.graph_signature),
        symbol_spellings={given: symbol_name(given) for given in traced.size_names.values()},
        conventions=Conventions(folds_constants=not backward),  # in training the weights change at every step
    )


def has_onednn() -> bool:
    return bool(torch.backends.mkldnn.is_available() and torch.backends.mkldnn.enabled)


def _state_updates(signature: Any) -> dict[str, str]:
    """The buffer or input that each output of a functional program replaces."""
    inputs = {spec.target or spec.arg.name: spec.arg.name for spec in signature.input_specs}
    updates = (spec for spec in signature.output_specs if spec.kind.name in ("BUFFER_MUTATION", "USER_INPUT_MUTATION"))
    return {spec.arg.name: inputs[spec.target] for spec in updates if spec.target in inputs}
