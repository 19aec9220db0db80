"""Still pictures of the widgets, for a notebook that is read without its kernel."""

import base64
from collections import Counter
from collections.abc import Iterator, Mapping
from html import escape
from itertools import islice, product
from operator import mul
from typing import Any

from layoutlab.plan.pins import describe_pin
from layoutlab.support.wording import format_bytes, listed, printable
from layoutlab.tensor.tiles import Tiling, offset_of, tiled
from layoutlab.view.describe import text
from layoutlab.view.drawing.labels import box_label, short_name, tensor_label
from layoutlab.view.drawing.legend import legend_entry
from layoutlab.view.drawing.scene import Scene
from layoutlab.view.explorer.session import Snapshot
from layoutlab.view.palette import LIGHT

_WIDTH, _TOP, _GAP = 1100, 58, 28
_SMALLEST_SCALE = 0.55
_ROW, _MOST_LOOKED_AT = 20, 4096


def still_html(snapshot: Snapshot, marker: str) -> str:
    """An image, because a notebook that is not trusted shows nothing else. A live explorer hides it by its `marker`."""
    return _image(still_svg(snapshot), text.plan_headline(snapshot.shown), marker)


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
        paint = f'fill="{"none" if held is None else colour}" stroke="{colour}"'
        parts.append(f'<rect x="{x}" y="{y}" width="{width - 2}" height="22" rx="3" {paint}/>')
        parts.append(_text(x + width / 2 - 1, y + 15, ",".join(map(str, held or ())), 10, LIGHT.paper))
    title = _text(16, 22, f"{about}, from offset {first}", 13, LIGHT.ink, 'text-anchor="start"')
    return _image(
        _sheet(max(32 + _ROW * width, 680), 46 + 26 * -(-count // _ROW), title + "".join(parts)), about, marker
    )


def _cell_colour(index: tuple[int, ...]) -> str:
    """By channel in an image, and else by row."""
    telling = index[1:2] if len(index) > 2 else index[:1]
    return LIGHT.orders[sum(telling) % len(LIGHT.orders)]


def _image(svg: str, about: str, marker: str) -> str:
    picture = base64.b64encode(svg.encode(errors="replace")).decode()
    return f'<img class="{marker}" alt="{escape(about)}" src="data:image/svg+xml;base64,{picture}">'


def _sheet(width: int, height: int, content: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" '
        f'text-anchor="middle"><rect width="100%" height="100%" rx="8" fill="{LIGHT.canvas}"/>{content}</svg>'
    )


def still_svg(snapshot: Snapshot) -> str:
    scene, result, parts = snapshot.scene, snapshot.shown, list[str]()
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
        shapes = "".join(_shapes(segment, outlined.is_backward, scene, orders, copied))
        parts.append(f'<g transform="translate({x + (column - _GAP - width) / 2} {y + 10})">{shapes}</g>')
        y, above, bottom = y + height + 10, above + height + 10, max(bottom, y + height + 24)
    start = 'text-anchor="start"'
    pins = listed([describe_pin(result.graph, key, order) for key, order in result.pins.items()], 3)
    part = "" if len(segments) == len(scene.outline.segments) else " Only its beginning is drawn."
    about = f"{f'Pinned: {pins}. ' if pins else ''}Red nodes copy.{part} Run the cell to explore."
    head = _text(16, 24, text.plan_headline(result), 15, LIGHT.ink, f'{start} font-weight="bold"')
    body = f'<g transform="translate(0 {_TOP}) scale({scale:.3f})">{"".join(parts)}</g>'
    return _sheet(_WIDTH, _TOP + round(bottom * scale), head + _text(16, 44, about, 12, LIGHT.muted, start) + body)


def _shapes(
    segment: Mapping[str, Any],
    is_backward: bool,
    scene: Scene,
    orders: Mapping[int, tuple[str, str]],
    copied: Mapping[int, int],
) -> Iterator[str]:
    """`orders` has each tensor's spelled order and its colour."""
    for wire in segment["wires"]:
        first, *rest = (f"{x} {y}" for x, y in wire["curve"])
        _, colour = orders[wire["tensor"]]
        yield f'<path d="M{first}C{" ".join(rest)}" fill="none" stroke="{colour}" stroke-width="1.6"/>'
    for item in segment["items"]:
        (x, y), (width, height) = item["at"], item["size"]
        outline = f'<rect x="{x - width / 2}" y="{y - height / 2}" width="{width}" height="{height}"'
        if item["kind"] == "box":
            box = scene.boxes[item["box"]]
            title, name = box_label(box.title).text, short_name(box.name)
            plain = LIGHT.backward_soft if is_backward else LIGHT.paper
            fill, stroke = (LIGHT.copy_soft, LIGHT.copy) if item["box"] in copied else (plain, LIGHT.edge)
            yield f'{outline} rx="6" fill="{fill}" stroke="{stroke}"/>'
            yield _text(x, y - 2, title, 12, LIGHT.ink, 'font-weight="bold"')
            if item["box"] in copied:
                name, stroke = f"copies {format_bytes(copied[item['box']])}", LIGHT.copy
            yield _text(x, y + 11, name, 10, stroke if item["box"] in copied else LIGHT.muted)
        elif item["kind"] not in ("enter", "leave"):
            letters, colour = orders[item["tensor"]]
            yield f'{outline} rx="9" fill="{LIGHT.paper}" stroke="{colour}"/>'
            shape = tensor_label(scene.graph, scene.graph.types[scene.tensors[item["tensor"]]]).text
            yield _text(x, y + 3.6, item.get("label") or f"{shape} {letters}", 10.5, colour)


def _text(x: float, y: float, content: str, size: float, colour: str, more: str = "") -> str:
    return f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}" {more}>{escape(printable(content))}</text>'
