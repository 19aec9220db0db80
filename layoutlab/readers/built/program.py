"""From a recipe to a program. docs/reference.md describes the recipe."""

from __future__ import annotations

import re
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeAlias

from layoutlab.graph.arguments import Invocation
from layoutlab.graph.call import Operand, Rule
from layoutlab.graph.ir import Conventions, Node, Program, Region
from layoutlab.graph.rules.inspection import MatchCast
from layoutlab.graph.rules.splits import OpenPieces
from layoutlab.readers.built.declarations import Declarations, Record, size_from
from layoutlab.readers.built.operators import StepSpec, checked_dtype, rule_for, split_of, split_rule
from layoutlab.readers.limits import check_depth, check_written_out
from layoutlab.readers.names import unique
from layoutlab.support.errors import ModelError, suggestion
from layoutlab.support.fields import checked, many, one, optional
from layoutlab.tensor.formulas import symbol_name
from layoutlab.tensor.sizes import Size, symbol
from layoutlab.tensor.types import TensorType

MOST_PIECES = 10_000
_BODIES = {"cond": ("then", "else"), "loop": ("body",), "while_loop": ("body", "condition")}
_Split: TypeAlias = tuple[Node, StepSpec]


@dataclass(frozen=True)
class BuiltSource:
    """What the executor and a saved plan need of a built graph.

    `values` has those of the weights and numbers for which the recipe gives any.
    """

    recipe: Record
    values: Mapping[str, Any]


@dataclass(frozen=True)
class _Place:
    values: ChainMap[str, str | _Split]
    symbols: ChainMap[str, Size]
    prefix: str = ""
    scope: tuple[str, ...] = ()
    callers: tuple[str, ...] = ()
    depth: int = 0
    nodes: list[Node] = field(default_factory=list)


def read_recipe(recipe: Record, counts: Mapping[str, int] | None = None) -> Program:
    """Turn a builder's recipe into a program. `counts` has the numbers of pieces that inference has found so far."""
    check_written_out(None, partial(_contents, recipe))
    lowering = _Lowering(recipe, counts or {})
    declared = lowering.declared
    body = replace(lowering.region("main", recipe, lowering.top), parameters=tuple(declared.inputs))
    settle = partial(_with_counted_pieces, recipe, counts or {})
    source, name = BuiltSource(recipe, declared.values), one(recipe, "name", str)
    return Program(
        name,
        "built",
        "nhwc",
        body,
        declared.weights,
        declared.inputs,
        conventions=Conventions(is_hand_written=True),
        source=source,
        settle=settle,
    )


def _with_counted_pieces(
    recipe: Record, counts: Mapping[str, int], program: Program, types: Mapping[str, TensorType]
) -> Program | None:
    opened = {name: t.foreign.count for name, t in types.items() if isinstance(t.foreign, OpenPieces)}
    found = {name: count for name, count in opened.items() if isinstance(count, int)}
    return read_recipe(recipe, {**counts, **found}) if found else None


def _contents(recipe: Record, function: str | None) -> tuple[int, list[str | None]]:
    functions = optional(recipe, "functions", dict) or {}
    bodies = [recipe if function is None else optional(functions, function, dict) or {}]
    steps = []
    for body in bodies:
        steps += (own := many(body, "steps", dict))
        bodies += [inner for step in own for inner in many(step, "bodies", dict)]
    calls = (step for step in steps if step.get("op") == "call")
    return len(steps), [one(one(step, "with", dict), "function", str) for step in calls]


