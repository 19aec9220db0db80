"""An exported program with a plan's fixes, written as `.pt2`."""

from typing import Any

from layoutlab.backends.executorch.backend import PortableBackend
from layoutlab.backends.registry import backend_of
from layoutlab.backends.torch_cpu.backend import EagerBackend
from layoutlab.graph.ir import Program
from layoutlab.plan.result import Result
from layoutlab.support.errors import WriteError
from layoutlab.support.files import draft_of
from layoutlab.writers.outcome import Job, Outcome
from layoutlab.writers.torch.archive import copy_of, load_without_code, save
from layoutlab.writers.torch.checking import compare_runs
from layoutlab.writers.torch.conversions import apply_plan
from layoutlab.writers.torch.edits import source_edits
from layoutlab.writers.torch.inputs import example_inputs


def write_exported(result: Result, job: Job) -> Outcome:
    program = result.graph.program
    if program.dialect != "aten":
        raise WriteError(f"{program.name} is lowered already. Rewrite the exported program, and lower that again.")
    if not isinstance(backend_of(result.target), EagerBackend | PortableBackend):
        raise WriteError(
            f"A program can be given a plan for torch or executorch, and this one is for {result.target.name!r}."
        )
    if result.graph.is_training:
        raise WriteError("A training step cannot be written as a program. Load the model without `backward`.")
    original = exported_of(program)
    rewritten = copy_of(original)
    outcome = Outcome(edits=source_edits(result, original))
    apply_plan(result, rewritten)
    rewritten.example_inputs = example_inputs(rewritten)
    with draft_of(job.path) as draft:
        save(rewritten, draft)
        if job.verify:
            compare_runs(result, original, draft, job.feeds, outcome)
    return outcome


def exported_of(program: Program) -> Any:
    """It may share its weights with the user's module, so only a copy may be run or changed."""
    if program.path is not None:
        return load_without_code(program.path)
    if (exported := getattr(program.source, "exported", program.source)) is None:
        raise WriteError(f"{program.name} lost its exported program when it was pickled. Load the model again.")
    return exported
