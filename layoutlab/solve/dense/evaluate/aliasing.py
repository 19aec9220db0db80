"""Whose memory each tensor lies in under a dense plan, and where: which pieces of a split are views, and which not."""

from dataclasses import dataclass, field, replace

from layoutlab.graph.ir import Node, Region
from layoutlab.graph.rules.control import call_function
from layoutlab.graph.signature import CONTROL, OPAQUE, VIEW_FAMILIES
from layoutlab.plan.result import Result
from layoutlab.plan.splits import GAPS, NO_GAPS, Piece, PieceKind, split_axis
from layoutlab.tensor.orders import DimOrder, Shape
from layoutlab.tensor.sizes import Size, maximum
from layoutlab.tensor.tiles import tiling_of

_NEED_DENSE = (*VIEW_FAMILIES, CONTROL, OPAQUE)


@dataclass(frozen=True)
class Placement:
    """Where a tensor lies.

    `offset` counts elements from the start of `storage`, which starts a buffer of its own if it `is_allocated`.
    `strides` are given only for a piece, which keeps those of the tensor that it is cut from.
    """

    storage: str
    offset: Size | None = 0
    is_allocated: bool = True
    strides: tuple[Size, ...] | None = None


def symbolic_strides(shape: Shape, order: DimOrder) -> tuple[Size, ...]:
    strides: list[Size] = [1] * len(shape)
    for outer, inner in zip(order[-2::-1], order[::-1], strict=False):
        strides[outer] = strides[inner] * maximum(shape[inner], 1)
    return tuple(strides)


@dataclass
class Placer:
    """A plan's placements, which hold for every size. `written` is each tensor as its producer leaves it."""

    result: Result
    written: dict[str, Placement] = field(default_factory=dict)
    pieces: dict[str, Piece] = field(default_factory=dict)

    def __post_init__(self) -> None:
        graph = self._graph = self.result.graph
        self._moving = {copy.at for copy in self.result.copies if copy.where == "in"}
        self._dense_readers = {
            name: node
            for node in graph.nodes.values()
            if graph.axes[node.name].family in _NEED_DENSE and graph.runs(node)
            for name, labels in zip(node.reads, graph.axes[node.name].reads, strict=True)
            if name is not None and labels is not None
        }
        self.written.update({name: Placement(name, is_allocated=False) for name in graph.inputs})
        self._walk(graph.program.body)

    def placement(self, tensor: str) -> Placement:
        return self._in_order(tensor, self.result.assignment.layouts.get(tensor))

    def strides(self, tensor: str) -> tuple[Size, ...] | None:
        return self._strides(tensor, self.result.assignment.layouts.get(tensor))

    def _strides(self, tensor: str, order: DimOrder | None) -> tuple[Size, ...] | None:
        shape = self._graph.types[tensor].shape
        if shape is None or order is None or tiling_of(whole := self.result.full_order(tensor, order)).cuts_axes:
            return None
        return self._in_order(tensor, order).strides or symbolic_strides(shape, whole)

    def _in_order(self, tensor: str, order: DimOrder | None) -> Placement:
        written, layout = self.result.assignment.written.get(tensor), self.result.assignment.layouts.get(tensor)
        is_available = order == written and (order == layout or tensor not in self.result.pins)
        is_copied = tensor in self._graph.copyable and not is_available
        return Placement(tensor) if is_copied else self.written.get(tensor, Placement(tensor))

    def _order_read(self, node: Node, slot: int) -> DimOrder | None:
        return self.result.assignment.reads.get(
            (node.name, slot), self.result.assignment.layouts.get(node.reads[slot] or "")
        )

    def _pass_through(self, node: Node, slot: int, name: str | None) -> None:
        operand = node.reads[slot]
        if name is not None and operand is not None and not self._graph.types[name].constant:
            found = replace(self._in_order(operand, self._order_read(node, slot)), strides=None)
            self.written[name] = Placement(name) if self._graph.types[operand].constant else found

    def _walk(self, region: Region) -> None:
        for node in region.nodes:
            family = self._graph.axes[node.name].family
            if node.regions or family == OPAQUE:
                self.written.update({name: Placement(name, is_allocated=False) for name in node.writes if name})
                self._walk_regions(node)
            elif family in VIEW_FAMILIES and node.name not in self._moving:
                self._pass_through(node, 0, node.results[0])
            elif (axis := split_axis(self._graph, node)) is not None:
                self._split(node, axis)

    def _walk_regions(self, node: Node) -> None:
        is_call = node.rule is call_function and node.name not in self._graph.failing and None not in node.operands
        for region in node.regions:
            for slot, name in enumerate(region.parameters if is_call else ()):
                self._pass_through(node, slot, name)
            self._walk(region)
        for slot, result in enumerate(node.results if is_call else (), len(node.operands)):
            self._pass_through(node, slot, result)

    def _split(self, node: Node, axis: int) -> None:
        operand, order = node.operands[0] or "", self._order_read(node, 0)
        whole, strides = self._in_order(operand, order), self._strides(operand, order)
        for name in filter(None, node.results):
            start = self._graph.starts.get(name)
            offset = None if start is None or strides is None else start * strides[axis]
            kind, why = self._kind(node, name, strides)
            self.pieces[name] = Piece(node.name, name, kind, offset, why)
            if kind != "copy":
                inside = None if offset is None or whole.offset is None else whole.offset + offset
                self.written[name] = replace(whole, offset=inside, strides=strides)

    def _kind(self, node: Node, name: str, strides: tuple[Size, ...] | None) -> tuple[PieceKind, str]:
        target, order = self.result.target, self.result.assignment.written.get(name)
        own = self._strides(name, order)
        if strides is None or own is None or order is None:
            return "copy", "tiles or blocks leave it no strides"
        if tuple(axis for axis in self._order_read(node, 0) or () if axis in order) != tuple(order):
            return "copy", "it is written in another order than its operand has"
        has_no_gaps = all(own[axis] == strides[axis] for axis in order)
        lies = NO_GAPS if has_no_gaps else GAPS
        if target.views == "none" or (target.views == "dense" and not has_no_gaps):
            takes = "no views" if target.views == "none" else "only views without gaps"
            return "copy", f"{lies}, and the kernels of {target.name} take {takes}"
        if not has_no_gaps and name in self._dense_readers:
            return "copy", f"{lies}, and {self._dense_readers[name]} needs a tensor without gaps"
        return ("dense view" if has_no_gaps else "strided view"), lies
