"""Going through a graph in order: feeding its inputs, applying pins, and giving each node to a runtime's model."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

from layoutlab.graph.arguments import Invocation
from layoutlab.graph.ir import Node, Region
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.held import Held, Origin
from layoutlab.plan.pins import PinKey, Pins, describe_pin
from layoutlab.plan.reasons import Cause
from layoutlab.solve.replay.ledger import Ledger
from layoutlab.solve.replay.step import Step
from layoutlab.support.modelling import ask
from layoutlab.support.progress import tracked
from layoutlab.tensor.orders import DimOrder, order_of, row_major, strides_of
from layoutlab.tensor.sizes import evaluate, symbols
from layoutlab.tensor.strided import lies_as

# A runtime's model of one node: its results, or None if it has none for that op.
Model: TypeAlias = Callable[[Step], Sequence[Held] | None]
_STAND_IN_SIZE = 3  # for a size that depends on the data; such a tensor's strides and bytes are not reported
_LONGEST_CHAIN = 24


class Walk:
    """`changes` are pins that a strategy added. `adapts` adds those that mend a fault or save a weight's copy."""

    def __init__(self, graph: TypedGraph, model: Model, pins: Pins, changes: Pins, adapts: bool = False) -> None:
        self.graph, self.ledger, self.changes = graph, Ledger(graph), dict(changes)
        self.steps: dict[str, Step] = {}
        self._model, self._pins, self._adapts = model, pins, adapts
        self._converted: dict[tuple[str, DimOrder], Held] = {}
        open_sizes = {
            name for type_ in set(graph.types.values()) for size in type_.shape or () for name in symbols(size)
        }
        self._sizes = dict.fromkeys(open_sizes, _STAND_IN_SIZE) | dict(graph.sizes)
        self._shapes = {type_: type_.shape_at(self._sizes) for type_ in set(graph.types.values())}

    def run(self) -> "Walk":
        for name in (*self.graph.inputs, *self.graph.program.weights):
            self._feed(name)
        self._region(self.graph.program.body)
        return self

    def _pin(self, key: PinKey) -> tuple[DimOrder, Origin] | None:
        if key in self._pins:
            return self._pins[key], Origin(f"you pinned {describe_pin(self.graph, key, self._pins[key])}")
        if key in self.changes:
            return self.changes[key], Origin(f"this plan sets {describe_pin(self.graph, key, self.changes[key])}")
        return None

    def _feed(self, name: str) -> None:
        is_weight = name in self.graph.program.weights
        text = f"{name!r} is {'a weight, stored' if is_weight else 'a graph input, fed'} as the file has it"
        held = self._as_stored(name, Origin(text), exactly=True)
        if (pin := self._pin(name)) is not None and not self.graph.program.dim_orders:
            held = replace(held, strides=strides_of(pin[0], held.shape), origin=pin[1])
        self.ledger.held[name] = replace(held, name=name, storage=name, is_weight=is_weight)

    def _as_stored(self, name: str, origin: Origin, exactly: bool = False) -> Held:
        """With the file's strides, if they are for this shape; else dense in the file's order."""
        program, type_ = self.graph.program, self.graph.types[name]
        shape = self._shapes[type_] or (0,) * len(type_.shape or ())
        sizes = {**program.size_hints, **self._sizes}
        strides = tuple(evaluate(stride, sizes) or 0 for stride in program.strides.get(name, ()))
        stated = program.dim_orders.get(name) if len(strides) == len(shape) else None
        if not (exactly and program.declared[name].shape_at(sizes) == shape):
            order = order_of(strides, shape) if len(strides) == len(shape) else row_major(len(shape))
            strides = strides_of(stated or order, shape)
        return Held(shape, strides, dtype=type_.dtype, origin=origin, stated_order=stated)

    def _region(self, region: Region) -> None:
        for node in tracked(region.nodes, "Replaying"):
            for inner in node.regions:
                self._region(inner)
            names = [name for name in node.results if name is not None]
            if node.regions:
                results: Sequence[Held] = [self.ledger.held[name] for name in node.regions[0].results]
                if any(inner.results != node.regions[0].results for inner in node.regions):
                    self.ledger.doubts[node.name] = "its results are taken to lie as its first branch leaves them"
            else:
                results = self._node(node, names)
            for name, result in zip(names, results, strict=False):
                self._keep(node, name, result)

    def _node(self, node: Node, names: list[str]) -> Sequence[Held]:
        step, results = self._attempt(node, names)
        if self._adapts and self._adapt(step):
            step, results = self._attempt(node, names)
        if results is None or [result.shape for result in results] != step.shapes:
            if node.name not in self.graph.failing:
                self.ledger.unmodelled.add(node.name)
            origin = Origin(f"{node} is unmodelled, and is taken to write the order that the file has", node.name)
            return [self._as_stored(name, origin) for name in names]
        if self.graph.program.dim_orders:
            stored = (self._as_stored(name, result.origin) for name, result in zip(names, results, strict=True))
            results = [replace(held, storage=result.storage) for held, result in zip(stored, results, strict=True)]
        self.steps[node.name] = step
        if self.graph.trips[node.name] != 0:
            self.ledger.add_step(step)
        return results

    def _attempt(self, node: Node, names: list[str]) -> tuple[Step, Sequence[Held] | None]:
        types = [self.graph.types[name] for name in names]
        shapes = [self._shapes[type_] or (0,) * len(type_.shape or ()) for type_ in types]
        operands = [self._operand(node, slot) for slot in range(len(node.operands))]
        call = node.invocation or Invocation(node.op, "", {})
        step = Step(node, call, operands, shapes, [type_.dtype for type_ in types], self._sizes)
        if node.name in self.graph.failing:
            return step, None
        return step, ask(self._model, step, node)

    def _adapt(self, step: Step) -> bool:
        wanted: dict[PinKey, DimOrder] = {}
        for moved in step.moved:
            if moved.source.is_weight and moved.source == self.ledger.held.get(moved.source.name) and not moved.is_own:
                wanted[moved.source.name] = order_of(moved.goal.strides, moved.goal.shape)
        for slot, order in step.fault.mend.items() if step.fault else ():
            tensor = step.operands[slot]
            is_free = tensor.name in self.graph.program.weights and tensor.name not in self._pins
            wanted[tensor.name if is_free else (step.node.name, slot)] = order
        fresh = {key: order for key, order in wanted.items() if self._pin(key) is None}
        self.changes |= fresh
        for key in fresh:
            if isinstance(key, str):
                self._feed(key)
        return bool(fresh)

    def _operand(self, node: Node, slot: int) -> Held:
        name = node.operands[slot] or ""
        held = self.ledger.held[name]
        if (pin := self._pin((node.name, slot))) is None:
            return held
        if (name, pin[0]) not in self._converted:
            self._converted[name, pin[0]] = self._convert(node, "before", held, *pin)
        converted = self._converted[name, pin[0]]
        self.ledger.reads[node.name, slot] = self.ledger.essential(name, converted)
        return converted

    def _convert(
        self, node: Node, where: Literal["before", "after"], held: Held, order: DimOrder, origin: Origin
    ) -> Held:
        goal = replace(held, strides=strides_of(order, held.shape), origin=origin)
        if lies_as(held, order):
            return goal
        self.ledger.add_copy(node, where, held, goal, Cause(origin.text))
        return replace(goal, offset=0, storage=held.name if where == "after" else "", is_weight=False)

    def _keep(self, node: Node, name: str, result: Held) -> None:
        origin = result.origin
        if origin.node != node.name:
            origin = origin._replace(through=(*origin.through[1 - _LONGEST_CHAIN :], node.name))
        is_weight = result.is_weight and bool(result.storage)
        dtype = self.graph.types[name].dtype
        held = replace(
            result, name=name, storage=result.storage or name, dtype=dtype, is_weight=is_weight, origin=origin
        )
        self.ledger.held[name] = held
        if (pin := self._pin(name)) is not None:
            self.ledger.held[name] = self._convert(node, "after", held, *pin)
