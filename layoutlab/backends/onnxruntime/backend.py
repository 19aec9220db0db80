"""The target `onnxruntime`. It models nothing: it runs the model once, and reads what the runtime did."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from layoutlab.backends.backend import Backend
from layoutlab.cost.model import CostModel
from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.assignment import Assignment
from layoutlab.plan.copies import Copy, total_bytes
from layoutlab.plan.pins import subject
from layoutlab.plan.reasons import Explanation, Reason
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.support.child import in_child
from layoutlab.support.errors import PinError, TargetError
from layoutlab.targets.target import Target
from layoutlab.tensor.spelling import describe
from layoutlab.tensor.tiles import tiling_of

if TYPE_CHECKING:
    from layoutlab.backends.onnxruntime.observation import Observation


@dataclass(frozen=True, eq=False, kw_only=True)
class ObservedResult(Result):
    """What the runtime did with the model that `planned`, a plan on `onnx`, is written as."""

    planned: Result
    observation: Observation

    @property
    def for_writing(self) -> Result:
        return self.planned


class ObservedExplainer:
    """The reasons of an observed result."""

    def __init__(self, result: ObservedResult) -> None:
        self._result = result

    def layout(self, tensor: str) -> Reason:
        result, graph = self._result, self._result.graph
        cause, order = result.observation.causes.get(tensor), result.dim_order(tensor)
        if cause is None or order is None:
            return result.planned.explainer().layout(tensor)
        held = describe(order, graph.axis_names[tensor])
        return Reason(f"{tensor!r} is {graph.types[tensor]}, held as {held}", (cause,))

    def copy(self, copy: Copy) -> Reason:
        assert copy.reason is not None
        return copy.reason

    def steps(self) -> tuple[Explanation, ...]:
        return ()


@dataclass(frozen=True, kw_only=True)
class OnnxRuntimeBackend(Backend):
    """The installed ONNX Runtime. A strategy or a pin is first solved by `files`, the back end of `onnx`."""

    files: Backend
    target: Target = field(
        default=Target(
            "onnxruntime",
            "The graph that the installed ONNX Runtime really runs on this CPU, with its fusions and blocked layouts. "
            "Another strategy than current, or a pin, is solved on onnx, written, and then observed.",
        )
    )
    formats: tuple[str, ...] = ("ONNX",)
    can_write: bool = True
    narrates: bool = False
    observes: bool = True
    is_in_reports: bool = False

    def check(self, graph: TypedGraph, request: Request) -> None:
        program = graph.program
        if program.kind not in self.formats:
            raise TargetError(f"Target 'onnxruntime' runs ONNX models, and {program.name} is {program.format}.")
        if cut := [key for key, order in request.pins.items() if tiling_of(order)]:
            raise PinError(
                f"Cannot pin {subject(cut[0])} with tiles or blocks: a file cannot say them, and ONNX Runtime "
                "chooses its own."
            )

    def solve(self, graph: TypedGraph, request: Request, cost: CostModel) -> Result:
        planned = self.files.solve(graph, replace(request, target=self.files.target, optimization_level=None), cost)
        observation, notes = _observed(graph, _Question(_identity(planned), request.optimization_level, planned))
        layouts, copies = {**planned.layouts, **observation.layouts}, observation.copies
        reads = {(c.at, c.slot): c.goal for c in copies if c.slot is not None and _is_operand(planned.graph, c)}
        return ObservedResult(
            graph=planned.graph,
            request=request,
            assignment=Assignment(layouts, layouts, reads),
            cost=total_bytes(copies),
            explainer_type=ObservedExplainer,
            copies=copies,
            problems=planned.problems,
            unmodelled=frozenset() if request.strategy == "current" else planned.unmodelled,
            observed_in=observation.runtime,
            notes=(*observation.traffic(), *notes),
            planned=planned,
            observation=observation,
        )


def _is_operand(graph: TypedGraph, copy: Copy) -> bool:
    return copy.where == "before" and graph.nodes[copy.at].operands[copy.slot or 0] == copy.tensor


def _identity(planned: Result) -> object:
    """Equal for two plans that are written as one model."""
    request, assignment = planned.request, planned.assignment
    parts = (request.pins, assignment.layouts, assignment.written, assignment.reads)
    return request.strategy == "current", request.reorder_dense_rows, *(frozenset(part.items()) for part in parts)


@dataclass(frozen=True)
class _Question:
    identity: object
    level: str | None
    planned: Result = field(compare=False)


@per_graph
def _observed(graph: TypedGraph, asked: _Question) -> tuple[Observation, tuple[str, ...]]:
    from layoutlab.backends.onnxruntime.model import case_of
    from layoutlab.backends.onnxruntime.observation import observation_of
    from layoutlab.backends.onnxruntime.session import RUNTIME, record

    with case_of(asked.planned, asked.level, None, None) as case:
        observation = observation_of(asked.planned, in_child(RUNTIME, record, case, 1), asked.level)
    notes = list(case.notes)
    if any(node.op in ("If", "Loop") for node in graph.nodes.values()):
        notes.append("Branches and loops went as they do on made-up inputs. `measure` takes real ones as `feeds`.")
    return observation, tuple(notes)
