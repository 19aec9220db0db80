"""Putting a graph's nodes in running order. ONNX demands one, but files edited by hand often lack it."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeAlias

import onnx

from layoutlab.support.errors import ModelError

# A node with its inputs, outputs and attributes. Protobuf builds those anew on each access, so they are read once.
Unpacked: TypeAlias = tuple[onnx.NodeProto, list[str], list[str], list[onnx.AttributeProto]]


def unpacked(nodes: Iterable[onnx.NodeProto]) -> list[Unpacked]:
    return [(node, node.input[:], node.output[:], node.attribute[:]) for node in nodes]


def in_running_order(nodes: list[Unpacked]) -> list[Unpacked]:
    """The file's order, changed only where a node stands before one that it needs."""
    if _is_in_order(nodes):
        return nodes
    producers = {name: index for index, (_, _, outputs, _) in enumerate(nodes) for name in outputs if name}
    needs = [{producers[name] for name in _names_read(node) if name in producers} for node in nodes]
    users = defaultdict(list)
    for index, needed in enumerate(needs):
        for producer in needed:
            users[producer].append(index)
    ready, ordered = [index for index, needed in enumerate(needs) if not needed], []
    while ready:
        index = heapq.heappop(ready)
        ordered.append(nodes[index])
        for user in users[index]:
            needs[user].remove(index)
            if not needs[user]:
                heapq.heappush(ready, user)
    if len(ordered) < len(nodes):
        index, seen = next(index for index, needed in enumerate(needs) if needed), set()
        while index not in seen:
            seen.add(index)
            index = min(needs[index])
        raise ModelError(f"the graph has a cycle through {nodes[index][0].name or nodes[index][0].output[0]!r}.")
    return ordered


def _is_in_order(nodes: list[Unpacked]) -> bool:
    read: set[str] = set()
    for node in nodes:
        _, inputs, outputs, attributes = node
        read.update(_names_read(node) if attributes else inputs)
        if not read.isdisjoint(outputs) and any(name and name in read for name in outputs):
            return False
    return True


def _names_read(node: Unpacked) -> list[str]:
    """The node's operands, and what its subgraphs take from outside."""
    _, names, _, attributes = node
    for attribute in attributes:
        if attribute.HasField("g"):
            names = [*names, *_taken_from_outside(attribute.g)]
    return names


def _taken_from_outside(graph: onnx.GraphProto) -> Iterator[str]:
    own = {value.name for value in graph.input} | {tensor.name for tensor in graph.initializer}
    own |= {name for inner in graph.node for name in inner.output}
    read = [name for inner in unpacked(graph.node) for name in _names_read(inner)]
    return (name for name in (*read, *(value.name for value in graph.output)) if name not in own)
