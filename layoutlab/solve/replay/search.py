"""The strategies on a replayed target. Each is a set of pins that a user could apply, replayed for its cost."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from layoutlab.cost.model import CostModel, Setting
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.pins import PinKey, Pins
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.solve.replay.reasons import ReplayExplainer
from layoutlab.solve.replay.two_formats import cheapest_formats
from layoutlab.solve.replay.walk import Walk
from layoutlab.support.progress import reached
from layoutlab.tensor.orders import DimOrder, channels_last, row_major, strides_of

_NODE_BUDGET = 4_000  # nodes replayed in one search; a count and not a time, so that the answer is repeatable
_FEWEST_TRIES, _MOST_TRIES = 2, 120


class Runtime(Protocol):
    """A framework's own rules, as a back end models them."""

    @property
    def may_change_inputs(self) -> bool:
        """Whether a plan may ask the caller for an input in another format."""

    def replay(self, graph: TypedGraph, pins: Pins, changes: Pins, adapts: bool) -> Walk: ...


def solve_replayed(graph: TypedGraph, request: Request, cost: CostModel, runtime: Runtime) -> Result:
    search = _Search(graph, request.pins, runtime, cost, Setting(graph, request.target, request.pins))
    if request.strategy == "current":
        walk = search.replay({})
    elif request.strategy == "propagate":
        walk = search.adapted({})
    else:
        walk = search.best()
    return result_of(walk, request, cost)


def result_of(walk: Walk, request: Request, cost: CostModel) -> Result:
    graph, ledger = walk.graph, walk.ledger
    return Result(
        graph=graph,
        request=request,
        assignment=ledger.assignment(),
        cost=ledger.cost(cost, Setting(graph, request.target, request.pins)),
        explainer_type=ReplayExplainer,
        copies=tuple(ledger.copies),
        weight_copies=tuple(ledger.weight_copies),
        problems=(*graph.problems, *ledger.problems),
        unmodelled=frozenset(ledger.unmodelled),
        changes=walk.changes,
        doubts=ledger.doubts,
        held=ledger.held,
    )


@dataclass(frozen=True)
class _Search:
    graph: TypedGraph
    pins: Pins
    runtime: Runtime
    cost: CostModel
    setting: Setting

    def replay(self, changes: Pins, adapts: bool = False) -> Walk:
        return self.runtime.replay(self.graph, self.pins, changes, adapts)

    def adapted(self, changes: Pins) -> Walk:
        """With weights stored as their kernels want them, and a conversion before each node that would fail."""
        first = self.replay(changes, adapts=True)
        return first if first.changes == changes else self.replay(first.changes)

    def best(self) -> Walk:
        """The cheapest mix of two formats; then any change that helps, within a budget. It proves nothing."""
        chosen: dict[PinKey, DimOrder] = {}
        best = self.replay({})
        if self._score(best)[:2] == (0, 0):
            return best
        best = min(best, self.adapted({}), key=self._score)
        mix = cheapest_formats(
            self.setting, self.cost, lambda trial: self.replay(trial, True).ledger, self.runtime.may_change_inputs
        )
        if mix and self._score(mixed := self.adapted(mix)) < self._score(best):
            best, chosen = mixed, mix
        tried: list[Pins] = []
        tries = min(max(_NODE_BUDGET // max(len(self.graph.nodes), 1), _FEWEST_TRIES), _MOST_TRIES)
        while len(tried) < tries and self._score(best)[:2] != (0, 0):
            move = next((move for move in self._moves(best) if move and move not in tried), None)
            if move is None:
                break
            tried.append(move)
            reached(f"Searching: try {len(tried)} of at most {tries}")
            trial = self.adapted({**chosen, **move})
            if self._score(trial) < self._score(best):
                best, chosen = trial, {**chosen, **move}
        return best

    def _moves(self, walk: Walk) -> Iterator[dict[PinKey, DimOrder]]:
        """Whole formats for the inputs and weights first, then conversions at and above the largest copies."""
        graph, held = self.graph, walk.ledger.held

        def formatted(names: tuple[str, ...], last: bool) -> dict[PinKey, DimOrder]:
            ranks = {
                name: len(held[name].shape)
                for name in names
                if name not in self.pins and (self.runtime.may_change_inputs or name not in graph.inputs)
            }
            orders = {
                n: channels_last(rank) if last else row_major(rank)
                for n, rank in ranks.items()
                if rank in (4, 5) or not last
            }
            return {
                name: order
                for name, order in orders.items()
                if held[name].strides != strides_of(order, held[name].shape)
            }

        for last in (True, False):
            yield formatted(graph.inputs, last)
            yield formatted((*graph.inputs, *graph.program.weights), last)
            yield formatted(tuple(graph.program.weights), last)
        for name in graph.inputs:
            yield from (formatted((name,), last) for last in (True, False))
        for copy in sorted(walk.ledger.copies, key=lambda copy: -(copy.bytes or 0)):
            origin = held[copy.tensor].origin
            upstream = [
                name
                for node in filter(None, (origin.node, *origin.through))
                for name in graph.nodes[node].results[:1]
                if name
            ]
            smallest_first = sorted({*upstream, copy.tensor}, key=lambda name: (graph.bytes[name] or 0, name))
            for name in smallest_first[:3]:
                yield from (formatted((name,), last) for last in (False, True))

    def _score(self, walk: Walk) -> tuple[int, int, int]:
        return len(walk.ledger.problems), walk.ledger.cost(self.cost, self.setting), len(walk.changes)
