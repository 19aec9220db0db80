"""From a program to a typed graph: fix the user's sizes, infer, choose example sizes, count trips."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from layoutlab.graph.infer.example_sizes import choose_example_sizes
from layoutlab.graph.infer.inference import Findings, infer_types
from layoutlab.graph.infer.labels import implied_by_labels, without_inner_labels
from layoutlab.graph.infer.open_sizes import open_sizes
from layoutlab.graph.infer.specialise import checked_sizes, input_symbols, no_such_size, specialise
from layoutlab.graph.ir import Node, Program, Region
from layoutlab.graph.rules.control import Branch
from layoutlab.graph.signature import OPAQUE, Axes, Labels, Signature, labels
from layoutlab.graph.typed import Check, Given, Problem, TypedGraph
from layoutlab.support.gc import collector_paused
from layoutlab.tensor.sizes import Size, bounds, evaluate, substitute, symbols
from layoutlab.tensor.types import TensorType


@collector_paused()
def analyse(
    program: Program, dims: Mapping[str, int] | None = None, shapes: Mapping[str, Sequence[int]] | None = None
) -> TypedGraph:
    given = checked_sizes(program, dims or {}, shapes or {})
    if program.at_shapes and (traced := program.at_shapes(given.shapes)) is not program:
        program, given = traced, checked_sizes(traced, dims or {}, shapes or {})
    graph = _settled(given)
    _refuse_unknown_sizes(graph)
    if implied := implied_by_labels(graph):
        other = replace(_settled(replace(given, dims={**given.dims, **implied})), given=given)
        graph = other if len(other.problems) <= len(graph.problems) else graph
    if graph.problems and (doubted := without_inner_labels(program)):
        other = replace(_settled(replace(given, program=doubted)), given=given)
        graph = other if len(other.problems) < len(graph.problems) else graph
    if (given.dims or given.shapes) and graph.single_valued_sizes:
        tied = graph.single_valued_sizes.keys() - _settled(Given(program)).single_valued_sizes.keys()
        graph = replace(graph, tied_to_given=frozenset(tied))
    return graph


def _settled(given: Given) -> TypedGraph:
    graph = _analysed(given.program, given, {})
    while graph.program.settle and (settled := graph.program.settle(graph.program, graph.types)):
        graph = _analysed(settled, given, {})
    return graph


def _refuse_unknown_sizes(graph: TypedGraph) -> None:
    """Raise if `dims` names a size that neither the inputs nor inference has, with or without the other sizes."""
    program = graph.given.program
    known = {*input_symbols(program), *program.symbol_spellings.values(), *graph.size_origins}
    if absent := [name for name in graph.given.dims if name not in known]:
        plain = _settled(Given(program))
        for name in absent:
            if name not in plain.size_origins:
                raise no_such_size(program, name, [each for each in open_sizes(plain) if each in plain.size_origins])


def resized(graph: TypedGraph, dims: Mapping[str, int], shapes: Mapping[str, Sequence[int]]) -> TypedGraph:
    """The same program at these sizes, in place of any that it was given before."""
    is_same = not dims and not shapes and not graph.given.dims and not graph.given.shapes
    return graph.unplanned if is_same else analyse(graph.given.program, dims, shapes)


def with_folded(graph: TypedGraph, folded: Mapping[str, Size]) -> TypedGraph:
    """The graph as it is once these reads of strides and offsets are known."""
    again = _analysed(graph.program, graph.given, folded)
    return replace(again, folded=folded, base=graph.unplanned, tied_to_given=graph.tied_to_given)


def _analysed(program: Program, given: Given, folded: Mapping[str, Size]) -> TypedGraph:
    declared, bound = specialise(given)
    found = infer_types(program, declared, {**bound, **folded})
    nodes = {node.name: node for node in program.body.walk()}
    types = _with_solved_sizes(found)

    always = dict.fromkeys(node.name for node in _always_run(program.body, found))
    certain = [Check(name, check) for name in always for check in found.checks[name]]
    inputs = [declared.get(name, TensorType()) for name in program.body.parameters]
    examples = choose_example_sizes(inputs, [check.condition for check in certain], program.size_hints)
    for name, formula in found.abbreviations.items():
        if (value := evaluate(formula, examples)) is not None:
            examples[name] = value

    trips = _Trips(found, examples, tensors=dict.fromkeys(program.weights, 1))
    trips.count(program.body, 1)
    running = [name for name in nodes if trips.nodes[name] != 0]
    failed = next((check for check in certain if check.condition.holds_at(examples) is False), None)
    return TypedGraph(
        program=program,
        nodes=nodes,
        types={name: types[name] for name in _tensors_in_order(program, nodes)},
        axes=_all_axes(nodes, found.signatures, types),
        sizes={name: value for name, value in bound.items() if name.isidentifier()} | examples,
        trips=trips.nodes,
        tensor_trips=trips.tensors,
        checks=tuple(
            Check(name, check, name in always)
            for name in running
            if found.checks[name]
            for check in dict.fromkeys(found.checks[name])
        ),
        problems=tuple(
            Problem(name, "error", f"{nodes[name]} cannot run: {conflict}.")
            for name in running
            for conflict in found.conflicts[name][:1]
        ),
        unmodelled=frozenset(name for name in running if found.unmodelled[name]),
        given=given,
        starts={
            result: output.start
            for name, node in nodes.items()
            if found.signatures[name].family == "split"
            for result, output in zip(node.results, found.signatures[name].results, strict=False)
            if result is not None
        },
        size_origins={size.text: origin for origin, size in found.new_sizes.items()},
        notes=program.notes
        if failed is None
        else (
            *program.notes,
            f"No example sizes were found that pass {failed.condition} at {failed.at!r}. Give your own with dims.",
        ),
    )


def _all_axes(
    nodes: Mapping[str, Node], signatures: Mapping[str, Signature], types: Mapping[str, TensorType]
) -> dict[str, Axes]:
    """Work out every node's axes. Equal axes are one object, by which later stages know the nodes that are alike."""
    unranked = {name for name, type_ in types.items() if type_.shape is None}
    by_signature: dict[int, Axes] = {}
    distinct: dict[Axes, Axes] = {}
    found = {}
    for name, node in nodes.items():
        is_ranked = not unranked or unranked.isdisjoint(node.reads + node.writes)
        if not is_ranked or (axes := by_signature.get(id(signatures[name]))) is None:
            axes = _axes(node, signatures[name], types)
            axes = distinct.setdefault(axes, axes)
            if is_ranked:
                by_signature[id(signatures[name])] = axes
        found[name] = axes
    return found


