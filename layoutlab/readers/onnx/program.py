"""From an ONNX model to the IR: unique names, subgraphs as regions, and a copy of a function for each call."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import onnx

from layoutlab.graph.call import Rule
from layoutlab.graph.ir import Node, Program, Region
from layoutlab.graph.rules.control import call_function
from layoutlab.readers.limits import check_depth
from layoutlab.readers.names import unique
from layoutlab.readers.onnx.fallback import LibraryInference
from layoutlab.readers.onnx.operators import rule_for
from layoutlab.readers.onnx.passes.blocks import as_reorder, padded_channels
from layoutlab.readers.onnx.passes.ordering import Unpacked, in_running_order, unpacked
from layoutlab.readers.onnx.passes.sequences import seeing_through_splits, with_rejoined_splits
from layoutlab.readers.onnx.scopes import origin_of
from layoutlab.readers.onnx.source import NodeSource, OnnxSource
from layoutlab.readers.onnx.spec import NodeSpec
from layoutlab.readers.onnx.types import Symbols, as_text, read_constant, read_type
from layoutlab.readers.onnx.vetting import check_size, version_notes
from layoutlab.support.errors import ModelError, suggestion
from layoutlab.tensor.sizes import Size
from layoutlab.tensor.types import UNNAMED, TensorType

_LONGEST_SHARED = 1024  # bytes of attributes


class _Kind(NamedTuple):
    """What nodes of one op with the same attributes share. Inference knows such repeats by their rule."""

    op: str
    spec: NodeSpec
    rule: Rule | None
    shown: Mapping[str, str]
    fallback: LibraryInference
    function: tuple[str, str, str] | None
    has_regions: bool


@dataclass(frozen=True)
class _Place:
    """Where in the model a node stands."""

    names: ChainMap[str, str | None]  # the file's name for a value -> its unique name; None for an absent argument
    opsets: Mapping[str, int]
    bindings: Mapping[str, onnx.AttributeProto] = field(default_factory=dict)
    prefix: str = ""  # goes before every name inside a function
    qualifier: str = ""  # goes before a name that is taken
    scope: tuple[str, ...] = ()
    calls: tuple[tuple[str, str, str], ...] = ()
    depth: int = 0
    padded: Mapping[str, int] = field(default_factory=dict)  # channels, of the tensors that are read in blocks
    kinds: dict[tuple[object, ...], _Kind] = field(default_factory=dict)


def build_program(model: onnx.ModelProto, name: str, folder: Path | None) -> Program:
    if not model.graph.node and not model.graph.output:
        raise ModelError("it holds no ONNX graph.")
    opsets = _opsets(model.opset_import)
    if not opsets:
        raise ModelError("it names no opset, so it is damaged or cut off.")
    check_size(model)
    builder = _Builder(model, folder)
    body = builder.graph(model.graph, "main", _Place(ChainMap(), opsets))
    for tensor in body.parameters:
        builder.name_open_sizes(tensor)
    spellings = {text: str(size) for text, size in builder.symbols.by_spelling.items()}
    return Program(
        name,
        "ONNX",
        "onnx",
        body,
        builder.weights,
        builder.declared,
        spellings,
        notes=version_notes(model, opsets),
        source=builder.source,
        settle=with_rejoined_splits,
    )


def _opsets(imports: Iterable[onnx.OperatorSetIdProto]) -> dict[str, int]:
    return {_domain(opset.domain): opset.version for opset in imports}


def _domain(text: str) -> str:
    return "" if text == "ai.onnx" else as_text(text)


class _Builder:
    def __init__(self, model: onnx.ModelProto, folder: Path | None) -> None:
        stored = {tensor.name for tensor in model.graph.initializer}
        self.symbols = Symbols(value for value in model.graph.input if value.name not in stored)
        self.weights: dict[str, TensorType] = {}
        self.declared: dict[str, TensorType] = {}
        self.source, self._folder = OnnxSource(model), folder
        self._functions = {(_domain(f.domain), as_text(f.name), as_text(f.overload)): f for f in model.functions}
        self._formulas: dict[str, Size] = {}
        self._node_names: set[str] = set()
        self._tensor_names: set[str] = set()

    @cached_property
    def _reserved(self) -> set[str]:
        """The names of the main graph's values.

        The main graph keeps its names, even where a subgraph that comes earlier uses them too.
        """
        return {name for node in self.source.model.graph.node for name in node.output[:]}

    def name_open_sizes(self, tensor: str) -> None:
        type_ = self.declared[tensor]
        if type_.shape is not None:
            shape = (
                self.symbols.new(f"{tensor}_{i}") if size == UNNAMED else size for i, size in enumerate(type_.shape)
            )
            self.declared[tensor] = replace(type_, shape=tuple(shape))

    def graph(self, graph: onnx.GraphProto, name: str, place: _Place) -> Region:
        self.source.graphs[place.qualifier.removesuffix("/")] = graph, place.names.maps[0]
        for tensor in graph.initializer:
            self.weights[self._define(tensor.name, place)] = read_constant(tensor, self._folder)
        for sparse in graph.sparse_initializer:
            self.weights[self._define(sparse.values.name, place)] = read_constant(sparse, self._folder)
        stored = set(place.names.maps[0])
        parameters = tuple(self._define(value.name, place) for value in graph.input if value.name not in stored)
        nodes = graph.node[:]
        place = replace(place, padded=padded_channels(graph, nodes))
        region = self._region(name, parameters, nodes, [value.name for value in graph.output], place)
        for value in (*graph.value_info, *graph.output, *graph.input):
            if (own := place.names.maps[0].get(value.name)) is not None:
                self.declared[own] = read_type(value.type, self.symbols.size_called)
        return region

    def _region(
        self,
        name: str,
        parameters: tuple[str, ...],
        nodes: Sequence[onnx.NodeProto],
        outputs: Sequence[str],
        place: _Place,
    ) -> Region:
        check_depth(place.depth)
        built = [self._node(node, place) for node in in_running_order(unpacked(nodes))]
        results = [self._look_up(output, place, f"an output of {name}") for output in outputs]
        if None in results:
            raise ModelError(f"an output of {name} has no value.")
        return Region(
            name, parameters, seeing_through_splits(built, results), tuple(result or "" for result in results)
        )

    def _define(self, name: str, place: _Place) -> str:
        names = place.names.maps[0]
        if name in names:
            raise ModelError(f"{as_text(name)!r} is defined twice.")
        wanted = place.prefix + as_text(name)
        if wanted in self._tensor_names or (place.depth and wanted in self._reserved):
            wanted = place.qualifier + as_text(name)
        names[name] = own = unique(wanted, self._tensor_names)
        return own

    def _look_up(self, name: str, place: _Place, user: str) -> str | None:
        if name and name not in place.names:
            near = suggestion(as_text(name), map(as_text, place.names))
            raise ModelError(f"{user} is {as_text(name)!r}, which nothing defines.{near}")
        return place.names[name] if name else None

    def _node(self, unpacked: Unpacked, place: _Place) -> Node:
        (proto, inputs, outputs, _), names = unpacked, place.names.maps[0]
        own_name = as_text(proto.name)
        name = unique(
            place.prefix + (own_name or as_text(next(filter(None, outputs), proto.op_type))), self._node_names
        )
        operands = tuple(map(names.get, inputs))
        if None in operands:
            operands = tuple([self._look_up(each, place, f"an operand of {name!r}") for each in inputs])
        kind = self._kind(unpacked, name, operands, place)
        self.source.nodes[name] = NodeSource(proto, kind.spec.attributes)
        scope, line = origin_of(proto, own_name)
        scope = place.scope + scope
        regions: tuple[Region, ...] = ()
        if kind.has_regions:
            inner = replace(place, scope=scope, depth=place.depth + 1)
            if kind.function is None:
                regions = self._subgraphs(name, kind.spec, inner)
            else:
                regions = (self._call(kind.function, name, kind.spec, len(outputs), inner),)
        results = tuple([self._define(output, place) if output else None for output in outputs])
        described = {"attributes": kind.shown, "fallback": kind.fallback, **(line._asdict() if any(line) else {})}
        return as_reorder(Node(name, kind.op, kind.rule, operands, results, regions, scope, **described))

    def _kind(self, unpacked: Unpacked, name: str, operands: Sequence[str | None], place: _Place) -> _Kind:
        proto, _, outputs, attributes = unpacked
        is_whole = all(operands) and all(outputs)
        counts = (len(operands), len(outputs)) if is_whole else (_present(operands), _present(outputs))
        stored = [attribute.SerializeToString() for attribute in attributes] if attributes else ()
        padded = place.padded.get(outputs[0]) if outputs else None
        key = proto.domain, proto.op_type, proto.overload, counts, padded, *stored
        if (kind := place.kinds.get(key)) is not None:
            return kind
        present = _present(operands), _present(outputs)
        domain, op = _domain(proto.domain), as_text(proto.op_type)
        spec = NodeSpec(
            _attributes(proto, place.bindings), place.opsets.get(domain, 1), present[0], self._folder, padded
        )
        function = (domain, op, as_text(proto.overload))
        is_call = function in self._functions
        try:
            rule = call_function if is_call else rule_for(domain, op, spec)
        except (ModelError, ValueError) as error:
            raise ModelError(f"node {name!r} ({op}) is malformed: {str(error).rstrip('.')}.") from None
        kind = _Kind(
            op=f"{domain}.{op}" if domain else op,
            spec=spec,
            rule=rule,
            shown=spec.shown(),
            fallback=LibraryInference(domain, op, spec, present[1], place.opsets, self._formulas),
            function=function if is_call else None,
            has_regions=is_call or any(attribute.HasField("g") for attribute in spec.attributes.values()),
        )
        if sum(map(len, stored)) < _LONGEST_SHARED:
            place.kinds[key] = kind
        return kind

    def _subgraphs(self, node: str, spec: NodeSpec, place: _Place) -> tuple[Region, ...]:
        names = [name for name, attribute in spec.attributes.items() if attribute.HasField("g")]
        regions = []
        for name in sorted(names, key=lambda name: name != "then_branch"):
            scope = (*place.scope, f"{node.rpartition('/')[2]} {name}")
            inner = replace(place, names=place.names.new_child(), qualifier=f"{node}/{name}/", scope=scope)
            regions.append(self.graph(spec.attributes[name].g, name, inner))
        return tuple(regions)

    def _call(self, key: tuple[str, str, str], node: str, spec: NodeSpec, result_count: int, place: _Place) -> Region:
        function, title = self._functions[key], key[1]
        if key in place.calls:
            raise ModelError(f"function {title!r} calls itself, which ONNX does not allow.")
        if len(spec.operands) > len(function.input):
            raise ModelError(f"{node!r} gives {len(spec.operands)} operands to {title!r}, which takes fewer.")
        inner = replace(
            place,
            names=ChainMap(),
            opsets={**place.opsets, **_opsets(function.opset_import)},
            bindings={**{as_text(default.name): default for default in function.attribute_proto}, **spec.attributes},
            prefix=f"{node}/",
            qualifier=f"{node}/",
            scope=(*place.scope, node.rpartition("/")[2]),
            calls=(*place.calls, key),
            kinds={},
        )
        parameters = tuple(self._define(name, inner) for index, name in enumerate(function.input) if spec.has(index))
        inner.names.update({name: None for index, name in enumerate(function.input) if not spec.has(index)})
        return self._region(title, parameters, function.node, function.output[:result_count], inner)


def _present(names: Sequence[str | None]) -> tuple[bool, ...]:
    return tuple(map(bool, names))


def _attributes(node: onnx.NodeProto, bindings: Mapping[str, onnx.AttributeProto]) -> dict[str, onnx.AttributeProto]:
    attributes = {}
    for attribute in node.attribute:
        name = as_text(attribute.name)
        if not attribute.ref_attr_name:
            attributes[name] = attribute
        elif attribute.ref_attr_name in bindings:
            attributes[name] = onnx.AttributeProto()
            attributes[name].CopyFrom(bindings[attribute.ref_attr_name])
            attributes[name].name = name
    return attributes
