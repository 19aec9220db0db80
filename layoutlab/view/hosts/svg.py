"""The pieces that a still picture is made of."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

from layoutlab.support.wording import printable
from layoutlab.view.palette import LIGHT

_SVG = "http://www.w3.org/2000/svg"


def element(tag: str, children: Iterable[Element] = (), **attributes: object) -> Element:
    """An SVG element. An underscore in an attribute's name stands for a hyphen."""
    made = Element(tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()})
    made.extend(list(children))
    return made


def sheet(width: int, height: int, content: Iterable[Element]) -> Element:
    paper = element("rect", width="100%", height="100%", rx=8, fill=LIGHT.canvas)
    return element(
        "svg", [paper, *content], xmlns=_SVG, font_family="sans-serif", text_anchor="middle", width=width, height=height
    )


def label(x: float, y: float, content: str, size: float, colour: str, **more: str) -> Element:
    made = element("text", (), x=x, y=y, font_size=size, fill=colour, **more)
    made.text = printable(content)
    return made
