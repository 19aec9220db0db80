"""Finding the node and the tensor of the loaded graph that each step of Inductor's is about."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from math import prod
from typing import NamedTuple

from layoutlab.graph.ir import Node
from layoutlab.graph.signature import VIEW_FAMILIES
from layoutlab.graph.typed import TypedGraph
from layoutlab.runtimes.inductor.listing import Given, GraphRun, Listing, Step
from layoutlab.runtimes.inductor.matching import nodes_of

_MOST_BETWEEN = 8


class Place(NamedTuple):
    """Where a step is in the graph. `slot` is the operand that `tensor` is, or None if it is not one."""

    node: Node
    tensor: str
    slot: int | None


class Placer:
    """Places the steps of one listing. `weights` has the graph's name for each path in the module."""

    def __init__(self, graph: TypedGraph, listing: Listing, weights: Mapping[str, str]) -> None:
        self.graph, self._weights = graph, weights
        self.nodes = nodes_of(graph, listing.calls)
        self._starts = {run.first_call for run in listing.runs}
        self._steps = {id(run.schedule): {step.name: step for step in run.schedule.steps} for run in listing.runs}
        self._backward = defaultdict[tuple[str | None, tuple[str, ...]], list[Node]](list)
        for node in graph.nodes.values():
            if node.is_backward:
                self._backward[node.source, node.scope].append(node)

    def name_of(self, given: Given | None) -> str | None:
        """Give the graph's name for a weight or an input."""
        names = () if given is None else given.names if given.kind == "input" else map(self._weights.get, given.names)
        known = [name for name in names if name in self.graph.types]
        return max(known, key=lambda name: len(self.graph.readers[name or ""]), default=None)

    def readers(self, run: GraphRun, step: Step) -> list[Step]:
        steps = self._steps[id(run.schedule)]
        return [steps[name] for name in step.readers if name in steps]

    def writer(self, run: GraphRun, buffer: str) -> Step | None:
        return next((step for step in run.schedule.steps if step.buffer == buffer), None)

    def nodes_of(self, run: GraphRun, step: Step) -> list[Node]:
        """List the nodes whose work a step does, in running order. The last is the one that it was made for."""
        nodes = [self.nodes[run.first_call + call] for call in step.calls if self.nodes]
        return [self._gradient_of(node, step) for node in nodes] if run.schedule.is_backward else nodes

    def place(self, run: GraphRun, step: Step) -> Place:
        """Place a step that reorders, at the tensor that fits it best."""
        assert step.reordering is not None
        assert step.written is not None
        given, shape = self.name_of(run.given.get(step.reordering.buffer)), step.written.shape
        stored, writer = step.reordering.stored, self.writer(run, step.reordering.buffer)
        if step.reordering.read is None and stored is not None and prod(stored.shape) == prod(shape):
            shape = stored.shape  # it merges axes, and only those of its operand can tell the two orders
        writers = [*reversed(self.nodes_of(run, writer))] if writer else []
        nodes = self._causes(run, step, given) or writers or [self._last_node(run)]
        read = {given} if given else {name for node in writers[:1] for name in node.results}
        own, others = list(self._tensors_of(nodes[0])), [Place(nodes[0], each.tensor, None) for each in self._of(nodes)]
        return min(
            (*own, *others),
            key=lambda each: (
                self._misfit(each.tensor, shape),
                not self._follows(each.tensor, read),
                each.slot is None,
            ),
        )

    def _causes(self, run: GraphRun, step: Step, given: str | None) -> list[Node]:
        """List the nodes that a step may be for, likeliest first. One with no call of its own has its readers'."""
        own = [*reversed(self.nodes_of(run, step))]
        nodes = own or [node for reader in self.readers(run, step) for node in reversed(self.nodes_of(run, reader))]
        if given is None or not step.is_pure_copy:
            return nodes
        near = [node for node in nodes if any(self._follows(name, {given}, self._is_view) for name in node.operands)]
        return near[:1] or (nodes if run.schedule.is_backward else []) or self.graph.readers[given][:1] or nodes

    def _is_view(self, node: Node) -> bool:
        return self.graph.axes[node.name].family in VIEW_FAMILIES

    def _last_node(self, run: GraphRun) -> Node:
        ends = [start for start in self._starts if start > run.first_call]
        return self.nodes[min(ends, default=0) - 1] if self.nodes else next(iter(self.graph.nodes.values()))

    def _follows(
        self, tensor: str | None, sources: Container[str | None], passes: Callable[[Node], bool] = bool
    ) -> bool:
        """Tell whether a tensor is a source, or comes from one through a few nodes that it `passes`."""
        for _ in range(_MOST_BETWEEN):
            if tensor in sources or tensor not in self.graph.producers or not passes(self.graph.producers[tensor]):
                break
            tensor = next(iter(self.graph.producers[tensor].operands), None)
        return tensor in sources

    def _of(self, nodes: Sequence[Node]) -> Iterator[Place]:
        return (place for node in nodes for place in self._tensors_of(node))

    def _tensors_of(self, node: Node) -> Iterator[Place]:
        operands = [Place(node, name, slot) for slot, name in enumerate(node.operands) if name]
        yield from sorted(operands, key=lambda each: each.tensor in self.graph.program.weights)
        yield from (Place(node, name, None) for name in node.results if name)

    def _count(self, tensor: str) -> int:
        return prod(self.graph.shapes[tensor] or ())

    def _misfit(self, tensor: str, shape: tuple[int, ...]) -> tuple[bool, bool]:
        return self.graph.shapes[tensor] != shape, self._count(tensor) != prod(shape)

    def _gradient_of(self, forward: Node, step: Step) -> Node:
        """Find the node of the backward pass that stands for a forward one, and has a tensor of the step's shape."""
        shape = step.written.shape if step.written else ()

        def misfit(node: Node) -> tuple[bool, tuple[bool, bool]]:
            closest = min(self._misfit(each.tensor, shape) for each in self._tensors_of(node))
            return not node.name.startswith(f"{forward.name}_backward"), closest

        return min(self._backward[forward.source, forward.scope], key=misfit, default=forward)
