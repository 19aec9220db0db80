"""ExecuTorch with its portable kernels or a delegate, behind the protocol of all runtimes."""

from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec

from layoutlab.backends.delegates.options import passes_of
from layoutlab.backends.registry import BACKENDS, backend_of
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.runtimes.executorch.lowering import Toolchain
from layoutlab.runtimes.executorch.toolchains import TOOLCHAINS, toolchain_for
from layoutlab.runtimes.runtime import Draft, Job, Prepared, Runtime, Search, Settings, Task
from layoutlab.support.errors import WriteError


class ExecuTorch(Runtime):
    """Lowers a program for any of its targets, and runs it where the runtime comes with the package."""

    title, package = "ExecuTorch", "executorch"
    formats = ("aten", "edge", "lowered")
    targets = tuple(BACKENDS[name].target for name in TOOLCHAINS)

    def why_not(self, result: Result) -> str | None:
        program, request, toolchain = result.graph.program, result.request, toolchain_for(result.request)
        if toolchain is None:
            return f"The lowering for {result.target.name} needs its maker's SDK, so its copies cannot be observed."
        if program.dialect == "edge" and backend_of(result.target).runs_as == "delegated":
            is_stock = toolchain.can_run and request.strategy == "current" and not passes_of(request)
            return None if is_stock else "This plan needs the exported program, from before to_edge(). Load that."
        if program.dialect == "lowered" and program.path is None:
            return "A lowered program is not kept once it is loaded. Save it as a .pte, and measure that."
        return None

    def can_time(self, result: Result) -> bool:
        return self.why_not(result) is None and _toolchain(result.request).can_run

    def prepare(self, result: Result, settings: Settings, form: str = "") -> AbstractContextManager[Prepared]:
        from layoutlab.runtimes.executorch.preparing import prepare_lowered

        return nullcontext(prepare_lowered(result.for_writing, _toolchain(result.request), settings))

    def draft(self, result: Result, job: Job) -> AbstractContextManager[Draft]:
        if find_spec("torch") is None:
            raise WriteError(f"Writing a .pt2 needs PyTorch. {self.why_missing()}")
        from layoutlab.runtimes.executorch.rewriting import draft_lowered

        return draft_lowered(result.for_writing, job)

    def can_tune(self, graph: TypedGraph, request: Request) -> bool:
        return graph.program.dialect == "aten" and not graph.is_training and request.target.name == "xnnpack"

    def search(self, task: Task) -> AbstractContextManager[Search]:
        from layoutlab.runtimes.executorch.candidates import search_lowerings

        return nullcontext(search_lowerings(task, _toolchain(task.request)))


def _toolchain(request: Request) -> Toolchain:
    toolchain = toolchain_for(request)
    assert toolchain is not None
    return toolchain
