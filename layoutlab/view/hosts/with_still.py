"""A widget with a picture of itself as a second output, since a saved notebook keeps no widget."""

import base64
from secrets import token_hex
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, tostring

import anywidget
import traitlets
from IPython.display import display, update_display

from layoutlab.support.gc import collector_paused
from layoutlab.view.document import render_template


class Still(NamedTuple):
    """What stands for a widget where it is not live: an SVG picture, a line about it, and the widget as plain text."""

    picture: Element
    about: str
    text: str


class WidgetWithStill(anywidget.AnyWidget):
    """A widget that a saved notebook shows as an image, as even an untrusted one does.

    The live widget hides that image by its `_marker`.
    """

    _marker = traitlets.Unicode().tag(sync=True)

    def __init__(self, **traits: Any) -> None:
        super().__init__(_marker=f"layoutlab-still-{token_hex(6)}", **traits)
        self._is_displayed = False

    def _still(self) -> Still:
        """Draw the widget as it is now."""
        raise NotImplementedError

    @collector_paused()
    def _ipython_display_(self) -> None:
        """Show the widget, and then its picture, which is drawn while the browser is already busy.

        The widget's own output says nothing in text: it cannot follow the edits without being mounted again.
        """
        self._is_displayed = True
        placeholder = render_template("still.html", marker=self._marker, picture=None)
        display({"text/html": placeholder}, raw=True, display_id=self._marker)  # type: ignore[no-untyped-call]
        data, metadata = self._repr_mimebundle_() or ({}, {})
        display(data | {"text/plain": ""}, metadata=metadata, raw=True)  # type: ignore[no-untyped-call]
        self._show_still(self._still())

    def _show_still(self, still: Still) -> None:
        """Replace the picture wherever the widget was displayed. Call it on the kernel's thread."""
        if self._is_displayed:
            picture = base64.b64encode(tostring(still.picture, "unicode").encode(errors="replace")).decode()
            html = render_template("still.html", marker=self._marker, picture=picture, about=still.about)
            update_display({"text/html": html, "text/plain": still.text}, raw=True, display_id=self._marker)  # type: ignore[no-untyped-call]
