"""The copies of attention that a delegate has no kernel for: it is decomposed before it is partitioned."""

from dataclasses import replace

from layoutlab.graph.ir import Node
from layoutlab.plan.reasons import Cause, mention
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.state import ReplayState
from layoutlab.support.spans import Text
from layoutlab.tensor.orders import row_major, strides_of


def add_attention_copies(state: ReplayState, outside: ReplayState, node: Node, has_expands: bool) -> None:
    """Add the copies of the decomposed node to `state`. `outside` has its tensors as portable kernels hold them."""
    query, key, value = (outside.strided_tensors[name or ""] for name in node.operands[:3])
    result, shape = outside.strided_tensors[node.results[0] or ""], (*query.shape[:-1], key.shape[-2])
    scores = replace(result, shape=shape, strides=strides_of(row_major(len(shape)), shape))

    def add(tensor: StridedTensor, why: str) -> None:
        state.add_copy(
            node, "inside", tensor, tensor, Cause(Text(mention(node), f" is decomposed, and {why}"), node.name)
        )

    add(key, "transposes its keys")
    for tensor in (query, key, scores, value) if has_expands else ():
        add(tensor, "each operand of its products goes through an expand_copy")
    if len(query.shape) == 4 and query.shape[::3] == value.shape[::3]:
        for way in ("out of", "back into"):
            add(result, f"turns its result {way} its order, as the fused kernel that it was traced with would")
