"""A plan's fixes as edits to the model's own source. The same edit in equal blocks is one edit."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import torch

from layoutlab.backends.registry import backend_of
from layoutlab.backends.torch_cpu.backend import EagerBackend
from layoutlab.graph.ir import Node
from layoutlab.plan.edits import Conversion
from layoutlab.plan.pins import PinKey, pinned_tensor
from layoutlab.plan.result import Result
from layoutlab.support.wording import listed
from layoutlab.tensor.orders import DimOrder, strides_of
from layoutlab.tensor.strided import CONTIGUOUS, format_of, lies_as
from layoutlab.writers.torch.weights import stored_tensors, weight_names

_BUILT = "after building the model"


def source_edits(result: Result, exported: Any) -> list[str]:
    wanted = {**result.changes, **result.pins}
    fed = [name for name in result.graph.inputs if name in wanted]
    return [
        *_weight_edits(result, exported),
        *(f"where the model is called: feed {name}{_copying(wanted[name])}" for name in fed),
        *_added(result),
        *_removed(result),
    ]


def _weight_edits(result: Result, exported: Any) -> Iterator[str]:
    wanted = {**result.changes, **result.pins}
    orders = {name: wanted[name] for name in result.graph.program.weights if name in wanted}
    attributes = _attributes(exported, list(orders))
    registered, paths = (
        {*exported.graph_signature.parameters, *exported.graph_signature.buffers},
        weight_names(exported),
    )
    if all(paths[name] in registered for name in orders) and (whole := _format_of_all_images(result)) is not None:
        yield f"{_BUILT}: model.to(memory_format=torch.{whole})"
        orders = {name: order for name, order in orders.items() if len(order) != 4}
    for name, order in orders.items():
        if attributes[name] is not None:
            yield f"{_BUILT}: w = {attributes[name]}; w.data = w.data{_copying(order)}"
        else:
            readers = result.graph.readers[name]
            where = f" that {readers[0]} reads at {_place(readers[:1])}" if readers else ""
            yield f"{_BUILT}: for the constant w{where}, w.data = w.data{_copying(order)}"


def _attributes(exported: Any, names: list[str]) -> dict[str, str | None]:
    """The Python that gets each weight from the model. Export makes up a name for one that it finds by another way."""
    paths, tensors, signature = weight_names(exported), stored_tensors(exported), exported.graph_signature
    getters = dict.fromkeys(signature.parameters, "get_parameter") | dict.fromkeys(signature.buffers, "get_buffer")

    def attribute(path: str) -> str | None:
        if path not in getters and "lifted_tensor" in path:
            own = tensors[path]
            twins = [
                other for other in getters if tensors[other].dtype == own.dtype and torch.equal(tensors[other], own)
            ]
            if len(twins) != 1:
                return None
            path = twins[0]
        return f"model.{getters[path]}({path!r})" if path in getters else f"model.{path}"

    return {name: attribute(paths[name]) for name in names}


def _added(result: Result) -> Iterator[str]:
    graph, groups = result.graph, dict[object, list[tuple[Node, PinKey, str]]]()
    for key, conversion in result.conversions.items():
        node = graph.producers[key] if isinstance(key, str) else graph.nodes[key[0]]
        code = _converting(conversion, result.held[pinned_tensor(graph, key)].shape)
        slot = None if isinstance(key, str) else key[1]
        groups.setdefault((_line(node), slot, code), []).append((node, key, code))
    for group in groups.values():
        nodes, (node, key, code) = [each[0] for each in group], group[0]
        what = f"the result of {node}"
        if not isinstance(key, str):
            what = f"{pinned_tensor(graph, key)!r}, before {node} reads it"
        if others := [repr(other.name) for other in nodes[1:]]:
            what += f", and likewise at {listed(others, 3)}"
        yield f"{_place(nodes)}: add {code} to {what}"


def _removed(result: Result) -> Iterator[str]:
    """A line whose call must stay in some of the blocks that run it says so."""
    groups: dict[object, list[Node]] = {}
    for name in result.removed:
        groups.setdefault(_line(result.graph.nodes[name]), []).append(result.graph.nodes[name])
    calls = Counter(map(_line, result.graph.nodes.values()))
    for line, nodes in groups.items():
        call = nodes[0].invocation.kernel if nodes[0].invocation else nodes[0].op
        edit = f"{_place(nodes)}: remove .{call}(), which is {listed([repr(node.name) for node in nodes], 3)} here"
        if calls[line] > len(nodes):
            removed = set(nodes)
            kept = [repr(n.name) for n in result.graph.nodes.values() if _line(n) == line and n not in removed]
            edit += f". The plan keeps {listed(kept, 3)}, which the same line makes"
        yield edit


def _line(node: Node) -> object:
    return node.op, node.source or node.name, node.library_line


def _place(nodes: list[Node]) -> str:
    line = nodes[0].source or "line unknown"
    if nodes[0].library_line:
        line = f"{nodes[0].library_line}, called from {line}"
    modules = list(dict.fromkeys(node.module for node in nodes if node.module))
    return f"{line} (in {listed(modules, 2)})" if modules else line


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


def _converting(conversion: Conversion, shape: tuple[int, ...]) -> str:
    if conversion.copies:
        return _copying(conversion.order)
    return f".as_strided({shape}, {strides_of(conversion.order, shape)})"


def _copying(order: DimOrder) -> str:
    """`contiguous` would leave the strides of an axis of size 1 as they are, and kernels read those."""
    if (name := format_of(tuple(order))) is not None:
        return f".clone(memory_format=torch.{name})"
    back = tuple(map(order.index, range(len(order))))
    return f".permute{tuple(order)}.clone(memory_format=torch.{CONTIGUOUS}).permute{back}"
