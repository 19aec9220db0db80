"""The strategies on a replayed target. Each is a set of pins that a user could apply, replayed for its cost."""

from collections.abc import Iterator
from dataclasses import dataclass

from layoutlab.backends.executorch.replay import replay_lowered, replay_lowering
from layoutlab.backends.torch_cpu.kernels import run_eagerly
from layoutlab.backends.xnnpack.replay import replay_delegate
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import total_bytes
from layoutlab.plan.pins import PinKey, Pins
from layoutlab.plan.result import Result
from layoutlab.solve.replay.two_formats import cheapest_formats
from layoutlab.solve.replay.walk import Walk
from layoutlab.support.progress import reached
from layoutlab.targets.target import Target
from layoutlab.tensor.orders import DimOrder, channels_last, row_major, strides_of

_NODE_BUDGET = 4_000  # nodes replayed in one search; a count and not a time, so that the answer is repeatable
_FEWEST_TRIES, _MOST_TRIES = 2, 120


def solve_replayed(graph: TypedGraph, target: Target, strategy: str, pins: Pins) -> Result:
    search = _Search(graph, target, pins)
    if graph.program.dialect == "lowered":
        walk = replay_lowered(graph, pins)
    elif target.replayed == "xnnpack":
        walk = replay_delegate(graph, pins)
    else:
        walk = (
            search.replay({})
            if strategy == "current"
            else search.adapted({})
            if strategy == "propagate"
            else search.best()
        )
    ledger = walk.ledger
    return Result(
        graph=graph,
        target=target,
        pins=pins,
        strategy=strategy,
        layouts={name: ledger.essential(name, held) for name, held in ledger.held.items()},
        reads=ledger.reads,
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
    target: Target
    pins: Pins

    @property
    def _is_eager(self) -> bool:
        """Only then may a plan change an input's format. A lowered program's callers rely on the exported one."""
        return self.target.replayed == "eager"

    def replay(self, changes: Pins, adapts: bool = False) -> Walk:
        if self._is_eager:
            return Walk(self.graph, run_eagerly, self.pins, changes, adapts).run()
        return replay_lowering(self.graph, self.pins, changes, adapts, self.target.replayed == "portable")

    def adapted(self, changes: Pins) -> Walk:
        """With weights stored as their kernels want them, and a conversion before each node that would fail."""
        first = self.replay(changes, adapts=True)
        return first if first.changes == changes else self.replay(first.changes)

    def best(self) -> Walk:
        """The cheapest mix of two formats; then any change that helps, within a budget. It proves nothing."""
        chosen: dict[PinKey, DimOrder] = {}
        best = self.replay({})
        if _score(best)[:2] == (0, 0):
            return best
        best = min(best, self.adapted({}), key=_score)
        mix = cheapest_formats(self.graph, self.pins, lambda trial: self.replay(trial, True).ledger, self._is_eager)
        if mix and _score(mixed := self.adapted(mix)) < _score(best):
            best, chosen = mixed, mix
        tried: list[Pins] = []
        tries = min(max(_NODE_BUDGET // max(len(self.graph.nodes), 1), _FEWEST_TRIES), _MOST_TRIES)
        while len(tried) < tries and _score(best)[:2] != (0, 0):
            move = next((move for move in self._moves(best) if move and move not in tried), None)
            if move is None:
                break
            tried.append(move)
            reached(f"Searching: try {len(tried)} of at most {tries}")
            trial = self.adapted({**chosen, **move})
            if _score(trial) < _score(best):
                best, chosen = trial, {**chosen, **move}
        return best

    def _moves(self, walk: Walk) -> Iterator[dict[PinKey, DimOrder]]:
        """Whole formats for the inputs and weights first, then conversions at and above the largest copies."""
        graph, held = self.graph, walk.ledger.held

        def formatted(names: tuple[str, ...], last: bool) -> dict[PinKey, DimOrder]:
            ranks = {
                name: len(held[name].shape)
                for name in names
                if name not in self.pins and (self._is_eager or name not in graph.inputs)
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


def _score(walk: Walk) -> tuple[int, int, int]:
    ledger = walk.ledger
    return len(ledger.problems), total_bytes([*ledger.copies, *ledger.weight_copies]), len(walk.changes)
