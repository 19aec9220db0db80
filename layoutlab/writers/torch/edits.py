"""A plan's edits as changes to type into the model's own source. The same edit in equal blocks is told once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import torch

from layoutlab.graph.ir import Node
from layoutlab.plan.model_edits import (
    ConvertTensor,
    FeedInput,
    MakeFix,
    ModelEdit,
    RemoveCall,
    StoreWeight,
    model_edits,
)
from layoutlab.plan.result import Result
from layoutlab.support.spans import Code, Inline, Text
from layoutlab.support.wording import listed
from layoutlab.tensor.orders import DimOrder, strides_of
from layoutlab.tensor.strided import CONTIGUOUS, format_of, lies_as
from layoutlab.writers.fix_advice import by_line, fix_sentences
from layoutlab.writers.places import place_of
from layoutlab.writers.torch.weights import stored_tensors, weight_names

_BUILT = "after building the model"


def source_edits(result: Result, exported: Any | None, only: Sequence[ModelEdit] | None = None) -> list[Inline]:
    """Say what to type into the model's code to get the plan, or `only` some of its edits, in a sentence for each.

    A recorded graph has no `exported` program.
    """
    edits = model_edits(result) if only is None else only
    fed = [edit for edit in edits if isinstance(edit, FeedInput)]
    fixes = [edit.fix for edit in edits if isinstance(edit, MakeFix)]
    return [
        *_weight_edits(result, {edit.tensor: edit.order for edit in edits if isinstance(edit, StoreWeight)}, exported),
        *(Text("where the model is called: feed ", Code(f"{edit.tensor}{_copying(edit.order)}")) for edit in fed),
        *(fix_sentences(result, each, with_example=True) for each in by_line(fixes)),
        *_added(result, [edit for edit in edits if isinstance(edit, ConvertTensor)]),
        *_removed(result, [edit.node for edit in edits if isinstance(edit, RemoveCall)]),
    ]


def _weight_edits(result: Result, orders: dict[str, DimOrder], exported: Any | None) -> Iterator[Inline]:
    if exported is None:
        paths = getattr(result.graph.program.source, "weight_paths", {})
        attributes = {
            name: f"model.state_dict(keep_vars=True)[{paths[name]!r}]" if name in paths else None for name in orders
        }
        registered = set(paths.values())
    else:
        paths, attributes = weight_names(exported), _attributes(exported, list(orders))
        registered = {*exported.graph_signature.parameters, *exported.graph_signature.buffers}
    if all(paths.get(name) in registered for name in orders) and (whole := _format_of_all_images(result, orders)):
        yield Text(f"{_BUILT}: ", Code(f"model.to(memory_format=torch.{whole})"))
        orders = {name: order for name, order in orders.items() if len(order) != 4}
    for name, order in orders.items():
        if attributes[name] is not None:
            yield Text(f"{_BUILT}: ", Code(f"w = {attributes[name]}; w.data = w.data{_copying(order)}"))
        else:
            readers = result.graph.readers[name]
            where = f" that {readers[0]} reads at {place_of(readers[:1])}" if readers else ""
            yield Text(f"{_BUILT}: for the constant w{where}, ", Code(f"w.data = w.data{_copying(order)}"))


def _attributes(exported: Any, names: list[str]) -> dict[str, str | None]:
    """The Python that gets each weight from the model. Export invents a name for a weight that it finds elsewhere."""
    paths, tensors, signature = weight_names(exported), stored_tensors(exported), exported.graph_signature
    getters = dict.fromkeys(signature.parameters, "get_parameter") | dict.fromkeys(signature.buffers, "get_buffer")

    def attribute(path: str) -> str | None:
        if path not in getters and "lifted_tensor" in path:
            own = tensors[path]
            twins = [
                other for other in getters if tensors[other].dtype == own.dtype and torch.equal(tensors[other], own)
            ]
            if len(twins) != 1:
                return None
            path = twins[0]
        return f"model.{getters[path]}({path!r})" if path in getters else f"model.{path}"

    return {name: attribute(paths[name]) for name in names}


def _added(result: Result, edits: list[ConvertTensor]) -> Iterator[Inline]:
    groups: dict[tuple[object, int | None, str], list[ConvertTensor]] = {}
    for edit in edits:
        code = _converting(edit, result.strided_tensors[edit.tensor].shape)
        groups.setdefault((_line(edit.node), edit.slot, code), []).append(edit)
    for (_, slot, code), (first, *others) in groups.items():
        what = f"the result of {first.node}" if slot is None else f"{first.tensor!r}, before {first.node} reads it"
        if others:
            what += f", and likewise at {listed([repr(other.node.name) for other in others], 3)}"
        yield Text(f"{place_of([edit.node for edit in (first, *others)])}: add ", Code(code), f" to {what}")


def _removed(result: Result, gone: list[Node]) -> Iterator[str]:
    """The removals, by line. A line whose call must stay in some of the blocks that run it says so."""
    groups: dict[object, list[Node]] = {}
    for node in gone:
        groups.setdefault(_line(node), []).append(node)
    calls = Counter(map(_line, result.graph.nodes.values()))
    for line, nodes in groups.items():
        call = nodes[0].invocation.kernel if nodes[0].invocation else nodes[0].op
        edit = f"{place_of(nodes)}: remove .{call}(), which is {listed([repr(node.name) for node in nodes], 3)} here"
        if calls[line] > len(nodes):
            removed = set(nodes)
            kept = [repr(n.name) for n in result.graph.nodes.values() if _line(n) == line and n not in removed]
            edit += f". The plan keeps {listed(kept, 3)}, which the same line makes"
        yield edit


def _line(node: Node) -> object:
    return node.op, node.source or node.name, node.library_line


def _format_of_all_images(result: Result, wanted: dict[str, DimOrder]) -> str | None:
    """The one format that the plan gives several 4-D weights, if the others lie that way too."""
    images = [name for name in result.graph.program.weights if len(result.strided_tensors[name].shape) == 4]
    orders = [wanted[name] for name in images if name in wanted]
    if (
        len(orders) < 2
        or len(set(orders)) > 1
        or not all(lies_as(result.strided_tensors[name], orders[0]) for name in images)
    ):
        return None
    # `.to()` also sets the strides of axes of size 1, from which a runtime that states dim orders takes them.
    is_safe = format_of(orders[0]) == CONTIGUOUS or not any(
        each.stated_order for each in result.strided_tensors.values()
    )
    return format_of(orders[0]) if is_safe else None


def _converting(conversion: ConvertTensor, shape: tuple[int, ...]) -> str:
    if conversion.copies:
        return _copying(conversion.order)
    return f".as_strided({shape}, {strides_of(conversion.order, shape)})"


def _copying(order: DimOrder) -> str:
    """The call that copies a tensor into this order. `contiguous` would keep the strides of axes of size 1."""
    if (name := format_of(tuple(order))) is not None:
        return f".clone(memory_format=torch.{name})"
    back = tuple(map(order.index, range(len(order))))
    return f".permute{tuple(order)}.clone(memory_format=torch.{CONTIGUOUS}).permute{back}"
