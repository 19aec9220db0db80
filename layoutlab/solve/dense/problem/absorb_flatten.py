"""Letting a dense layer's weight absorb the flatten before it.

If only products with a stored matrix read a flattened axis, the order of the merged axes can be undone by reordering
that matrix's rows. The flatten is then a kernel that takes those axes in any order, as long as they lie together.
"""

from dataclasses import replace

from layoutlab.graph.ir import Node
from layoutlab.graph.memo import per_graph
from layoutlab.graph.rules.products import Gemm, MatMul
from layoutlab.graph.signature import ABSORBED, Axes
from layoutlab.graph.typed import TypedGraph

_LONGEST_CHAIN = 8


@per_graph
def with_flattens_absorbed(graph: TypedGraph) -> TypedGraph:
    found = {
        name: axes
        for name, node in graph.nodes.items()
        if (axes := _absorbed(graph, node)) and _feeds_dense_layers(graph, node.results[0] or "", _LONGEST_CHAIN)
    }
    return replace(graph, axes={**graph.axes, **found}, base=graph.unplanned) if found else graph


def _absorbed(graph: TypedGraph, node: Node) -> Axes | None:
    """The axes of a reshape as a kernel that takes the merged ones in any order.

    None unless it does nothing but merge axes of fixed sizes into its last one.
    """
    axes = graph.axes[node.name]
    before, after = (axes.reads[0], axes.writes[0]) if axes.family == "reshape" else (None, None)
    if not before or not after or before.count(after[-1]) < 2 or len(set(after)) < len(after):
        return None
    shape = graph.types[node.operands[0] or ""].shape or ()
    merged = {axis: f"merged{axis}" for axis, label in enumerate(before) if label == after[-1]}
    labels = tuple(merged.get(axis, label) for axis, label in enumerate(before))
    if len(set(labels)) < len(labels) or not all(isinstance(shape[axis], int) for axis in merged):
        return None
    return Axes(ABSORBED, (labels, *axes.reads[1:]), axes.writes, (("contracted", (*merged.values(), after[-1])),))


def _feeds_dense_layers(graph: TypedGraph, tensor: str, most: int) -> bool:
    def is_dense(node: Node) -> bool:
        rule, others = node.rule, [graph.types[name] for name in node.operands[1:] if name]
        if node.operands[:1] != (tensor,) or not all(other.constant for other in others):
            return False
        if isinstance(rule, MatMul | Gemm):
            is_plain = (rule.left, rule.right) == (0, 1) and not getattr(rule, "transpose_left", False)
            return is_plain and len(others[0].shape or ()) == 2
        is_unary = graph.axes[node.name].family == "elementwise" and all(other.shape == () for other in others)
        results = [name for name in node.results if name and (name == node.results[0] or graph.readers[name])]
        return is_unary and most > 0 and all(_feeds_dense_layers(graph, name, most - 1) for name in results)

    return tensor not in graph.outputs and bool(graph.readers[tensor]) and all(map(is_dense, graph.readers[tensor]))
