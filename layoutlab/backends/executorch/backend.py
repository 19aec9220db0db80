"""The targets `executorch` and `executorch-skip-dim-order`."""

from dataclasses import dataclass
from typing import Literal

from layoutlab.backends.backend import ReplayedBackend
from layoutlab.backends.executorch.portable import VERSION
from layoutlab.backends.executorch.replay import replay_lowered, replay_lowering
from layoutlab.cost.model import CostModel
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.pins import PinKey
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.solve.replay.search import result_of, solve_replayed
from layoutlab.solve.replay.trial import Trial
from layoutlab.solve.replay.walk import Walk
from layoutlab.targets.target import Target

_PORTABLE = f"ExecuTorch {VERSION} with its portable kernels"


@dataclass(frozen=True, kw_only=True)
class PortableBackend(ReplayedBackend):
    """A program lowered to ExecuTorch's portable kernels."""

    uses_dim_order: bool
    runs_as: Literal["portable"] = "portable"
    can_write: bool = True
    may_change_inputs: bool = False  # a lowered program's callers rely on the exported formats

    def replay(self, trial: Trial) -> Walk:
        return replay_lowering(trial, self.uses_dim_order)

    def can_pin(self, graph: TypedGraph, key: PinKey) -> bool:
        return graph.program.dialect != "lowered" or key in graph.inputs

    def solve(self, graph: TypedGraph, request: Request, cost: CostModel) -> Result:
        if graph.program.dialect == "lowered":
            return result_of(replay_lowered(graph, request.pins), request, cost)
        return solve_replayed(graph, request, cost, self)


EXECUTORCH = PortableBackend(
    target=Target("executorch", f"{_PORTABLE}."), formats=("aten", "edge", "lowered"), uses_dim_order=True
)
SKIP_DIM_ORDER = PortableBackend(
    target=Target("executorch-skip-dim-order", f"{_PORTABLE}, lowered with _skip_dim_order=True."),
    is_offered=False,
    uses_dim_order=False,
)
