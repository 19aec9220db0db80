"""The inputs on which two ONNX models are compared."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.result import Result
from layoutlab.readers.feeds import Feeds, all_inputs
from layoutlab.readers.onnx.defaults import optional_inputs
from layoutlab.runtimes.onnxruntime.sessions import alternative_inputs
from layoutlab.runtimes.runtime import describe_inputs, random_input_names
from layoutlab.runtimes.sessions import OTHER_SIZES, InputSet
from layoutlab.support.errors import FeedError

_MOST_OVERRIDDEN, _MOST_EMPTIED = 8, 4
_STRIDE = 32  # a size that is a multiple of this stays one, since a network's strides may need that


def pinned_orders(result: Result) -> dict[str, tuple[int, ...]]:
    """Give the order of each pinned input and output, in which the written model has its axes."""
    graph = result.graph
    return {name: tuple(result.pins[name]) for name in (*graph.inputs, *graph.outputs) if name in result.pins}


def usual_inputs(graph: TypedGraph, feeds: Feeds | None) -> list[InputSet]:
    """List the inputs of a timed run, and those that take their place if the model refuses them."""
    alternatives = alternative_inputs(all_inputs(graph, feeds), random_input_names(graph, feeds))
    return [InputSet(describe_inputs(graph, feeds), [each], is_fallback=True) for each in alternatives]


def thorough_inputs(graph: TypedGraph, feeds: Feeds | None) -> list[InputSet]:
    """List the usual inputs; and without feeds also those of other sizes, and those with a default overridden."""
    sets = usual_inputs(graph, feeds)
    if feeds is not None:
        return sets
    for sizes in _other_sizes(graph):
        with suppress(FeedError):  # they may be too large
            sets.append(InputSet(OTHER_SIZES, [all_inputs(graph, None, sizes)], is_fallback=True))
    for name, values in islice(_other_defaults(graph), _MOST_OVERRIDDEN):
        sets.append(InputSet(f"another value of {name!r}", [{**sets[0].calls[0], name: values}]))
    return sets


def empty_inputs(graph: TypedGraph) -> list[InputSet]:
    """List inputs with one dynamic size at 0, since a plan counts on sizes of at least 1."""
    sizes = [{**graph.sizes, name: 0} for name in _free_sizes(graph) if name in graph.sizes][:_MOST_EMPTIED]
    usable = (each for each in sizes if all(min(graph.types[n].shape_at(each) or [0]) >= 0 for n in graph.inputs))
    return [InputSet("empty inputs", [all_inputs(graph, None, each)], may_be_taken=True) for each in usable]


def _free_sizes(graph: TypedGraph) -> list[str]:
    return list(dict.fromkeys(name for tensor in graph.inputs for name in graph.types[tensor].symbols))


def _other_sizes(graph: TypedGraph) -> list[Mapping[str, int]]:
    """List other sizes, the most telling first: all changed, and equal ones apart.

    Those that break the graph's own conditions come last, to show that both models refuse them.
    """

    def grown(size: int, steps: int) -> int:
        return size + steps * (_STRIDE if size % _STRIDE == 0 else size)

    free = {name: graph.sizes[name] for name in _free_sizes(graph) if name in graph.sizes}
    changes = [
        {name: grown(size, 1 + index % 2) for index, (name, size) in enumerate(free.items())},
        {name: grown(size, 1) for name, size in free.items()},
        {name: 2 for name, size in free.items() if size == 1},
        {name: grown(size, 1) for name, size in free.items() if size != 1},
    ]
    conditions = {check.condition for check in graph.checks if check.condition.holds_at(graph.sizes)}
    found: list[Mapping[str, int]] = []
    for sizes in ({**graph.sizes, **change} for change in changes if change):
        if sizes not in found:
            found.append(sizes)
    return sorted(found, key=lambda sizes: not all(condition.holds_at(sizes) for condition in conditions))


def _other_defaults(graph: TypedGraph) -> Iterator[tuple[str, Any]]:
    """Yield another value for each default that analysis has read, since only such a one could have been counted on."""
    types = {name: graph.program.weights[name] for name in optional_inputs(graph.program)}
    for name, type_ in sorted(types.items(), key=lambda item: "float" in str(item[1].dtype)):  # axes and shapes first
        if type_.content is None or type_.content.size == 0:
            continue
        values = np.array(type_.content.tolist(), type_.dtype)
        other = np.roll(values, 1)
        if np.array_equal(other, values):
            other = ~values if values.dtype == bool else values + np.ones_like(values)
        yield name, np.asarray(other)
