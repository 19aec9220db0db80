"""Tracing the user's module with `torch.export`."""

import logging
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import Any, NamedTuple
from unittest.mock import patch

import torch
from torch.export.graph_signature import TensorArgument
from torch.utils import _pytree as pytree

from layoutlab.graph.quotes import Quote, quotes_of_code
from layoutlab.readers.torch.export.asking import questions_noted
from layoutlab.readers.torch.export.contiguous import DroppedCalls
from layoutlab.readers.torch.export.dynamic_sizes import DynamicSizes, spell_out_keywords
from layoutlab.readers.torch.export.no_grad import detach_marked, no_grad_marked
from layoutlab.readers.torch.export.stacks import whole_stacks
from layoutlab.readers.torch.functions import name_of
from layoutlab.readers.torch.holders import is_holder, opened, with_tensors
from layoutlab.readers.torch.private import fingerprint, private_copy, private_generators, seeding_ignored
from layoutlab.readers.torch.source import Example, LiveSource
from layoutlab.support.errors import ModelError

_LONGEST_CAUSE = 600
_ONE_AT_A_TIME = threading.RLock()  # an export patches PyTorch's classes while it runs


class ExportRefusedError(ModelError):
    """PyTorch could not trace a call, which may still run."""


class Exported(NamedTuple):
    """A traced module. `size_names` has the user's name for each of export's symbols that has one.

    `lost_gradients` are the features of the model whose own backward pass the graph lacks. `quotes` has the
    functions that ran.
    """

    source: LiveSource
    size_names: Mapping[str, str] = {}
    lost_gradients: Sequence[str] = ()
    asks_if_traced: bool = False
    quotes: Sequence[Quote] = ()


def source_for(module: torch.nn.Module, example: Example) -> LiveSource:
    """The call to trace, with its inputs and modes as they are now."""
    given, dynamic_shapes = _inputs(name_of(module), example), example.dynamic_shapes
    if hasattr(dynamic_shapes, "dynamic_shapes"):  # a ShapesCollection knows the user's tensors by their ids
        dynamic_shapes = dynamic_shapes.dynamic_shapes(module, *opened(given))
    args, kwargs = private_copy(given, share_memory=True)  # the user's next call may grow a cache among them
    return LiveSource(None, module, args, kwargs, _autocast_state(), dynamic_shapes, example.backward)


def export_module(source: LiveSource) -> Exported:
    """Trace a private copy of the module, which shares its weights' memory."""
    if isinstance(source.module, torch.jit.ScriptModule):
        raise ExportRefusedError("torch.export cannot trace TorchScript.")
    module, inputs = private_copy((source.module, (source.args, dict(source.kwargs))), share_memory=True)
    plain, dropped = opened(inputs), DroppedCalls()
    try:
        with (
            _ONE_AT_A_TIME,
            _quiet(),
            private_generators(),
            seeding_ignored(),
            _holders_rebuilt(module, inputs),
            whole_stacks(__file__) as seen,
            questions_noted() as askers,
            dropped.watched(),
            source.autocast_on(),
            torch.set_grad_enabled(source.backward),
            nullcontext() if source.backward else no_grad_marked(),
        ):
            if source.dynamic_shapes is not None:
                spell_out_keywords(module, inputs[1])
            sizes = DynamicSizes(module, inputs, source.dynamic_shapes)
            exported = torch.export.export(module, *plain, dynamic_shapes=sizes.for_export)
    except ModelError:
        raise
    except Exception as error:
        raise ExportRefusedError(f"torch.export could not trace {name_of(module)}: {_cause(error)}") from error
    dropped.put_back(exported)
    detach_marked(exported)
    size_names = sizes.names(exported, pytree.tree_leaves(plain))
    quotes = quotes_of_code((code, line) for (_, line), code in seen.codes.items() if code)
    return Exported(_with_program(source, exported), size_names, sorted(seen.lost_gradients), bool(askers), quotes)


