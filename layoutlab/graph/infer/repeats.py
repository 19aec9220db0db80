"""Recognising a node that repeats an earlier one, as most nodes of a deep model do, so that its rule need not run."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

from layoutlab.graph.ir import Node
from layoutlab.graph.signature import Signature
from layoutlab.tensor.types import TensorType


class Inferred(NamedTuple):
    """What inference found for a node, for its repeats to reuse.

    The operands are kept only so that their identities stay taken.
    """

    signature: Signature
    results: list[TensorType]
    operands: list[TensorType]


class SharedTypes:
    """One object for each distinct type, so that types can be compared by identity."""

    def __init__(self) -> None:
        self._known: dict[Hashable, TensorType] = {}

    def __call__(self, type_: TensorType) -> TensorType:
        if type_.foreign is not None:
            return type_
        values = None if type_.content is None else repr(type_.content.tolist())
        return self._known.setdefault((type_.shape, type_.dtype, type_.constant, values), type_)


def likeness(node: Node, types: Mapping[str, TensorType], declared: Mapping[str, TensorType]) -> Hashable:
    """A key that is equal for nodes with one rule, whose operands and declared results share their types."""
    key = [id(node.rule), len(node.operands)]
    for name in node.operands:
        key.append(id(name and types[name]))
    for name in node.results:
        key.append(id(declared.get(name)) if name else 0)
    return tuple(key)
