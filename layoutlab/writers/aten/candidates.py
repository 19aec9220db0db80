"""The candidate rewrites of a program for a delegate, and what each would copy there, by the delegate's model."""

from dataclasses import replace
from typing import Any, NamedTuple

from layoutlab.backends.delegates.partitions import DelegateTarget
from layoutlab.backends.registry import solve
from layoutlab.graph.call import Operand
from layoutlab.graph.infer.analysis import analyse
from layoutlab.graph.memo import per_graph
from layoutlab.graph.origins import SourceLine
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.readers.torch.program import build_program
from layoutlab.readers.torch.trace import Named, TensorMeta, Trace, TracedCall
from layoutlab.tensor.sizes import product
from layoutlab.writers.aten.nodes import script_for
from layoutlab.writers.aten.obstacles import obstacle
from layoutlab.writers.aten.script import PERMUTE, RESHAPE, Script, Statement
from layoutlab.writers.aten.target import program_target


class Candidate(NamedTuple):
    """One rewrite, and its plan `current` on the delegate."""

    script: Script
    modelled: Result


def candidate_rewrites(graph: TypedGraph, request: Request) -> list[Candidate]:
    """The candidate rewrites, cheapest first. The graph keeps its open sizes, since a rewrite must hold for all."""
    target, candidates = request.target, []
    assert isinstance(target, DelegateTarget)
    pins = {key: order for key, order in request.pins.items() if key not in (*graph.inputs, *graph.program.weights)}
    for wraps_images in (False, True) if target.delegate.cancels_permutes else (False,):
        script = script_for(solve(graph, Request(program_target(target, wraps_images), request.strategy, pins)))
        rewritten = analyse(_as_program(graph, script), request.dims, request.shapes)
        candidates.append(Candidate(script, solve(rewritten, Request(target, "current").at_sizes_of(rewritten))))
    return sorted(candidates, key=lambda candidate: (candidate.modelled.fails, candidate.modelled.cost))


@per_graph
def after_rewriting(graph: TypedGraph, target: DelegateTarget) -> Result | None:
    """The plan `current` of what `rewrite` would write for `optimal`. None if that takes PyTorch to tell."""
    if graph.program.dialect != "aten" or graph.is_training or obstacle(graph) is not None:
        return None
    request = Request(target, "optimal").at_sizes_of(graph)
    best = candidate_rewrites(as_loaded(graph), request)[0].modelled
    return min((solve(graph, request.with_strategy("current")), best), key=lambda each: (each.fails, each.cost))


def as_loaded(graph: TypedGraph) -> TypedGraph:
    """The graph with its sizes as its exported program leaves them."""
    is_sized = graph.given.dims or graph.given.shapes
    return analyse(replace(graph.given.program, at_shapes=None), {}, {}) if is_sized else graph


def needed(script: Script) -> list[Statement]:
    wanted, kept = set(script.outputs), []
    for statement in reversed(script.statements):
        if not wanted.isdisjoint(statement.results):
            wanted.update(statement.operands)
            kept.append(statement)
    return kept[::-1]


def _as_program(graph: TypedGraph, script: Script) -> Any:
    """The script as a program, in which a view of a weight is a weight, as it will be stored."""
    program = graph.program
    trace = Trace([*program.weights, *graph.inputs], set(program.weights), script.outputs)
    for name, type_ in script.types.items():
        shape = tuple(type_.shape or ())
        strides = tuple(product(shape[axis + 1 :]) for axis in range(len(shape)))
        trace.tensors[name] = TensorMeta(shape, type_.dtype, program.strides[name] if name in graph.inputs else strides)
    for statement in needed(script):
        if statement.op in (PERMUTE, RESHAPE) and statement.operands[0] in trace.weights:
            trace.inputs.append(statement.name)
            trace.weights.add(statement.name)
        else:
            trace.calls.append(_as_call(statement))
    return replace(build_program(trace, program.name, program.format, "aten", program.size_hints), notes=program.notes)


def _as_call(statement: Statement) -> TracedCall:
    def named(value: Any) -> Any:
        if isinstance(value, tuple | list):
            return tuple(map(named, value))
        return Named(statement.operands[value.index]) if isinstance(value, Operand) else value

    node = statement.origin
    own = node.invocation.arguments if statement.is_copied and node.invocation else {}
    arguments = {name: named(value) for name, value in {**own, **statement.arguments}.items()}
    op = node.op if statement.is_copied and statement.op == RESHAPE else statement.op
    return TracedCall(statement.name, op, arguments, statement.results, node.scope, SourceLine())
