"""A replayed plan as a list of changes to the model. Whatever writes, applies or describes a plan reads this list."""

from dataclasses import dataclass
from typing import TypeAlias

from layoutlab.fixes.fix import Fix
from layoutlab.graph.ir import Node
from layoutlab.plan.pins import PinKey, pinned_tensor
from layoutlab.plan.result import Result
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.tensor.orders import DimOrder, essential, order_of
from layoutlab.tensor.sizes import evaluate


@dataclass(frozen=True)
class StoreWeight:
    """Keep a weight in this dim order. An edit `is_chosen` if the strategy made it, and not a pin of the user's."""

    tensor: str
    order: DimOrder
    is_chosen: bool


@dataclass(frozen=True)
class FeedInput:
    """Have the caller give an input in this dim order."""

    tensor: str
    order: DimOrder
    is_chosen: bool


@dataclass(frozen=True)
class ConvertTensor:
    """Convert the result of `node`, or with a `slot` the operand that it reads there.

    Edits with one `made_for` share one conversion. Unless it `copies`, it only sets the strides of axes of size 1.
    """

    tensor: str
    order: DimOrder
    is_chosen: bool
    node: Node
    slot: int | None
    copies: bool
    made_for: PinKey

    @property
    def key(self) -> PinKey:
        return self.tensor if self.slot is None else (self.node.name, self.slot)


@dataclass(frozen=True)
class RemoveCall:
    """Leave out a call that does nothing but copy its operand."""

    node: Node
    is_chosen: bool = True


@dataclass(frozen=True)
class MakeFix:
    """Replace some calls as a fix from the catalogue says."""

    fix: Fix
    is_chosen: bool = True


ModelEdit: TypeAlias = StoreWeight | FeedInput | MakeFix | ConvertTensor | RemoveCall


def restrided_results(result: Result) -> list[StridedTensor]:
    """The model's results that lie otherwise than they did when it was traced."""
    graph, found = result.graph, []
    for name in graph.outputs:
        now, traced = result.strided_tensors[name], graph.program.strides.get(name, ())
        then = [evaluate(each, {**graph.program.size_hints, **graph.sizes}) or 0 for each in traced]
        if len(then) == len(now.shape) and essential(now.dim_order(), now.shape) != essential(
            order_of(then, now.shape), now.shape
        ):
            found.append(now)
    return found


def model_edits(result: Result) -> list[ModelEdit]:
    """The edits in the order in which to make them: weights, inputs, fixes, conversions, and removals."""
    graph, chosen = result.graph, result.changes
    wanted = {**chosen, **result.pins}
    edits: list[ModelEdit] = []
    edits += [
        StoreWeight(name, tuple(wanted[name]), name in chosen) for name in graph.program.weights if name in wanted
    ]
    edits += [FeedInput(name, tuple(wanted[name]), name in chosen) for name in graph.inputs if name in wanted]
    edits += map(MakeFix, result.fixes)
    for key, (order, copies, made_for) in result.conversions.items():
        node, slot = (graph.producers[key], None) if isinstance(key, str) else (graph.nodes[key[0]], key[1])
        edits.append(
            ConvertTensor(pinned_tensor(graph, key), tuple(order), key in chosen, node, slot, copies, made_for)
        )
    return edits + [RemoveCall(graph.nodes[name]) for name in result.removed]
