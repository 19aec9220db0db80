"""Modules that run one fused kernel in eager inference, where export shows the calls of their slow path."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from layoutlab.graph.ir import Node
from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph

_ATTENTION = "torch.nn.modules.activation.MultiheadAttention"
_DOUBT = (
    "from here on, export spells out nn.MultiheadAttention call by call. In eval mode and without gradients "
    "the module itself may run one fused kernel instead, whose copies and strides are not these"
)


@per_graph
def fast_path_doubts(graph: TypedGraph) -> Mapping[str, str]:
    """A doubt for each call of such a module, by the node where it starts."""
    calls = (list(nodes) for module, nodes in groupby(graph.nodes.values(), _attention_module) if module is not None)
    return {start.name: _DOUBT for nodes in calls for start in _fusable_starts(graph, nodes)}


def _attention_module(node: Node) -> tuple[str, ...] | None:
    return node.scope if node.invocation and node.invocation.module_types[-1:] == (_ATTENTION,) else None


def _fusable_starts(graph: TypedGraph, nodes: Sequence[Node]) -> Iterator[Node]:
    """The first nodes of self-attention with `batch_first`, a bias and an even number of heads."""
    kernels = [node.invocation.kernel if node.invocation else "" for node in nodes]
    for index, node in enumerate(nodes):
        if kernels[index : index + 3] != ["transpose", "linear", "unflatten"] or "view" not in kernels[index:]:
            continue
        projection, split, by_head = nodes[index + 1], nodes[index + 2], nodes[kernels.index("view", index)]
        match [graph.shapes[name] for each in (split, by_head) for name in each.results if name]:
            case [[*_, 3, int(width)], [*_, int(head_width)]] if head_width and width // head_width % 2 == 0:
                if len(projection.operands) == 3:
                    yield node
