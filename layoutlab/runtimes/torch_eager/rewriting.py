"""An exported program with a plan applied, and its comparison with the original in eager PyTorch."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import torch

from layoutlab.backends.registry import solve
from layoutlab.backends.torch_cpu.backend import TORCH
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds
from layoutlab.runtimes.runtime import AFTER, BEFORE, Check, Draft, Job, Settings, describe_inputs
from layoutlab.runtimes.sessions import HOW_TO_FEED, OTHER_SIZES, InputSet
from layoutlab.runtimes.torch_eager.feeding import Inputs, Signature, as_tensor
from layoutlab.runtimes.torch_eager.inputs import (
    as_declared,
    declared_inputs,
    example_inputs,
    other_sizes,
    random_inputs,
    sizes_for,
    traced_inputs,
)
from layoutlab.runtimes.torch_eager.models import ProgramModel
from layoutlab.runtimes.torch_eager.modes import Conditions, program_draws, program_may_overrun
from layoutlab.runtimes.torch_eager.originals import has_meta_weights
from layoutlab.runtimes.torch_eager.preparing import MODULE, EagerPlans
from layoutlab.runtimes.torch_eager.sessions import EagerExecutable
from layoutlab.support.errors import FeedError, WriteError
from layoutlab.support.files import draft_of
from layoutlab.writers.torch.archive import copy_of
from layoutlab.writers.torch.conversions import apply_plan
from layoutlab.writers.torch.edits import source_edits
from layoutlab.writers.torch.original import exported_of
from layoutlab.writers.torch.saving import save_rewrite

CALLS = 3  # in a row, so that state which one call leaves wrong shows in the next
_BY_EXPORT = (
    "Your module differs from what torch.export makes of it, as one with a custom backward pass does. If the export "
    "is what you want, make it yourself, and load that."
)


@contextmanager
def draft_program(result: Result, job: Job) -> Iterator[Draft]:
    """Apply a plan on `torch`, to be written as a `.pt2`."""
    if job.path.suffix.lower() == ".pte":
        raise WriteError("A .pte is written for executorch or xnnpack, and this plan is for 'torch'. Write a .pt2.")
    original, draft = original_of(result), Draft()
    rewritten = with_plan(result, original, draft)
    if job.verify:
        add_eager_check(draft, result, original, rewritten, job.feeds)
    yield draft
    with draft_of(job.path) as file:
        save_program(rewritten, original, result, file)


def original_of(result: Result) -> Any:
    """Give the exported program that a plan is to be written into. Raises if there is none that could be."""
    program = result.graph.program
    if program.dialect != "aten":
        raise WriteError(f"{program.name} is lowered already. Rewrite the exported program, and lower that again.")
    if result.graph.is_training:
        raise WriteError("A training step cannot be written as a program. Load the model without `backward`.")
    if has_meta_weights(original := exported_of(program)):
        raise WriteError(
            f"Nothing was written, because {program.name} is on the meta device, and has no weights to compare or "
            "to write. Give it its weights, and load it again."
        )
    return original


def with_plan(result: Result, original: Any, draft: Draft) -> Any:
    """Copy a program, apply a replayed plan to the copy, and note the same edits in the user's source."""
    draft.edits += source_edits(result, original)
    apply_plan(result, rewritten := copy_of(original))
    return rewritten


def save_program(rewritten: Any, original: Any, result: Result, file: Any) -> None:
    rewritten.example_inputs = example_inputs(rewritten)
    save_rewrite(rewritten, original, result.graph.program, file)


def add_eager_check(
    draft: Draft, result: Result, original: Any, rewritten: Any, feeds: Feeds | None, *, is_timed: bool = True
) -> Check | None:
    """Have the rewritten program compared with the original, each as it would be after saving and loading.

    The original is fed as it was exported. It is timed as the user's pins say, on which it may raise.
    """
    try:
        input_sets = _input_sets(result, original, feeds)
    except FeedError as error:
        draft.unverified = f"The results were not compared. {error} {HOW_TO_FEED}"
        return None
    inputs = Inputs(as_declared(declared_inputs(original), dict(input_sets[0].calls[0])))
    conditions = Conditions(torch.get_num_threads(), getattr(result.graph.program.source, "autocast", {}))
    needs_child = program_draws(original) or program_may_overrun(original)

    def executable(name: str, exported: Any, fed: Inputs) -> EagerExecutable:
        model = ProgramModel(lambda: copy_of(exported), is_verified=True)
        return EagerExecutable(name, model, Signature.of_program(exported), fed, conditions, needs_child)

    before = executable("the original", original, inputs)
    after = executable("the rewritten program", rewritten, inputs.under(result))
    timed = {BEFORE: replace(before, inputs=replace(after.inputs, converted=None)), AFTER: after}
    check = Check([before], after, input_sets, timed if is_timed else {})
    draft.checks += [check, *_module_checks(result, after, feeds)]
    return check


def _module_checks(result: Result, rewritten: EagerExecutable, feeds: Feeds | None) -> Iterator[Check]:
    """Have it compared with the module that we exported too, since an export may lose what a module does."""
    if getattr(result.graph.program.source, "module", None) is None or rewritten.needs_child:
        return
    plain = solve(result.graph, Request(TORCH.target, "current").at_sizes_of(result.graph))
    eager = EagerPlans(result.graph, Settings(feeds))
    if eager.form_of(plain) == MODULE and not (module := eager.executable(plain, MODULE)).needs_child:
        inputs = [InputSet("its inputs", [eager.inputs.values], with_gradients=True)]
        yield Check([replace(module, name="your module", shows_state=False)], rewritten, inputs, {}, _BY_EXPORT, True)


def _input_sets(result: Result, original: Any, feeds: Feeds | None) -> list[InputSet]:
    """List the feeds; or without any, random inputs, the traced example, and random inputs of other sizes."""
    graph, declared = result.graph, declared_inputs(original)
    fed = {name: as_tensor(array) for name, array in feeds.arrays.items()} if feeds else {}
    sizes = sizes_for(declared, {name: graph.types[name].shape_at((feeds or graph).sizes) for name in graph.inputs})
    calls = [random_inputs(declared, sizes, seed) | fed for seed in range(CALLS)]
    sets = [InputSet(describe_inputs(graph, feeds), calls, with_gradients=True)]
    if feeds is not None:
        return sets
    if traced := traced_inputs(original):
        sets.append(InputSet("the inputs that it was traced with", [traced] * CALLS, with_gradients=True))
    for other in other_sizes(original, sizes):
        sets.append(InputSet(OTHER_SIZES, [random_inputs(declared, other, seed) for seed in range(CALLS - 1)]))
    return sets
