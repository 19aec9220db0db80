"""A pattern of the catalogue, and its fix at one place in a graph."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from layoutlab.fixes.expressions import Call
from layoutlab.fixes.matching import Match
from layoutlab.graph import aten
from layoutlab.graph.aten.record import Effect
from layoutlab.graph.ir import Node
from layoutlab.support.spans import Inline
from layoutlab.tensor.orders import DimOrder

SUMS_DIFFER = "Sums run in another order, so the last bits may differ."


class Replacement(NamedTuple):
    """What stands in for the nodes that a match took, and the orders in which it wants `weights` stored."""

    value: Call
    weights: Mapping[str, DimOrder] = {}


@dataclass(frozen=True)
class Pattern:
    """A way of writing a model that moves data needlessly, and what to write instead.

    `replace` is tried at each call of the ops `ends_in`, and raises `NoMatchError` unless its result is exact. For a
    pattern that is only advice it returns None. `remedy` is a clause, `before` and `after` are an example, and `caveat`
    has whole sentences. `in_transformers` is that library's own switch, as a clause.
    """

    name: str
    remedy: Inline
    before: str
    after: str
    ends_in: frozenset[str]
    replace: Callable[[Match], Replacement | None] = field(compare=False)
    caveat: str = ""
    in_transformers: Inline = ""


class FixKey(NamedTuple):
    """How a request names a fix: by its pattern, and the last node that it replaces."""

    pattern: str
    node: str


@dataclass(frozen=True, eq=False)
class Fix:
    """A pattern at one place. `value` gives the result of the last of its `nodes`, and the others are not run.

    Without a `value` it is only advice, and no plan makes it.
    """

    pattern: Pattern
    nodes: tuple[Node, ...]
    value: Call | None
    weights: Mapping[str, DimOrder] = field(default_factory=dict)

    @property
    def node(self) -> Node:
        return self.nodes[-1]

    @property
    def key(self) -> FixKey:
        return FixKey(self.pattern.name, self.node.name)

    @property
    def line(self) -> tuple[str, str, str | None]:
        """What the same edit in equal blocks of a model has in common."""
        return self.pattern.name, self.node.source or "", self.node.library_line

    @property
    def saves_traffic(self) -> bool:
        """Whether it does without a `repeat` or a `cat`, whose bytes are in no plan's total."""
        return any(
            each in aten.CATS or aten.effect_of(each) is Effect.REPEAT for each in map(aten.kernel_name, self.nodes)
        )

    @property
    def inner_keys(self) -> list[str | tuple[str, int]]:
        """The tensors and operands that no longer exist once it is made, as pins name them."""
        results = [name for node in self.nodes[:-1] for name in node.results if name]
        return [*results, *((node.name, slot) for node in self.nodes for slot in range(len(node.operands)))]
