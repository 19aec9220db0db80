"""The target `inductor`. It models nothing: it has Inductor schedule the model, and reads what that decided."""

from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

from layoutlab.backends.torch_cpu.backend import TORCH
from layoutlab.cost.model import CostModel
from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.options import Options
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds
from layoutlab.runtimes.inductor.observation import Answer, result_of
from layoutlab.runtimes.inductor.options import InductorOptions
from layoutlab.runtimes.observed import ObservedBackend
from layoutlab.runtimes.runtime import Settings
from layoutlab.support.errors import MeasureError, TargetError
from layoutlab.targets.target import Target

if TYPE_CHECKING:
    from layoutlab.runtimes.inductor.settings import GlobalSettings


@dataclass(frozen=True, kw_only=True)
class InductorBackend(ObservedBackend):
    """The installed PyTorch's compiler, which is asked about `feeds` or about the traced example."""

    feeds: Feeds | None = None

    def check(self, graph: TypedGraph, request: Request) -> None:
        program = graph.program
        if program.kind not in self.formats:
            what = "has been lowered already" if program.dialect else f"is {program.format}"
            raise TargetError(f"Target 'inductor' compiles PyTorch models, and {program.name} {what}.")
        if program.source is None and program.path is None:
            raise TargetError("A recording holds no code to compile. Give the module or the function to ll.load.")
        if find_spec("torch") is None:
            raise MeasureError("Target 'inductor' asks PyTorch's compiler, and PyTorch is not installed.")
        self.planner.check(graph, on_torch(request))

    def solve(self, graph: TypedGraph, request: Request, cost: CostModel) -> Result:
        from layoutlab.runtimes.inductor.settings import GlobalSettings

        planned = self.planner.solve(graph, on_torch(request), cost)
        edits = frozenset(planned.pins.items()), planned.edits
        options, settings = InductorOptions.of(request.options), GlobalSettings.of_this_process()
        return result_of(planned, request, _asked(graph, _Question(edits, options, settings, self.feeds, planned)))


INDUCTOR = InductorBackend(
    target=Target(
        "inductor",
        "What torch.compile makes of the model in the installed PyTorch, with its fusions and layout optimisation. "
        "Another strategy than current, or a pin, is solved on torch, applied, and then compiled.",
    ),
    formats=("aten",),
    planner=TORCH,
    takes_edits=True,
    compiles=True,
    options_type=InductorOptions,
)


def on_torch(request: Request) -> Request:
    """Ask the same of the target on which pins and strategies are solved."""
    return replace(request, target=TORCH.target, options=Options())


@dataclass(frozen=True)
class _Question:
    edits: object
    options: InductorOptions
    settings: "GlobalSettings"
    feeds: Feeds | None
    planned: Result = field(compare=False)


@per_graph
def _asked(graph: TypedGraph, question: _Question) -> Answer:
    from layoutlab.runtimes.inductor.preparing import CompiledPlans

    return CompiledPlans(graph, Settings(question.feeds)).ask(question.planned, question.options)
