"""Still pictures of the widgets, for a notebook that is read without its kernel."""

import base64
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import islice, product
from operator import mul
from typing import Any
from xml.etree.ElementTree import Element, tostring

from layoutlab.support.spans import listed_spans
from layoutlab.support.wording import format_bytes, printable
from layoutlab.tensor.tiles import Tiling, offset_of, tiled
from layoutlab.view.describe import text
from layoutlab.view.document import render_template
from layoutlab.view.drawing.labels import box_label, short_name, tensor_label
from layoutlab.view.drawing.legend import legend_entry
from layoutlab.view.drawing.scene import Scene
from layoutlab.view.explorer.session import Snapshot
from layoutlab.view.palette import LIGHT

_WIDTH, _TOP, _GAP = 1100, 58, 28
_SVG = "http://www.w3.org/2000/svg"
_SMALLEST_SCALE = 0.55
_ROW, _MOST_LOOKED_AT = 20, 4096


def still_html(snapshot: Snapshot, marker: str) -> str:
    """The explorer as an image, which even an untrusted notebook shows. A live explorer hides it by its `marker`."""
    return _image(_explorer_svg(snapshot), text.plan_headline(snapshot.shown), marker)


def memory_still_html(spec: Mapping[str, Any], about: str, marker: str) -> str:
    """The first cells of a tensor's memory, each with the index of the element that lies there."""
    shape = spec["shape"]
    order = tiled(
        spec["order"], Tiling(tuple(map(tuple, spec.get("tiles", ()))), tuple(map(tuple, spec.get("blocks", ()))))
    )
    cells: dict[int, tuple[int, ...]] = {}
    for turned in islice(product(*(range(shape[axis]) for axis in order)), _MOST_LOOKED_AT):
        index = tuple(turned[order.index(axis)] for axis in range(len(shape)))
        strided = spec.get("offset", 0) + sum(map(mul, index, spec.get("strides", ())))
        cells.setdefault(strided if "strides" in spec else offset_of(index, shape, order), index)
    first, width = min(cells, default=0) // _ROW * _ROW, 16 + 9 * len(shape)
    count, parts = min(max(cells, default=0) + 1 - first, 4 * _ROW), []
    for place in range(count):
        x, y, held = 16 + place % _ROW * width, 36 + place // _ROW * 26, cells.get(first + place)
        colour = LIGHT.muted if held is None else _cell_colour(held)
        fill = "none" if held is None else colour
        parts.append(_element("rect", x=x, y=y, width=width - 2, height=22, rx=3, fill=fill, stroke=colour))
        parts.append(_text(x + width / 2 - 1, y + 15, ",".join(map(str, held or ())), 10, LIGHT.paper))
    title = _text(16, 22, f"{about}, from offset {first}", 13, LIGHT.ink, text_anchor="start")
    return _image(_sheet(max(32 + _ROW * width, 680), 46 + 26 * -(-count // _ROW), [title, *parts]), about, marker)


def _cell_colour(index: tuple[int, ...]) -> str:
    """An element's colour, which goes by channel in an image, and else by row."""
    telling = index[1:2] if len(index) > 2 else index[:1]
    return LIGHT.orders[sum(telling) % len(LIGHT.orders)]


def placeholder_html(marker: str) -> str:
    """What stands in a picture's place until it is drawn."""
    return render_template("still.html", marker=marker, picture=None)


def _image(svg: Element, about: str, marker: str) -> str:
    picture = base64.b64encode(tostring(svg, "unicode").encode(errors="replace")).decode()
    return render_template("still.html", marker=marker, picture=picture, about=about)


def _element(tag: str, children: Iterable[Element] = (), **attributes: object) -> Element:
    """An SVG element. An underscore in an attribute's name stands for a hyphen."""
    element = Element(tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()})
    element.extend(list(children))
    return element


def _sheet(width: int, height: int, content: Iterable[Element]) -> Element:
    paper = _element("rect", width="100%", height="100%", rx=8, fill=LIGHT.canvas)
    return _element(
        "svg", [paper, *content], xmlns=_SVG, font_family="sans-serif", text_anchor="middle", width=width, height=height
    )


def _explorer_svg(snapshot: Snapshot) -> Element:
    scene, result, parts = snapshot.scene, snapshot.shown, list[Element]()
    segments, copied = scene.beginning, Counter[int]()
    drawn = {item["tensor"] for segment in segments for item in segment["items"] if "tensor" in item}
    entries = {tensor: legend_entry(result, scene.tensors[tensor]) for tensor in sorted(drawn)}
    colours = LIGHT.order_colours(key for key, _, _ in entries.values())
    orders = {tensor: (letters or digits, colours[key]) for tensor, (key, letters, digits) in entries.items()}
    for copy in result.all_copies:
        copied[snapshot.overlay.box_of(copy)] += copy.bytes or 0
    column = max((segment["size"][0] for segment in segments), default=0) + _GAP
    whole = sum(segment["size"][1] + 10 for segment in segments)
    count = max(1, min(int(_WIDTH / _SMALLEST_SCALE // column), -(-whole // 600)))
    scale, x, y, above, bottom = min(1, _WIDTH / (count * column + _GAP)), _GAP, 0, 0, 0
    for segment, outlined in zip(segments, scene.outline.segments, strict=False):
        width, height = segment["size"]
        if y > 0 and above >= whole / count * (x // column + 1):
            x, y = x + column, 0
        shapes = _shapes(segment, outlined.is_backward, scene, orders, copied)
        parts.append(_element("g", shapes, transform=f"translate({x + (column - _GAP - width) / 2} {y + 10})"))
        y, above, bottom = y + height + 10, above + height + 10, max(bottom, y + height + 24)
    pins = listed_spans(text.pin_phrases(result.graph, result.pins), 3)
    part = "" if len(segments) == len(scene.outline.segments) else " Only its beginning is drawn."
    about = f"{f'Pinned: {pins}. ' if pins else ''}Red nodes copy.{part} Run the cell to explore."
    head = _text(16, 24, text.plan_headline(result), 15, LIGHT.ink, text_anchor="start", font_weight="bold")
    body = _element("g", parts, transform=f"translate(0 {_TOP}) scale({scale:.3f})")
    return _sheet(
        _WIDTH, _TOP + round(bottom * scale), [head, _text(16, 44, about, 12, LIGHT.muted, text_anchor="start"), body]
    )


def _shapes(
    segment: Mapping[str, Any],
    is_backward: bool,
    scene: Scene,
    orders: Mapping[int, tuple[str, str]],
    copied: Mapping[int, int],
) -> Iterator[Element]:
    """The shapes of one segment. `orders` has each tensor's spelled order and its colour."""
    for edge in segment["edges"]:
        first, *rest = (f"{x} {y}" for x, y in edge["curve"])
        _, colour = orders[edge["tensor"]]
        yield _element("path", d=f"M{first}C{' '.join(rest)}", fill="none", stroke=colour, stroke_width=1.6)
    for item in segment["items"]:
        (x, y), (width, height) = item["at"], item["size"]
        outline = partial(_element, "rect", x=x - width / 2, y=y - height / 2, width=width, height=height)
        if item["kind"] == "box":
            box = scene.boxes[item["box"]]
            title, name = box_label(box.title).text, short_name(box.name)
            plain = LIGHT.backward_soft if is_backward else LIGHT.paper
            fill, stroke = (LIGHT.copy_soft, LIGHT.copy) if item["box"] in copied else (plain, LIGHT.edge)
            yield outline(rx=6, fill=fill, stroke=stroke)
            yield _text(x, y - 2, title, 12, LIGHT.ink, font_weight="bold")
            if item["box"] in copied:
                name, stroke = f"copies {format_bytes(copied[item['box']])}", LIGHT.copy
            yield _text(x, y + 11, name, 10, stroke if item["box"] in copied else LIGHT.muted)
        elif item["kind"] not in ("enter", "leave"):
            letters, colour = orders[item["tensor"]]
            yield outline(rx=9, fill=LIGHT.paper, stroke=colour)
            shape = tensor_label(scene.graph, scene.graph.types[scene.tensors[item["tensor"]]]).text
            yield _text(x, y + 3.6, item.get("label") or f"{shape} {letters}", 10.5, colour)


def _text(x: float, y: float, content: str, size: float, colour: str, **more: str) -> Element:
    element = _element("text", (), x=x, y=y, font_size=size, fill=colour, **more)
    element.text = printable(content)
    return element
