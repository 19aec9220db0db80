"""Remembering what was worked out about a graph, for as long as the graph lives."""

from collections.abc import Callable
from functools import lru_cache, partial, wraps
from typing import Concatenate, ParamSpec, TypeVar

from layoutlab.graph.typed import TypedGraph

MOST_REMEMBERED = 12  # for each function: the three strategies on the four targets that an explorer offers
_Rest = ParamSpec("_Rest")
_Value = TypeVar("_Value")


def per_graph(
    function: Callable[Concatenate[TypedGraph, _Rest], _Value],
) -> Callable[Concatenate[TypedGraph, _Rest], _Value]:
    """Cache a function's answers with the graph that is its first argument.

    The other arguments are compared by value, and the least recently used answer goes first.
    """

    @wraps(function)
    def remembered(graph: TypedGraph, /, *arguments: _Rest.args, **named: _Rest.kwargs) -> _Value:
        if function not in graph.memo:
            graph.memo[function] = lru_cache(MOST_REMEMBERED)(partial(function, graph))
        value: _Value = graph.memo[function](*arguments, **named)
        return value

    return remembered
