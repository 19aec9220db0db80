"""Which of a plan's edits can be made on a live module, without changing its code."""

from collections import Counter
from typing import NamedTuple

from layoutlab.fixes.patterns import signal_convolution
from layoutlab.graph.aten import kernel_name
from layoutlab.graph.ir import Node
from layoutlab.plan.model_edits import ConvertTensor, FeedInput, MakeFix, ModelEdit, StoreWeight, model_edits
from layoutlab.plan.result import Result


class ModuleEdits(NamedTuple):
    """A plan's edits by how they are made: on weights, by hooks, in a Conv1d's own call, or `by_hand`."""

    weights: list[StoreWeight]
    inputs: list[FeedInput]
    hooks: list[ConvertTensor]
    convolutions: list[MakeFix]
    by_hand: list[ModelEdit]


def module_edits(result: Result) -> ModuleEdits:
    """Sort a plan's edits. A hook can convert the one result or input of a submodule that runs one op, once."""
    graph, edits, found = result.graph, model_edits(result), ModuleEdits([], [], [], [], [])
    forward = (node for node in graph.nodes.values() if not node.is_backward)
    sizes = Counter(node.scope[:depth] for node in forward for depth in range(1, len(node.scope) + 1))
    sharers = Counter(edit.made_for for edit in edits if isinstance(edit, ConvertTensor))

    as_images = {fix.node for fix in result.fixes if fix.pattern == signal_convolution.PATTERN and _is_conv1d(fix.node)}
    # A module that is called twice runs both calls alike.
    kept = {node.scope for node in graph.nodes.values() if kernel_name(node) == "conv1d" and node not in as_images}

    def is_at_an_edge(edit: ConvertTensor) -> bool:
        node = edit.node
        if node.is_backward or sizes[node.scope] != 1 or sharers[edit.made_for] != 1 or not edit.copies:
            return False
        own = (
            node.results if edit.slot is None else [each for each in node.operands if each not in graph.program.weights]
        )
        return list(filter(None, own)) == [edit.tensor]

    for edit in edits:
        if isinstance(edit, StoreWeight):
            found.weights.append(edit)
        elif isinstance(edit, FeedInput):
            found.inputs.append(edit)
        elif isinstance(edit, ConvertTensor) and is_at_an_edge(edit):
            found.hooks.append(edit)
        elif isinstance(edit, MakeFix) and edit.fix.node in as_images and edit.fix.node.scope not in kept:
            found.convolutions.append(edit)
        else:
            found.by_hand.append(edit)
    return found


def _is_conv1d(node: Node) -> bool:
    """Whether PyTorch's own `Conv1d` makes the call, and not a subclass, which may do anything."""
    types = node.invocation.module_types if node.invocation else ()
    return bool(types) and types[-1].rpartition(".")[2] in ("Conv1d", "ParametrizedConv1d") and "torch.nn." in types[-1]
