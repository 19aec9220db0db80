"""What analysis may take for granted, and a written ONNX model may not.

A plan is made for the usual run: inputs with a default keep it, and no dynamic size is 0. Where it leans on either, the
same request is solved again without that knowledge, and that plan is written.
"""

from collections.abc import Mapping
from dataclasses import replace

from layoutlab.backends.registry import solve
from layoutlab.graph.infer.analysis import analyse
from layoutlab.graph.ir import Node, Program
from layoutlab.graph.rules.control import Branch
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.result import Result
from layoutlab.readers.onnx.defaults import optional_inputs
from layoutlab.support.errors import PinError, WriteError
from layoutlab.support.wording import listed
from layoutlab.tensor.formulas import symbol_name
from layoutlab.tensor.sizes import Size, substitute, symbol
from layoutlab.tensor.types import UNNAMED, TensorType


def for_every_input(result: Result) -> tuple[Result, list[str]]:
    """A plan that holds for every input that the model takes, and what the user should know if it is another."""
    graph, given = result.graph.unplanned, result.graph.given
    if guessed := [name for name in given.dims if name in graph.size_origins]:
        raise WriteError(
            f"Nothing was written, because the plan holds only where {guessed[0]} is {given.dims[guessed[0]]}, "
            "and the data decides that size. Plan without giving it."
        )
    program, notes = given.program, list[str]()
    if defaults := _telling_defaults(program):
        # The sizes that the file states for other tensors were worked out from the defaults, and would hide their use.
        bare = _without_stated_sizes(program)
        usual, wary = (analyse(each, given.dims, given.shapes) for each in (bare, _without_defaults(bare, defaults)))
        program = _without_defaults(program, defaults)
        if any(_is_changed(node, wary, usual) for node in usual.nodes.values()):
            program = wary.given.program
            notes.append(
                f"A caller may override {listed(_read_by_changed_nodes(defaults, wary, usual))}, so what depends on "
                "that is left as it was. To have the default counted on, take it out of the model's inputs."
            )
    if any(_has_unlike_dead_branch(node, graph) for node in graph.nodes.values()):
        emptiable = _with_empty_inputs(program)
        wary = analyse(emptiable, given.dims, given.shapes)
        if any(graph.trips[name] == 0 and trips != 0 for name, trips in wary.trips.items()):
            program = emptiable
            notes.append("A branch that only an empty input takes was planned for too.")
    if program is given.program:
        return result, notes
    try:
        wary = analyse(program, given.dims, given.shapes)
        return solve(wary, result.request.with_pins(wary, result.pins)), notes
    except PinError as error:
        raise WriteError(f"Nothing was written. {' '.join(notes)} Then a pin cannot hold: {error}") from None


def _telling_defaults(program: Program) -> dict[str, TensorType]:
    """The input defaults whose values analysis has read, or that a caller may feed in another shape."""
    return {
        name: declared
        for name, declared in optional_inputs(program).items()
        if program.weights[name].content is not None or declared.shape != program.weights[name].shape
    }


def _without_defaults(program: Program, defaults: Mapping[str, TensorType]) -> Program:
    """The program without these defaults. One of a fixed shape stays a weight, of unknown values."""
    weights, declared, parameters = dict(program.weights), dict(program.declared), list(program.body.parameters)
    for name, type_ in defaults.items():
        if type_.shape == weights[name].shape:
            weights[name] = replace(weights[name], content=None)
            continue
        del weights[name]
        parameters.append(name)
        if type_.shape is not None:
            fresh = [symbol(symbol_name(f"{name}_fed_{axis}")) for axis in range(len(type_.shape))]
            shape = tuple(new if size == UNNAMED else size for size, new in zip(type_.shape, fresh, strict=True))
            declared[name] = replace(type_, shape=shape)
    body = replace(program.body, parameters=tuple(parameters))
    return replace(program, weights=weights, declared=declared, body=body)


def _without_stated_sizes(program: Program) -> Program:
    declared, inputs = dict(program.declared), {*program.body.parameters, *program.weights}
    for name, type_ in program.declared.items():
        if name not in inputs and type_.shape is not None:
            declared[name] = replace(type_, shape=(UNNAMED,) * len(type_.shape))
    return replace(program, declared=declared)


def _is_changed(node: Node, wary: TypedGraph, graph: TypedGraph) -> bool:
    if wary.axes[node.name] != graph.axes[node.name] or wary.trips[node.name] != graph.trips[node.name]:
        return True
    return any(wary.types[name].shape != graph.types[name].shape for name in node.writes if name)


def _read_by_changed_nodes(defaults: Mapping[str, TensorType], wary: TypedGraph, graph: TypedGraph) -> list[str]:
    """The defaults to name: all of them, unless some are read by a node that is now less well known."""
    direct = [name for name in defaults if any(_is_changed(node, wary, graph) for node in graph.readers[name])]
    return [repr(name) for name in direct or defaults]


def _has_unlike_dead_branch(node: Node, graph: TypedGraph) -> bool:
    """Whether a branch that never runs gives other shapes than the one that does. Only then must it be planned."""
    if not isinstance(node.rule, Branch) or graph.trips[node.name] == 0:
        return False
    dead = [region for region in node.regions if region.nodes and graph.trips[region.nodes[0].name] == 0]
    pairs = (pair for region in dead for pair in zip(region.results, node.results, strict=False))
    return any(outer and graph.types[inner].shape != graph.types[outer].shape for inner, outer in pairs)


def _with_empty_inputs(program: Program) -> Program:
    types = [program.declared[name] for name in program.body.parameters]
    emptiable: dict[str, Size] = {name: symbol(name, least=0) for type_ in types for name in type_.symbols}
    declared = {
        name: replace(type_, shape=type_.shape and tuple(substitute(size, emptiable) for size in type_.shape))
        for name, type_ in program.declared.items()
    }
    return replace(program, declared=declared)
