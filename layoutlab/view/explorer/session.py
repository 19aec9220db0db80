"""The state of one explorer: its sizes, target, strategy and pins, and the edits that can be undone."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import Any

from layoutlab.backends.xla.configs import with_config
from layoutlab.graph.infer.analysis import resized
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.pins import PinKey
from layoutlab.plan.request import Request, strategy_called
from layoutlab.plan.result import Result
from layoutlab.solve import MOST_OFFERS
from layoutlab.support.progress import reached
from layoutlab.support.wording import counted
from layoutlab.tensor.spelling import Spelling
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.targets import offered_targets, solve
from layoutlab.timing.tuning.outcome import Tuning
from layoutlab.view.describe.outlook import strategies_beside
from layoutlab.view.document import Button, inline_data
from layoutlab.view.drawing.scene import Scene, build_scene
from layoutlab.view.explorer.details import Details
from layoutlab.view.explorer.overlay import Overlay, cost_phrase, total_of
from layoutlab.view.findings import Known, Names, finding_of_copy


@dataclass(frozen=True)
class Snapshot:
    """One target and one set of pins, and which strategy is shown. The others are solved when they are asked for.

    If an edit of the pins led to it, `before` is the snapshot that the edit was made in.
    """

    scene: Scene
    known: dict[str, Result]
    strategy: str
    before: "Snapshot | None" = None

    @classmethod
    def around(cls, result: Result) -> "Snapshot":
        reached("Drawing")
        scene = build_scene(result.graph.unplanned)
        reached("Finishing")
        return cls(scene, {result.strategy: result}, result.strategy)

    def result(self, strategy: str) -> Result:
        if strategy not in self.known:
            other = next(iter(self.known.values()))
            self.known[strategy] = solve(other.graph, other.request.with_strategy(strategy))
        return self.known[strategy]

    @property
    def results(self) -> dict[str, Result]:
        """Every strategy's plan, and after those a tuned one."""
        return {strategy: self.result(strategy) for strategy in dict.fromkeys((*self._unasked, *self.known))}

    @property
    def best(self) -> Result | None:
        """The optimal plan, unless it would have to be compiled first."""
        return self.result("optimal") if self._unasked else None

    @property
    def _unasked(self) -> tuple[str, ...]:
        return strategies_beside(self.shown)

    @property
    def shown(self) -> Result:
        return self.result(self.strategy)

    @cached_property
    def unpinned(self) -> "Snapshot":
        """This snapshot without its pins. Its first plan is the model as written."""
        shown = self.shown
        if not shown.pins:
            return self
        written = solve(shown.graph, shown.request.with_strategy("current").with_pins(shown.graph, {}))
        return Snapshot(self.scene, {"current": written}, "current")

    def completed(self) -> "Snapshot":
        """Solve every strategy, and return this snapshot."""
        for strategy in self._unasked:
            self.result(strategy)
        return self

    def totals(self) -> list[dict[str, Any]]:
        """The totals of the strategies that are solved. A `change` is since the last edit of the pins."""
        return [
            total_of(strategy, result) | {"change": self._change(strategy, result)}
            for strategy, result in self.known.items()
        ]

    def _change(self, strategy: str, result: Result) -> int:
        if self.before is None or not (self._unasked or strategy in self.before.known):
            return 0
        return result.cost - self.before.result(strategy).cost

    @property
    def cost_of_pins(self) -> int:
        """The bytes that the pins add to the optimum."""
        return 0 if self.best is None else self.best.cost - self.unpinned.result("optimal").cost

    def state(self) -> dict[str, Any]:
        """All that the script paints."""
        return self.overlay.state() | self._figures()

    def patch(self, other: Result, most: float = inf) -> dict[str, Any] | None:
        """The state as a patch of the other plan's, if `most` changes will do."""
        patch = self.overlay.patch(other, most)
        return patch and patch | {"head": patch["head"] | self._figures()}

    def _figures(self) -> dict[str, Any]:
        baseline = cost_phrase(self.unpinned.result("current")) if self.shown.pins and self._unasked else None
        return {"totals": self.totals(), "baseline": baseline}

    @cached_property
    def overlay(self) -> Overlay:
        return Overlay(self.scene, self.shown)

    def fix_for(
        self,
        number: int,
        measurement: Measurement | None = None,
        tuning: Tuning | None = None,
        names: Names | None = None,
    ) -> dict[str, Any]:
        """The last fact on the card of a copy that is shown, with the request or the code that it ends in."""
        known = Known(self.shown, self.best, measurement, tuning, names=names or Names())
        found = finding_of_copy(known, self.shown.all_copies[number])
        button = found.ending if isinstance(found.ending, Button) else None
        return {
            "label": "fix" if found.ending else "stays",
            "text": inline_data(found.step, self.scene.box_named),
            "action": button and dict(button.request),
            "code": None if button else found.code,
        }

    @cached_property
    def details(self) -> Details:
        return Details(self.scene, self.shown, self.overlay)


