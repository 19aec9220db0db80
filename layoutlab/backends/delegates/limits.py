"""What the delegates other than XNNPACK refuse or fail on, beyond the ops that they lack, read from their sources."""

from layoutlab.backends.delegates.kernels import Offered
from layoutlab.graph import aten
from layoutlab.graph.aten import kernel_name
from layoutlab.graph.aten.record import Effect
from layoutlab.graph.ir import Node
from layoutlab.graph.typed import TypedGraph

_ARM_AXES, _VULKAN_AXES, _CORE_ML_AXES = 6, 4, 5


def arm_refuses(node: Offered) -> bool:
    return node.most_axes > _ARM_AXES


def vulkan_refuses(node: Offered) -> bool:
    """Whether it has more axes than a texture. Only views, reductions and binary ops also work on buffers."""
    is_view = aten.effect_of(kernel_name(node.node)) in (Effect.VIEW, Effect.VIEW_OR_COPY, Effect.COPY)
    is_binary = node.get("other", node.get("exponent")) is not None
    works_on_buffers = is_view or is_binary or node.graph.axes[node.node.name].family == "reduction"
    return node.most_axes > _VULKAN_AXES and not works_on_buffers


def core_ml_refuses(node: Offered) -> bool:
    finds_flat_index = kernel_name(node.node) in ("argmax", "argmin") and not node.axes
    return finds_flat_index or node.get("alpha", 1) != 1


def core_ml_failure(node: Offered) -> str | None:
    """Why Core ML's converter raises at this node: it is the first to make a tensor of too many axes."""
    if not node.first_exceeds(_CORE_ML_AXES) or _is_regrouped(node.graph, node.node):
        return None
    return (
        f"gives a tensor of {len(node.result)} axes, and Core ML's converter raises on a rank above {_CORE_ML_AXES}. "
        "Merge axes that stay together, so that no tensor has more"
    )


def _is_regrouped(graph: TypedGraph, node: Node) -> bool:
    """Whether it is a reshape that is only transposed and reshaped to few axes, which the converter does in steps."""
    if kernel_name(node) not in aten.RESHAPES:
        return False
    while _rank(graph, name := node.results[0] or "") > _CORE_ML_AXES:
        if name in graph.returned or len(graph.readers[name]) != 1:
            return False
        (node,) = graph.readers[name]
        if graph.axes[node.name].family not in ("reshape", "transpose"):
            return False
    return True


def _rank(graph: TypedGraph, tensor: str | None) -> int:
    return len(graph.types[tensor].shape or ()) if tensor else 0
