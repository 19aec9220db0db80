"""Putting a graph's nodes in running order. ONNX demands one, but files edited by hand often lack it."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence

import onnx

from layoutlab.support.errors import ModelError


def in_running_order(nodes: Sequence[onnx.NodeProto]) -> list[onnx.NodeProto]:
    """The file's order, changed only where a node stands before one that it needs."""
    nodes = list(nodes)
    producers = {name: index for index, node in enumerate(nodes) for name in node.output[:] if name}
    if all(producers.get(name, -1) < index for index, node in enumerate(nodes) for name in _names_read(node)):
        return nodes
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
        raise ModelError(f"the graph has a cycle through {nodes[index].name or nodes[index].output[0]!r}.")
    return ordered


def _names_read(node: onnx.NodeProto) -> Iterator[str]:
    """The node's operands, and what its subgraphs take from outside."""
    yield from node.input[:]
    for attribute in node.attribute[:]:
        if attribute.HasField("g"):
            graph = attribute.g
            own = {value.name for value in graph.input} | {tensor.name for tensor in graph.initializer}
            own |= {name for inner in graph.node for name in inner.output}
            read = [name for inner in graph.node for name in _names_read(inner)]
            yield from (name for name in (*read, *(value.name for value in graph.output)) if name not in own)
