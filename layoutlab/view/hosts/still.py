"""Still pictures of the widgets, for a notebook that is read without its kernel."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import accumulate, islice, product
from operator import mul
from typing import Any

from layoutlab.plan.pins import describe_pin
from layoutlab.support.wording import format_bytes, listed, printable
from layoutlab.tensor.tiles import Tiling, offset_of, tiled
from layoutlab.view.describe import text
from layoutlab.view.explorer.session import Snapshot
from layoutlab.view.palette import LIGHT

_WIDTH, _TOP, _GAP = 1100, 58, 28
_SMALLEST_SCALE, _MOST_ITEMS = 0.55, 4000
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
    scene, state = snapshot.scene.data, snapshot.overlay.state()
    colours = LIGHT.order_colours(order["key"] for order in state["orders"])
    copied: dict[int, int] = {}
    for copy in state["copies"]:
        copied[copy["box"]] = copied.get(copy["box"], 0) + (copy["bytes"] or 0)
    segments, parts = _first_segments(scene["segments"]), list[str]()
    column = max((segment["size"][0] for segment in segments), default=0) + _GAP
    whole = sum(segment["size"][1] + 10 for segment in segments)
    count = max(1, min(int(_WIDTH / _SMALLEST_SCALE // column), -(-whole // 600)))
    scale, x, y, above, bottom = min(1, _WIDTH / (count * column + _GAP)), _GAP, 0, 0, 0
    for segment in segments:
        width, height = segment["size"]
        if y > 0 and above >= whole / count * (x // column + 1):
            x, y = x + column, 0
        shapes = "".join(_shapes(segment, scene, state, colours, copied))
        parts.append(f'<g transform="translate({x + (column - _GAP - width) / 2} {y + 10})">{shapes}</g>')
        y, above, bottom = y + height + 10, above + height + 10, max(bottom, y + height + 24)
    start, result = 'text-anchor="start"', snapshot.shown
    pins = listed([describe_pin(result.graph, key, order) for key, order in result.pins.items()], 3)
    part = "" if len(segments) == len(scene["segments"]) else " Only its beginning is drawn."
    about = f"{f'Pinned: {pins}. ' if pins else ''}Red nodes copy.{part} Run the cell to explore."
    head = _text(16, 24, text.plan_headline(result), 15, LIGHT.ink, f'{start} font-weight="bold"')
    body = f'<g transform="translate(0 {_TOP}) scale({scale:.3f})">{"".join(parts)}</g>'
    return _sheet(_WIDTH, _TOP + round(bottom * scale), head + _text(16, 44, about, 12, LIGHT.muted, start) + body)


def _first_segments(segments: Sequence[Mapping[str, Any]]) -> Sequence[Mapping[str, Any]]:
    """As many as a notebook's file can bear."""
    counts = accumulate(len(segment["items"]) for segment in segments)
    return segments[: max(sum(count <= _MOST_ITEMS for count in counts), 1)]


def _shapes(
    segment: Mapping[str, Any],
    scene: Mapping[str, Any],
    state: Mapping[str, Any],
    colours: Mapping[str, str],
    copied: Mapping[int, int],
) -> Iterator[str]:
    def order_of(tensor: int) -> tuple[str, str]:
        order = state["orders"][state["tensorOrders"][tensor]]
        return order["letters"] or order["digits"], colours[order["key"]]

    for wire in segment["wires"]:
        first, *rest = (f"{x} {y}" for x, y in wire["curve"])
        _, colour = order_of(wire["tensor"])
        yield f'<path d="M{first}C{" ".join(rest)}" fill="none" stroke="{colour}" stroke-width="1.6"/>'
    for item in segment["items"]:
        (x, y), (width, height) = item["at"], item["size"]
        outline = f'<rect x="{x - width / 2}" y="{y - height / 2}" width="{width}" height="{height}"'
        if item["kind"] == "box":
            title, name = scene["boxes"][item["box"]]["label"]
            plain = LIGHT.backward_soft if segment["backward"] else LIGHT.paper
            fill, stroke = (LIGHT.copy_soft, LIGHT.copy) if item["box"] in copied else (plain, LIGHT.edge)
            yield f'{outline} rx="6" fill="{fill}" stroke="{stroke}"/>'
            yield _text(x, y - 2, title, 12, LIGHT.ink, 'font-weight="bold"')
            if item["box"] in copied:
                name, stroke = f"copies {format_bytes(copied[item['box']])}", LIGHT.copy
            yield _text(x, y + 11, name, 10, stroke if item["box"] in copied else LIGHT.muted)
        elif item["kind"] not in ("enter", "leave"):
            letters, colour = order_of(item["tensor"])
            yield f'{outline} rx="9" fill="{LIGHT.paper}" stroke="{colour}"/>'
            yield _text(
                x, y + 3.6, item.get("label") or f"{scene['tensors'][item['tensor']]['shape']} {letters}", 10.5, colour
            )


def _text(x: float, y: float, content: str, size: float, colour: str, more: str = "") -> str:
    return f'<text x="{x}" y="{y}" font-size="{size}" fill="{colour}" {more}>{escape(printable(content))}</text>'
