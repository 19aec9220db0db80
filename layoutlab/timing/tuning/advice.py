"""A replayed plan's fixes as one clause of a sentence, and how many edits they are."""

from collections import Counter
from typing import NamedTuple

from layoutlab.plan.pins import pinned_tensor
from layoutlab.plan.result import Result
from layoutlab.support.wording import counted, listed
from layoutlab.tensor.orders import DimOrder, channels_last, row_major
from layoutlab.tensor.strided import lies_as

_MOST_ORDERS = 2


class Advice(NamedTuple):
    """What to change. Weights that are stored alike count as one edit, and so do all the calls of one source line."""

    text: str
    edits: int


def advice_for(result: Result) -> Advice:
    graph, changes = result.graph, result.changes
    weights = Counter(order for name, order in changes.items() if name in graph.program.weights)
    inputs = {name: changes[name] for name in graph.inputs if name in changes}
    converted = [key for key in changes if key in result.conversions and result.conversions[key].made_for == key]
    stored = [(f"store {_weights(result, order, count)}", _lying(order)) for order, count in weights.most_common()]
    if len(stored) > _MOST_ORDERS:
        stored = [(f"store {counted(weights.total(), 'weight')}", f"in {len(stored)} other dim orders")]
    fed = [(f"feed {'the input' if len(graph.inputs) == 1 else repr(name)}", _lying(inputs[name])) for name in inputs]
    alike: dict[str, list[str]] = {}
    for action, how in (*stored, *fed):
        alike.setdefault(how, []).append(action)
    clauses = [f"{listed(actions)} {how}" for how, actions in alike.items()]
    if len(converted) == 1:
        clauses.append(f"lay {pinned_tensor(graph, converted[0])!r} out {_lying(changes[converted[0]])}")
    elif converted:
        clauses.append(f"add {len(converted)} conversions")
    if result.removed:
        clauses.append(f"remove {counted(len(result.removed), 'call')} of contiguous or clone")
    nodes = [graph.producers[key] if isinstance(key, str) else graph.nodes[key[0]] for key in converted]
    nodes += [graph.nodes[name] for name in result.removed]
    lines = {(node.source or node.name, node.library_line, node.op) for node in nodes}
    return Advice("; ".join(clauses), len(weights) + len(inputs) + len(lines))


def _weights(result: Result, order: DimOrder, count: int) -> str:
    """They are "the weights" if all of that rank lie so afterwards."""
    held = [result.held[name] for name in result.graph.program.weights]
    is_all = all(lies_as(weight, order) for weight in held if len(weight.shape) == len(order))
    if len(order) == 2:
        return "the weight matrices" if is_all and count > 1 else counted(count, "weight matrix", "weight matrices")
    return "the weights" if is_all else counted(count, "weight")


def _lying(order: DimOrder) -> str:
    if order == row_major(len(order)):
        return "contiguous"
    if order == (1, 0):
        return "column-major"
    return "channels-last" if len(order) in (4, 5) and order == channels_last(len(order)) else f"in dim order {order}"
