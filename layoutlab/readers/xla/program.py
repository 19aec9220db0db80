"""From an HLO module to the IR. Tuples dissolve into their arrays, and each use of a computation gets a region."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial

from layoutlab.graph.call import Rule
from layoutlab.graph.ir import Node, Program, Region
from layoutlab.graph.rules import control
from layoutlab.readers.limits import check_depth, check_written_out
from layoutlab.readers.names import unique
from layoutlab.readers.xla.asynchronous import unwrapped
from layoutlab.readers.xla.buffers import Aliasing, overwritten_through, with_needed_copies
from layoutlab.readers.xla.conventions import COMPILED
from layoutlab.readers.xla.header import with_header
from layoutlab.readers.xla.metadata import scope_of, shown_attributes, source_line, trip_count
from layoutlab.readers.xla.operators import ALIASES, IN_PLACE, constrained_orders, rule_for
from layoutlab.readers.xla.shapes import Array, leaves
from layoutlab.readers.xla.syntax import Computation, HloModule, Instruction, parse_module
from layoutlab.readers.xla.values import Value, aliased, flat, nested
from layoutlab.support.errors import ModelError, suggestion
from layoutlab.tensor.tiles import tiling_of
from layoutlab.tensor.types import TensorType

_CALLEES = {
    "call": ("to_apply", "calls"),
    "fusion": ("calls",),
    "async": ("calls",),
    "while": ("body", "condition"),
    "conditional": ("true_computation", "false_computation", "branch_computations"),
}
NOT_COMPILED = (
    "This module is not compiled yet, so the copies that XLA will add are unknown. "
    "For those, load the text of a compiled one, or JAX's Lowered object where its device is."
)


def read_hlo(text: str, name: str | None = None) -> Program:
    module = parse_module(text)
    check_written_out(module.entry, partial(_contents, module))
    builder = _Builder(module)
    body = builder.entry()
    is_bounded = any(array.is_bounded for array in builder.arrays.values())
    notes = ("Dynamic sizes are shown at their upper bounds.",) if is_bounded else ()
    declared = {tensor: array.type for tensor, array in builder.arrays.items()}
    orders = {tensor: array.order for tensor, array in builder.arrays.items() if array.type.shape is not None}
    awaits_compiler = not _is_compiled(module, body, builder.arrays.values())
    return Program(
        name or module.name,
        "HLO",
        "hlo",
        body,
        builder.weights,
        declared,
        dim_orders=orders,
        notes=(*notes, NOT_COMPILED) if awaits_compiler else notes,
        awaits_compiler=awaits_compiler,
        conventions=COMPILED,
    )


def _is_compiled(module: HloModule, body: Region, arrays: Iterable[Array]) -> bool:
    """Whether it shows any sign of XLA's layout assignment, or of a later stage."""
    return (
        module.attributes.get("is_scheduled") == "true"
        or any(node.op in ("copy", "copy-start", "bitcast", "fusion") for node in body.walk())
        or any(tiling_of(array.order) or tuple(array.order) != tuple(sorted(array.order)) for array in arrays)
    )


def _contents(module: HloModule, name: str) -> tuple[int, list[str]]:
    own = module.computations[name].instructions.values() if name in module.computations else ()
    return len(own), [callee for each in own for callee in _callees(each)]


def _callees(own: Instruction) -> list[str]:
    return own.callees(*_CALLEES.get(own.op.removesuffix("-start"), ()))


@dataclass(frozen=True)
class _Place:
    prefix: str = ""  # goes before every name inside a call
    qualifier: str = ""  # goes before a name that is taken
    scope: tuple[str, ...] = ()
    fusion: str | None = None
    open: tuple[str, ...] = ()  # the computations that lead here


