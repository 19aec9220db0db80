"""The target `onnxruntime`. It models nothing: it runs the model once, and reads what the runtime did."""

from dataclasses import dataclass, field, replace
from importlib.util import find_spec

from layoutlab.backends.registry import ONNX
from layoutlab.cost.model import CostModel
from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.options import Options
from layoutlab.plan.pins import subject
from layoutlab.plan.request import ONNX_OPTIMAL, Request
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds
from layoutlab.runtimes.observed import Observation, ObservedBackend, observed_result
from layoutlab.runtimes.onnxruntime.options import SessionOptions, level_of
from layoutlab.runtimes.onnxruntime.sessions import RUNTIME, profile_runs
from layoutlab.runtimes.runtime import Settings
from layoutlab.support.child import in_child
from layoutlab.support.errors import MeasureError, PinError, TargetError
from layoutlab.targets.target import Target
from layoutlab.tensor.tiles import tiling_of

MISSING = f"{RUNTIME} is not installed. Any build will do, such as that of: pip install onnxruntime"


@dataclass(frozen=True, kw_only=True)
class OnnxRuntimeBackend(ObservedBackend):
    """The installed ONNX Runtime, which is observed on `feeds` or on random inputs."""

    feeds: Feeds | None = None

    def check(self, graph: TypedGraph, request: Request) -> None:
        program = graph.program
        if program.kind not in self.formats:
            raise TargetError(f"Target 'onnxruntime' runs ONNX models, and {program.name} is {program.format}.")
        if cut := [key for key, order in request.pins.items() if tiling_of(order)]:
            raise PinError(
                f"Cannot pin {subject(cut[0])} with tiles or blocks: a file cannot say them, and ONNX Runtime "
                "chooses its own."
            )
        if find_spec("onnxruntime") is None:
            raise MeasureError(MISSING)

    def solve(self, graph: TypedGraph, request: Request, cost: CostModel) -> Result:
        strategy = "optimal" if request.strategy == ONNX_OPTIMAL else request.strategy
        on_onnx = replace(request, target=self.planner.target, strategy=strategy, options=Options())
        planned = self.planner.solve(graph, on_onnx, cost)
        question = _Question(_file_identity(planned), level_of(request), self.feeds, planned)
        return observed_result(planned, request, _observed(graph, question))


ONNXRUNTIME = OnnxRuntimeBackend(
    target=Target(
        "onnxruntime",
        "The graph that the installed ONNX Runtime really runs on this CPU, with its fusions and blocked layouts. "
        "Another strategy than current, or a pin, is solved on onnx, written, and then observed. "
        "Strategy optimal is whichever of those files the runtime copies least for.",
    ),
    formats=("ONNX",),
    planner=ONNX,
    own_strategies=(ONNX_OPTIMAL,),
    options_type=SessionOptions,
)


def _file_identity(planned: Result) -> object:
    """Give a value that is equal for two plans that are written as one model."""
    request, assignment = planned.request, planned.assignment
    parts = (request.pins, assignment.layouts, assignment.written, assignment.reads)
    return request.strategy == "current", request.reorder_dense_rows, *(frozenset(part.items()) for part in parts)


@dataclass(frozen=True)
class _Question:
    identity: object
    level: str | None
    feeds: Feeds | None
    planned: Result = field(compare=False)


@per_graph
def _observed(graph: TypedGraph, asked: _Question) -> Observation:
    from layoutlab.runtimes.onnxruntime.files import executable_of
    from layoutlab.runtimes.onnxruntime.observation import observation_of

    with executable_of(asked.planned, asked.level, Settings(asked.feeds)) as (executable, notes):
        if executable.random_inputs and any(node.op in ("If", "Loop") for node in graph.nodes.values()):
            notes += ("Branches and loops went as they do on random inputs. ll.measure takes real ones as feeds.",)
        return observation_of(asked.planned, in_child(RUNTIME, profile_runs, executable, 1), asked.level, notes)
