"""The explorer inside a notebook. The script asks by message, and the kernel answers with a new state."""

from typing import Any

import anywidget
import traitlets

from layoutlab.errors import LayoutLabError
from layoutlab.solve.result import Result
from layoutlab.view import text
from layoutlab.view.assets import script
from layoutlab.view.session import Session


class ExplorerWidget(anywidget.AnyWidget):
    _esm = script("widget.js")
    _scene = traitlets.Dict().tag(sync=True)
    _state = traitlets.Dict().tag(sync=True)

    def __init__(self, first: Result, height: int) -> None:
        self._session, self._height = Session(first), height
        super().__init__(_scene=self._scene_now(), _state=self._state_now())
        self.on_msg(self._answer)

    def __repr__(self) -> str:
        return text.block(text.plan_headline(self._session.now.shown), text.plan_facts(self._session.now.shown))

    def _scene_now(self) -> dict[str, Any]:
        return self._session.now.scene.data | {"height": self._height, "targets": list(self._session.targets)}

    def _state_now(self) -> dict[str, Any]:
        return self._session.now.state() | {"canUndo": self._session.can_undo, "canReset": self._session.can_reset}

    def _answer(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        reply: dict[str, Any] = {"id": request.get("id"), "error": "layoutlab failed; the kernel's log has the cause."}
        try:
            reply = {"id": request.get("id"), **self._carry_out(request)}
        except LayoutLabError as error:
            reply["error"] = str(error)
        finally:
            self.send(reply)

    def _carry_out(self, request: dict[str, Any]) -> dict[str, Any]:
        session, scene = self._session, self._session.now.scene
        match request:
            case {"action": "details", "box": int(box)}:
                return {"details": session.now.overlay.details(box, editable=True)}
            case {"action": "pin", "key": key, "layout": layout}:
                message = session.pin(key if isinstance(key, str) else (key[0], key[1]), layout)
            case {"action": "target", "name": str(name)}:
                message = session.choose_target(name)
            case {"action": "strategy", "name": str(name)}:
                message = session.choose_strategy(name)
            case {"action": "config", "number": number}:
                message = session.choose_config(number)
            case {"action": "sizes", "dims": dict(dims), "shapes": dict(shapes)}:
                message = session.choose_sizes(dims, shapes)
            case {"action": "undo"}:
                message = session.undo()
            case {"action": "reset"}:
                message = session.reset()
            case _:
                raise LayoutLabError(f"The explorer does not know the request {request.get('action')!r}.")
        with self.hold_sync():
            if session.now.scene is not scene:
                self._scene = self._scene_now()
            self._state = self._state_now()
        return {"message": message}
