"""Looking back from one node through those that feed it."""

from typing import Any

from layoutlab.fixes.expressions import Read, Shape
from layoutlab.graph import aten
from layoutlab.graph.call import Operand
from layoutlab.graph.ir import Node
from layoutlab.graph.typed import TypedGraph
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.sizes import Size
from layoutlab.tensor.types import UNNAMED

_SAME_VALUES = aten.names("contiguous clone alias")
_PERMUTES = aten.TRANSPOSES - aten.names("mH adjoint matrix_H")  # those also conjugate
_CASTS = aten.names("to _to type_as")


class NoMatchError(Exception):
    """The nodes are not what a pattern needs."""


def require(condition: object) -> None:
    if not condition:
        raise NoMatchError


def argument(node: Node, name: str, default: Any = None) -> Any:
    value = node.invocation.arguments.get(name) if node.invocation else None
    return default if value is None else value


class Match:
    """One attempt at a pattern that ends in `last`. `nodes` are those that it has taken, which its fix replaces."""

    def __init__(self, graph: TypedGraph, last: Node) -> None:
        self.graph, self.last, self.nodes = graph, last, [last]
        require(last.results and self._is_understood(last))
        self.result = self._read(last, 0, last.results[0])

    def _is_understood(self, node: Node) -> bool:
        return node.rule is not None and node.name not in self.graph.failing

    def operand(self, node: Node, name: str | int = 0) -> Read:
        """An operand, by its slot or by its argument's name."""
        given = Operand(name) if isinstance(name, int) else argument(node, name)
        require(isinstance(given, Operand) and given.index < len(node.operands))
        return self._read(node, given.index, node.operands[given.index])

    def optional(self, node: Node, name: str) -> Read | None:
        return None if argument(node, name) is None else self.operand(node, name)

    def _read(self, node: Node, slot: int, tensor: str | None) -> Read:
        shape: Shape | None = self.graph.shapes[tensor] if tensor else None
        if tensor is None or shape is None or 0 in shape or tensor not in self.graph.program.declared:
            raise NoMatchError
        return Read(node.name, slot, tensor, shape)

    def sizes(self, read: Read) -> tuple[Size, ...]:
        """A tensor's shape as the program states it. A fix must hold for all its sizes, not only the example's."""
        sizes = self.graph.program.declared[read.tensor].shape or ()
        require(UNNAMED not in sizes)  # two of those need not be equal
        return sizes

    def dtype(self, read: Read) -> str | None:
        return self.graph.types[read.tensor].dtype

    def maker(self, read: Read) -> Node | None:
        return self.graph.producers.get(read.tensor)

    def kernel(self, read: Read) -> str:
        """The op that makes a tensor; empty for an input or a weight."""
        maker = self.maker(read)
        return aten.kernel_name(maker) if maker else ""

    def take(self, read: Read, *kernels: str) -> Node:
        """Take the node that makes a tensor, which must be one of these ops."""
        maker = self.maker(read)
        if maker is None or not self._is_understood(maker) or (kernels and aten.kernel_name(maker) not in kernels):
            raise NoMatchError
        self.nodes.append(maker)
        return maker

    def before_copies(self, read: Read) -> Read:
        """Take the nodes that hand a tensor on with the same values, and give what the first of them reads."""
        while (maker := self.maker(read)) and self._keeps_values(maker, read):
            read = self.operand(self.take(read))
        return read

    def before_cast(self, read: Read) -> Read:
        read = self.before_copies(read)
        return self.before_copies(self.operand(self.take(read))) if self.kernel(read) in _CASTS else read

    def _keeps_values(self, node: Node, result: Read) -> bool:
        kernel = aten.kernel_name(node)
        if kernel == "dropout":
            return argument(node, "p") == 0 or argument(node, "train") is False
        if kernel in _CASTS:
            return self.dtype(self.operand(node)) == self.dtype(result) and "transfer" not in node.attributes
        return kernel in _SAME_VALUES or (kernel == "slice" and self.sizes(self.operand(node)) == self.sizes(result))

    def permutation(self, node: Node | None) -> DimOrder | None:
        """The operand's axis for each axis of the result, if the node is a transpose."""
        if node is None or aten.kernel_name(node) not in _PERMUTES or node.name in self.graph.unmodelled:
            return None
        reads, writes = self.graph.axes[node.name].reads[0] or (), self.graph.axes[node.name].writes[0] or ()
        return tuple(map(reads.index, writes)) if len(set(reads) & set(writes)) == len(reads) else None

    def before_permutation(self, read: Read) -> tuple[Read, DimOrder]:
        """Take the transpose that makes a tensor, with any copies after it, and give its operand and its axes."""
        read = self.before_copies(read)
        if (order := self.permutation(self.maker(read))) is None:
            raise NoMatchError
        return self.operand(self.take(read)), order

    def between_permutations(self, *kernels: str) -> tuple[Node, Read, DimOrder]:
        """Take a call whose operand is permuted, and whose result the last node permutes back.

        Gives that call, what the first permutation reads, and its axes.
        """
        back = self.permutation(self.last) or ()
        inner = self.take(self.before_copies(self.operand(self.last)), *kernels)
        source, order = self.before_permutation(self.operand(inner))
        require(len(back) == len(order) and [order[axis] for axis in back] == sorted(order))
        require(self.dtype(source) == self.dtype(self.result))
        return inner, source, order
