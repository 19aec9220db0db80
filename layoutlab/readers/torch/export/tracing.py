"""Tracing the user's module with `torch.export`."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

import torch
from torch.utils import _pytree as pytree

from layoutlab.readers.torch.export.contiguous import DroppedCalls
from layoutlab.readers.torch.export.dynamic_sizes import DynamicSizes, spell_out_keywords
from layoutlab.readers.torch.export.no_grad import detach_marked, no_grad_marked
from layoutlab.readers.torch.export.stacks import whole_stacks
from layoutlab.readers.torch.holders import is_holder, opened, with_tensors
from layoutlab.readers.torch.private import fingerprint, private_copy, private_generators
from layoutlab.readers.torch.source import Example, LiveSource
from layoutlab.support.errors import ModelError

_LONGEST_CAUSE = 600
_ONE_AT_A_TIME = threading.RLock()  # an export patches PyTorch's classes while it runs


class Exported(NamedTuple):
    """A traced module. `size_names` has the user's name for each of export's symbols that has one.

    `lost_gradients` are the features of the model whose own backward pass the graph lacks.
    """

    source: LiveSource
    size_names: Mapping[str, str]
    lost_gradients: list[str]


def export_module(original: torch.nn.Module, example: Example) -> Exported:
    """Trace a private copy of the module, which shares its weights' memory."""
    name = type(original).__name__
    if isinstance(original, torch.jit.ScriptModule):
        raise ModelError("TorchScript cannot be traced by torch.export. Give the module that it was made from.")
    given = _inputs(name, example)
    module, inputs = private_copy((original, given), share_memory=True)
    plain, dropped = opened(inputs), DroppedCalls()
    try:
        with (
            _ONE_AT_A_TIME,
            private_generators() as generators,
            _holders_rebuilt(module, inputs),
            whole_stacks(__file__) as lost,
            dropped.watched(),
            torch.set_grad_enabled(example.backward),
            nullcontext() if example.backward else no_grad_marked(),
        ):
            dynamic_shapes = example.dynamic_shapes
            if hasattr(dynamic_shapes, "dynamic_shapes"):  # a ShapesCollection knows the user's tensors by their ids
                dynamic_shapes = dynamic_shapes.dynamic_shapes(module, *opened(given))
            if dynamic_shapes is not None:
                spell_out_keywords(module, inputs[1])
            sizes = DynamicSizes(module, inputs, dynamic_shapes)
            exported = torch.export.export(module, *plain, dynamic_shapes=sizes.for_export)
    except ModelError:
        raise
    except Exception as error:
        raise ModelError(f"torch.export could not trace {name} with these inputs: {_cause(error)}") from error
    dropped.put_back(exported)
    detach_marked(exported)
    size_names = sizes.names(exported, pytree.tree_leaves(plain))
    args, kwargs = private_copy(given, share_memory=True)  # the user's next call may grow a cache among them
    state = autocast_state(), generators.were_used, dynamic_shapes, example.backward, fingerprint(original)
    return Exported(LiveSource(exported, original, args, kwargs, *state), size_names, sorted(lost))


def autocast_state() -> dict[str, Any]:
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
    """Its first line. A clash of dynamic sizes says on the next ones what would work."""
    lines = [line.strip() for line in str(error).strip().splitlines()] or [type(error).__name__]
    is_clash = getattr(getattr(error, "error_type", None), "name", "") == "CONSTRAINT_VIOLATION"
    return " ".join(lines if is_clash else lines[:1])[:_LONGEST_CAUSE]


@contextmanager
def _holders_rebuilt(module: torch.nn.Module, inputs: Any) -> Iterator[None]:
    """Export sees a holder as the dict of its tensors, and the module sees a copy of the holder."""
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
