"""The nodes on which the lowering for XNNPACK raises, or its runtime fails, where it should have left them out.

Each function gives a clause without a subject, or None. The ops' records refer to them by name.
"""

from layoutlab.backends.delegates.kernels import FLOATS, Offered
from layoutlab.backends.xnnpack import conditions
from layoutlab.graph import aten

_MOST_AXES = 6
_RAISES = "makes the lowering for XNNPACK raise, because"
_NO_STRIDE = f"{_RAISES} it has no stride. Pass stride=kernel_size"
_ONE_NUMBER = f"{_RAISES} a size of its window is a list of one number. Give the height and the width"
_NO_BATCH = f"{_RAISES} its operand has no batch axis. Add one with unsqueeze(0)"


def max_pool(node: Offered) -> str | None:
    if not node.get("stride"):
        return _NO_STRIDE
    if _has_one_number(node, "kernel_size", "stride"):
        return _ONE_NUMBER
    return _NO_BATCH if node.rank == 3 and conditions.leaves_no_gaps(node) else None


def average_pool(node: Offered) -> str | None:
    if _has_one_number(node, "kernel_size"):
        return _ONE_NUMBER
    if not conditions.ignores_padding(node):
        return None
    return _NO_STRIDE if not node.get("stride") else _NO_BATCH if node.rank == 3 else None


def maximum_along(node: Offered) -> str | None:
    if not conditions.reduces_an_image(node) or (node.get("keepdim") and node.get("dim") in (2, 3)):
        return None
    return f"{_RAISES} it takes max only with keepdim=True and dim 2 or 3. Use amax, which it leaves out"


def prelu(node: Offered) -> str | None:
    if node.rank == 4 or not conditions.stores_weights(node):
        return None
    return f"{_RAISES} its operand has {node.rank} axes and not 4. Reshape that to an image first"


def too_many_axes(node: Offered) -> str | None:
    """Check any node of a delegated op, for the first tensor of more axes than the runtime takes."""
    op = aten.OPS.get(aten.kernel_name(node.node))
    if op is None or op.xnnpack is None or node.dtype not in FLOATS or not node.first_exceeds(_MOST_AXES):
        return None
    return f"gives a tensor of {len(node.result)} axes, and XNNPACK fails to load one with more than {_MOST_AXES}"


def _has_one_number(node: Offered, *arguments: str) -> bool:
    return any(isinstance(value := node.get(name), tuple) and len(value) == 1 for name in arguments)
