"""The catalogue, and finding its patterns in a graph."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial

from layoutlab.fixes.fix import Fix, FixKey, Pattern
from layoutlab.fixes.matching import Match, NoMatchError
from layoutlab.fixes.patterns import (
    broadcast_matmul,
    growing_cache,
    permuted_convolution,
    permuted_norm,
    repeated_heads,
    result_strides,
    signal_convolution,
    transposed_logits,
    written_attention,
)
from layoutlab.graph import aten
from layoutlab.graph.ir import Node, Region
from layoutlab.graph.memo import per_graph
from layoutlab.graph.typed import TypedGraph
from layoutlab.support.modelling import ask

# Of two that overlap and save as much, the earlier one is made.
PATTERNS: tuple[Pattern, ...] = (
    repeated_heads.SHARED,
    repeated_heads.SHARED_AND_TILED,
    written_attention.FUSED,
    repeated_heads.FOLDED,
    written_attention.WITH_ADDED_MASK,
    broadcast_matmul.PATTERN,
    permuted_convolution.PATTERN,
    signal_convolution.PATTERN,
    permuted_norm.PATTERN,
    transposed_logits.PATTERN,
    result_strides.PATTERN,
    growing_cache.PATTERN,
)
_LAST_OPS = frozenset().union(*(pattern.ends_in for pattern in PATTERNS))
_NO_GRAD_BLOCK = "wrap_with_set_grad_enabled"


@per_graph
def fixes_in(graph: TypedGraph) -> Mapping[FixKey, Fix]:
    """Every fix that a graph allows, and all advice, in the catalogue's order. Some may overlap.

    In a training step all are advice, since its backward pass would have to change too.
    """
    if graph.program.dialect != "aten":
        return {}
    found = [fix for region in _editable(graph.program.body) for fix in _fixes_in_region(graph, region)]
    return {fix.key: fix for pattern in PATTERNS for fix in found if fix.pattern is pattern}


def fixes_beside(graph: TypedGraph, pins: Collection[object]) -> list[Fix]:
    """The fixes that a plan can make, which are those that leave every pinned tensor in place."""
    fixes = (fix for fix in fixes_in(graph).values() if fix.value is not None)
    return [fix for fix in fixes if not any(key in pins for key in fix.inner_keys)]


def without_overlaps(fixes: Iterable[Fix]) -> list[Fix]:
    """Leave out each fix that replaces a node which an earlier one does."""
    taken, kept = set[Node](), []
    for fix in fixes:
        if taken.isdisjoint(fix.nodes):
            taken.update(fix.nodes)
            kept.append(fix)
    return kept


def _editable(region: Region) -> Iterator[Region]:
    yield region
    for node in region.nodes:
        if node.regions and aten.kernel_name(node) == _NO_GRAD_BLOCK:
            yield from _editable(node.regions[0])


def _fixes_in_region(graph: TypedGraph, region: Region) -> Iterator[Fix]:
    for place, last in enumerate(region.nodes):
        if (kernel := aten.kernel_name(last)) not in _LAST_OPS or last.is_backward or _may_write(last):
            continue
        for pattern in (each for each in PATTERNS if kernel in each.ends_in):
            fix = ask(partial(_fix_at, graph, pattern), last, last)
            if fix is not None and _is_self_contained(graph, fix.nodes, region, place):
                yield fix


def _fix_at(graph: TypedGraph, pattern: Pattern, last: Node) -> Fix | None:
    try:
        replacement = pattern.replace(match := Match(graph, last))
    except NoMatchError:
        return None
    replacement = None if graph.is_training else replacement
    return Fix(pattern, tuple(graph.in_order({node.name for node in match.nodes})), *(replacement or (None, {})))


def _is_self_contained(graph: TypedGraph, nodes: tuple[Node, ...], region: Region, place: int) -> bool:
    """Whether only the last node's result is used elsewhere, and nothing is overwritten while the nodes run.

    A replacement reads all its operands where the last node stood, so they must still have the same values there.
    """
    inner = [name for node in nodes[:-1] for name in node.results if name]
    readers = {node for name in inner for node in graph.readers[name] if not node.is_backward}
    if not graph.returned.isdisjoint(inner) or not readers.issubset(nodes):
        return False
    for node in map(region.nodes.__getitem__, range(place, -1, -1)):
        if _may_write(node) and not (node in nodes and node.operands[0] in inner and _only_computes(node)):
            return False
        if node is nodes[0]:
            return True
    return False  # the first node is outside this region


def _may_write(node: Node) -> bool:
    call = node.invocation
    return call is None or call.in_place or "out" in call.arguments or call.kernel not in aten.OPS or bool(node.regions)


def _only_computes(node: Node) -> bool:
    """Whether it is a step in place on attention's scores, which are a fresh tensor."""
    return aten.kernel_name(node) in ("mul", "div", "add", "masked_fill") and "out" not in node.attributes
