"""The edits that a strategy chose, as one clause of a sentence."""

from collections import Counter
from typing import NamedTuple

from layoutlab.graph.aten import kernel_name
from layoutlab.plan.model_edits import ConvertTensor, FeedInput, MakeFix, RemoveCall, StoreWeight, model_edits
from layoutlab.plan.reasons import at_line
from layoutlab.plan.result import Result
from layoutlab.support.spans import Inline, Text, joined
from layoutlab.support.wording import counted, listed
from layoutlab.tensor.orders import DimOrder, channels_last, row_major
from layoutlab.tensor.strided import lies_as

_MOST_ORDERS = 2


class Advice(NamedTuple):
    """What to change. Weights that are stored alike count as one edit, and so do all the calls of one source line."""

    text: Text
    edits: int


def advice_for(result: Result) -> Advice:
    """Say what to change in the model, leaving out what the user pinned."""
    graph, edits = result.graph, [edit for edit in model_edits(result) if edit.is_chosen]
    weights = Counter(edit.order for edit in edits if isinstance(edit, StoreWeight))
    inputs = {edit.tensor: edit.order for edit in edits if isinstance(edit, FeedInput)}
    converted = [edit for edit in edits if isinstance(edit, ConvertTensor) and edit.made_for == edit.key]
    removed = [edit.node for edit in edits if isinstance(edit, RemoveCall)]
    stored = [
        (f"store {_weights(result, order, count)}", _layout_name(order)) for order, count in weights.most_common()
    ]
    if len(stored) > _MOST_ORDERS:
        stored = [(f"store {counted(weights.total(), 'weight')}", f"in {len(stored)} other dim orders")]
    fed = [
        (f"feed {'the input' if len(graph.inputs) == 1 else repr(name)}", _layout_name(inputs[name])) for name in inputs
    ]
    alike: dict[str, list[str]] = {}
    for action, how in (*stored, *fed):
        alike.setdefault(how, []).append(action)
    clauses: list[Inline] = [f"{listed(actions)} {how}" for how, actions in alike.items()]
    if len(converted) == 1:
        node = converted[0].node
        what = f"{'the result' if converted[0].slot is None else 'an operand'} of {kernel_name(node)}{at_line(node)}"
        clauses.append(f"lay {what} out {_layout_name(converted[0].order)}")
    elif converted:
        clauses.append(f"add {len(converted)} conversions")
    if removed:
        clauses.append(f"remove {counted(len(removed), 'call')} of contiguous or clone")
    fixes = [edit.fix for edit in edits if isinstance(edit, MakeFix)]
    clauses[:0] = dict.fromkeys(fix.pattern.remedy for fix in fixes)
    nodes = [*(fix.node for fix in fixes), *(edit.node for edit in converted), *removed]
    lines = {(node.source or node.name, node.library_line, node.op) for node in nodes}
    return Advice(joined("; ", clauses), len(weights) + len(inputs) + len(lines))


def _weights(result: Result, order: DimOrder, count: int) -> str:
    """Name the weights that are stored in `order`: "the weights", if all of that rank then are."""
    held = [result.strided_tensors[name] for name in result.graph.program.weights]
    is_all = all(lies_as(weight, order) for weight in held if len(weight.shape) == len(order))
    if len(order) == 2:
        return "the weight matrices" if is_all and count > 1 else counted(count, "weight matrix", "weight matrices")
    return "the weights" if is_all else counted(count, "weight")


def _layout_name(order: DimOrder) -> str:
    if order == row_major(len(order)):
        return "contiguous"
    if order == (1, 0):
        return "column-major"
    return "channels-last" if len(order) in (4, 5) and order == channels_last(len(order)) else f"in dim order {order}"
