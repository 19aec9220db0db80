"""The target `xnnpack`."""

from dataclasses import dataclass

from layoutlab.backends.backend import ReplayedBackend
from layoutlab.backends.executorch.portable import VERSION
from layoutlab.backends.xnnpack.partitions import XnnpackTarget
from layoutlab.backends.xnnpack.replay import replay_delegate
from layoutlab.cost.model import CostModel
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.solve.dense.engine import solve_dense
from layoutlab.solve.replay.search import result_of


@dataclass(frozen=True, kw_only=True)
class XnnpackBackend(ReplayedBackend):
    """The delegate's own layout pass under `current`, and under the other strategies its kernels' demands."""

    narrates: bool = True

    def solve(self, graph: TypedGraph, request: Request, cost: CostModel) -> Result:
        if request.strategy == "current":
            return result_of(replay_delegate(graph, request.pins), request, cost)
        return solve_dense(graph, request, cost)


XNNPACK = XnnpackBackend(
    target=XnnpackTarget(
        "xnnpack",
        f"The XNNPACK delegate of ExecuTorch {VERSION}. Strategy current replays its layout pass; the others ask "
        "what a better pass could do.",
    )
)
