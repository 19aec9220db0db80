"""A target: what each kind of kernel of one runtime accepts and returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from layoutlab.graph.ir import Node
from layoutlab.graph.signature import ABSORBED, CONTROL, OPAQUE, VIEW_FAMILIES
from layoutlab.graph.typed import TypedGraph
from layoutlab.targets.patterns import ANY, FILE_ORDER, ROW_MAJOR, Pattern, parse_pattern
from layoutlab.targets.tiling import NO_TILES, Tiler


@dataclass(frozen=True)
class Demand:
    """What a kind of kernel asks of its tensors.

    Either all of them share one order that fits `shared`, or each fits its own pattern by itself.
    """

    why: str
    shared: Pattern | None = None
    operands: Pattern = FILE_ORDER
    results: Pattern = FILE_ORDER
    roles_by_position: bool = False  # the result's axes count as N, C and the spatial ones, whatever the op
    blocks: tuple[str, ...] = ()  # the roles whose axes it wants in blocks, outermost first
    keeps_blocks: bool = False
    configurable: bool = False  # it takes whatever is pinned
    fuses_copies: bool = False  # it reorders its operands as it reads them, so they have no say
    spreads_back: bool = False  # `propagate` offers its result's order to its operands, although any would do

    @property
    def passes_orders(self) -> bool:
        return self.shared is not None and any(self.shared.alternatives)


_VIEW = Demand("a view is free only where the addresses agree", ANY, keeps_blocks=True)
_CONTROL = Demand(
    "a value keeps one layout across a branch, loop or call", parse_pattern("outermost ..."), keeps_blocks=True
)
_ABSORBED = Demand(
    "the dense weight after it takes the merged axes in any order, if they lie together",
    parse_pattern("... {contracted} ..."),
)
_FUSION = Demand("a fusion is compiled for the layouts that the file gives it")
_CONSTRAINED = Demand("the file states the layouts that this op takes and gives")
_NEEDED_COPY = Demand(
    "this copy is made anyway, and can write any order", None, ANY, ANY, keeps_blocks=True, fuses_copies=True
)
_UNMODELLED = Demand("its layout rules are not known, so it is taken to need what it has today")
_UNLISTED = Demand("the target knows this op in the file's order only")


@dataclass(frozen=True, eq=False)
class Target:
    """A runtime's demands. Two with one name and one `text` are equal, wherever they were read from.

    A target that is replayed has none: its back end models the kernels.
    """

    name: str
    description: str
    by_family: Mapping[str, Demand] = field(default_factory=dict)
    by_op: Mapping[str, Demand] = field(default_factory=dict)
    inputs: Pattern = ROW_MAJOR
    outputs: Pattern = ROW_MAJOR
    block_size: int = 16
    tiler: Tiler = NO_TILES
    views: str = "none"  # which pieces of a split its kernels read in place: `none`, `dense` or `strided`
    text: str = ""  # the TOML that it was read from
    path: Path | None = None  # that TOML's file

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Target) and (self.name, self.text) == (other.name, other.text)

    def __hash__(self) -> int:
        return hash((self.name, self.text))

    def demand(self, graph: TypedGraph, node: Node) -> Demand:
        """The most specific entry: the file's own op, then the family, then the family's parent."""
        family = graph.axes[node.name].family
        if node.is_fusion:
            return _FUSION
        if node.operand_orders:
            return _CONSTRAINED
        if node.needed_because and node.needed_order is None:
            return _NEEDED_COPY
        if family in VIEW_FAMILIES or family == ABSORBED:
            return _ABSORBED if family == ABSORBED else _VIEW
        if family in (CONTROL, OPAQUE):
            return _CONTROL if family == CONTROL else _UNMODELLED
        own = self.by_op.get(node.op) or self.by_op.get(node.invocation.kernel if node.invocation else node.op)
        return own or self.by_family.get(family) or self.by_family.get(family.partition(".")[0]) or _UNLISTED

    @property
    def demands(self) -> tuple[Demand, ...]:
        return *self.by_family.values(), *self.by_op.values()
