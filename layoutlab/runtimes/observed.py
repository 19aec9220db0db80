"""Targets that have no model: a plan is solved on another target, run, and answered with what the runtime did."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from layoutlab.backends.backend import Backend
from layoutlab.plan.assignment import Assignment
from layoutlab.plan.copies import Copy, total_bytes
from layoutlab.plan.reasons import Cause, Explanation, Reason
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.support.spans import Name, Text
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.spelling import describe


@dataclass(frozen=True)
class Observation:
    """What a runtime did with a model. `layouts` has the tensors that it wrote, and `causes` says who wrote each."""

    runtime: str
    copies: tuple[Copy, ...]
    layouts: Mapping[str, DimOrder] = field(default_factory=dict)
    causes: Mapping[str, Cause] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class ObservedResult(Result):
    """What a runtime did with the model that `planned` is written as."""

    planned: Result
    observation: Observation

    @property
    def for_writing(self) -> Result:
        return self.planned


@dataclass(frozen=True, kw_only=True)
class ObservedBackend(Backend):
    """The back end of an observed target. Strategies and pins are first solved by `planner`."""

    planner: Backend
    can_write: bool = True
    narrates: bool = False
    observes: bool = True
    is_in_reports: bool = False


def observed_result(planned: Result, request: Request, observation: Observation) -> ObservedResult:
    """Answer a request with the copies and layouts that were observed."""
    graph, copies, layouts = planned.graph, observation.copies, {**planned.layouts, **observation.layouts}
    reads = {
        (copy.at, copy.slot): copy.goal
        for copy in copies
        if copy.where == "before" and copy.slot is not None and graph.nodes[copy.at].operands[copy.slot] == copy.tensor
    }
    return ObservedResult(
        graph=graph,
        request=request,
        assignment=Assignment(layouts, layouts, reads),
        cost=total_bytes(copies),
        explainer_type=_Explainer,
        copies=copies,
        problems=planned.problems,
        unmodelled=frozenset() if request.strategy == "current" else planned.unmodelled,
        observed_in=observation.runtime,
        notes=observation.notes,
        planned=planned,
        observation=observation,
    )


class _Explainer:
    def __init__(self, result: ObservedResult) -> None:
        self._result = result

    def layout(self, tensor: str) -> Reason:
        result, graph = self._result, self._result.graph
        cause, order = result.observation.causes.get(tensor), result.dim_order(tensor)
        if cause is None or order is None:
            return result.planned.explainer().layout(tensor)
        layout = describe(order, graph.axis_names[tensor])
        return Reason(Text(Name(tensor), f" is {graph.types[tensor]}, held as {layout}"), (cause,))

    def copy(self, copy: Copy) -> Reason:
        assert copy.reason is not None
        return copy.reason

    def steps(self) -> tuple[Explanation, ...]:
        return ()
