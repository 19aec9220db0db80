"""Eager PyTorch, behind the protocol of all runtimes."""

from contextlib import AbstractContextManager, nullcontext
from time import perf_counter
from typing import Any

from layoutlab.backends.torch_cpu.backend import TORCH
from layoutlab.cost.time import Stopwatch
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.runtimes.runtime import Draft, Job, Prepared, Runtime, Search, Settings, Task
from layoutlab.support.errors import WriteError


class EagerTorch(Runtime):
    """Runs a module, a function or an exported program op by op, on the device where it lives."""

    title, package = "PyTorch", "torch"
    formats = ("aten", "edge")
    targets = (TORCH.target,)
    runs_modules = True

    def why_not(self, result: Result) -> str | None:
        program = result.graph.program
        if program.source is None and program.path is None:
            return "A recording holds no code to run. Record it again, or give the function to ll.load."
        return None

    def prepare(self, result: Result, settings: Settings, form: str = "") -> AbstractContextManager[Prepared]:
        from layoutlab.runtimes.torch_eager.preparing import EagerPlans

        return nullcontext(EagerPlans(result.graph, settings).prepared(result, form))

    def draft(self, result: Result, job: Job) -> AbstractContextManager[Draft]:
        if missing := self.why_missing():
            raise WriteError(f"Writing a .pt2 needs PyTorch. {missing}")
        from layoutlab.runtimes.torch_eager.rewriting import draft_program

        return draft_program(result, job)

    def can_tune(self, graph: TypedGraph, request: Request) -> bool:
        return graph.program.dialect == "aten" and bool(graph.program.source or graph.program.path)

    def search(self, task: Task) -> AbstractContextManager[Search]:
        from layoutlab.runtimes.torch_eager.tuning.candidates import search_plans

        return nullcontext(search_plans(task))

    def apply(self, result: Result, module: Any) -> None:
        from layoutlab.writers.torch.applying import apply_to_module

        apply_to_module(result, getattr(module, "_orig_mod", module))

    def prices_kernels(self, result: Result) -> bool:
        return self.can_tune(result.graph, result.request) and not result.graph.is_training

    def stopwatch(self, result: Result, settings: Settings) -> Stopwatch | None:
        from layoutlab.runtimes.torch_eager.preparing import EagerPlans
        from layoutlab.runtimes.torch_eager.tuning.candidates import kernel_times

        return kernel_times(EagerPlans(result.graph, settings), perf_counter)
