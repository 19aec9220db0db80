"""An exported program with a plan applied, written as `.pt2`, or lowered and written as `.pte`."""

from typing import Any

from layoutlab.backends.backend import Backend
from layoutlab.backends.delegates.backend import DelegateBackend
from layoutlab.backends.delegates.lowering import PORTABLE, Toolchain
from layoutlab.backends.executorch.backend import PortableBackend
from layoutlab.backends.registry import backend_of
from layoutlab.backends.torch_cpu.backend import EagerBackend
from layoutlab.backends.xnnpack.passes import lines_to_paste
from layoutlab.plan.result import Result
from layoutlab.readers.registry import read_program
from layoutlab.support.errors import MeasureError, WriteError
from layoutlab.support.files import draft_of
from layoutlab.writers.outcome import AFTER, Job, Outcome
from layoutlab.writers.torch.archive import copy_of
from layoutlab.writers.torch.checking import compare_runs
from layoutlab.writers.torch.conversions import apply_plan
from layoutlab.writers.torch.delegated import best_rewrite
from layoutlab.writers.torch.edits import source_edits
from layoutlab.writers.torch.inputs import example_inputs
from layoutlab.writers.torch.original import exported_of
from layoutlab.writers.torch.saving import save_rewrite


def write_exported(result: Result, job: Job) -> Outcome:
    backend, is_pte, outcome = backend_of(result.target), job.path.suffix.lower() == ".pte", Outcome()
    _check(result, backend, is_pte)
    original = exported_of(result.graph.program)
    if isinstance(backend, DelegateBackend) and result.strategy in ("propagate", "optimal"):
        rewritten = best_rewrite(result, backend.delegate, original, job.verify or is_pte, outcome)
    else:
        outcome.edits, rewritten = source_edits(result, original), copy_of(original)
        apply_plan(result, rewritten)
        if job.verify or is_pte:
            _lower(result, rewritten, outcome)
    if result.request.passes and not is_pte:
        outcome.edits += [f"where you lower it: {line}" for line in lines_to_paste(result.request.passes)]
    rewritten.example_inputs = example_inputs(rewritten)
    files = {name: each.pte for name, each in outcome.lowered.items() if each.pte and _can_run(backend)}
    if job.verify:
        compare_runs(result, original, rewritten, files, job.feeds, outcome)
    with draft_of(job.path) as draft:
        if is_pte:
            outcome.program = read_program(rewritten)
            draft.write_bytes(files[AFTER])
        else:
            save_rewrite(rewritten, original, result.graph.program, draft)
    return outcome


def _check(result: Result, backend: Backend, is_pte: bool) -> None:
    program, target = result.graph.program, result.target.name
    if program.dialect != "aten":
        raise WriteError(f"{program.name} is lowered already. Rewrite the exported program, and lower that again.")
    if not isinstance(backend, EagerBackend | PortableBackend | DelegateBackend):
        raise WriteError(
            f"A program can be given a plan for torch or executorch, or for a delegate, and this one is for {target!r}."
        )
    if result.graph.is_training:
        raise WriteError("A training step cannot be written as a program. Load the model without `backward`.")
    if is_pte and not _can_run(backend):
        raise WriteError(f"A .pte is written for executorch or xnnpack, and this plan is for {target!r}. Write a .pt2.")
    if is_pte and (missing := PORTABLE.why_missing()):
        raise WriteError(missing)


def _can_run(backend: Backend) -> bool:
    return backend.delegate.can_run if isinstance(backend, DelegateBackend) else isinstance(backend, PortableBackend)


def lowering_for(result: Result) -> tuple[Toolchain | None, tuple[str, ...]]:
    """How a plan's program is lowered, and with which options."""
    backend = backend_of(result.target)
    if isinstance(backend, PortableBackend):
        return PORTABLE, () if backend.uses_dim_order else ("_skip_dim_order",)
    return backend.delegate.toolchain if isinstance(backend, DelegateBackend) else None, result.request.passes


def _lower(result: Result, rewritten: Any, outcome: Outcome) -> None:
    toolchain, options = lowering_for(result)
    if toolchain is None:
        return
    if missing := toolchain.why_missing():
        outcome.notes.append(f"It was not lowered, nor run on ExecuTorch's runtime. {missing}")
        return
    try:
        outcome.lowered[AFTER] = toolchain.lower(rewritten, options)
    except MeasureError as error:
        raise WriteError(f"Nothing was written, because ExecuTorch cannot lower the program. {error}") from None
