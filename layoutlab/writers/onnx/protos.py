"""Small edits to ONNX's own messages."""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from typing import Any

import onnx

from layoutlab.tensor.orders import DimOrder


def permute_dims(value: onnx.ValueInfoProto, order: DimOrder) -> None:
    dims = value.type.tensor_type.shape.dim
    if len(dims) == len(order) > 0:
        replace_all(dims, [dims[axis] for axis in order])


def replace_all(field: Any, messages: Sequence[Any]) -> None:
    texts = [message.SerializeToString() for message in messages]
    del field[:]
    for text in texts:
        field.add().MergeFromString(text)


def drop(field: Any, is_unwanted: Callable[[Any], bool]) -> None:
    for index in reversed(range(len(field))):
        if is_unwanted(field[index]):
            del field[index]


def set_attribute(node: onnx.NodeProto, name: str, value: Any) -> None:
    """Set a node's attribute. An empty list removes it."""
    drop(node.attribute, lambda attribute: attribute.name == name)
    if value != []:
        node.attribute.append(onnx.helper.make_attribute(name, value))


def _subgraphs(node: onnx.NodeProto) -> list[onnx.GraphProto]:
    return [attribute.g for attribute in node.attribute if attribute.HasField("g")]


def names_read(nodes: Iterable[onnx.NodeProto]) -> Iterator[str]:
    for node in nodes:
        yield from node.input
        for graph in _subgraphs(node):
            yield from (*names_read(graph.node), *(value.name for value in graph.output))


def rename(nodes: Iterable[onnx.NodeProto], renames: Mapping[str, str]) -> None:
    for node in nodes if renames else ():
        for names in (node.input, node.output):
            names[:] = [renames.get(name, name) for name in names]
        for graph in _subgraphs(node):
            rename(graph.node, renames)


def needed_nodes(
    nodes: Sequence[onnx.NodeProto], outputs: Iterable[onnx.ValueInfoProto], was_idle: Container[str]
) -> list[onnx.NodeProto]:
    """The nodes without those that the rewrite has left with no reader. One that had none before stays."""
    used, kept = {value.name for value in outputs}, []
    for node in reversed(nodes):
        if used.intersection(node.output) or all(name in was_idle for name in node.output if name):
            kept.append(node)
            used.update(names_read([node]))
    return kept[::-1]
