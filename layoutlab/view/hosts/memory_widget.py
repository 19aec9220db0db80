"""The memory view as a widget of its own."""

from collections.abc import Mapping
from typing import Any

import traitlets

from layoutlab.view.hosts.assets import script
from layoutlab.view.hosts.memory_still import memory_picture
from layoutlab.view.hosts.with_still import Still, WidgetWithStill


class MemoryWidget(WidgetWithStill):
    """The notebook's view of where one tensor's elements lie."""

    _esm = script("memory-widget")
    _scene = traitlets.Dict().tag(sync=True)

    def __init__(self, specs: Mapping[str, Mapping[str, Any]], chosen: str) -> None:
        super().__init__(_scene={"specs": list(specs.items()), "chosen": chosen})

    def __repr__(self) -> str:
        spec = dict(self._scene["specs"])[self._scene["chosen"]]
        return f"The memory of a tensor of shape {tuple(spec['shape'])}, in dim order {tuple(spec['order'])}"

    def _still(self) -> Still:
        about = repr(self)
        return Still(memory_picture(dict(self._scene["specs"])[self._scene["chosen"]], about), about, about)
