"""The way in to solving: a target is either dense, or replayed by its framework's rules."""

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import Explainer
from layoutlab.plan.pins import Pins, subject
from layoutlab.plan.result import Result
from layoutlab.solve.dense.engine import DenseResult, solve_dense
from layoutlab.solve.dense.explain.reasons import DenseExplainer
from layoutlab.solve.dense.folding import with_reads_folded
from layoutlab.solve.dense.problem.absorb_flatten import with_flattens_absorbed
from layoutlab.solve.replay.reasons import ReplayExplainer
from layoutlab.solve.replay.search import solve_replayed
from layoutlab.support.errors import LayoutLabError, PinError, TargetError, suggestion
from layoutlab.support.gc import collector_paused
from layoutlab.support.progress import reached
from layoutlab.targets.target import Target
from layoutlab.tensor.tiles import tiling_of

STRATEGIES = ("current", "propagate", "optimal")
_DIALECTS = {"eager": ("aten", "edge"), "xnnpack": ("aten", "edge"), "portable-aten": ("aten", "edge")}


def strategy_called(name: str) -> str:
    strategy = str(name).strip().lower()
    if strategy not in STRATEGIES:
        raise LayoutLabError(
            f"There is no strategy called {name!r}.{suggestion(strategy, STRATEGIES)} Use {', '.join(STRATEGIES)}."
        )
    return strategy


def suits(target: Target, graph: TypedGraph) -> bool:
    return not target.replayed or graph.program.dialect in _DIALECTS.get(target.replayed, ("aten", "edge", "lowered"))


def is_dense(target: Target, strategy: str) -> bool:
    return not target.replayed or (target.replayed == "xnnpack" and strategy != "current")


@collector_paused()
def solve(graph: TypedGraph, target: Target, strategy: str, pins: Pins) -> Result:
    graph = graph.unplanned
    reached(f"Strategy {strategy}")
    if not suits(target, graph):
        what = "has been lowered already" if graph.program.dialect else f"is {graph.program.format}"
        raise TargetError(f"Target {target.name!r} is for exported PyTorch programs, and {graph.program.name} {what}.")
    if target.replayed and (cut := [key for key, order in pins.items() if tiling_of(order)]):
        raise PinError(f"Cannot pin {subject(cut[0])} with tiles or blocks: target {target.name!r} has only strides.")
    if is_dense(target, strategy):
        absorbs = target.reorders_dense_rows and strategy != "current"

        def solved(variant: TypedGraph) -> DenseResult:
            return solve_dense(with_flattens_absorbed(variant) if absorbs else variant, target, strategy, pins)

        return with_reads_folded(solved(graph), solved)
    return solve_replayed(graph, target, strategy, pins)


def explainer_for(result: Result) -> Explainer:
    return DenseExplainer(result) if isinstance(result, DenseResult) else ReplayExplainer(result)