class _Lowering:
    def __init__(self, recipe: Record, counts: Mapping[str, int]) -> None:
        self.declared, self._counts = Declarations(recipe), counts
        self._functions = optional(recipe, "functions", dict) or {}
        self._taken = {*self.declared.inputs, *self.declared.weights}
        self.top = _Place(ChainMap({name: name for name in self._taken}), ChainMap(self.declared.symbols))

    def region(self, title: str, body: Record, place: _Place) -> Region:
        if place is self.top and body.get("parameters"):
            raise ModelError("the graph itself has `inputs`, and no `parameters`.")
        if place is not self.top:
            place = replace(place, values=place.values.new_child(), symbols=place.symbols.new_child())
            place = replace(place, depth=place.depth + 1, nodes=[])
        check_depth(place.depth)
        parameters = tuple(self._define(name, place) for name in many(body, "parameters", str))
        for step in many(body, "steps", dict):
            try:
                self._step(step, place)
            except ModelError as error:
                raise ModelError(f"in {step.get('name')!r}: {error}") from None
        results = [name for output in optional(body, "outputs", list) or () for name in self._outputs(output, place)]
        return Region(title, parameters, tuple(place.nodes), tuple(results))

    def _step(self, step: Record, place: _Place) -> None:
        op, own, settings = one(step, "op", str), one(step, "name", str), optional(step, "with", dict) or {}
        given = optional(step, "operands", list) or []
        operands = tuple(self._operand(operand, place) for operand in given)
        literals = {index: each for index, each in enumerate(given) if not isinstance(each, str)}
        sizes = partial(self._sizes, settings, len(operands), ChainMap(dict(place.symbols)))
        spec, name = StepSpec(op, settings, len(operands), literals, sizes), unique(place.prefix + own, self._taken)
        scope, shown = place.scope + tuple(many(step, "scope", str)), {k: str(v) for k, v in settings.items()}
        node = Node(name, op, None, operands, (name,), (), scope, optional(step, "line", str), shown)
        node = replace(node, source_text=optional(step, "source", str))
        arguments = dict(settings)
        if op == "split":
            place.nodes.append(self._split(own, node, spec, place))
            return
        rule = self._match_cast(name, spec, place) if op == "match_cast" else rule_for(spec)
        regions = self._regions(step, node, place)
        count = len(regions[0].results) if regions else 1
        if count == 1:
            place.values[own] = name
        results = (name,) if count == 1 else tuple(self._define(f"{own}[{i}]", place) for i in range(count))
        arguments |= {"shape": spec.sizes("shape")} if op == "reshape" else {}
        place.nodes.append(
            replace(
                node,
                rule=rule,
                results=results,
                regions=regions,
                fallback=partial(_unranked, spec, count),
                invocation=Invocation(op, "", arguments),
                is_alias=op == "match_cast",
            )
        )

    def _regions(self, step: Record, node: Node, place: _Place) -> tuple[Region, ...]:
        if node.op == "call":
            function = one(one(step, "with", dict), "function", str)
            if function in place.callers:
                raise ModelError(f"{function} is recursive, so it cannot be given shapes for each call.")
            scope, callers = (*node.scope, node.name.rpartition("/")[2]), (*place.callers, function)
            inner = replace(self.top, prefix=f"{node.name}/", scope=scope, callers=callers, depth=place.depth)
            return (self.region(function, one(self._functions, function, dict), inner),)
        titles, bodies = _BODIES.get(node.op, ()), many(step, "bodies", dict)
        if len(titles) != len(bodies):
            raise ModelError(f"{node.op} needs {len(titles)} bodies, not {len(bodies)}.")
        own = node.name.rpartition("/")[2]
        return tuple(
            self.region(title, body, replace(place, scope=(*node.scope, own, title)))
            for title, body in zip(titles, bodies, strict=True)
        )

    def _match_cast(self, name: str, spec: StepSpec, place: _Place) -> Rule:
        """The rule of a `match_cast`. A new symbol is bound where it first stands alone."""
        if spec.operand_count != 1:
            raise ModelError(f"match_cast cannot take {spec.operand_count} operands.")
        written, binds = optional(spec.settings, "shape", list), []
        for axis, size in enumerate(written or ()):
            if isinstance(size, str) and symbol_name(size) == size and size not in place.symbols:
                binds.append((axis, f"{name}:{size}", size))
                place.symbols[size] = symbol(f"{name}:{size}", least=0)
        shape = None if written is None else tuple(size_from(size, place.symbols) for size in written)
        return MatchCast(shape, checked_dtype(optional(spec.settings, "dtype", str)), tuple(binds))

    def _split(self, own: str, node: Node, spec: StepSpec, place: _Place) -> Node:
        """Give a split's node its rule and results.

        Until its pieces have been counted it has one result, and each piece that is used gets a node.
        """
        if not node.operands:
            raise ModelError("a split needs an operand.")
        count, arguments = self._counts.get(node.name), {"split": split_of(spec), "is_open": True}
        node = replace(node, rule=split_rule(spec, is_open=count is None), fallback=_uncounted)
        if count is not None:
            if count > MOST_PIECES:
                raise ModelError(f"it has {count:,} pieces, and {MOST_PIECES:,} is the most.")
            results = tuple(self._define(f"{own}[{index}]", place) for index in range(count))
            node, arguments["is_open"] = replace(node, results=results, fallback=partial(_unranked, spec, count)), False
        node = replace(node, invocation=Invocation("split", "", arguments))
        place.values[own] = node, spec
        return node

    def _piece(self, split: _Split, index: int, wanted: str, place: _Place) -> str:
        node, spec = split
        if node.name in self._counts and -len(node.results) <= index < len(node.results):
            return node.results[index] or ""
        name = self._define(wanted, place)
        invocation = Invocation("split", "", {"split": split_of(spec), "piece": index})
        rule, fallback = split_rule(spec, index), partial(_unranked, spec, 1)
        place.nodes.append(
            replace(node, name=name, rule=rule, results=(name,), fallback=fallback, invocation=invocation)
        )
        return name

    def _outputs(self, output: object, place: _Place) -> list[str]:
        found = place.values.get(output) if isinstance(output, str) and place is self.top else None
        return (
            [name for name in found[0].results if name] if isinstance(found, tuple) else [self._operand(output, place)]
        )

    def _operand(self, operand: object, place: _Place) -> str:
        if isinstance(operand, int | float):
            return self.declared.number(operand, self._taken)
        wanted = checked(operand, str, "an operand")
        indexed = re.fullmatch(r"(.*)\[(-?[0-9]{1,9})\]", wanted, re.DOTALL)
        if wanted not in place.values and indexed and isinstance(split := place.values.get(indexed[1]), tuple):
            return self._piece(split, int(indexed[2]), wanted, place)
        if not isinstance(found := place.values.get(wanted), str):
            raise ModelError(f"{wanted!r} is no tensor that can be seen from here.{suggestion(wanted, place.values)}")
        return found

    def _define(self, own: str, place: _Place) -> str:
        name = place.values[own] = unique(place.prefix + own, self._taken)
        return name

    def _sizes(
        self, settings: Record, operand_count: int, symbols: Mapping[str, Size], key: str
    ) -> tuple[Size | Operand | None, ...]:
        found = [
            Operand(one(size, "operand", int)) if isinstance(size, dict) else size_from(size, symbols, least=None)
            for size in one(settings, key, list)
        ]
        if any(size is None or (isinstance(size, Operand) and not 0 < size.index < operand_count) for size in found):
            raise ModelError(f"`{key}` has a size that is neither a number, a formula nor an operand.")
        return tuple(found)


def _unranked(spec: StepSpec, count: int, types: Sequence[TensorType]) -> list[TensorType]:
    return [TensorType(dtype=spec.dtype(types))] * count


def _uncounted(types: Any) -> list[TensorType]:
    return [TensorType(dtype=types[0].dtype, foreign=OpenPieces(None))]
