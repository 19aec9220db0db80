"""From an HLO module to the IR. Tuples dissolve into their arrays, and each use of a computation gets a region."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

from layoutlab.graph.call import Rule
from layoutlab.graph.ir import Node, Program, Region
from layoutlab.graph.rules import control, general
from layoutlab.readers.limits import check_depth, check_written_out
from layoutlab.readers.names import unique
from layoutlab.readers.text import closing
from layoutlab.readers.xla.conventions import COMPILED
from layoutlab.readers.xla.metadata import origin_of, shown_attributes, trip_count
from layoutlab.readers.xla.operators import ALIASES, rule_for
from layoutlab.readers.xla.shapes import Array, Shape, leaves, parse_shape
from layoutlab.readers.xla.syntax import Computation, HloModule, Instruction, parse_module
from layoutlab.support.errors import ModelError, suggestion
from layoutlab.tensor.formulas import symbol_name
from layoutlab.tensor.sizes import symbol
from layoutlab.tensor.tiles import tiling_of
from layoutlab.tensor.types import UNNAMED, TensorType

_Value: TypeAlias = "str | list[_Value]"  # a tensor's name, or a tuple
_CALLEES = {
    "call": ("to_apply",),
    "fusion": ("calls",),
    "while": ("body", "condition"),
    "conditional": ("true_computation", "false_computation", "branch_computations"),
}


def read_hlo(text: str, name: str | None = None) -> Program:
    module = parse_module(text)
    check_written_out(module.entry, partial(_contents, module))
    builder = _Builder(module)
    body = builder.entry()
    notes = ("Dynamic sizes are shown at their upper bounds.",) * any(a.is_bounded for a in builder.arrays.values())
    declared = {tensor: array.type for tensor, array in builder.arrays.items()}
    orders = {tensor: array.order for tensor, array in builder.arrays.items() if array.type.shape is not None}
    return Program(
        name or module.name,
        "HLO",
        "hlo",
        body,
        builder.weights,
        declared,
        dim_orders=orders,
        notes=notes,
        conventions=COMPILED,
    )


def _contents(module: HloModule, name: str) -> tuple[int, list[str]]:
    own = module.computations[name].instructions.values() if name in module.computations else ()
    return len(own), [callee for each in own for callee in each.callees(*_CALLEES.get(each.op, ()))]


@dataclass(frozen=True)
class _Place:
    prefix: str = ""  # goes before every name inside a call
    qualifier: str = ""  # goes before a name that is taken
    scope: tuple[str, ...] = ()
    fusion: str | None = None
    open: tuple[str, ...] = ()  # the computations that lead here


def _flat(value: _Value) -> Iterator[str]:
    yield from [value] if isinstance(value, str) else (name for inner in value for name in _flat(inner))


def _nested(shape: Shape, names: Iterator[str]) -> _Value:
    return next(names) if isinstance(shape, Array) else [_nested(inner, names) for inner in shape]


class _Builder:
    def __init__(self, module: HloModule) -> None:
        self.arrays: dict[str, Array] = {}
        self.weights: dict[str, TensorType] = {}
        self._module = module
        self._names: set[str] = set()
        self._reserved = set(module.computations[module.entry].instructions)

    def entry(self) -> Region:
        """The header's layouts hold for the parameters and the result, also before they are written into the body."""
        region = self._region(self._module.entry, _Place())
        for name in region.parameters:
            type_ = self.arrays[name].type
            sizes = [symbol(f"{symbol_name(name)}_{i}") if s == UNNAMED else s for i, s in enumerate(type_.shape or ())]
            self.arrays[name] = self.arrays[name]._replace(type=replace(type_, shape=type_.shape and tuple(sizes)))
        fed, returned = self._header()
        for name, array in zip(region.parameters, fed, strict=False):
            if array.type == self.arrays[name].type:
                self.arrays[name] = array
        nodes, results = list(region.nodes), list(region.results)
        for place, (name, array) in enumerate(zip(region.results, returned, strict=False)):
            if array.type == self.arrays[name].type and tuple(array.order) != tuple(self.arrays[name].order):
                results[place] = result = unique(f"result{{{place}}}", self._names)
                self.arrays[result] = array
                nodes.append(Node(result, "result", general.pairwise, (name,), (result,), is_alias=True))
        return Region("main", region.parameters, tuple(nodes), tuple(results))

    def _header(self) -> tuple[list[Array], list[Array]]:
        text = self._module.attributes.get("entry_computation_layout", "{()->()}")[1:-1].strip()
        end = closing(text, 0) or 0
        try:
            fed, returned = (parse_shape(side.strip()) for side in (text[:end], text[end:].strip().removeprefix("->")))
        except ValueError as error:
            raise ModelError(f"in entry_computation_layout, {error}.") from None
        return [array for _, array in leaves(fed)], [array for _, array in leaves(returned)]

    def _region(self, name: str, place: _Place) -> Region:
        if name not in self._module.computations or name in place.open:
            fault = "calls itself" if name in place.open else "is not defined"
            raise ModelError(f"the computation {name!r} {fault}.")
        check_depth(len(place.open))
        computation, place = self._module.computations[name], replace(place, open=(*place.open, name))
        values: dict[str, _Value] = {}
        nodes: list[Node] = []
        parameters: dict[int, _Value] = {}
        for instruction in computation.instructions.values():
            if missing := [operand for operand in instruction.operands if operand not in values]:
                near = suggestion(missing[0], values)
                where = f"line {instruction.line}: an operand of {instruction.name!r}"
                raise ModelError(f"{where} is {missing[0]!r}, which nothing before it defines.{near}")
            try:
                operands = [values[operand] for operand in instruction.operands]
                values[instruction.name] = self._add(instruction, operands, computation, place, nodes)
                if instruction.op == "parameter":
                    if int(instruction.inside) in parameters:
                        raise ValueError(f"there is a parameter {instruction.inside} already")
                    parameters[int(instruction.inside)] = values[instruction.name]
            except (LookupError, ValueError, TypeError) as error:
                what = f"{instruction.name!r} ({instruction.op}) is malformed"
                raise ModelError(f"line {instruction.line}: {what} ({type(error).__name__}: {error}).") from None
        fed = tuple(_flat([parameters[number] for number in sorted(parameters)]))
        return Region(name, fed, tuple(nodes), tuple(_flat(values[computation.root])))

    def _add(
        self, own: Instruction, operands: list[_Value], computation: Computation, place: _Place, nodes: list[Node]
    ) -> _Value:
        op, arrays = own.op, dict(leaves(own.shape))
        if op == "tuple":
            return operands
        if op == "get-tuple-element":
            if isinstance(operands[0], str):
                raise ValueError("its operand is no tuple")
            operands = [operands[0][own.numbers("index")[0]]]
            if not isinstance(own.shape, Array):
                return operands[0]
        wanted = place.prefix + own.name
        is_taken = wanted in self._names or (len(place.open) > 1 and wanted in self._reserved)
        name = unique(place.qualifier + own.name if is_taken else wanted, self._names)
        results, read = [name + index for index in arrays], list(_flat(operands))
        self.arrays.update(zip(results, arrays.values(), strict=True))
        value = _nested(own.shape, iter(results))
        if op == "constant" and all(len(array.order) < 2 for array in arrays.values()):
            self.weights.update({result: replace(self.arrays[result].type, constant=True) for result in results})
        elif op == "copy" and not isinstance(own.shape, Array):
            nodes += [
                self._node(own, out, [one], [out], computation, place) for one, out in zip(read, results, strict=True)
            ]
        elif op == "copy-start":  # its other results are its operand and a handle
            nodes.append(self._node(own, name, read[:1], results[:1], computation, place))
            return [results[0], read[0]]
        elif op != "parameter":
            nodes.append(self._node(own, name, read, results, computation, place))
        return value

    def _node(
        self, own: Instruction, name: str, read: list[str], results: list[str], computation: Computation, place: _Place
    ) -> Node:
        scope, source = origin_of(own, self._module)
        scope = place.scope or scope
        callees = own.callees(*_CALLEES.get(own.op, ()))
        regions = tuple(self._region(callee, self._inside(own, name, callee, scope, place)) for callee in callees)
        rule: Rule | None
        if own.op in _CALLEES:
            rule = self._control(own, regions, computation)
        else:
            rule = rule_for(own, [self.arrays[tensor] for tensor in read], [self.arrays[tensor] for tensor in results])
        # Once a module is scheduled, every transpose or reshape that is free under its tiles has become a bitcast.
        is_left = own.op in ("reshape", "transpose") and self._module.attributes.get("is_scheduled") == "true"
        is_copy = own.op in ("copy", "copy-start") or (is_left and bool(tiling_of(self.arrays[results[0]].order).tiles))
        return Node(
            name,
            own.op,
            rule,
            tuple(read),
            tuple(results),
            regions,
            (*scope, own.name) if own.op == "fusion" and not place.fusion else scope,
            source,
            shown_attributes(own),
            fusion=place.fusion,
            is_fusion=own.op == "fusion",
            is_alias=own.op in ALIASES,
            always_copies=is_copy and not place.fusion and self.arrays[results[0]].type.shape is not None,
        )

    def _inside(self, own: Instruction, name: str, callee: str, scope: tuple[str, ...], place: _Place) -> _Place:
        title = own.name if own.op in ("call", "fusion") else f"{own.name} {callee}"
        return replace(
            place,
            prefix=f"{name}/" if own.op == "call" else place.prefix,
            qualifier=f"{name}/",
            scope=scope if place.fusion else (*scope, title),
            fusion=place.fusion or (name if own.op == "fusion" else None),
        )

    def _control(self, own: Instruction, regions: tuple[Region, ...], computation: Computation) -> Rule:
        if own.op == "while":
            body, condition = (self._module.computations[region.name] for region in regions)
            return control.While(trip_count(own, computation, condition, body))
        if own.op == "conditional":
            numbers = iter(range(1, 1 + sum(len(region.parameters) for region in regions)))
            arguments = tuple(tuple(next(numbers) for _ in region.parameters) for region in regions)
            return control.Branch(arguments, by_index="branch_computations" in own.attributes)
        return control.call_function