class _Builder:
    def __init__(self, module: HloModule) -> None:
        self.arrays: dict[str, Array] = {}
        self.weights: dict[str, TensorType] = {}
        self._module = module
        self._names: set[str] = set()
        self._reserved = set(module.computations[module.entry].instructions)
        self._in_place: dict[str, str] = {}
        self._is_scheduled = module.attributes.get("is_scheduled") == "true"

    def entry(self) -> Region:
        region, parameters, result = self._computation(self._module.entry, _Place())
        try:
            donated = dict(aliased(self._module.attributes.get("input_output_alias", ""), result, parameters))
        except (LookupError, ValueError):
            raise ModelError("input_output_alias names a parameter or a result that the module lacks.") from None
        region = with_header(region, self._module, self.arrays, self._names)
        return with_needed_copies(region, Aliasing(self.arrays, self._in_place, donated, self._is_scheduled))

    def _computation(self, name: str, place: _Place) -> tuple[Region, list[Value], Value]:
        """Build a computation's region, and its parameters and result with their tuples."""
        if name not in self._module.computations or name in place.open:
            fault = "calls itself" if name in place.open else "is not defined"
            raise ModelError(f"the computation {name!r} {fault}.")
        check_depth(len(place.open))
        computation, place = self._module.computations[name], replace(place, open=(*place.open, name))
        values: dict[str, Value] = {}
        nodes: list[Node] = []
        parameters: dict[int, Value] = {}
        for instruction in computation.instructions.values():
            if missing := [operand for operand in instruction.operands if operand not in values]:
                near = suggestion(missing[0], values)
                where = f"line {instruction.line}: an operand of {instruction.name!r}"
                raise ModelError(f"{where} is {missing[0]!r}, which nothing before it defines.{near}")
            try:
                operands = [values[operand] for operand in instruction.operands]
                own = unwrapped(instruction, computation)
                values[instruction.name] = self._add(own, operands, computation, place, nodes)
                if instruction.op == "parameter":
                    if int(instruction.inside) in parameters:
                        raise ValueError(f"there is a parameter {instruction.inside} already")
                    parameters[int(instruction.inside)] = values[instruction.name]
            except (LookupError, ValueError, TypeError) as error:
                what = f"{instruction.name!r} ({instruction.op}) is malformed"
                raise ModelError(f"line {instruction.line}: {what} ({type(error).__name__}: {error}).") from None
        fed, result = [parameters[number] for number in sorted(parameters)], values[computation.root]
        return Region(name, tuple(flat(fed)), tuple(nodes), tuple(flat(result))), fed, result

    def _add(
        self, own: Instruction, operands: list[Value], computation: Computation, place: _Place, nodes: list[Node]
    ) -> Value:
        op = own.op
        if op == "tuple":
            return operands
        if own.phase == "update":
            return operands[0]
        if op == "get-tuple-element" or own.phase == "done":
            if isinstance(operands[0], str):
                raise ValueError("its operand is no tuple")
            operands = [operands[0][1 if own.phase == "done" else own.numbers("index")[0]]]
            if op == "get-tuple-element" and not isinstance(own.shape, Array):
                return operands[0]
        name, arrays = self._name(own, place), dict(leaves(own.shape, (1,) if own.phase == "start" else ()))
        results, read = [name + index for index in arrays], list(flat(operands))
        self.arrays.update(zip(results, arrays.values(), strict=True))
        value = nested(own.shape, iter(results))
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
            self._note_writes_in_place(own, nodes[-1], operands, value)
        return [operands, value] if own.phase == "start" else value

    def _name(self, own: Instruction, place: _Place) -> str:
        wanted = place.prefix + own.name
        is_taken = wanted in self._names or (len(place.open) > 1 and wanted in self._reserved)
        return unique(place.qualifier + own.name if is_taken else wanted, self._names)

    def _note_writes_in_place(self, own: Instruction, node: Node, operands: list[Value], value: Value) -> None:
        if own.op in IN_PLACE:
            self._in_place.update(zip(flat(value), flat(operands), strict=False))
        if node.regions:
            self._in_place.update(overwritten_through(node, self._in_place))
        self._in_place.update(aliased(own.attributes.get("output_to_operand_aliasing", ""), value, operands))

    def _node(
        self, own: Instruction, name: str, read: list[str], results: list[str], computation: Computation, place: _Place
    ) -> Node:
        scope = place.scope or scope_of(own)
        places = ((callee, self._inside(own, name, callee, scope, place)) for callee in _callees(own))
        regions = tuple(self._computation(callee, inside)[0] for callee, inside in places)
        operands = [self.arrays[tensor] for tensor in read]
        rule: Rule | None
        if own.op in _CALLEES:
            rule = self._control(own, regions, computation)
        else:
            rule = rule_for(own, operands, [self.arrays[tensor] for tensor in results])
        # Once a module is scheduled, every transpose or reshape that is free under its tiles has become a bitcast.
        is_left = own.op in ("reshape", "transpose") and self._is_scheduled
        is_copy = own.op in ("copy", "copy-start") or (is_left and bool(tiling_of(self.arrays[results[0]].order).tiles))
        return Node(
            name,
            own.written_op or own.op,
            rule,
            tuple(read),
            tuple(results),
            regions,
            (*scope, own.name) if own.op == "fusion" and not place.fusion else scope,
            attributes=shown_attributes(own),
            fusion=place.fusion,
            is_fusion=own.op == "fusion",
            is_alias=own.op in ALIASES,
            always_copies=is_copy and not place.fusion and self.arrays[results[0]].type.shape is not None,
            operand_orders=constrained_orders(own, operands),
            **source_line(own, self._module)._asdict(),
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
        if not regions:
            raise ValueError("it names no computation")
        if own.op == "while":
            body, condition = (self._module.computations[region.name] for region in regions)
            return control.While(trip_count(own, computation, condition, body))
        if own.op == "conditional":
            numbers = iter(range(1, 1 + sum(len(region.parameters) for region in regions)))
            arguments = tuple(tuple(next(numbers) for _ in region.parameters) for region in regions)
            return control.Branch(arguments, by_index="branch_computations" in own.attributes)
        return control.call_function
