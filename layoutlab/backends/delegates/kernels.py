"""A delegate as data: the ops that it takes, the order in which it runs each, and what its passes do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from layoutlab.graph import aten
from layoutlab.graph.aten import kernel_name
from layoutlab.graph.aten.record import Wants
from layoutlab.graph.call import Operand
from layoutlab.graph.ir import Node
from layoutlab.graph.typed import TypedGraph
from layoutlab.tensor.orders import Shape

FLOATS = frozenset(("float32", "float16"))
_RELAYS = aten.TRANSPOSES | aten.RESHAPES | aten.ALIASES | aten.CONVERSIONS | aten.names("squeeze unsqueeze")


@dataclass(frozen=True)
class Offered:
    """A node as a partitioner sees it. Where weights are `restored`, a view of one counts as stored too."""

    graph: TypedGraph
    node: Node
    restored: bool

    def get(self, name: str, default: Any = None) -> Any:
        value = self.node.invocation.arguments.get(name) if self.node.invocation else None
        return default if value is None else value

    def shape(self, slot: int = 0) -> Shape:
        return self.graph.types[self.node.operands[slot] or ""].shape or ()

    @property
    def rank(self) -> int:
        return len(self.shape())

    @property
    def result(self) -> Shape:
        return self.graph.types[self.node.results[0] or ""].shape or ()

    @property
    def most_axes(self) -> int:
        """The highest rank among its operands and results."""
        return max(len(self.graph.types[name].shape or ()) for name in self.node.operands + self.node.results if name)

    @property
    def operand_dtypes(self) -> set[str | None]:
        return {self.graph.types[name].dtype for name in self.node.operands if name}

    @property
    def dtype(self) -> str | None:
        return self.graph.types[self.node.results[0] or ""].dtype

    @property
    def uses_first_result_only(self) -> bool:
        return not any(
            self.graph.readers[name] or name in self.graph.returned for name in self.node.results[1:] if name
        )

    @property
    def is_static(self) -> bool:
        return all(isinstance(size, int) for size in (*self.shape(), *self.result))

    @property
    def axes(self) -> set[int]:
        given = self.get("dim")
        axes = given if isinstance(given, tuple) else [given]
        return {axis % max(self.rank, 1) for axis in axes if isinstance(axis, int)}

    def first_exceeds(self, count: int) -> bool:
        """Whether its result has more than `count` axes, and no node before it has handed it such a tensor."""
        made = (slot for slot, name in enumerate(self.node.operands) if name in self.graph.producers)
        return len(self.result) > count and all(len(self.shape(slot)) <= count for slot in made)

    def pair(self, name: str, default: Any = ()) -> tuple[Any, Any]:
        """An argument's values for the height and for the width."""
        values = self.get(name) or default
        return (values[0], values[-1]) if isinstance(values, tuple) else (values, values)

    def stores(self, *arguments: str) -> bool:
        """Whether each of these arguments that is given is a weight, or a weight that is only dequantised."""
        operands = [value for value in map(self.get, arguments) if isinstance(value, Operand)]
        return all(self._is_stored(self.node.operands[operand.index] or "") for operand in operands)

    def _is_stored(self, tensor: str) -> bool:
        while (maker := self.graph.producers.get(tensor)) is not None:
            kernel = kernel_name(maker)
            if kernel not in aten.QUANTISERS | aten.ALIASES and not (self.restored and kernel in _RELAYS):
                return False
            tensor = maker.operands[0] or ""
        return tensor in self.graph.program.weights


@dataclass(frozen=True)
class DelegateOp:
    """An op that a delegate has a kernel for. It takes a node only if that meets the condition `accepts`."""

    wants: Wants
    accepts: Callable[[Offered], bool] | None = None
    failure: Callable[[Offered], str | None] | None = None  # as `Delegate.failure`, for this op
    takes_scalars: bool = False  # it is lowered to an op with a constant of no axes


@dataclass(frozen=True)
class PassEffects:
    """What opt-in passes do before a program is partitioned. `removed` are the permutes that they take out."""

    removed: frozenset[str] = frozenset()
    drops_idle_expands: bool = False


@dataclass(frozen=True, eq=False)
class Delegate:
    """One of ExecuTorch's delegates. An op that it has no entry for is left to a portable kernel.

    One that `cancels_permutes` drops a permute and a conversion that undo each other. One that `leaves_expands` has no
    kernel for the `expand_copy` that a batched product is lowered with. `caveat` says how far its model can be trusted.
    """

    name: str
    title: str
    ops: Mapping[str, DelegateOp]
    caveat: str | None = None
    dtypes: frozenset[str] = FLOATS
    refuses: Callable[[Offered], bool] | None = None  # whether it leaves a node out, although it has the op
    failure: Callable[[Offered], str | None] | None = None  # how a node makes it fail, as a clause without a subject
    model_passes: Callable[[TypedGraph, tuple[str, ...]], PassEffects] | None = None
    cancels_permutes: bool = False
    fuses_permutes: bool = False  # a conversion beside a permute becomes part of that
    leaves_expands: bool = False
    converts_at_edges: bool = True  # and otherwise takes and gives an image in either format
