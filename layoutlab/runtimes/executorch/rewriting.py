"""A program that is rewritten for one of ExecuTorch's targets, to be written as `.pt2`, or lowered as `.pte`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from layoutlab.backends.delegates.options import passes_of
from layoutlab.backends.registry import backend_of
from layoutlab.backends.xnnpack.passes import lines_to_paste
from layoutlab.plan.result import Result
from layoutlab.readers.registry import read_program
from layoutlab.runtimes.executorch.delegated import best_rewrite
from layoutlab.runtimes.executorch.sessions import LoweredExecutable
from layoutlab.runtimes.executorch.toolchains import PORTABLE, toolchain_for
from layoutlab.runtimes.runtime import AFTER, BEFORE, Check, Draft, Job
from layoutlab.runtimes.sessions import RANDOM_INPUTS, InputSet
from layoutlab.runtimes.torch_eager.inputs import as_declared, declared_inputs, random_inputs, shape_of
from layoutlab.runtimes.torch_eager.rewriting import CALLS, add_eager_check, original_of, save_program, with_plan
from layoutlab.support.errors import MeasureError, WriteError
from layoutlab.support.files import draft_of
from layoutlab.support.spans import Code, Text

_NAMES = {BEFORE: "the lowered original", AFTER: "the lowered program"}


def moves_permutes(result: Result) -> bool:
    """Tell whether a plan is written by moving the program's permutes, and not by the edits of a replay."""
    return backend_of(result.target).runs_as == "delegated" and result.strategy in ("propagate", "optimal")


@contextmanager
def draft_lowered(result: Result, job: Job) -> Iterator[Draft]:
    """Rewrite the program, and lower it where that is possible and needed."""
    toolchain, is_pte, draft = toolchain_for(result.request), job.path.suffix.lower() == ".pte", Draft()
    can_run = toolchain is not None and toolchain.can_run
    if is_pte and not can_run:
        target = result.target.name
        raise WriteError(f"A .pte is written for executorch or xnnpack, and this plan is for {target!r}. Write a .pt2.")
    if is_pte and (missing := PORTABLE.why_missing()):
        raise WriteError(missing)
    original = original_of(result)
    if moves_permutes(result):
        rewritten = best_rewrite(result, original, job.verify or is_pte, draft)
    else:
        rewritten = with_plan(result, original, draft)
        if job.verify or is_pte:
            _lower(result, rewritten, draft)
    if passes_of(result.request) and not is_pte:
        draft.edits += [Text("where you lower it: ", Code(line)) for line in lines_to_paste(passes_of(result.request))]
    eager = add_eager_check(draft, result, original, rewritten, job.feeds, is_timed=False) if job.verify else None
    if eager is not None and can_run and AFTER in draft.lowered:
        draft.checks.append(_lowered_check(eager, rewritten, draft))
    yield draft
    with draft_of(job.path) as file:
        if is_pte:
            draft.program = read_program(rewritten)
            file.write_bytes(draft.lowered[AFTER].pte or b"")
        else:
            save_program(rewritten, original, result, file)


def result_count(exported: Any) -> int:
    return len(exported.graph_signature.user_outputs)


def _lower(result: Result, rewritten: Any, draft: Draft) -> None:
    if (toolchain := toolchain_for(result.request)) is None:
        return
    if missing := toolchain.why_missing():
        draft.notes.append(f"It was not lowered, nor run on ExecuTorch's runtime. {missing}")
        return
    try:
        draft.lowered[AFTER] = toolchain.lower(rewritten, passes_of(result.request))
    except MeasureError as error:
        raise WriteError(f"Nothing was written, because ExecuTorch cannot lower the program. {error}") from None


def _lowered_check(eager: Check, rewritten: Any, draft: Draft) -> Check:
    """Have the lowered program give eager PyTorch's results, or those of the lowered original.

    A delegate rounds integers in its own way. Memory is planned for the exported sizes, so only those are run.
    """
    declared = declared_inputs(rewritten)
    sets = [
        each._replace(with_gradients=False)
        for each in eager.input_sets
        if all(shape_of(each.calls[0][name]) == shape_of(like) for name, like in declared.items())
    ] or [InputSet(RANDOM_INPUTS, [random_inputs(declared, {}, seed) for seed in range(CALLS)])]
    inputs = as_declared(declared, dict(sets[0].calls[0]))
    timed = {
        side: LoweredExecutable(_NAMES[side], lowered.pte, inputs, result_count(rewritten))
        for side, lowered in draft.lowered.items()
        if lowered.pte
    }
    return Check([*eager.references, *([timed[BEFORE]] if BEFORE in timed else [])], timed[AFTER], sets, timed)