def _axes(node: Node, signature: Signature, types: Mapping[str, TensorType]) -> Axes:
    """The signature's labels, one entry for each tensor read or written. An opaque node's axes are all unrelated."""

    def side(names: Sequence[str | None], given: Sequence[Labels | None], prefix: str) -> tuple[Labels | None, ...]:
        found: list[Labels | None] = []
        for index, name in enumerate(names):
            shape = None if name is None else types[name].shape
            own = given[index] if index < len(given) else None
            if shape is not None and signature.family == OPAQUE:
                own = labels(len(shape), f"{prefix}{index}_")
            found.append(own if shape is not None and own is not None and len(own) == len(shape) else None)
        return tuple(found)

    reads = side(node.reads, signature.operands, "in")
    writes = side(node.writes, [output.labels for output in signature.results], "out")
    return Axes(signature.family, reads, writes, tuple(signature.roles.items()), signature.namesakes)


def _tensors_in_order(program: Program, nodes: Mapping[str, Node]) -> list[str]:
    written = (name for node in nodes.values() for name in node.writes if name is not None)
    return [*program.body.parameters, *program.weights, *written]


def _with_solved_sizes(found: Findings) -> dict[str, TensorType]:
    """The types with each size filled in that looked data-dependent, and that a later check settled."""
    inputs = found.known.input_symbols
    solved = {
        name: size
        for name, size in found.known.rewrites.items()
        if name.isidentifier() and name not in inputs and symbols(size) <= inputs
    }
    if not solved:
        return found.types
    return {
        name: replace(type_, shape=tuple(substitute(size, solved) for size in type_.shape)) if type_.shape else type_
        for name, type_ in found.types.items()
    }


def _always_run(region: Region, found: Findings) -> list[Node]:
    nodes = []
    for node in region.nodes:
        nodes.append(node)
        for inner in node.regions:
            trips = None if isinstance(node.rule, Branch) else found.region_runs[inner]
            if found.region_always_runs[inner] or (trips is not None and bounds(trips)[0] >= 1):
                nodes += _always_run(inner, found)
    return nodes


@dataclass
class _Trips:
    found: Findings
    sizes: Mapping[str, int]
    tensors: dict[str, int | None]
    nodes: dict[str, int | None] = field(default_factory=dict)

    def count(self, region: Region, trips: int | None) -> None:
        self.tensors.update(dict.fromkeys(region.parameters, trips))
        for node in region.nodes:
            self.nodes[node.name] = trips
            for name in node.results:
                if name:
                    self.tensors[name] = trips
            for inner in node.regions:
                formula = self.found.region_runs[inner]
                runs = None if formula is None else evaluate(formula, self.sizes)
                if trips == 0 or (runs is not None and runs <= 0):
                    self.count(inner, 0)
                else:
                    self.count(inner, None if trips is None or runs is None else trips * runs)
