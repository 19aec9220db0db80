"""What becomes of each piece of a split."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from layoutlab.graph.ir import Node
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.tensor.sizes import Size
from layoutlab.tensor.strided import is_dense

PieceKind: TypeAlias = Literal["dense view", "strided view", "copy"]
NO_GAPS, GAPS = "it is one run of memory", "other pieces lie between its elements"


@dataclass(frozen=True)
class Piece:
    """One result of a split.

    `offset` is where it starts in the tensor that is split, in elements, whether or not it stays there.
    """

    at: str
    tensor: str
    kind: PieceKind
    offset: Size | None
    why: str


def split_axis(graph: TypedGraph, node: Node) -> int | None:
    """The axis along which a node splits; None if it is no split along one known axis."""
    axes = graph.axes[node.name]
    along = dict(axes.roles).get("along", ())
    is_split = axes.family == "split" and axes.reads[0] is not None and len(along) == 1
    return (axes.reads[0] or ()).index(along[0]) if is_split and graph.runs(node) else None


def replayed_pieces(graph: TypedGraph, strided: Mapping[str, StridedTensor]) -> Iterator[Piece]:
    for name, start in graph.starts.items():
        node = graph.producers[name]
        axis, whole, piece = split_axis(graph, node), strided.get(node.operands[0] or ""), strided.get(name)
        if axis is None or whole is None or piece is None:
            continue
        if piece.storage != whole.storage:
            offset = None if start is None else start * whole.strides[axis]
            yield Piece(node.name, name, "copy", offset, "this runtime writes each piece out")
        elif is_dense(piece):
            yield Piece(node.name, name, "dense view", piece.offset - whole.offset, NO_GAPS)
        else:
            yield Piece(node.name, name, "strided view", piece.offset - whole.offset, GAPS)