class Session:
    """The requests that one explorer has been through.

    An edit that fails raises and changes nothing. Each returns what to tell the user, if anything.
    """

    def __init__(self, first: Result) -> None:
        self.targets = offered_targets(first, on_demand=True)
        self.now = self._first = Snapshot.around(first)
        self._history: list[Request] = []
        self._undone: list[Request] = []
        self._trials: deque[Result] = deque(maxlen=MOST_OFFERS)

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def can_reset(self) -> bool:
        return self._request != self._first.shown.request

    @property
    def _request(self) -> Request:
        return self.now.shown.request

    @property
    def _graph(self) -> TypedGraph:
        return self.now.shown.graph.unplanned

    def pin(self, key: PinKey, layout: Spelling | None) -> str:
        return self._repin(self.offered(key, layout))

    def lift_pins(self) -> str:
        return self._repin(solve(self._graph, self._request.with_pins(self._graph, {})))

    def apply_fix(self, key: str | None, layout: Spelling | None) -> str:
        """Show the optimal plan, with one more pin if that is given."""
        if key is None:
            return self.choose_strategy("optimal")
        request = self._request.with_strategy("optimal").with_pin(self._graph, key, layout)
        return self._repin(solve(self._graph, request))

    def _repin(self, result: Result) -> str:
        return self._move_to(self._after_pins(result))

    def _after_pins(self, result: Result) -> Snapshot:
        """The snapshot of a result that has other pins than are shown, whose totals say what that changes."""
        self.now.result(result.strategy)  # so that a stop comes before anything has changed
        return replace(Snapshot.around(result), before=replace(self.now, before=None))

    def price(self, key: PinKey, layout: Spelling) -> dict[str, Any]:
        """What that pin would add to the total that is shown."""
        trial = self.offered(key, layout)
        return {"change": trial.cost - self.without(trial).cost, "fails": trial.fails}

    def without(self, offered: Result) -> Result:
        """The plan to compare an offer with: its own strategy's, without the offer."""
        return self.now.result(offered.strategy)

    def offered(self, key: PinKey, layout: Spelling | None) -> Result:
        """The plan that this pin would lead to. It is kept, so that a priced offer is not solved again when chosen."""
        request = self._request.with_pin(self._graph, key, layout)
        found = next((trial for trial in self._trials if trial.request == request), None)
        if found is None:
            self._trials.append(found := solve(self._graph, request))
        return found

    def adopt(self, graph: TypedGraph, request: Request) -> str:
        self._edit(graph, request)
        self.targets[request.target.name] = request.target
        return f"Loaded {counted(len(request.pins), 'pin')}."

    def choose_target(self, name: str) -> str:
        first, target = self._first.shown.request, self.targets[name]
        options = first.with_target(target)
        request = replace(self._request.with_target(target), reorder_dense_rows=options.reorder_dense_rows)
        return self._edit(self._graph, request.with_options(options.options))

    def choose_sizes(self, dims: Mapping[str, int], shapes: Mapping[str, Sequence[int]]) -> str:
        """Change the sizes. A configuration keeps its pins but not its measured time, which was for the file's."""
        graph = resized(self._graph, dims, shapes)
        return self._edit(graph, self._request.at_sizes_of(graph).with_pins(graph, self._request.pins))

    def choose_config(self, number: int) -> str:
        return self._edit(self._graph, with_config(self._graph, self._request, number))

    def choose_strategy(self, name: str) -> str:
        return self._move_to(replace(self.now, strategy=name if name in self.now.known else strategy_called(name)))

    def show(self, result: Result) -> str:
        return self._move_to(Snapshot.around(result))

    def undo(self) -> str:
        return self._step(self._history, self._undone)

    def redo(self) -> str:
        return self._step(self._undone, self._history)

    def _step(self, source: list[Request], goal: list[Request]) -> str:
        if source:
            result, but_for_pins = solve(self._graph, source[-1]), replace(source[-1], pins=self._request.pins)
            snapshot = self._after_pins(result) if but_for_pins == self._request else Snapshot.around(result)
            goal.append(self._request)
            self.now = snapshot
            source.pop()
        return ""

    def reset(self) -> str:
        return self._move_to(self._first)

    def _edit(self, graph: TypedGraph, request: Request) -> str:
        return self._move_to(Snapshot.around(solve(graph, request)))

    def _move_to(self, snapshot: Snapshot) -> str:
        if snapshot.shown.request != self._request:
            self._history.append(self._request)
            self._undone.clear()
        self.now = snapshot
        return ""
