"""A recorded call's results and its rule. A recording has only those that were read, in the order of first use."""

from collections.abc import Sequence
from typing import NamedTuple

from layoutlab.graph.arguments import Invocation
from layoutlab.graph.aten import rule_for
from layoutlab.graph.aten.recorded import RecordedTensor
from layoutlab.graph.aten.spec import CallSpec
from layoutlab.graph.call import Operand, Rule
from layoutlab.graph.infer.inference import infer_types
from layoutlab.graph.ir import Node, Program, Region
from layoutlab.graph.rules.general import Rearranged
from layoutlab.tensor.types import TensorType

# A backward kernel returns the gradients of these arguments, in this order.
_DIFFERENTIATED = ("input", "self", "query", "weight", "key", "value")


class Results(NamedTuple):
    """A call's results in its schema's order. `places` has where each is among those seen, or None if unread."""

    tensors: tuple[RecordedTensor, ...]
    places: tuple[int | None, ...]
    rule: Rule | None


def results_of(
    call: Invocation, returned: Sequence[str], operands: Sequence[RecordedTensor], seen: Sequence[RecordedTensor]
) -> Results:
    """Tell the call's results from what it saved for the backward pass. `returned` has its schema's result types.

    The rule is None unless it gives exactly the sizes that were seen, so a call that ran is never called wrong.
    """
    mask = call.arguments.get("output_mask")
    count = len(seen) if "List[Tensor]" in returned else sum(mask) if mask else returned.count("Tensor")
    places: list[int | None] = list(_in_likely_order(call, operands, seen)[:count])
    tensors = [seen[place or 0] for place in places]
    needs_rule = len(seen) < count or (count > 1 and "List[Tensor]" not in returned)
    if needs_rule and (inferred := _inferred(call, operands, [TensorType()] * count)):
        matched = _matched(inferred[1], seen)
        if sum(place is not None for place in matched) == len(places):
            places, dtype = matched, operands[0].dtype if operands else None
            tensors = [
                RecordedTensor(shape, None, call.arguments.get("dtype") or dtype) if place is None else seen[place]
                for shape, place in zip(inferred[1], places, strict=True)
            ]
    checked = _inferred(call, operands, [TensorType(each.shape, each.dtype) for each in tensors]) if tensors else None
    fits = checked is not None and checked[1] == [each.shape for each in tensors]
    return Results(tuple(tensors), tuple(places), checked[0] if checked and fits else None)


def _in_likely_order(call: Invocation, operands: Sequence[RecordedTensor], seen: Sequence[RecordedTensor]) -> list[int]:
    left = list(range(len(seen)))
    if "backward" not in call.kernel:
        return left
    ordered = []
    for name in _DIFFERENTIATED:
        if isinstance(operand := call.arguments.get(name), Operand):
            alike = [place for place in left if seen[place].shape == operands[operand.index].shape][:1]
            ordered += alike
            left = [place for place in left if place not in alike]
    return ordered + left


def _matched(shapes: Sequence[tuple[int, ...]], seen: Sequence[RecordedTensor]) -> list[int | None]:
    """The place among `seen` of the tensor for each shape. Indices come after values, as in `topk`."""
    places: list[int | None] = [None] * len(shapes)
    for place, tensor in enumerate(seen):
        free = [slot for slot, shape in enumerate(shapes) if shape == tensor.shape and places[slot] is None]
        if free:
            places[free[-1 if tensor.dtype == "int64" else 0]] = place
    return places


def _inferred(
    call: Invocation, operands: Sequence[RecordedTensor], results: list[TensorType]
) -> tuple[Rule, list[tuple[int, ...]]] | None:
    """The call's rule, and the sizes that it gives; None if there is no rule, or it cannot tell them."""
    inputs = {f"in{index}": TensorType(each.shape, each.dtype) for index, each in enumerate(operands)}
    outputs = {f"out{index}": each for index, each in enumerate(results)}
    rule = rule_for(CallSpec(call, list(inputs.values()), results))
    if rule is None or (isinstance(rule, Rearranged) and results[0].shape is None):  # that one only echoes its results
        return None
    body = Region("", tuple(inputs), (Node("", call.kernel, rule, tuple(inputs), tuple(outputs)),), ())
    try:
        found = infer_types(Program("", "", "", body, {}, {}, dialect="aten"), inputs | outputs, {})
    except (AttributeError, LookupError, TypeError, ValueError):  # the rule needs an argument that the profiler drops
        return None
    shapes = [shape for name in outputs if (shape := found.types[name].shape_at({})) is not None]
    return None if found.conflicts[""] or found.unmodelled[""] or len(shapes) < len(outputs) else (rule, shapes)
