"""From MLIR's operations to a program. Each call gets a copy of its function, so that it can have shapes of its own."""

from __future__ import annotations

import re
from collections import ChainMap
from dataclasses import dataclass, field, replace
from functools import partial

from layoutlab.graph.call import InvalidNodeError
from layoutlab.graph.ir import Conventions, Node, Program, Region
from layoutlab.graph.origins import SourceLine, line_of
from layoutlab.readers.limits import check_depth, check_written_out
from layoutlab.readers.names import unique
from layoutlab.readers.tosa.attributes import parse_type
from layoutlab.readers.tosa.locations import read_location
from layoutlab.readers.tosa.older import mark_version
from layoutlab.readers.tosa.operators import constant_type, rule_for
from layoutlab.readers.tosa.syntax import TERMINATORS, BasicBlock, MlirModule, Operation, parse_module, symbol_of
from layoutlab.support.errors import ModelError, suggestion
from layoutlab.tensor.formulas import symbol_name
from layoutlab.tensor.sizes import symbol
from layoutlab.tensor.types import UNNAMED, TensorType

_LONGEST_SHOWN = 80


@dataclass(eq=False)
class Instance:
    """One copy of a function: the program's name for each value that a block or an op defines, and what it calls."""

    function: Operation
    names: dict[BasicBlock | Operation, list[str]] = field(default_factory=dict)
    callees: dict[Operation, Instance] = field(default_factory=dict)


@dataclass(frozen=True)
class TosaSource:
    """What the writer needs: the file's operations, and the program's name for each of their values."""

    module: MlirModule
    entry: Instance


@dataclass(frozen=True)
class _Place:
    instance: Instance
    values: ChainMap[str, str]
    callers: tuple[str, ...]
    scope: tuple[str, ...] = ()
    prefix: str = ""
    region: str = ""
    depth: int = 0


def functions_of(module: MlirModule) -> dict[str, Operation]:
    operations = (op for op in module.body.regions[0].operations if op.name == "func.func")
    return {symbol_of(op.attributes.get("sym_name", "")): op for op in operations}


def read_tosa(text: str, name: str) -> Program:
    module = parse_module(text)
    mark_version(module.body)
    lowering = _Lowering(module, name)
    defined = {symbol: op for symbol, op in lowering.functions.items() if _has_body(op)}
    if not defined:
        raise ModelError("this MLIR module defines no function.")
    public = [symbol for symbol, op in defined.items() if op.attributes.get("sym_visibility") != '"private"']
    called = set(re.findall(r'(?:call\s+|callee\s*=\s*)@"?([\w.$]+)', text))
    main = "main" if "main" in defined else next((s for s in public if s not in called), next(iter(defined)))
    check_written_out(defined[main].regions[0], partial(_contents, defined))
    entry = Instance(defined[main])
    body = lowering.region(entry.function.regions[0], f"@{main}", _Place(entry, ChainMap(), (main,)))
    taken: set[str] = set()
    for tensor in body.parameters:
        lowering.declared[tensor] = _with_symbols(tensor, lowering.declared[tensor], taken)
    others = ", ".join(f"@{symbol}" for symbol in defined if symbol != main and symbol not in lowering.called)
    notes = (f"Only @{main} and what it calls were read, and not {others}.",) if others else ()
    return Program(
        name,
        "TOSA",
        "tosa",
        body,
        lowering.weights,
        lowering.declared,
        notes=notes,
        conventions=Conventions(open_means_dynamic=False),
        binds_declared=True,
        source=TosaSource(module, entry),
    )


def _contents(functions: dict[str, Operation], block: BasicBlock) -> tuple[int, list[BasicBlock]]:
    callees = (symbol_of(op.attributes.get("callee", "")) for op in block.operations if op.name == "func.call")
    owners = [*block.operations, *filter(None, map(functions.get, callees))]
    return len(block.operations), [inner for op in owners for inner in op.regions]


def _has_body(function: Operation) -> bool:
    return bool(function.regions and function.regions[0].operations)


def _with_symbols(tensor: str, type_: TensorType, taken: set[str]) -> TensorType:
    if type_.shape is None:
        return type_
    names = (symbol_name(unique(f"{symbol_name(tensor)}_{axis}", taken)) for axis in range(len(type_.shape)))
    return replace(
        type_, shape=tuple(symbol(n) if s == UNNAMED else s for n, s in zip(names, type_.shape, strict=True))
    )


