"""A model of ExecuTorch's opt-in passes: which of a program's permutes and expands they take out."""

from collections.abc import Iterator

from layoutlab.backends.delegates.kernels import PassEffects
from layoutlab.backends.xnnpack.passes import FOR_EXPANDS, FOR_PERMUTES
from layoutlab.graph import aten
from layoutlab.graph.aten import kernel_name
from layoutlab.graph.ir import Node
from layoutlab.graph.typed import TypedGraph
from layoutlab.tensor.orders import DimOrder, row_major


def effects_of(graph: TypedGraph, passes: tuple[str, ...]) -> PassEffects:
    """What these passes do when they run in this order. Permutes that they move across a squeeze are not found."""
    permutes = _Permutes(graph)
    steps = dict(zip(FOR_PERMUTES, (permutes.fuse_chains, permutes.cancel_around_elementwise), strict=True))
    for name in passes:
        if name in steps:
            steps[name]()
    return PassEffects(permutes.removed(), drops_idle_expands=not set(FOR_EXPANDS).isdisjoint(passes))


class _Permutes:
    """A program's edges and permutes, as the passes change them."""

    def __init__(self, graph: TypedGraph) -> None:
        self._graph = graph
        self._reads = {name: list(filter(None, node.reads)) for name, node in graph.nodes.items()}
        self._skipped: dict[str, str] = {}  # for the result of a permute that was taken out, what is read instead
        self._orders = {
            name: tuple((axes.reads[0] or ()).index(label) for label in axes.writes[0] or ())
            for name, node in graph.nodes.items()
            if kernel_name(node) in aten.TRANSPOSES and (axes := graph.axes[name]).family == "transpose"
        }

    def fuse_chains(self) -> None:
        """Make one permute, or none, of each that reads another."""
        for name, order in self._orders.items():
            (operand,) = self._operands(name)
            if (parent := self._maker(operand)) in self._orders:
                self._reads[name] = self._operands(parent)
                self._orders[name] = tuple(self._orders[parent][axis] for axis in order)
                if self._orders[name] == row_major(len(order)):
                    self._skip(name)

    def cancel_around_elementwise(self) -> None:
        """Take out the permutes around each group of elementwise ops that they enclose, if they undo each other."""
        readers, seen = self._readers(), set[str]()
        groups = []
        for name in self._graph.nodes:
            if name not in seen and name in readers and self._takes_any_order(name):
                group = self._group_of(name, readers)
                seen |= group
                groups.append((group, self._exits(group, readers)))
        for group, exits in groups:
            entries = [self._maker(tensor) for name in group for tensor in self._inputs(name, group)]
            if exits and entries and all(name in self._orders for name in (*entries, *exits)):
                self._cancel(group, entries, exits)

    def removed(self) -> frozenset[str]:
        return frozenset(self._orders.keys() - self._readers().keys())

    def _cancel(self, group: set[str], entries: list[str], exits: list[str]) -> None:
        order = self._orders[entries[0]]
        inverse: DimOrder = tuple(order.index(axis) for axis in range(len(order)))
        if {self._orders[name] for name in entries} == {order} and {self._orders[name] for name in exits} == {inverse}:
            for name in group:
                makers = [(tensor, self._maker(tensor)) for tensor in self._operands(name)]
                self._reads[name] = [self._operands(by)[0] if by in entries else tensor for tensor, by in makers]
            for name in exits:
                self._skip(name)

    def _group_of(self, start: str, readers: dict[str, list[str]]) -> set[str]:
        group, waiting = {start}, [start]
        while waiting:
            name = waiting.pop()
            for other in (*readers[name], *map(self._maker, self._operands(name))):
                if other not in group and other in readers and self._takes_any_order(other):
                    group.add(other)
                    waiting.append(other)
        return group

    def _exits(self, group: set[str], readers: dict[str, list[str]]) -> list[str]:
        return [reader for name in group for reader in readers[name] if reader not in group]

    def _inputs(self, name: str, group: set[str]) -> Iterator[str]:
        """The operands that come from outside the group, without weights."""
        weights = self._graph.program.weights
        return (each for each in self._operands(name) if self._maker(each) not in group and each not in weights)

    def _takes_any_order(self, name: str) -> bool:
        node: Node = self._graph.nodes[name]
        kernel, arguments = kernel_name(node), node.invocation.arguments if node.invocation else {}
        if kernel in ("mean", "sum"):
            return bool(arguments.get("keepdim"))
        is_per_tensor = kernel in aten.QUANTISERS and kernel.endswith("_per_tensor")
        return is_per_tensor or kernel in aten.ELEMENTWISE or kernel in aten.CATS or kernel in ("slice", "narrow")

    def _readers(self) -> dict[str, list[str]]:
        """The readers of each node that an output depends on. The empty name stands for the outputs."""
        readers = {self._maker(self._resolved(tensor)): [""] for tensor in self._graph.outputs}
        for name in reversed(list(self._graph.nodes)):
            for tensor in self._operands(name) if name in readers else ():
                readers.setdefault(self._maker(tensor), []).append(name)
        readers.pop("", None)
        return readers

    def _skip(self, name: str) -> None:
        self._skipped[self._graph.nodes[name].results[0] or ""] = self._operands(name)[0]

    def _operands(self, name: str) -> list[str]:
        return [self._resolved(tensor) for tensor in self._reads[name]]

    def _resolved(self, tensor: str) -> str:
        while tensor in self._skipped:
            tensor = self._skipped[tensor]
        return tensor

    def _maker(self, tensor: str) -> str:
        """The node that makes a tensor; empty for an input or a weight."""
        return self._graph.producers[tensor].name if tensor in self._graph.producers else ""
