"""From what a user types to a request."""

import os
from collections.abc import Mapping
from dataclasses import replace

from layoutlab.backends.xla.configs import with_config
from layoutlab.graph.infer.analysis import analyse
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.pins import PinKey, resolve_pins
from layoutlab.plan.request import Request, strategy_called
from layoutlab.tensor.spelling import Spelling, exactly
from layoutlab.timing.targets import backend_of, find_target


def graph_for(graph: TypedGraph, target: str | os.PathLike[str] | None) -> TypedGraph:
    """The graph to plan on this target. What was compiled on loading, for this machine, says nothing of another."""
    uncompiled = graph.given.program.uncompiled
    if uncompiled is None or target is None or find_target(target).name == uncompiled.default_target:
        return graph
    return analyse(uncompiled, graph.given.dims, graph.given.shapes)


def request_for(
    graph: TypedGraph,
    target: str | os.PathLike[str] | None = None,
    strategy: str | None = None,
    pins: Mapping[PinKey, Spelling] | None = None,
    config: int | None = None,
    reorder_dense_rows: bool = False,
    saved: Request | None = None,
) -> Request:
    """Build a request from the arguments of `assign`. What they leave open comes from `saved`, or the defaults."""
    own = find_target(graph.program.default_target)
    request = saved or Request(own, "current").at_sizes_of(graph)
    if target is not None:
        request = request.with_target(find_target(target))
    if reorder_dense_rows:
        request = replace(request, reorder_dense_rows=True)
    added = resolve_pins(graph, {} if pins is None else pins)
    if config is not None:
        request = with_config(graph, request, config)
    if added:
        request = request.with_pins(graph, {**request.pins, **added})
    if strategy is not None:
        return request.with_strategy(strategy_called(strategy))
    if saved is not None:
        return request
    if config is not None and not reorder_dense_rows:
        return request.with_strategy("propagate")
    shows_today = request.target is own or backend_of(request.target).observes
    return request if shows_today and not reorder_dense_rows else request.with_strategy("optimal")


def spelled_pins(request: Request) -> dict[PinKey, tuple[int, ...] | str]:
    return {key: exactly(order) for key, order in request.pins.items()}
