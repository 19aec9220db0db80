"""What a guard cannot count: copies of unknown size, and whatever else the model cannot vouch for."""

import shlex
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from layoutlab.graph.infer.open_sizes import unsettled_sizes
from layoutlab.graph.rules.views import Transpose
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import Copy
from layoutlab.plan.result import Result
from layoutlab.support.spans import Code, Inline, Name, Text
from layoutlab.support.wording import counted, format_bytes
from layoutlab.tensor.sizes import Size, substitute
from layoutlab.tensor.types import UNNAMED
from layoutlab.view.describe.records import unmodelled_counts


class UnknownCopy(NamedTuple):
    """A copy whose bytes are not known, with how to make them known.

    Two with the same `likeness` are the same copy in two versions of a model, whatever their names.
    """

    description: Inline
    likeness: Hashable


class Gap(NamedTuple):
    """One kind of thing that the model cannot vouch for: in a few words, and then case by case."""

    label: str
    phrase: str
    cases: list[Inline]


def unknown_copies(result: Result) -> list[UnknownCopy]:
    """All that keeps the plan's total from being the most that a run copies."""
    graph = result.graph
    found = [_unknown(graph, copy) for copy in result.all_copies if copy.bytes is None or copy.trips is None]
    found += _unranked_transposes(graph)
    if graph.program.awaits_compiler and result.target.name == graph.program.default_target:
        ops = tuple((node.op, *(graph.types[name] for name in node.results if name)) for node in graph.nodes.values())
        found.append(UnknownCopy("those that its compiler will add. Give the compiled module.", ops))
    return found


def gaps(result: Result) -> list[Gap]:
    """What `--strict` refuses, besides unknown copies."""
    graph = result.graph
    sizes: list[Inline] = [f"{name}: {why}" for name, why in unsettled_sizes(graph).items()]
    fixed: list[Inline] = [] if graph.frozen_sizes else [each.message for each in graph.single_valued_sizes.values()]
    ops: list[Inline] = [f"{op} ×{count}" for op, count in unmodelled_counts(graph, result.unmodelled).items()]
    doubts: list[Inline] = [
        Text(Name(name), f" ({graph.nodes[name].op}): ", why) for name, why in result.doubts.items()
    ]
    found = [
        Gap("open", counted(len(sizes), "unknown size"), sizes),
        Gap("open", f"{counted(len(fixed), 'open size')} with one value", fixed),
        Gap("unmodelled", counted(len(result.unmodelled), "unmodelled node"), ops),
        Gap("unsure", counted(len(doubts), "unsure node"), doubts),
    ]
    return [gap for gap in found if gap.cases]


def place_of(copy: Copy) -> Text:
    """A copy's size, its tensor and its node."""
    size = "a copy" if copy.bytes is None else format_bytes(copy.bytes)
    return Text(f"{size} of ", Name(copy.tensor), f", {copy.where} ", Name(copy.at))


def _unknown(graph: TypedGraph, copy: Copy) -> UnknownCopy:
    type_, node = graph.types[copy.tensor], graph.nodes.get(copy.at)
    missing = [name for name in dict.fromkeys(type_.symbols) if name not in graph.sizes]
    if copy.trips is None:
        advice = Text("on each trip of a loop that only a run can count. A budget needs a loop with a fixed count.")
    elif missing:
        options = " ".join(f"--dim {shlex.quote(f'{name}=N')}" for name in missing)
        advice = Text(f"which is {type_}. Give the most that it can be, with ", Code(options), ".")
    else:
        advice = Text(f"whose type is only known as {type_}.")
    sizes: dict[str, Size] = {**graph.sizes, **dict.fromkeys(missing, UNNAMED)}
    shape = tuple(substitute(size, sizes) for size in type_.shape or ()) if missing else graph.shapes[copy.tensor]
    likeness = node and node.op, copy.where, type_.dtype, shape, copy.trips, _input_shapes(graph)
    return UnknownCopy(Text(place_of(copy), ", ", advice), likeness)


def _unranked_transposes(graph: TypedGraph) -> Iterator[UnknownCopy]:
    """No plan lists these, since a tensor of unknown rank has no layout."""
    unranked = [name for name in graph.inputs if graph.types[name].shape is None and not graph.types[name].foreign]
    option = Code(f"--shape {shlex.quote(f'{unranked[0]}=1x3x224x224')}") if unranked else None
    for node in graph.nodes.values():
        operand = next(iter(node.operands), None) if isinstance(node.rule, Transpose) else None
        if operand and graph.types[operand].shape is None and graph.runs(node):
            place = Text("a copy of ", Name(operand), ", in ", Name(node.name), ", whose rank is unknown.")
            advice = Text(" Give the input's shape, as in ", option, ".") if option else ""
            yield UnknownCopy(Text(place, advice), (node.op, _input_shapes(graph)))


def _input_shapes(graph: TypedGraph) -> Hashable:
    return tuple(graph.shapes[name] for name in graph.inputs)
