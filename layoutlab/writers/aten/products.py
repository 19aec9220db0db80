"""Batched products and attention as plain `bmm`s, which are lowered without an `expand_copy`."""

from math import sqrt

from layoutlab.backends.delegates.kernels import Offered
from layoutlab.graph.aten import kernel_name
from layoutlab.graph.call import Operand
from layoutlab.tensor.sizes import product
from layoutlab.writers.aten.script import Values


def spelled_out(node: Offered, values: Values) -> str | None:
    """Write a product or an attention as `bmm`s, and return its result's name. None if the node stays as it is."""
    kernel, operands = kernel_name(node.node), [name or "" for name in node.node.operands]
    if kernel not in ("matmul", "scaled_dot_product_attention") or node.rank < 3:
        return None
    shapes = [node.shape(slot) for slot in range(len(operands))]
    if any(shape[:-2] != shapes[0][:-2] or not all(isinstance(size, int) for size in shape) for shape in shapes):
        return None
    if kernel != "matmul" and any(node.get(name) for name in ("attn_mask", "dropout_p", "is_causal")):
        return None
    plain = values.plain(operands[0])
    orders = [plain, plain] if kernel == "matmul" else [plain, (*plain[:-2], plain[-1], plain[-2]), plain]
    left, right, *rest = (_matrices(values, values.exactly(*each).name) for each in zip(operands, orders, strict=True))
    if kernel != "matmul":
        scale = node.get("scale", 1 / sqrt(int(str(shapes[0][-1]))))
        scaled = values.call("aten.mul.Tensor", [left], {"other": scale}, values.script.types[left].shape or ())
        scores = _multiplied(values, scaled, right)
        left = values.call("aten.softmax.int", [scores], {"dim": -1}, values.script.types[scores].shape or ())
        right = rest[0]
    return values.reshape(_multiplied(values, left, right), node.result)


def _matrices(values: Values, value: str) -> str:
    shape = values.script.types[value].shape or ()
    return values.reshape(value, (product(shape[:-2]), *shape[-2:]))


def _multiplied(values: Values, left: str, right: str) -> str:
    rows, columns = (values.script.types[value].shape or () for value in (left, right))
    return values.call("aten.bmm.default", [left, right], {"mat2": Operand(1)}, (*rows[:-1], columns[-1]))