class _Lowering:
    def __init__(self, module: MlirModule, file: str) -> None:
        self._aliases, self._file = module.aliases, file
        self.functions, self.called = functions_of(module), set[str]()
        self.weights: dict[str, TensorType] = {}
        self.declared: dict[str, TensorType] = {}
        self._taken: set[str] = set()

    def region(self, block: BasicBlock, title: str, place: _Place) -> Region:
        place = replace(place, values=place.values.new_child(), depth=place.depth + 1)
        check_depth(place.depth)
        parameters = self._define(block, [(name, type_) for name, type_ in block.arguments], place)
        nodes, results = [], tuple[str, ...]()
        for op in block.operations:
            if op.name in TERMINATORS:
                results = tuple(self._use(name, op, place) for name in op.operands)
            elif op.name == "tosa.const" and len(op.results) == 1:
                (name,) = self._define(op, [(op.results[0], op.result_types[0])], place)
                self.weights[name] = constant_type(op, self.declared[name])
            else:
                nodes.append(self._node(op, place))
        return Region(title, parameters, tuple(nodes), results)

    def _node(self, op: Operation, place: _Place) -> Node:
        operands = tuple(self._use(name, op, place) for name in op.operands)
        inner = replace(place, values=ChainMap(*place.values.maps))
        later = replace(place, values=place.values.new_child())  # its regions cannot see its results
        results = self._define(op, list(zip(op.results, op.result_types, strict=True)), later)
        name = results[0] if results else unique(f"{place.prefix}{op.name}", self._taken)
        try:
            rule = rule_for(op)
        except InvalidNodeError as error:
            raise ModelError(f"line {op.line}: {op.name} cannot be read: {error}.") from None
        if op.name == "func.call":
            regions = self._callee(op, name, inner)
            rule = rule if regions else None
        else:
            regions = self._regions(op, name, inner)
        place.values.update(later.values.maps[0])
        shown = {key: text for key, text in op.attributes.items() if len(text) <= _LONGEST_SHOWN}
        modules, frames = read_location(op.location, self._aliases)
        line = line_of(frames) if frames else SourceLine(f"{self._file}:{op.line}")
        return Node(
            name, op.name, rule, operands, results, regions, place.scope + modules, attributes=shown, **line._asdict()
        )

    def _regions(self, op: Operation, name: str, place: _Place) -> tuple[Region, ...]:
        titles = {"tosa.cond_if": ("then", "else"), "tosa.while_loop": ("cond", "body")}.get(op.name)
        if titles and len(op.regions) != len(titles):
            raise ModelError(f"line {op.line}: {op.name} has {len(op.regions)} regions, and needs {len(titles)}.")
        group = name.removeprefix(place.prefix).partition("#")[0]
        regions = [
            self.region(block, title, replace(place, region=f"{group}/{title}/", scope=(*place.scope, group, title)))
            for block, title in zip(op.regions, titles or map(str, range(len(op.regions))), strict=True)
        ]
        return tuple(regions[::-1] if op.name == "tosa.while_loop" else regions)

    def _callee(self, op: Operation, name: str, place: _Place) -> tuple[Region, ...]:
        callee = symbol_of(op.attributes.get("callee", ""))
        if callee not in self.functions:
            raise ModelError(f"line {op.line}: there is no function @{callee}.{suggestion(callee, self.functions)}")
        if callee in place.callers:
            cycle = " > ".join(f"@{each}" for each in (*place.callers[place.callers.index(callee) :], callee))
            raise ModelError(
                f"line {op.line}: @{callee} is recursive ({cycle}), so it cannot be given shapes for each call."
            )
        self.called.add(callee)
        if not _has_body(self.functions[callee]):
            return ()
        instance = place.instance.callees[op] = Instance(self.functions[callee])
        prefix = name.removesuffix("#0") + "/"
        scope = (*place.scope, f"{name.rpartition('/')[2]} @{callee}")
        inner = _Place(instance, ChainMap(), (*place.callers, callee), scope, prefix, depth=place.depth)
        return (self.region(instance.function.regions[0], f"@{callee}", inner),)

    def _define(self, owner: BasicBlock | Operation, values: list[tuple[str, str]], place: _Place) -> tuple[str, ...]:
        names = place.instance.names[owner] = []
        for value, text in values:
            name = place.prefix + value
            name = unique(place.prefix + place.region + value if name in self._taken else name, self._taken)
            place.values[value] = name
            self.declared[name] = parse_type(text, self._aliases)
            names.append(name)
        return tuple(names)

    def _use(self, value: str, op: Operation, place: _Place) -> str:
        for spelling in (value, f"{value}#0", value.removesuffix("#0")):
            if spelling in place.values:
                return place.values[spelling]
        raise ModelError(f"line {op.line}: {op.name} uses {value}, which nothing before it defines.")
