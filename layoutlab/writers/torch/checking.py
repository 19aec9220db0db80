"""Running a program and its rewrite on the same random inputs: in eager PyTorch, and on ExecuTorch's runtime."""

from functools import partial
from importlib.util import find_spec
from typing import Any

import torch
from torch.utils import _pytree as pytree

from layoutlab.backends.executorch.backend import PortableBackend
from layoutlab.backends.registry import backend_of
from layoutlab.plan.result import Result
from layoutlab.support.errors import WriteError
from layoutlab.writers.outcome import Outcome, difference, median_seconds
from layoutlab.writers.torch.archive import copy_of
from layoutlab.writers.torch.conversions import example_inputs, laid_out


def compare_runs(result: Result, original: Any, rewritten: Any, outcome: Outcome) -> None:
    """Raises if they differ. The time before is that of the original, fed as the user's pins say."""
    before, after = (each.module(check_guards=False) for each in (copy_of(original), copy_of(rewritten)))
    try:
        wanted = _arrays(_call(before, example_inputs(original)))
        if difference(wanted, _arrays(_call(copy_of(original).module(check_guards=False), example_inputs(original)))):
            raise RuntimeError("its results are random")
    except (RuntimeError, IndexError, AssertionError) as error:
        outcome.notes.append(f"The results were not compared, because the original does not run: {error}")
        return
    run = partial(_call, after, example_inputs(rewritten))
    _expect(wanted, run, "eager PyTorch")
    outcome.checked = "eager PyTorch gives the same results on random inputs"
    backend = backend_of(result.target)
    if not isinstance(backend, PortableBackend):
        flat, spec = pytree.tree_flatten(example_inputs(original))
        orders = map(result.pins.get, original.graph_signature.user_inputs)
        fed = [laid_out(value, order) if order else value for value, order in zip(flat, orders, strict=True)]
        _time(partial(_call, before, pytree.tree_unflatten(fed, spec)), run, outcome)
    elif find_spec("executorch") is None:
        outcome.notes.append("It was not run on ExecuTorch's runtime. For that, install the extra `executorch`.")
    else:
        run = _lowered(rewritten, backend.uses_dim_order)
        _expect(wanted, run, "ExecuTorch's runtime")
        outcome.checked = "it lowers, and ExecuTorch's runtime gives eager PyTorch's results on random inputs"
        outcome.seconds = None, median_seconds([run])[0]


def _call(module: Any, inputs: tuple[Any, Any]) -> Any:
    with torch.no_grad():
        return module(*inputs[0], **inputs[1])


def _arrays(results: Any) -> list[Any]:
    def array(value: Any) -> Any:
        return (value.half() if value.dtype == torch.bfloat16 else value).detach().numpy().copy()

    return [array(value) if isinstance(value, torch.Tensor) else value for value in pytree.tree_leaves(results)]


def _expect(wanted: list[Any], run: Any, where: str) -> None:
    try:
        how = difference(wanted, _arrays(run()))
    except RuntimeError as error:
        raise WriteError(f"Nothing was written, because the rewritten program fails in {where}: {error}") from None
    if how:
        raise WriteError(f"Nothing was written, because in {where} a result of the rewritten program {how}.")


def _time(before: Any, after: Any, outcome: Outcome) -> None:
    try:
        first, second = median_seconds([before, after])
        outcome.seconds = first, second
    except RuntimeError:  # the fault that was mended
        outcome.seconds = None, median_seconds([after])[0]


def _lowered(exported: Any, uses_dim_order: bool) -> Any:
    from executorch.exir import EdgeCompileConfig, to_edge
    from executorch.runtime import Runtime

    try:
        edge = to_edge(exported, compile_config=EdgeCompileConfig(_skip_dim_order=not uses_dim_order))
        program = Runtime.get().load_program(edge.to_executorch().buffer)
        method = program.load_method("forward")
    except Exception as error:
        cause = str(error).strip()[:400]
        raise WriteError(f"Nothing was written, because ExecuTorch cannot lower or load the program: {cause}") from None
    inputs = pytree.tree_leaves(example_inputs(exported))
    return lambda owner=program: method.execute(inputs)  # the method lives in the program's memory