def _with_program(source: LiveSource, exported: Any) -> LiveSource:
    signature = exported.graph_signature
    fed = [spec.arg for spec in signature.input_specs if spec.kind.name == "USER_INPUT"]
    return replace(
        source,
        exported=exported,
        input_names=tuple(each.name if isinstance(each, TensorArgument) else None for each in fed),
        weight_paths={**signature.inputs_to_parameters, **signature.inputs_to_buffers},
        is_recorded=False,
        fingerprint=fingerprint(source.module),
    )


def _autocast_state() -> dict[str, Any]:
    """The dtype of each device type for which this thread has autocast on."""
    accelerator = torch.accelerator.current_accelerator()
    devices = {"cpu", "cuda", *([accelerator.type] if accelerator else [])}
    return {each: torch.get_autocast_dtype(each) for each in sorted(devices) if torch.is_autocast_enabled(each)}


def _inputs(name: str, example: Example) -> tuple[tuple[Any, ...], dict[str, Any]]:
    args, kwargs = example.args, example.kwargs
    if args is None and kwargs is None:
        raise ModelError(f"To trace {name}, give example inputs: ll.load(model, args=(x,)).")
    if isinstance(args, Mapping):
        raise ModelError(
            "`args` holds the inputs by position. Give those with names as ll.load(model, kwargs=inputs), "
            "or a dict that is one input as args=(inputs,)."
        )
    args = () if args is None else (args,) if isinstance(args, torch.Tensor) else args
    if isinstance(args, str) or not hasattr(args, "__iter__"):
        raise ModelError(f"`args` is a tuple of example inputs, such as (x,), not a {type(args).__name__}.")
    if kwargs is not None and not (isinstance(kwargs, Mapping) and all(isinstance(key, str) for key in kwargs)):
        raise ModelError("`kwargs` is a dict of example inputs by name, such as {'mask': mask}.")
    return tuple(args), dict(kwargs or {})


def _cause(error: Exception) -> str:
    """The first line of an error. For a clash of dynamic sizes all lines, since the later ones say what would work."""
    lines = [line.strip() for line in str(error).strip().splitlines()] or [type(error).__name__]
    is_clash = getattr(getattr(error, "error_type", None), "name", "") == "CONSTRAINT_VIOLATION"
    return " ".join(lines if is_clash else lines[:1])[:_LONGEST_CAUSE]


@contextmanager
def _quiet() -> Iterator[None]:
    """Keep a failing export from printing its graph and logging a traceback, since a recording may still follow."""
    thread, log = threading.get_ident(), logging.getLogger("torch._subclasses.fake_tensor")

    def is_anothers(record: logging.LogRecord) -> bool:
        return record.thread != thread

    log.addFilter(is_anothers)
    try:
        with patch("torch.export._trace.print", lambda *args, **kwargs: None, create=True):
            yield
    finally:
        log.removeFilter(is_anothers)


@contextmanager
def _holders_rebuilt(module: torch.nn.Module, inputs: Any) -> Iterator[None]:
    """Let export see each holder as the dict of its tensors, while the module gets a copy of the holder."""
    leaves, structure = pytree.tree_flatten(inputs)

    def rebuild(_: Any, args: Any, kwargs: Any) -> Any:
        handle.remove()  # a module that calls itself has its holders already
        given = zip(leaves, structure.flatten_up_to((args, kwargs)), strict=True)
        return structure.unflatten([with_tensors(own, new) if is_holder(own) else new for own, new in given])

    def open_results(_: Any, args: Any, results: Any) -> Any:
        return opened(results) if any(map(is_holder, pytree.tree_leaves(results))) else results

    handle = module.register_forward_pre_hook(rebuild, with_kwargs=True, prepend=True)
    if not any(map(is_holder, leaves)):
        handle.remove()
    with handle, module.register_forward_hook(open_results):
        yield
