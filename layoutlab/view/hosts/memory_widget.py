"""The memory view as a widget of its own."""

from collections.abc import Mapping
from typing import Any

import traitlets

from layoutlab.view.hosts.assets import script
from layoutlab.view.hosts.memory_still import Piece, caption, memory_picture
from layoutlab.view.hosts.with_still import Still, WidgetWithStill


class MemoryWidget(WidgetWithStill):
    """The notebook's view of where one tensor's elements lie."""

    _esm = script("memory-widget")
    # Each piece has its `first` spec and a `state`, into which the script writes what the user has made of it.
    _scene = traitlets.Dict().tag(sync=True)

    def __init__(self, specs: Mapping[str, Mapping[str, Any]], chosen: str, cache_lines: int | None = None) -> None:
        walk = cache_lines and {"way": "rows", "capacity": cache_lines, "done": 0}
        pieces = [{"name": name, "first": spec, "state": {"walk": walk}} for name, spec in specs.items()]
        super().__init__(_scene={"pieces": pieces, "chosen": list(specs).index(chosen)})
        self.observe(self._refresh_still, "_scene")

    def __repr__(self) -> str:
        return "\n".join(line for piece in self._pieces() for line in caption(piece))

    def _pieces(self) -> list[Piece]:
        pieces = self._scene["pieces"]
        return [
            Piece(
                each["name"] if len(pieces) > 1 else "",
                each["state"].get("shown", each["first"]),
                each["state"]["walk"],
            )
            for each in pieces
        ]

    def _still(self) -> Still:
        about = repr(self)
        return Still(memory_picture(self._pieces(), self._scene["chosen"]), about, about)

    def _refresh_still(self, _change: object) -> None:
        self._show_still(self._still())
