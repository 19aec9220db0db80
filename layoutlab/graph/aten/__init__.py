"""PyTorch's ATen ops. Each has one record in `ops/`, which the reader and every PyTorch back end read."""

from collections.abc import Iterable
from dataclasses import replace

from layoutlab.graph.aten.ops import gradients, images, pieces, pointwise, products, reductions, sources, views
from layoutlab.graph.aten.record import AtenOp, Effect, Family
from layoutlab.graph.aten.spec import ABSENT, CallSpec
from layoutlab.graph.call import Rule
from layoutlab.graph.ir import Node
from layoutlab.graph.rules.variants import IntoLast
from layoutlab.support.modelling import ask


def by_name(records: Iterable[AtenOp]) -> dict[str, AtenOp]:
    """Index records by each of their names. Raises `ValueError` if an op has two."""
    found: dict[str, AtenOp] = {}
    for record in records:
        for name in record.names.split():
            if found.setdefault(name, record) is not record:
                raise ValueError(f"The op {name} has two records.")
    return found


_SUBJECTS = (views, pieces, pointwise, reductions, products, images, sources, gradients)
OPS = by_name(record for subject in _SUBJECTS for record in subject.RECORDS)


def _members(family: Family) -> frozenset[str]:
    return frozenset(name for name, op in OPS.items() if op.family is family)


ALIASES = _members(Family.ALIAS)
BATCH_NORMS = _members(Family.BATCH_NORM)
CATS = _members(Family.CAT)
CONVERSIONS = _members(Family.CONVERSION)
CONVOLUTIONS = _members(Family.CONVOLUTION)
DROPOUTS = _members(Family.DROPOUT)
ELEMENTWISE = _members(Family.ELEMENTWISE)
FACTORIES_LIKE = _members(Family.FACTORY_LIKE)
QUANTISERS = _members(Family.QUANTISER)
RESHAPES = _members(Family.RESHAPE)
SOFTMAXES = _members(Family.SOFTMAX)
SPLITS = _members(Family.SPLIT)
TRANSPOSES = _members(Family.TRANSPOSE)


def names(text: str) -> frozenset[str]:
    """The set of the ops that are named between spaces."""
    return frozenset(text.split())


def kernel_name(node: Node) -> str:
    """The name of a node's record; empty for a node that is no ATen call."""
    return node.invocation.kernel if node.invocation else ""


def effect_of(kernel: str) -> Effect:
    """What an op does with its operands' elements. One without a record is taken to compute."""
    return OPS[kernel].effect if kernel in OPS else Effect.COMPUTE


def rule_for(call: CallSpec) -> Rule | None:
    """The rule that a call follows. Without one, its results have the shapes that the file states."""
    op, subject = OPS.get(call.invocation.kernel), f"A call of {call.invocation.kernel}"
    if op is None:
        return None
    if call.slot("out") == ABSENT or call.slot("out") != len(call.operands) - 1:
        return ask(op.rule, call, subject)
    rule = ask(op.rule, replace(call, operands=call.operands[:-1]), subject)
    return None if rule is None else IntoLast(rule)
