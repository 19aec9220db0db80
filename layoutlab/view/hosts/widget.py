"""The widgets inside a notebook. The explorer's script asks by message, and the kernel answers with a new state."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets  # type: ignore[import-untyped]
import traitlets

from layoutlab.plan.pins import PinKey
from layoutlab.plan.result import Result
from layoutlab.support.errors import LayoutLabError
from layoutlab.support.progress import unstoppable
from layoutlab.timing.measurement import Measurement
from layoutlab.timing.tuning.outcome import Tuning
from layoutlab.view.describe import delegates, text
from layoutlab.view.document import Block, block_data, to_html, to_text
from layoutlab.view.explorer.clock import Clock
from layoutlab.view.explorer.session import Session
from layoutlab.view.findings import Names, opening
from layoutlab.view.hosts.assets import script
from layoutlab.view.hosts.still import explorer_picture
from layoutlab.view.hosts.with_still import Still, WidgetWithStill
from layoutlab.view.hosts.worker import Message, Worker

_MOST_PATCHED = 1000  # changes; past that the state is sent whole, so that later edits need not repeat them


class DocumentWidget(ipywidgets.HTML):  # type: ignore[misc]
    """A document as a widget. A saved notebook keeps its HTML, and a terminal gets the `summary`."""

    def __init__(self, blocks: Sequence[Block], summary: str, height: int) -> None:
        self._html, self._summary = to_html(*blocks), summary
        scrolling = ipywidgets.Layout(max_height=f"{height}px", overflow="auto")
        super().__init__(f'<div style="line-height: 1.45">{self._html}</div>', layout=scrolling)

    def __repr__(self) -> str:
        return self._summary

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        return {**super()._repr_mimebundle_(**options), "text/plain": self._summary, "text/html": self._html}


class ExplorerWidget(WidgetWithStill):
    """The explorer in a notebook: the script, and the session that answers it."""

    _esm = script("widget")
    # As text, because the widget libraries on both sides walk through anything else, slowly.
    _scene = traitlets.Unicode().tag(sync=True)
    _whole = traitlets.Unicode().tag(sync=True)  # a state in full
    _state = traitlets.Unicode().tag(sync=True)  # the present one, as a patch of that

    def __init__(
        self, first: Result, height: int, measurement: Measurement | None = None, tuning: Tuning | None = None
    ) -> None:
        self._session, self._height = Session(first), height
        self._clock = Clock(self._session, measurement, tuning)
        self._sent: Result | None = None
        super().__init__(_scene=self._scene_now(), **self._state_now())
        worker = Worker(self._carry_out, self._reply)
        self.on_msg(lambda _widget, request, _buffers: worker.receive(request))

    def __repr__(self) -> str:
        return to_text(text.plan_sheet(self._session.now.shown))

    def _still(self) -> Still:
        now = self._session.now
        return Still(explorer_picture(now), text.plan_headline(now.shown), repr(self))

    def _scene_now(self) -> str:
        return _json(self._session.now.scene.data() | {"height": self._height})

    def _state_now(self) -> dict[str, str]:
        """The traits that change."""
        session, now, traits = self._session, self._session.now, {}
        patch = self._sent and now.patch(self._sent, _MOST_PATCHED)
        sent = self._sent if patch and self._sent else now.shown
        if patch is None:
            traits["_whole"] = _json(now.state())
        extras = {
            "canUndo": session.can_undo,
            "canRedo": session.can_redo,
            "canReset": session.can_reset,
            "targets": list(session.targets),
            "hasDelegates": delegates.can_compare(now.shown.graph),
            "time": self._clock.state(),
            "findings": self._findings(),
        }
        self._sent = sent
        return traits | {"_state": _json({"patch": patch, "extras": extras})}

    def _findings(self, best: Result | None = None, cost_of_pins: int = 0) -> list[Any]:
        """What to do next. An edit does not wait for the `best` plan: that comes with the other totals."""
        now, clock = self._session.now, self._clock
        blocks = opening(
            now.shown,
            best,
            clock.measurement,
            clock.tuning,
            cost_of_pins=cost_of_pins,
            best_measurement=clock.measurement_of(best) if best else None,
            names=self._names(),
        )
        return [block_data(block, now.scene.box_named) for block in blocks]

    def _names(self) -> Names:
        """What the user calls things, for the lines that they are to type."""
        return Names()

    def _reply(self, reply: Message) -> None:
        """Send a reply, on the kernel's thread. Its `traits` are set first, so that the script has them by then."""
        with self.hold_sync():
            for name, value in reply.pop("traits", {}).items():
                setattr(self, name, value)
        if still := reply.pop("still", None):
            self._show_still(still)
        self.send(reply)

    def _carry_out(self, request: Message) -> Message:
        """Answer a request. This runs on the worker's thread, so it may neither send nor set a trait."""
        session = self._session
        match request:
            case {"action": "details", "box": int(box)}:
                if not 0 <= box < len(session.now.scene.boxes):
                    return {"details": None}
                return {
                    "details": session.now.details.of_box(box, editable=True),
                    "record": session.now.scene.record(box),
                }
            case {"action": "totals"}:
                now = session.now.completed()
                return {"totals": now.totals(), "findings": self._findings(now.best, now.cost_of_pins)}
            case {"action": "still"}:
                return {"still": self._is_displayed and self._still()}
            case {"action": "fix", "copy": int(number)}:
                if not 0 <= number < len(session.now.shown.all_copies):
                    return {}
                return session.now.fix_for(number, self._clock.measurement, self._clock.tuning, self._names())
            case {"action": "apply", "key": key, "layout": layout}:
                return self._changed(lambda: session.apply_fix(key, layout))
            case {"action": "unpin"}:
                return self._changed(session.lift_pins)
            case {"action": "delegates"}:
                return {"blocks": list(map(block_data, delegates.comparison(session.now.shown.graph)))}
            case {"action": "steps"}:
                return {"steps": session.now.overlay.steps()}
            case {"action": "price", "key": key, "layout": layout}:
                return session.price(_pin_key(key), layout)
            case {"action": "pin", "key": key, "layout": layout}:
                return self._changed(lambda: session.pin(_pin_key(key), layout))
            case {"action": "measure"}:
                return self._changed(self._clock.measure)
            case {"action": "tune"}:
                return self._changed(self._clock.tune)
            case {"action": "fastest"}:
                return self._changed(self._clock.show_fastest)
            case {"action": "predict", "key": key, "layout": layout}:
                return self._clock.predict(session.offered(_pin_key(key), layout))
            case {"action": "benchmark", "key": key, "layout": layout}:
                return self._clock.benchmark(session.offered(_pin_key(key), layout))
            case {"action": "target", "name": str(name)}:
                return self._changed(lambda: session.choose_target(name))
            case {"action": "strategy", "name": str(name)}:
                return self._changed(lambda: session.choose_strategy(name))
            case {"action": "config", "number": number}:
                return self._changed(lambda: session.choose_config(number))
            case {"action": "sizes", "dims": dict(dims), "shapes": dict(shapes)}:
                return self._changed(lambda: session.choose_sizes(dims, shapes))
            case {"action": "undo" | "redo" | "reset" as action}:
                return self._changed(getattr(session, action))
        raise LayoutLabError(f"The explorer does not know the request {request.get('action')!r}.")

    def _changed(self, edit: Callable[[], str]) -> Message:
        old, message = self._session.now, edit()
        with unstoppable():  # or else the plan would have changed, and the screen not
            traits = {} if self._session.now.scene is old.scene else {"_scene": self._scene_now()}
            return {"message": message, "traits": traits | self._state_now()}


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), check_circular=False)


def _pin_key(key: Any) -> PinKey:
    return key if isinstance(key, str) else (key[0], key[1])
