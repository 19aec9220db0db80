"""A plan's conversions as edits to the model's own source."""

from typing import Any

from layoutlab.backends.registry import backend_of
from layoutlab.backends.torch_cpu.backend import EagerBackend
from layoutlab.plan.pins import pinned_tensor
from layoutlab.plan.result import Result
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.strided import CONTIGUOUS, format_of, lies_as
from layoutlab.writers.torch.conversions import weight_names


def source_edits(result: Result, exported: Any) -> list[str]:
    graph, weights, edits = result.graph, weight_names(exported), []
    wanted = {**result.changes, **result.pins}
    if (whole := _format_of_all_images(result)) is not None:
        edits.append(f"after building the model: model.to(memory_format=torch.{whole})")
        wanted = {key: order for key, order in wanted.items() if key not in graph.program.weights or len(order) != 4}
    for key, order in wanted.items():
        tensor = pinned_tensor(graph, key)
        node = graph.producers.get(key) if isinstance(key, str) else graph.nodes[key[0]]
        if node is None and key in weights:
            weight = f"model.get_{'parameter' if tensor.startswith('p_') else 'buffer'}({weights[tensor]!r})"
            edits.append(f"after building the model: w = {weight}; w.data = w.data{_conversion(order)}")
        elif node is None:
            edits.append(f"where the model is called: feed {tensor}{_conversion(order)}")
        else:
            what = f"the result of {node}" if isinstance(key, str) else f"{tensor!r}, before {node} reads it"
            module = f" (in {'.'.join(node.scope)})" * bool(node.scope)
            edits.append(f"{node.source or 'line unknown'}{module}: add {_conversion(order)} to {what}")
    return edits


def _format_of_all_images(result: Result) -> str | None:
    """The one format that the plan gives several 4-D weights, if the others lie that way too."""
    wanted = {**result.changes, **result.pins}
    images = [name for name in result.graph.program.weights if len(result.held[name].shape) == 4]
    orders = [wanted[name] for name in images if name in wanted]
    if len(orders) < 2 or len(set(orders)) > 1 or not all(lies_as(result.held[name], orders[0]) for name in images):
        return None
    is_eager = isinstance(backend_of(result.target), EagerBackend)
    is_safe = is_eager or format_of(orders[0]) == CONTIGUOUS  # ExecuTorch minds axes of size 1
    return format_of(orders[0]) if is_safe else None


def _conversion(order: DimOrder) -> str:
    """`contiguous` would leave the strides of an axis of size 1 as they are, and kernels read those."""
    if (name := format_of(tuple(order))) is not None:
        return f".clone(memory_format=torch.{name})"
    return f".permute{tuple(order)}.contiguous().permute{tuple(map(order.index, range(len(order))))}"
