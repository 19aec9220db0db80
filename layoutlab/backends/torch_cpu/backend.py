"""The target `torch`."""

from dataclasses import dataclass, replace
from typing import Literal

from layoutlab.backends.backend import ReplayedBackend
from layoutlab.backends.torch_cpu.fast_paths import fast_path_doubts
from layoutlab.backends.torch_cpu.gradient_strides import gradient_stride_notes
from layoutlab.backends.torch_cpu.recorded import run_or_recall
from layoutlab.cost.model import CostModel
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.model_edits import restrided_results
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.solve.replay.search import solve_replayed
from layoutlab.solve.replay.trial import Trial
from layoutlab.solve.replay.walk import Walk
from layoutlab.targets.target import Target


@dataclass(frozen=True, kw_only=True)
class EagerBackend(ReplayedBackend):
    """PyTorch's kernels, called one by one."""

    may_change_inputs: bool = True
    runs_as: Literal["eager"] = "eager"

    def replay(self, trial: Trial) -> Walk:
        walk = Walk(trial, run_or_recall).run()
        walk.check_writes()
        return walk

    def solve(self, graph: TypedGraph, request: Request, cost: CostModel) -> Result:
        result = solve_replayed(graph, request, cost, self)
        return replace(
            result,
            doubts={**fast_path_doubts(graph), **result.doubts},
            notes=(*result.notes, *gradient_stride_notes(result), *_result_stride_notes(result)),
        )


def _result_stride_notes(result: Result) -> list[str]:
    if (result.removed or result.fixed) and restrided_results(result):
        return ["The strides of the model's result change, so a view that the caller takes may raise."]
    return []


TORCH = EagerBackend(target=Target("torch", "Eager PyTorch 2.13 on the CPU."), can_write=True, takes_fixes=True)
