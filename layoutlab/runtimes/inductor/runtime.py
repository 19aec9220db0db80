"""`torch.compile`, behind the protocol of all runtimes."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from typing import Any

from layoutlab.backends.registry import Registry
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.runtimes.inductor.backend import INDUCTOR
from layoutlab.runtimes.runtime import Draft, Job, Prepared, Runtime, Search, Settings, Task
from layoutlab.runtimes.torch_eager.runtime import EagerTorch


class Inductor(Runtime):
    """Runs a module, a function or an exported program compiled: as the user compiled it, or else with the defaults."""

    title, package = "PyTorch", "torch"
    formats = ("aten",)
    targets = (INDUCTOR.target,)
    observed_backends = (INDUCTOR,)
    runs_modules = True

    def plan(self, graph: TypedGraph, request: Request, settings: Settings) -> Result:
        return Registry((replace(INDUCTOR, feeds=settings.feeds),)).solve(graph, request)

    def prepare(self, result: Result, settings: Settings, form: str = "") -> AbstractContextManager[Prepared]:
        from layoutlab.runtimes.inductor.preparing import CompiledPlans

        return nullcontext(CompiledPlans(result.graph, settings).prepared(result, form))

    def draft(self, result: Result, job: Job) -> AbstractContextManager[Draft]:
        """Write the exported program with the plan's edits, which is verified before any compiler sees it."""
        return EagerTorch().draft(result.for_writing, job)

    def can_tune(self, graph: TypedGraph, request: Request) -> bool:
        return bool(graph.program.source or graph.program.path)

    def search(self, task: Task) -> AbstractContextManager[Search]:
        from layoutlab.runtimes.inductor.candidates import search_compiled

        return nullcontext(search_compiled(task))

    def apply(self, result: Result, module: Any) -> None:
        from layoutlab.runtimes.inductor.applying import apply_compiled

        apply_compiled(result, module)
