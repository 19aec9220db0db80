"""ONNX Runtime's CPU provider, behind the protocol of all runtimes."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial

from layoutlab.backends.registry import ONNX, Registry
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.runtimes.onnxruntime.backend import MISSING, ONNXRUNTIME
from layoutlab.runtimes.onnxruntime.options import level_of
from layoutlab.runtimes.onnxruntime.sessions import RUNTIME
from layoutlab.runtimes.runtime import Draft, Job, Prepared, Runtime, Search, Settings, Task


class OnnxRuntime(Runtime):
    """Runs ONNX files, in whichever build of ONNX Runtime is installed."""

    title, package = RUNTIME, "onnxruntime"
    formats = ("ONNX",)
    targets = (ONNXRUNTIME.target, ONNX.target)
    observed_backends = (ONNXRUNTIME,)

    def why_missing(self) -> str | None:
        return super().why_missing() and MISSING

    def as_run(self, request: Request) -> Request:
        return replace(request, target=ONNXRUNTIME.target)

    def plan(self, graph: TypedGraph, request: Request, settings: Settings) -> Result:
        return Registry((ONNX, replace(ONNXRUNTIME, feeds=settings.feeds))).solve(graph, request)

    @contextmanager
    def prepare(self, result: Result, settings: Settings, form: str = "") -> Iterator[Prepared]:
        from layoutlab.runtimes.onnxruntime.files import executable_of
        from layoutlab.runtimes.onnxruntime.observation import profile_of

        with executable_of(result.for_writing, level_of(result.request), settings) as (executable, notes):
            yield Prepared(result, executable, "", notes, executable.random_inputs, partial(profile_of, result))

    def draft(self, result: Result, job: Job) -> AbstractContextManager[Draft]:
        from layoutlab.runtimes.onnxruntime.rewriting import draft_onnx

        return draft_onnx(result, job, self.why_missing())

    def can_tune(self, graph: TypedGraph, request: Request) -> bool:
        return True

    def search(self, task: Task) -> AbstractContextManager[Search]:
        from layoutlab.runtimes.onnxruntime.candidates import search_files

        return search_files(task, partial(self.plan, task.graph, settings=task.settings))
