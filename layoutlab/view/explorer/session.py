"""The state of one explorer: its sizes, target, strategy and pins, and the edits that can be undone."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from layoutlab.backends.registry import STRATEGIES, solve, strategy_called, suits
from layoutlab.graph.infer.analysis import resized
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.pins import PinKey, config_pins, resolve_pins
from layoutlab.plan.result import Result
from layoutlab.solve.advice import MOST_OFFERS
from layoutlab.support.progress import reached
from layoutlab.support.wording import counted
from layoutlab.targets.target import Target
from layoutlab.targets.toml import find_target
from layoutlab.tensor.spelling import Spelling
from layoutlab.view.drawing.scene import Scene, build_scene
from layoutlab.view.explorer.details import Details
from layoutlab.view.explorer.overlay import Overlay

_FOR_PYTORCH = ("torch", "executorch", "xnnpack", "nhwc")
_OFFERED = {  # by the file's own target
    "onnx": ("onnx", "nhwc", "onednn"),
    "nhwc": ("nhwc", "onnx", "onednn", "xla-tpu"),
    "tosa": ("tosa", "nhwc", "onednn"),
    "hlo": ("hlo", "xla-tpu"),
    "xla-tpu": ("xla-tpu",),
}


@dataclass(frozen=True)
class Snapshot:
    """One target and one set of pins, and which strategy is shown. The others are solved when they are asked for."""

    scene: Scene
    known: dict[str, Result]
    strategy: str

    @classmethod
    def around(cls, result: Result) -> "Snapshot":
        reached("Drawing")
        scene = build_scene(result.graph.unplanned)
        reached("Finishing")
        return cls(scene, {result.strategy: result}, result.strategy)

    def result(self, strategy: str) -> Result:
        if strategy not in self.known:
            other = next(iter(self.known.values()))
            self.known[strategy] = solve(other.graph, other.target, strategy, other.pins)
        return self.known[strategy]

    @property
    def results(self) -> dict[str, Result]:
        return {strategy: self.result(strategy) for strategy in STRATEGIES}

    @property
    def shown(self) -> Result:
        return self.result(self.strategy)

    @cached_property
    def overlay(self) -> Overlay:
        return Overlay(self.scene, self.shown)

    @cached_property
    def details(self) -> Details:
        return Details(self.scene, self.shown, self.overlay)


def offered_targets(result: Result) -> dict[str, Target]:
    """The built-in targets that suit the graph, and the plan's own, which replaces one of the same name."""
    usual = map(find_target, _OFFERED.get(result.graph.program.default_target, _FOR_PYTORCH))
    return {target.name: target for target in (*usual, result.target) if suits(target, result.graph)}


class _Settings(NamedTuple):
    graph: TypedGraph
    target: Target
    strategy: str
    pins: Mapping[PinKey, Spelling]


class Session:
    """An edit that fails raises and changes nothing. Each returns what to tell the user, if anything."""

    def __init__(self, first: Result) -> None:
        self.targets = offered_targets(first)
        self.now = self._first = Snapshot.around(first)
        self._history: list[_Settings] = []
        self._undone: list[_Settings] = []
        self._trials: deque[Result] = deque(maxlen=MOST_OFFERS)

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    @property
    def can_reset(self) -> bool:
        return _settings(self.now.shown) != _settings(self._first.shown)

    def pin(self, key: PinKey, layout: Spelling | None) -> str:
        strategy, settings = self.now.strategy, self._pinned(key, layout)
        self._move_to(Snapshot.around(self._trial(settings)))
        return "Switched to propagate, because current does not spread a pin." * (settings.strategy != strategy)

    def price(self, key: PinKey, layout: Spelling) -> dict[str, Any]:
        """What that pin would add to the cost that is shown."""
        trial = self._trial(self._pinned(key, layout))
        return {"change": trial.cost - self.now.shown.cost, "fails": trial.fails}

    def _trial(self, settings: _Settings) -> Result:
        """An offer that has been priced is not solved again when it is chosen."""
        settings = settings._replace(pins=resolve_pins(settings.graph, settings.pins))
        found = next((trial for trial in self._trials if _settings(trial) == settings), None)
        if found is None:
            self._trials.append(found := _solved(settings))
        return found

    def _pinned(self, key: PinKey, layout: Spelling | None) -> _Settings:
        settings = _settings(self.now.shown)
        pins = {other: order for other, order in settings.pins.items() if other != key}
        if layout is None:
            return settings._replace(pins=pins)
        spreads = settings.strategy != "current" or settings.target.replayed  # a replay does so as its runtime does
        return settings._replace(pins={**pins, key: layout}, strategy=settings.strategy if spreads else "propagate")

    def adopt(self, result: Result) -> str:
        snapshot = Snapshot.around(result)
        self.targets[result.target.name] = result.target
        self._move_to(snapshot)
        return f"Loaded {counted(len(result.pins), 'pin')}."

    def choose_target(self, name: str) -> str:
        return self._edit(target=self.targets[name])

    def choose_sizes(self, dims: Mapping[str, int], shapes: Mapping[str, Sequence[int]]) -> str:
        """A configuration's pins stay, but not its measured time, which was for the file's sizes."""
        return self._edit(graph=resized(self.now.shown.graph, dims, shapes), pins=dict(self.now.shown.pins))

    def choose_config(self, number: int) -> str:
        shown = self.now.shown
        strategy = "propagate" if shown.strategy == "current" else shown.strategy
        return self._edit(strategy=strategy, pins=config_pins(shown.graph, number))

    def choose_strategy(self, name: str) -> str:
        return self._move_to(replace(self.now, strategy=strategy_called(name)))

    def undo(self) -> str:
        return self._step(self._history, self._undone)

    def redo(self) -> str:
        return self._step(self._undone, self._history)

    def _step(self, source: list[_Settings], goal: list[_Settings]) -> str:
        if source:
            snapshot = Snapshot.around(_solved(source[-1]))
            goal.append(_settings(self.now.shown))
            self.now = snapshot
            source.pop()
        return ""

    def reset(self) -> str:
        return self._move_to(self._first)

    def _edit(self, **changes: Any) -> str:
        return self._move_to(Snapshot.around(_solved(_settings(self.now.shown)._replace(**changes))))

    def _move_to(self, snapshot: Snapshot) -> str:
        if _settings(snapshot.shown) != _settings(self.now.shown) or snapshot.shown.config != self.now.shown.config:
            self._history.append(_settings(self.now.shown))
            self._undone.clear()
        self.now = snapshot
        return ""


def _settings(result: Result) -> _Settings:
    return _Settings(result.graph.unplanned, result.target, result.strategy, result.pins)


def _solved(settings: _Settings) -> Result:
    graph, target, strategy, pins = settings
    return solve(graph, target, strategy, resolve_pins(graph, pins))
