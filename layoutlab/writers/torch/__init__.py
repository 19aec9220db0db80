"""An exported program with a plan's conversions, written as `.pt2`."""

import warnings

import torch

from layoutlab.backends.executorch.backend import PortableBackend
from layoutlab.backends.registry import backend_of
from layoutlab.backends.torch_cpu.backend import EagerBackend
from layoutlab.plan.result import Result
from layoutlab.support.errors import WriteError
from layoutlab.support.files import draft_of
from layoutlab.writers.outcome import Job, Outcome
from layoutlab.writers.torch.archive import copy_of, load_without_code
from layoutlab.writers.torch.checking import compare_runs
from layoutlab.writers.torch.conversions import apply_plan, example_inputs
from layoutlab.writers.torch.edits import source_edits


def write_exported(result: Result, job: Job) -> Outcome:
    program = result.graph.program
    if program.dialect != "aten":
        raise WriteError(f"{program.name} is lowered already. Rewrite the exported program, and lower that again.")
    if not isinstance(backend_of(result.target), EagerBackend | PortableBackend):
        raise WriteError(
            f"A program can be given a plan for torch or executorch, and this one is for {result.target.name!r}."
        )
    original = program.source if program.path is None else load_without_code(program.path)
    rewritten = copy_of(original)
    outcome = Outcome(edits=source_edits(result, original))
    apply_plan(result, rewritten)
    rewritten.example_inputs = example_inputs(rewritten)
    with draft_of(job.path) as draft, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "No complete tensor found")  # said of any weight that is not contiguous
        torch.export.save(rewritten, draft)
        if job.verify:
            compare_runs(result, original, torch.export.load(draft), outcome)
    return outcome
