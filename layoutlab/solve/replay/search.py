"""The strategies on a replayed target. Each finds edits that a user could make, and replays them for their cost."""

from dataclasses import replace
from typing import Protocol

from layoutlab.cost.model import CostModel, Setting
from layoutlab.fixes.catalogue import fixes_beside
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.edits import Edits
from layoutlab.plan.pins import PinKey, Pins
from layoutlab.plan.request import Request
from layoutlab.plan.result import Result
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.fixing import best_fixes
from layoutlab.solve.replay.moves import Move, Moves
from layoutlab.solve.replay.reasons import ReplayExplainer
from layoutlab.solve.replay.rounds import Rounds
from layoutlab.solve.replay.trial import ReplayCache, Trial
from layoutlab.solve.replay.two_formats import cheapest_formats
from layoutlab.solve.replay.walk import Walk
from layoutlab.solve.replay.zones import Scored, zones_of
from layoutlab.support.progress import reached

# The budgets count nodes replayed and not time, so that the answer is repeatable.
_NODES_FOR_FORMATS, _FEWEST_FORMATS = 4_000, 2
_NODES_FOR_ROUNDS, _FEWEST_ROUNDS, _MOST_ROUNDS = 20_000, 12, 120
_MOST_RETRIES = 4  # replays in which conversions that would cut an alias are moved


class Runtime(Protocol):
    """A framework's own rules, as a back end models them."""

    @property
    def may_change_inputs(self) -> bool:
        """Whether a plan may ask the caller for an input in another format."""

    @property
    def takes_fixes(self) -> bool:
        """Whether a plan may change the model's calls, with fixes from the catalogue."""

    def replay(self, trial: Trial) -> Walk: ...


def solve_replayed(graph: TypedGraph, request: Request, cost: CostModel, runtime: Runtime) -> Result:
    """Run the request's strategy on a replayed target. A request that has `edits` is only replayed with those."""
    search = _Search(
        Trial(ReplayCache(graph), request.pins), runtime, cost, Setting(graph, request.target, request.pins)
    )
    if request.edits is not None or request.strategy == "current":
        walk = search.replay(request.edits or Edits())
        if walk.replaced and walk.state.problems:  # a fix may return other strides than a later `view` needs
            walk = search.adapted(walk.edits).walk
        return result_of(walk, request, cost)
    edits = search.propagated() if request.strategy == "propagate" else search.best()
    return result_of(search.replay(edits), request, cost)


def result_of(walk: Walk, request: Request, cost: CostModel) -> Result:
    graph, state, edits = walk.graph, walk.state, walk.edits
    return Result(
        graph=graph,
        request=request,
        assignment=state.assignment(),
        cost=state.costs(cost, Setting(graph, request.target, request.pins)).total(),
        explainer_type=ReplayExplainer,
        copies=tuple(state.copies),
        weight_copies=tuple(state.weight_copies),
        problems=(*graph.problems, *state.problems),
        unmodelled=frozenset(state.unmodelled),
        changes=edits.changes,
        removed=tuple(node.name for node in graph.in_order(edits.removed)),
        fixed=tuple(sorted(edits.fixes, key=lambda key: graph.places[key.node])),
        conversions=state.conversions,
        doubts=state.doubts,
        strided_tensors=_with_named_storages(state.strided_tensors),
    )


def _with_named_storages(strided: dict[str, StridedTensor]) -> dict[str, StridedTensor]:
    """The tensors, with the memory of each converted operand named after the first tensor that lies in it."""
    owners: dict[str, str] = {}
    return {
        name: tensor if tensor.storage in strided else replace(tensor, storage=owners.setdefault(tensor.storage, name))
        for name, tensor in strided.items()
    }


