"""Remembering what was worked out about a graph, for as long as the graph lives."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from layoutlab.graph.typed import TypedGraph

_Rest = ParamSpec("_Rest")
_Value = TypeVar("_Value")


def per_graph(
    function: Callable[Concatenate[TypedGraph, _Rest], _Value],
) -> Callable[Concatenate[TypedGraph, _Rest], _Value]:
    @wraps(function)
    def remembered(graph: TypedGraph, /, *arguments: _Rest.args, **named: _Rest.kwargs) -> _Value:
        key = function, arguments, *named.items()
        if key not in graph.memo:
            graph.memo[key] = function(graph, *arguments, **named)
        value: _Value = graph.memo[key]
        return value

    return remembered
