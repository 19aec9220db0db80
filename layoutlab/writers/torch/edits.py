"""A plan's edits as changes to type into the model's own source. The same edit in equal blocks is told once."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import torch

from layoutlab.graph import aten
from layoutlab.graph.ir import Node
from layoutlab.plan.model_edits import (
    ConvertTensor,
    FeedInput,
    MakeFix,
    ModelEdit,
    RemoveCall,
    StoreWeight,
    model_edits,
    restrided_results,
)
from layoutlab.plan.result import Result
from layoutlab.support.spans import Code, Inline, Text, listed_spans
from layoutlab.support.wording import listed
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.strided import CONTIGUOUS, format_of, lies_as
from layoutlab.writers.fix_advice import by_line, fix_sentences
from layoutlab.writers.places import library_of, place_of
from layoutlab.writers.source.spelling import converted_name, converting, copying
from layoutlab.writers.source.syntax import quoted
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
        *(Text("where the model is called: feed ", Code(f"{edit.tensor}{copying(edit.order)}")) for edit in fed),
        *(fix_sentences(result, each, with_example=True) for each in by_line(fixes)),
        *_added(result, [edit for edit in edits if isinstance(edit, ConvertTensor)]),
        *_removed(result, [edit.node for edit in edits if isinstance(edit, RemoveCall)]),
    ]


def setup_lines(result: Result, model: str | None) -> list[str] | None:
    """The Python that stores the weights of the module called `model`, and converts the inputs.

    None if a weight cannot be reached from the module.
    """
    edits, exported = model_edits(result), getattr(result.graph.program.source, "exported", None)
    orders = {edit.tensor: edit.order for edit in edits if isinstance(edit, StoreWeight)}
    weights = [code for _, code in _weight_lines(result, orders, exported, model or "")] if orders else []
    if weights and (model is None or None in weights):
        return None
    fed = [edit for edit in edits if isinstance(edit, FeedInput)]
    return [*filter(None, weights), *(f"{edit.tensor} = {edit.tensor}{copying(edit.order)}" for edit in fed)]


def _weight_edits(result: Result, orders: dict[str, DimOrder], exported: Any | None) -> Iterator[Inline]:
    for name, code in _weight_lines(result, orders, exported, "model"):
        if code is not None:
            yield Text(f"{_BUILT}: ", Code(code))
        else:
            readers = result.graph.readers[name]
            where = f" that {aten.kernel_name(readers[0])} reads at {place_of(readers[:1])}" if readers else ""
            yield Text(f"{_BUILT}: for the constant w{where}, ", Code(f"w.data = w.data{copying(orders[name])}"))


def _weight_lines(
    result: Result, orders: dict[str, DimOrder], exported: Any | None, model: str
) -> Iterator[tuple[str, str | None]]:
    """Yield each weight's name with the line that stores it, if there is one. One for several has no name."""
    if exported is None:
        paths = getattr(result.graph.program.source, "weight_paths", {})
        attributes = {
            name: f"state_dict(keep_vars=True)[{paths[name]!r}]" if name in paths else None for name in orders
        }
        registered = set(paths.values())
    else:
        paths, attributes = weight_names(exported), _attributes(exported, list(orders))
        registered = {*exported.graph_signature.parameters, *exported.graph_signature.buffers}
    if all(paths.get(name) in registered for name in orders) and (whole := _format_of_all_images(result, orders)):
        yield "", f"{model}.to(memory_format=torch.{whole})"
        orders = {name: order for name, order in orders.items() if len(order) != 4}
    for name, order in orders.items():
        yield name, attributes[name] and f"w = {model}.{attributes[name]}; w.data = w.data{copying(order)}"


def _attributes(exported: Any, names: list[str]) -> dict[str, str | None]:
    """What follows "model." to get each weight. Export invents a name for a weight that it finds elsewhere."""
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
        return f"{getters[path]}({path!r})" if path in getters else str(path)

    return {name: attribute(paths[name]) for name in names}


def _added(result: Result, edits: list[ConvertTensor]) -> Iterator[Inline]:
    """The conversions. One that several nodes share is made once, and gets a name."""
    sharing: dict[object, list[ConvertTensor]] = {}
    for edit in edits:
        sharing.setdefault(edit.made_for, []).append(edit)
    alike: dict[object, list[list[ConvertTensor]]] = {}
    for group in sharing.values():
        alike.setdefault(tuple((_line(each.node), each.slot, converting(result, each)) for each in group), []).append(
            group
        )
    for groups in alike.values():
        (first, *others), place = groups[0], place_of([group[0].node for group in groups])
        code, whose = converting(result, first), _whose(result, first.node)
        if not others:
            yield Text(f"{place}: add ", Code(code), " to ", _converted(first), whose)
            continue
        own = None if first.slot is None else quoted(first.node, first.slot)
        name = converted_name(own, first.order)
        made = Code(f"{name} = {own}{code}") if own else Text(Code(code), " of ", _converted(first))
        readers = [Text(_call(each.node), f" ({each.node.source or 'line unknown'})") for each in groups[0]]
        yield Text(
            f"{place}: before this statement, make one copy, ",
            made,
            ", and give that one to ",
            listed_spans(readers, len(readers)),
            whose,
        )


def _call(node: Node) -> Code:
    return Code(quoted(node) or aten.kernel_name(node))


def _converted(edit: ConvertTensor) -> Text:
    if edit.slot is None:
        return Text("the result of ", _call(edit.node))
    operand = quoted(edit.node, edit.slot)
    return Text(Code(operand) if operand else f"tensor argument {edit.slot + 1}", " in ", _call(edit.node))


def _whose(result: Result, node: Node) -> Inline:
    library = library_of(result.graph, node)
    return Text(f". That line is in {library}; ", Code("ll.rewrite"), " makes the edit from outside") if library else ""


def _removed(result: Result, gone: list[Node]) -> Iterator[Inline]:
    """The removals, by line. A line whose call must stay in some of the blocks that run it says so."""
    groups: dict[object, list[Node]] = {}
    for node in gone:
        groups.setdefault(_line(node), []).append(node)
    calls, restriding = (
        Counter(map(_line, result.graph.nodes.values())),
        {name for each in restrided_results(result) for name in each.origin.through},
    )
    for line, nodes in groups.items():
        operand, notes = quoted(nodes[0], 0), ""
        if calls[line] > len(nodes):
            kept = [node for node in result.graph.nodes.values() if _line(node) == line and node not in nodes]
            modules = listed(list(dict.fromkeys(node.module for node in kept if node.module)), 3)
            notes += f", but only in {len(nodes)} of the line's {calls[line]} calls"
            notes += f" (it stays in {modules})" if modules else ""
        if not restriding.isdisjoint(node.name for node in nodes):
            notes += ". The strides of the model's result change"
        call = Code(f".{aten.kernel_name(nodes[0])}()")
        after = Text(" after ", Code(operand)) if operand else ""
        yield Text(f"{place_of(nodes)}: remove ", call, after, notes, _whose(result, nodes[0]))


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
