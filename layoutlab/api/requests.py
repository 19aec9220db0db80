"""From what a user types to a request, and from a request to the Python that asks for it again."""

import os
from collections.abc import Mapping
from dataclasses import replace

from layoutlab.backends.registry import backend_of, find_target, is_built_in
from layoutlab.backends.xla.configs import with_config
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.pins import PinKey, resolve_pins
from layoutlab.plan.request import Request, strategy_called
from layoutlab.tensor.spelling import Spelling, exactly


def request_for(
    graph: TypedGraph,
    target: str | os.PathLike[str] | None = None,
    strategy: str | None = None,
    pins: Mapping[PinKey, Spelling] | None = None,
    config: int | None = None,
    reorder_dense_rows: bool = False,
    saved: Request | None = None,
    optimization_level: str | None = None,
) -> Request:
    """The arguments are those of `assign`. What they leave open comes from `saved`, or else from the defaults."""
    own = find_target(graph.program.default_target)
    request = saved or Request(own, "current").at_sizes_of(graph)
    if target is not None:
        request = request.with_target(find_target(target))
    if reorder_dense_rows:
        request = replace(request, reorder_dense_rows=True)
    if optimization_level is not None:
        request = request.with_optimization_level(optimization_level)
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


def as_python(request: Request) -> str:
    target = request.target.name if is_built_in(request.target) else f"{request.target.name}.toml"
    sizes = [f"{name}={dict(value)!r}" for name, value in (("dims", request.dims), ("shapes", request.shapes)) if value]
    arguments = [f"ll.load(graph, {', '.join(sizes)})" if sizes else "graph"]
    arguments.append(f"target={target!r}")
    if request.fixes is None:
        arguments.append(f"strategy={request.strategy!r}")
    else:
        arguments += [f"changes={dict(request.fixes.changes)!r}", f"removed={sorted(request.fixes.removed)!r}"]
    if request.config is not None:
        arguments.append(f"config={request.config}")
    elif request.pins:
        arguments.append(f"pins={spelled_pins(request)!r}")
    if request.reorder_dense_rows:
        arguments.append("reorder_dense_rows=True")
    if request.optimization_level is not None:
        arguments.append(f"optimization_level={request.optimization_level!r}")
    if request.passes:
        arguments.append(f"passes={list(request.passes)!r}")
    return f"plan = ll.assign({', '.join(arguments)})"
