"""A still picture of the explorer, for a notebook that is read without its kernel."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

from layoutlab.support.spans import listed_spans
from layoutlab.support.wording import format_bytes
from layoutlab.view.describe import text
from layoutlab.view.drawing.labels import box_label, short_name, tensor_label
from layoutlab.view.drawing.legend import legend_entry
from layoutlab.view.drawing.scene import Scene
from layoutlab.view.explorer.session import Snapshot
from layoutlab.view.hosts.svg import element, label, sheet
from layoutlab.view.palette import LIGHT

_WIDTH, _TOP, _GAP = 1100, 58, 28
_SMALLEST_SCALE = 0.55


def explorer_picture(snapshot: Snapshot) -> Element:
    """The beginning of the drawing, with its copies marked, under the plan's total."""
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
        parts.append(element("g", shapes, transform=f"translate({x + (column - _GAP - width) / 2} {y + 10})"))
        y, above, bottom = y + height + 10, above + height + 10, max(bottom, y + height + 24)
    pins = listed_spans(text.pin_phrases(result.graph, result.pins), 3)
    part = "" if len(segments) == len(scene.outline.segments) else " Only its beginning is drawn."
    about = f"{f'Pinned: {pins}. ' if pins else ''}Red nodes copy.{part} Run the cell to explore."
    head = label(16, 24, text.plan_headline(result), 15, LIGHT.ink, text_anchor="start", font_weight="bold")
    body = element("g", parts, transform=f"translate(0 {_TOP}) scale({scale:.3f})")
    return sheet(
        _WIDTH, _TOP + round(bottom * scale), [head, label(16, 44, about, 12, LIGHT.muted, text_anchor="start"), body]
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
        yield element("path", d=f"M{first}C{' '.join(rest)}", fill="none", stroke=colour, stroke_width=1.6)
    for item in segment["items"]:
        (x, y), (width, height) = item["at"], item["size"]
        outline = partial(element, "rect", x=x - width / 2, y=y - height / 2, width=width, height=height)
        if item["kind"] == "box":
            box = scene.boxes[item["box"]]
            title, name = box_label(box.title).text, short_name(box.name)
            plain = LIGHT.backward_soft if is_backward else LIGHT.paper
            fill, stroke = (LIGHT.copy_soft, LIGHT.copy) if item["box"] in copied else (plain, LIGHT.edge)
            yield outline(rx=6, fill=fill, stroke=stroke)
            yield label(x, y - 2, title, 12, LIGHT.ink, font_weight="bold")
            if item["box"] in copied:
                name, stroke = f"copies {format_bytes(copied[item['box']])}", LIGHT.copy
            yield label(x, y + 11, name, 10, stroke if item["box"] in copied else LIGHT.muted)
        elif item["kind"] not in ("enter", "leave"):
            letters, colour = orders[item["tensor"]]
            yield outline(rx=9, fill=LIGHT.paper, stroke=colour)
            shape = tensor_label(scene.graph, scene.graph.types[scene.tensors[item["tensor"]]]).text
            yield label(x, y + 3.6, item.get("label") or f"{shape} {letters}", 10.5, colour)
