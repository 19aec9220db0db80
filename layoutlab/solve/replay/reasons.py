"""Reasons in a replay. Each tensor carries the decision that its layout goes back to."""

from collections.abc import Iterator, Mapping
from functools import partial

from layoutlab.graph.ir import Node
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import Copy
from layoutlab.plan.reasons import Cause, Explanation, Reason, at_line, mention
from layoutlab.plan.result import Result
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.plan.views import merge_obstacle
from layoutlab.solve.replay.narration import ReplayNarrator
from layoutlab.support.spans import Inline, Name, Text, listed_spans
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.spelling import describe
from layoutlab.tensor.strided import is_dense


def spell(graph: TypedGraph, tensor: str, strided: StridedTensor) -> str:
    order = describe(strided.stated_order or strided.dim_order(), graph.axis_names[tensor])
    return order if is_dense(strided) else f"{order} {'broadcast' if 0 in strided.strides else 'with gaps'}"


def layout_cause(graph: TypedGraph, tensor: StridedTensor) -> Cause:
    """Why a tensor has its layout: the decision that it goes back to, and the nodes that passed it on."""
    text, node, through, _ = tensor.origin
    onward = Text("; that carries through ", listed_spans([Name(name) for name in through])) if through else ""
    text = Text(text, at_line(graph.nodes.get(node or "")), onward, _broadcast_by(graph, tensor))
    return Cause(text, node, (*([node] if node else []), *through))


def _broadcast_by(graph: TypedGraph, tensor: StridedTensor) -> Inline:
    """A clause that names the node which gave a tensor a stride of 0; empty if it has none."""
    if not any(size > 1 and stride == 0 for size, stride in zip(tensor.shape, tensor.strides, strict=True)):
        return ""
    name = next((name for name in reversed(tensor.origin.through) if graph.axes[name].family == "expand"), None)
    return Text("; ", Name(name), f"{at_line(graph.nodes[name])} broadcasts it, with a stride of 0") if name else ""


def reshape_obstacle(graph: TypedGraph, reshape: Node, order: DimOrder, tensors: Mapping[str, StridedTensor]) -> Inline:
    """A clause that says which axes are in a reshape's way; empty if its operand's order is not the trouble.

    It blames the last transpose before the reshape only if that one was given a contiguous tensor.
    """
    if (obstacle := merge_obstacle(graph, reshape, order)) is None:
        return ""
    operand = reshape.reads[0] or ""
    upstream = (graph.nodes[name] for name in reversed(tensors[operand].origin.through))
    last = next((node for node in upstream if graph.axes[node.name].family == "transpose"), None)
    if last is not None and tensors[last.reads[0] or ""].is_contiguous():
        return Text(", but ", Name(last.name), f"{at_line(last)} left {obstacle} in memory")
    return Text(", but ", Name(operand), f" has {obstacle} in memory")


class ReplayExplainer:
    """The explainer of a replayed result, whose reasons the replay wrote down as it went."""

    def __init__(self, result: Result) -> None:
        self._result = result

    def layout(self, tensor: str) -> Reason:
        graph, strided = self._result.graph, self._result.strided_tensors.get(tensor)
        if strided is None:
            return Reason(Text(Name(tensor), " has no known layout"), (Cause("it has an unknown number of axes"),))
        shares = Text(", in the memory of ", Name(strided.storage)) if strided.storage != tensor else ""
        causes = [layout_cause(graph, strided)]
        if (maker := graph.producers.get(tensor)) is not None and maker.name in self._result.removed:
            removal = Text("this plan removes ", mention(maker), ", whose copy serves nothing")
            causes.append(Cause(removal, maker.name, (maker.name,)))
        headline = Text(Name(tensor), f" is {graph.types[tensor]}, laid out as {spell(graph, tensor, strided)}", shares)
        return Reason(headline, tuple(causes))

    def copy(self, copy: Copy) -> Reason:
        assert copy.reason is not None
        return copy.reason

    def steps(self) -> Iterator[Explanation]:
        return ReplayNarrator(self._result, partial(spell, self._result.graph)).steps()
