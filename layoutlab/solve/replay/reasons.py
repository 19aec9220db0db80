"""Reasons in a replay. Each tensor carries the decision that its layout goes back to."""

from collections.abc import Iterator
from functools import partial

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import Copy
from layoutlab.plan.reasons import Cause, Explanation, Reason
from layoutlab.plan.result import Result
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.narration import ReplayNarrator
from layoutlab.support.wording import listed
from layoutlab.tensor.spelling import describe
from layoutlab.tensor.strided import is_dense


def spell(graph: TypedGraph, tensor: str, held: StridedTensor) -> str:
    order = describe(held.stated_order or held.dim_order(), graph.axis_names[tensor])
    return order if is_dense(held) else f"{order} {'broadcast' if 0 in held.strides else 'with gaps'}"


def has_cause(held: StridedTensor) -> Cause:
    text, node, through = held.origin
    onward = f"; that carries through {listed([repr(name) for name in through])}" if through else ""
    return Cause(text + onward, node, (*([node] if node else []), *through))


class ReplayExplainer:
    """The reasons of a replayed result, which the replay wrote down as it went."""

    def __init__(self, result: Result) -> None:
        self._result = result

    def layout(self, tensor: str) -> Reason:
        graph, held = self._result.graph, self._result.held.get(tensor)
        if held is None:
            return Reason(f"{tensor!r} has no known layout", (Cause("it has an unknown number of axes"),))
        shares = f", in the memory of {held.storage!r}" if held.storage != tensor else ""
        causes = [has_cause(held)]
        if (maker := graph.producers.get(tensor)) is not None and maker.name in self._result.removed:
            causes.append(Cause(f"this plan removes {maker}, whose copy serves nothing", maker.name, (maker.name,)))
        headline = f"{tensor!r} is {graph.types[tensor]}, held as {spell(graph, tensor, held)}{shares}"
        return Reason(headline, tuple(causes))

    def copy(self, copy: Copy) -> Reason:
        assert copy.reason is not None
        return copy.reason

    def steps(self) -> Iterator[Explanation]:
        return ReplayNarrator(self._result, partial(spell, self._result.graph)).steps()