class _Search:
    """A search for one request. `chosen` are the edits that it has settled on, and `kept` is their adapted replay."""

    def __init__(self, trial: Trial, runtime: Runtime, cost: CostModel, setting: Setting) -> None:
        self._trial, self._runtime, self._cost, self._setting = trial, runtime, cost, setting
        self._chosen = Edits()
        self._kept: Scored

    def replay(self, edits: Edits) -> Walk:
        return self._runtime.replay(replace(self._trial, edits=edits))

    def propagated(self) -> Edits:
        walk = self.adapted(Edits()).walk
        if walk.hazards and len(walk.hazards) > len(self.replay(Edits()).hazards):
            return Edits()
        return walk.edits

    def best(self) -> Edits:
        """The best edits found: the cheapest mix of two formats, then any that help, within a budget.

        It proves nothing.
        """
        self._kept = self._scored(self.replay(Edits()))
        if not self._is_done:
            self._try(Edits())
        if not self._is_done:
            self._try_formats()
        self._refine()
        if self._try_fixes():
            self._refine()
        return self._kept.walk.edits

    @property
    def _is_done(self) -> bool:
        return not self._kept.walk.state.problems and not self._kept.costs.total()

    @property
    def _moves(self) -> Moves:
        return Moves(self._kept.walk, self._trial.pins, self._chosen, self._runtime.may_change_inputs)

    def _scored(self, walk: Walk) -> Scored:
        return Scored(walk, walk.state.costs(self._cost, self._setting))

    def adapted(self, edits: Edits) -> Scored:
        """Replay with weights stored as their kernels want them, and a conversion before each node that would fail.

        A conversion that would lose a write in place goes instead to where that memory is first written.
        """
        banned = frozenset[PinKey]()
        for attempt in range(_MOST_RETRIES + 1):
            walk = self._runtime.replay(replace(self._trial, edits=edits, adapts=True, banned=banned))
            if walk.changes != edits.changes:
                walk = self.replay(replace(edits, changes=walk.changes))
            cutting = {hazard.conversion for hazard in walk.hazards} & walk.edits.changes.keys()
            fixes = {key: order for hazard in walk.hazards for key, order in hazard.fix.items()}
            fixes = {key: order for key, order in fixes.items() if self._may_fix(key, edits)}
            if not (cutting or fixes) or attempt == _MOST_RETRIES:
                break
            banned = banned.union(filter(None, cutting))
            edits = replace(edits, changes={k: v for k, v in (fixes | dict(edits.changes)).items() if k not in banned})
        return self._scored(walk)

    def _may_fix(self, key: PinKey, edits: Edits) -> bool:
        return key not in self._trial.pins and key not in edits.changes and key not in self._trial.graph.inputs

    def _try(self, edits: Edits, trial: Scored | None = None) -> bool:
        """Keep these edits if they score better and are safe, and say whether they were kept."""
        trial = trial or self.adapted(edits)
        if trial.score >= self._kept.score or _adds_hazards(self._kept.walk, trial.walk):
            return False
        self._chosen, self._kept = edits, trial
        return True

    def _try_formats(self) -> None:
        def replay(changes: Pins) -> Walk:
            return self._runtime.replay(replace(self._trial, edits=Edits(changes), adapts=True))

        if mix := cheapest_formats(self._setting, self._cost, replay, self._runtime.may_change_inputs):
            self._try(Edits(mix))
        tried: set[Edits] = set()
        for _ in range(min(max(_NODES_FOR_FORMATS // self._size, _FEWEST_FORMATS), _MOST_ROUNDS)):
            edits = next((edits for edits in self._moves.whole_formats() if edits and edits not in tried), None)
            if edits is None or self._is_done:
                break
            tried.add(edits)
            reached(f"Searching: formats of inputs and weights, try {len(tried)}")
            self._try(self._chosen | edits)

    def _try_fixes(self) -> bool:
        """Add the fixes that save bytes, and say whether any did. Measured kernels do not give the time of a fix."""
        if not self._runtime.takes_fixes or self._cost.variation == "any":
            return False
        possible = fixes_beside(self._trial.graph, self._trial.pins)
        possible = [fix for fix in possible if fix.saves_traffic or not self._is_done]
        fixes, scored = best_fixes(possible, self._kept, lambda edits: self.adapted(self._chosen | edits))
        if not fixes or _adds_hazards(self._kept.walk, scored.walk):
            return False
        self._chosen, self._kept = self._chosen | Edits.making(fixes), scored
        return True

    def _refine(self) -> None:
        """Search locally, in rounds.

        Each tries a move for every copy at once, so many blocks take no more rounds than one.
        """
        rounds, most = Rounds(), min(max(_NODES_FOR_ROUNDS // self._size, _FEWEST_ROUNDS), _MOST_ROUNDS)
        groups = self._moves.by_cause()
        for number in range(most):
            if self._is_done or not (moves := rounds.pick(groups)):
                break
            reached(f"Searching: round {number + 1} of at most {most}")
            trial, good = self.adapted(self._with(moves)), list[Move]()
            for zone in zones_of(self._kept, trial, moves):
                if zone.gains:
                    good += zone.moves
                else:
                    rounds.failed(zone.moves)
            if good and self._try(self._with(good), trial if len(good) == len(moves) else None):
                rounds.spend(good)
                groups = self._moves.by_cause()
            elif good:
                rounds.failed(good)

    def _with(self, moves: list[Move]) -> Edits:
        changes, removed = dict(self._chosen.changes), set(self._chosen.removed)
        for move in moves:
            for key in move.undone.changes:
                changes.pop(key, None)
            changes |= move.added.changes
            removed -= move.undone.removed
            removed |= move.added.removed
        return Edits(changes, frozenset(removed), self._chosen.fixes)

    @property
    def _size(self) -> int:
        return max(len(self._trial.graph.nodes), 1)


def _adds_hazards(before: Walk, after: Walk) -> bool:
    known = {hazard.problem.at for hazard in before.hazards}
    return any(hazard.problem.at not in known for hazard in after.hazards)
