"""What keeps a program's permutes from being moved."""

from collections.abc import Iterable

from layoutlab.graph import aten
from layoutlab.graph.aten import kernel_name
from layoutlab.graph.aten.record import Effect
from layoutlab.graph.ir import Node
from layoutlab.graph.signature import VIEW_FAMILIES
from layoutlab.graph.typed import TypedGraph
from layoutlab.solve import reads_storage, written_slots
from layoutlab.tensor.sizes import Formula

_HAS_PLAIN_FORM = {name for name in aten.ELEMENTWISE if not name.startswith(("__", "pow", "float_power"))}
_HAS_PLAIN_FORM |= {"masked_fill", "dropout"}
_MAY_ALIAS = aten.ALIASES | aten.SPLITS | aten.DROPOUTS | aten.CONVERSIONS | aten.CATS
_MAY_ALIAS |= aten.names("slice narrow select unbind expand expand_as broadcast_to unfold diagonal view einsum")
_VIEWS = (Effect.VIEW, Effect.VIEW_OR_COPY)


def obstacle(graph: TypedGraph) -> str | None:
    """Why the program's permutes cannot be moved, as a clause; None if they can."""
    if not graph.nodes:
        return "it has no nodes"
    if _symbols(graph, graph.types) - _symbols(graph, graph.inputs):
        return "some of its sizes depend on the data"
    for node in graph.nodes.values():
        if node.regions:
            return f"{node} has a subgraph"
        if reads_storage(node):
            return f"{node} reads its operand by its strides"
        is_writing = written_slots(node) or (node.invocation is not None and node.invocation.in_place)
        if is_writing and not _writes_unseen(graph, node):
            return f"{node} writes to memory that something else reads"
    return None


def _symbols(graph: TypedGraph, tensors: Iterable[str]) -> set[str]:
    sizes = {size for name in tensors for size in graph.types[name].shape or () if isinstance(size, Formula)}
    return {atom.text for size in sizes for atom in size.atoms if atom.op == "symbol"}


def _writes_unseen(graph: TypedGraph, node: Node) -> bool:
    """Whether it could as well make a new tensor: it overwrites a fresh one that nothing else reads."""
    tensor = node.operands[0] or ""
    maker, dtypes = graph.producers.get(tensor), {graph.types[name or ""].dtype for name in node.operands} - {"bool"}
    if (
        kernel_name(node) not in _HAS_PLAIN_FORM
        or not (node.invocation and node.invocation.in_place)
        or len(dtypes) > 1
    ):
        return False
    if maker is None or len(graph.readers[tensor]) > 1 or tensor in graph.outputs or maker.name in graph.unmodelled:
        return False
    may_alias = kernel_name(maker) in _MAY_ALIAS or aten.effect_of(kernel_name(maker)) in _VIEWS
    return graph.axes[maker.name].family not in VIEW_FAMILIES and not may_alias
