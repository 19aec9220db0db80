"""The sizes that are still open after inference, each with the reason."""

from layoutlab.graph.memo import per_graph
from layoutlab.graph.rules.control import Branch, call_function
from layoutlab.graph.rules.splits import OpenPieces
from layoutlab.graph.signature import CONTROL
from layoutlab.graph.typed import TypedGraph


def open_sizes(graph: TypedGraph) -> dict[str, str]:
    """The sizes that are no plain number, each with the reason.

    By symbol. An unknown rank is listed as `x.ndim` where it arises, and a number of pieces as `len(parts)`.
    """
    found: dict[str, str] = {}
    for name, type_ in graph.types.items():
        if graph.tensor_trips[name] == 0:
            continue
        if isinstance(type_.foreign, OpenPieces):
            formula = "depends on the data" if type_.foreign.count is None else f"is {type_.foreign.count}"
            found[f"len({name})"] = f"the number of pieces {formula}"
        elif type_.shape is None and type_.foreign is None and (why := _why_unranked(graph, name)):
            found[f"{name}.ndim"] = why
        for symbol in type_.symbols if type_.shape or name in graph.inputs else ():
            if symbol not in found:
                found[symbol] = _why_open(graph, *graph.size_origins.get(symbol, (name, None)))
    return found


@per_graph
def unsettled_sizes(graph: TypedGraph) -> dict[str, str]:
    """The open sizes that have no value to count bytes at."""
    return {name: why for name, why in open_sizes(graph).items() if name not in graph.sizes}


def _why_unranked(graph: TypedGraph, tensor: str) -> str | None:
    node = graph.producers.get(tensor)
    if node is None:
        return "it is an input of unknown rank: give it a shape"
    if node.name in graph.failing or any(name and graph.types[name].shape is None for name in node.reads):
        return None
    return f"the paths through {node} disagree on it" if node.regions else f"nothing tells what {node} gives"


def _why_open(graph: TypedGraph, tensor: str, axis: int | None) -> str:
    node, place = graph.producers.get(tensor), f"axis {axis} of {tensor!r}"
    if node is None:
        return f"it is a size of the input {tensor!r}, and was not given"
    if axis is None:
        return f"it is read at run time, before {node}"
    if node.name in graph.failing:
        return f"it is {place}, and {node} cannot run"
    if graph.axes[node.name].family == CONTROL and node.rule is not call_function:
        how = "the branches of {} disagree on it" if isinstance(node.rule, Branch) else "it changes as {} goes round"
        return f"it is {place}, and {how.format(node)}"
    if node.name in graph.unmodelled:
        return f"it is {place}, and {node} is unmodelled"
    return f"it is {place}, which only a run of {node} tells"
