"""Going through a graph in order: feeding its inputs, applying pins, and giving each node to a runtime's model."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TypeAlias

from layoutlab.fixes.catalogue import fixes_in
from layoutlab.fixes.fix import Fix
from layoutlab.graph.arguments import Invocation
from layoutlab.graph.ir import Node, Region
from layoutlab.plan.edits import Conversion, Edits
from layoutlab.plan.pins import PinKey, mention_pin
from layoutlab.plan.reasons import Cause
from layoutlab.plan.strided_tensor import Origin, StridedTensor
from layoutlab.solve.replay.effects import only_copies, written_slots
from layoutlab.solve.replay.replaced import replay_calls
from layoutlab.solve.replay.state import Converted, ReplayState, Visit
from layoutlab.solve.replay.step import Step
from layoutlab.solve.replay.trial import Trial
from layoutlab.solve.replay.writes import Hazard, WriteFlow, depends_on_aliasing, hazards_of
from layoutlab.support.modelling import ask
from layoutlab.support.progress import tracked
from layoutlab.support.spans import Name, Text
from layoutlab.tensor.orders import DimOrder, order_of, row_major, strides_of
from layoutlab.tensor.sizes import evaluate
from layoutlab.tensor.strided import lies_as

# A runtime's model of one node: its results, or None if it has none for that op.
Model: TypeAlias = Callable[[Step], Sequence[StridedTensor] | None]
_LONGEST_CHAIN = 24


class Walk:
    """One replay of a trial. `changes` grow while it adapts.

    A runtime that lowers a program gives the `traced` replay, which its model reads. It has no free views, so there
    every conversion that changes a stride copies.
    """

    def __init__(self, trial: Trial, model: Model, traced: "Walk | None" = None) -> None:
        self.graph, self.state, self.changes = trial.graph, ReplayState(trial.graph), dict(trial.edits.changes)
        self.visits: dict[str, Visit] = {}
        self.hazards: Sequence[Hazard] = ()
        self._trial, self._model, self.traced = trial, model, traced
        # The conversions of operands that later readers may share, each with the storage that it was made from.
        self._shared: dict[tuple[str, DimOrder], tuple[PinKey, str, StridedTensor]] = {}
        fixes = [fixes_in(self.graph)[key] for key in trial.edits.fixes]
        self.replaced = {node.name: fix for fix in fixes for node in fix.nodes}
        for key in (key for fix in fixes for key in fix.inner_keys):
            self.changes.pop(key, None)

    def run(self) -> "Walk":
        for name in (*self.graph.inputs, *self.graph.program.weights):
            self._feed(name)
        self._region(self.graph.program.body)
        return self

    def check_writes(self) -> None:
        """Add a problem wherever this replay's sharing of memory gives other values than the model's own."""
        trial = self._trial
        if (trial.pins or trial.edits or self.changes) and depends_on_aliasing(self.graph):
            if trial.cache.original is None:
                trial.cache.original = WriteFlow(Walk(Trial(trial.cache), self._model).run().state)
            self.hazards = hazards_of(trial.cache.original, self.state)
            self.state.problems += [hazard.problem for hazard in self.hazards]

    @cached_property
    def edits(self) -> Edits:
        """The edits that made a difference, once the replay has run."""
        changes = {key: order for key, order in self.changes.items() if self._is_needed(key)}
        removed = (name for name in self._trial.edits.removed if name in self.visits and self.visits[name].is_removed)
        return Edits(changes, frozenset(removed), self._trial.edits.fixes)

    def _is_needed(self, key: PinKey) -> bool:
        if key in self._trial.pins:
            return False
        if isinstance(key, str) and key not in self.graph.producers:
            return self.state.strided_tensors[key].strides != self._fed(key, None).strides
        return key in self.state.conversions

    def _pin(self, key: PinKey) -> tuple[DimOrder, Origin] | None:
        pins = self._trial.pins
        if key in pins:
            return pins[key], Origin(Text("you pinned ", mention_pin(self.graph, key, pins[key])))
        if key in self.changes:
            order = self.changes[key]
            return order, Origin(Text("this plan sets ", mention_pin(self.graph, key, order)))
        return None

    def _feed(self, name: str) -> None:
        self.state.strided_tensors[name] = self._fed(name, None if self.graph.program.dim_orders else self._pin(name))

    def _fed(self, name: str, pin: tuple[DimOrder, Origin] | None) -> StridedTensor:
        known = self._trial.cache.fed
        if (name, pin) not in known:
            is_weight = name in self.graph.program.weights
            role = "a weight, stored" if is_weight else "a graph input, fed"
            strided = self._as_stored(name, Origin(Text(Name(name), f" is {role} as the file has it")), exactly=True)
            if pin is not None:
                strided = replace(strided, strides=strides_of(pin[0], strided.shape), origin=pin[1])
            known[name, pin] = replace(strided, name=name, storage=name, is_weight=is_weight)
        return known[name, pin]

    def _as_stored(self, name: str, origin: Origin, exactly: bool = False) -> StridedTensor:
        """A tensor with the file's strides, if they are for this shape, and else dense in the file's order."""
        program, shape = self.graph.program, self._trial.cache.shapes[name]
        sizes = {**program.size_hints, **self._trial.cache.sizes}
        strides = tuple(evaluate(stride, sizes) or 0 for stride in program.strides.get(name, ()))
        stated = program.dim_orders.get(name) if len(strides) == len(shape) else None
        if not (exactly and program.declared[name].shape_at(sizes) == shape):
            order = order_of(strides, shape) if len(strides) == len(shape) else row_major(len(shape))
            strides = strides_of(stated or order, shape)
        return StridedTensor(shape, strides, dtype=self.graph.types[name].dtype, origin=origin, stated_order=stated)

    def _region(self, region: Region) -> None:
        for node in tracked(region.nodes, "Replaying"):
            for result in self._enter(node) if node.regions else self._node(node):
                self._keep(node, result)

    def _keep(self, node: Node, result: StridedTensor) -> None:
        self.state.strided_tensors[result.name] = result
        if (pin := self._pin(result.name)) is not None:
            self.state.strided_tensors[result.name] = self._convert(node, result.name, result, *pin)

    def _enter(self, node: Node) -> list[StridedTensor]:
        """Replay a branch, a call or a loop. A loop's state is taken to lie on every trip as it does on the first."""
        strided, outside, first = self.state.strided_tensors, self._shared, node.regions[0]
        carried = [strided[name] for name in node.operands if name] if first.parameters else []
        for region in node.regions:
            self._shared = {}  # a subgraph sees only the tensors that it is handed
            for name, tensor in zip(region.parameters, carried, strict=False):
                self._keep(node, self._named(node, name, tensor))
            self._region(region)
        self._shared = {} if any(map(written_slots, first.walk())) else outside
        results = [strided[name] for name in first.results]
        if any(before.strides != after.strides for before, after in zip(carried, results, strict=False)):
            self.state.doubts[node.name] = "its body changes the state's strides, and only the first trip is replayed"
        elif not carried and any(region.results != first.results for region in node.regions):
            self.state.doubts[node.name] = "its results are taken to lie as its first branch leaves them"
        return [self._named(node, *pair) for pair in zip(filter(None, node.results), results, strict=False)]

    def _node(self, node: Node) -> Sequence[StridedTensor]:
        operands = [self._operand(node, slot) for slot in range(len(node.operands))]
        fix = self.replaced.get(node.name)
        visit = self._visit(node, operands) if fix is None else self._replaced_node(node, operands, fix)
        if self._trial.adapts and fix is None and (fresh := self._adapt(visit.step)):
            for slot, name in enumerate(node.operands):
                if name in fresh or (node.name, slot) in fresh:
                    operands[slot] = self._operand(node, slot)
            visit = self._visit(node, operands)
        self.visits[node.name] = visit
        self.state.add_visit(visit)
        if self._shared and (written := {operands[slot].storage for slot in written_slots(node)}):
            self._shared = {key: made for key, made in self._shared.items() if made[1] not in written}
        return visit.results

    def _visit(self, node: Node, operands: list[StridedTensor]) -> Visit:
        known, is_removed = self._trial.cache.visits, node.name in self._trial.edits.removed
        key = node.name, is_removed, self.traced and self.traced.visits[node.name], *operands
        if (visit := known.get(key)) is None:
            visit = known[key] = self._replay_node(node, list(operands), is_removed)
        return visit

    def _replay_node(self, node: Node, operands: list[StridedTensor], is_removed: bool) -> Visit:
        graph, cache, names = self.graph, self._trial.cache, list(filter(None, node.results))
        shapes, dtypes = [cache.shapes[name] for name in names], [graph.types[name].dtype for name in names]
        step = Step(node, node.invocation or Invocation(node.op, "", {}), operands, shapes, dtypes, cache.sizes)
        if self.traced and self.traced.visits[node.name].is_removed:
            return Visit(step, [self._named(node, names[0], step.first)], is_removed=True)
        results = None if node.name in graph.failing else ask(self._model, step, node)
        if results is None or [result.shape for result in results] != shapes:
            origin = Origin.at(node, "is unmodelled, and is taken to write the order that the file has")
            guessed = [self._named(node, name, self._as_stored(name, origin)) for name in names]
            return Visit(replace(step, moved=[], fault=None), guessed, is_modelled=False)
        if is_removed and step.moved and only_copies(node):
            absent = replace(step, moved=[], fault=None)
            return Visit(absent, [self._named(node, names[0], step.first)], is_removed=True)
        if graph.program.dim_orders:
            stored = (self._as_stored(name, result.origin) for name, result in zip(names, results, strict=True))
            results = [
                replace(strided, storage=result.storage) for strided, result in zip(stored, results, strict=True)
            ]
        return self.state.visit_of(step, [self._named(node, *pair) for pair in zip(names, results, strict=True)])

    def _replaced_node(self, node: Node, operands: list[StridedTensor], fix: Fix) -> Visit:
        """Replay a node that a fix replaces. Only the last does any work, and the others keep nominal strides."""
        as_written = self._replay_node(node, list(operands), is_removed=False)
        step = replace(as_written.step, moved=[], fault=None, doubt=None)
        if node is not fix.node or fix.value is None:
            return Visit(step, as_written.results)
        results = ask(partial(replay_calls, fix.value, self.state.strided_tensors, self._model), step, node)
        if results is None:
            return replace(as_written, is_modelled=False)
        return self.state.visit_of(step, [self._named(node, node.results[0] or "", results[0])])

    def _adapt(self, step: Step) -> dict[PinKey, DimOrder]:
        """Add the changes that fix this step's fault or save a copy of a weight, and return them."""
        wanted: dict[PinKey, DimOrder] = {}
        weights, banned = self.graph.program.weights, self._trial.banned
        for source, goal, _, is_own, *_ in step.moved:
            if source.name in weights and source == self.state.strided_tensors[source.name] and not is_own:
                wanted[source.name] = order_of(goal.strides, goal.shape)
        for slot, order in step.fault.fix.items() if step.fault else ():
            name = step.operands[slot].name
            is_free = name in weights and name not in self._trial.pins
            wanted[name if is_free else (step.node.name, slot)] = order
        fresh = {key: order for key, order in wanted.items() if key not in banned and self._pin(key) is None}
        self.changes |= fresh
        for key in fresh:
            if isinstance(key, str):
                self._feed(key)
        return fresh

    def _operand(self, node: Node, slot: int) -> StridedTensor:
        name, key, conversions = node.operands[slot] or "", (node.name, slot), self.state.conversions
        strided = self.state.strided_tensors[name]
        if (pin := self._pin(key)) is None:
            return strided
        if (name, pin[0]) not in self._shared:
            self._shared[name, pin[0]] = key, strided.storage, self._convert(node, key, strided, *pin)
        first, _, converted = self._shared[name, pin[0]]
        if first in conversions:
            conversions[key] = conversions[first]
        self.state.reads[key] = self.state.essential(name, converted)
        return converted

    def _convert(
        self, node: Node, key: PinKey, strided: StridedTensor, order: DimOrder, origin: Origin
    ) -> StridedTensor:
        goal = replace(strided, strides=strides_of(order, strided.shape), origin=origin)
        is_met = goal.strides == strided.strides
        copies = key in self._trial.forced or not (is_met or (self.traced is None and lies_as(strided, order)))
        if copies or not is_met:
            self.state.conversions[key] = Conversion(order, copies, key)
        if not copies:
            return goal
        self.state.add_copy(node, "after" if key == strided.name else "before", strided, goal, Cause(origin.text))
        storage = strided.name if key == strided.name else f"{strided.name}, converted for {key}"
        goal = replace(goal, offset=0, storage=storage, is_weight=False)
        self.state.events.append(Converted(key, strided, goal))
        return goal

    def _named(self, node: Node, name: str, result: StridedTensor) -> StridedTensor:
        origin = result.origin
        if origin.node != node.name:
            origin = origin._replace(through=(*origin.through[1 - _LONGEST_CHAIN :], node.name))
        is_weight, dtype = result.is_weight and bool(result.storage), self.graph.types[name].dtype
        return replace(
            result, name=name, storage=result.storage or name, dtype=dtype, is_weight=is_weight, origin=origin
        )
