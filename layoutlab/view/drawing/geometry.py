"""Where everything in a segment goes, in pixels from its top left corner.

Graphviz sees only sizes and numbers, never a name. So repeated blocks give the same source and are placed once, and
nothing from a model file can reach it.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from layoutlab.view.drawing.graphviz import run_dot

_POINTS_PER_INCH = 72
_SETTINGS = 'ranksep=0.1; nodesep=0.25; node [shape=box, fixedsize=true, label=""]; edge [arrowhead=none];'


class Size(NamedTuple):
    """An extent in pixels."""

    width: int
    height: int


class Arrow(NamedTuple):
    """An edge between two items by number. The greater its weight, the shorter and straighter it is kept."""

    tail: int
    head: int
    weight: int = 1
    length: int = 2


@dataclass(frozen=True)
class Sketch:
    """A segment before it is placed. `top` and `bottom` are the items, if any, by which it is entered and left."""

    items: tuple[Size, ...]
    arrows: tuple[Arrow, ...]
    top: int | None
    bottom: int | None


@dataclass(frozen=True)
class Placed:
    """A sketch as Graphviz placed it: each item's centre, and the control points of each arrow's Bézier spline."""

    size: Size
    centres: list[tuple[int, int]]
    curves: list[list[tuple[int, int]]]


def place(sketches: Sequence[Sketch]) -> list[Placed]:
    distinct = list(dict.fromkeys(sketches))
    drawings = run_dot([_source(sketch) for sketch in distinct], "json0")
    placed = {sketch: _read(json.loads(drawing), sketch) for sketch, drawing in zip(distinct, drawings, strict=True)}
    return [placed[sketch] for sketch in sketches]


def _source(sketch: Sketch) -> str:
    lines = [
        f"{index} [width={width / _POINTS_PER_INCH:.3f}, height={height / _POINTS_PER_INCH:.3f}];"
        for index, (width, height) in enumerate(sketch.items)
    ]
    lines += [
        f"{tail} -> {head} [id={index}, weight={weight}, minlen={length}];"
        for index, (tail, head, weight, length) in enumerate(sketch.arrows)
    ]
    for rank, item in (("source", sketch.top), ("sink", sketch.bottom)):
        if item is not None:
            lines.append(f"{{rank={rank}; {item};}}")
    return f"digraph {{ {_SETTINGS} {' '.join(lines)} }}"


def _read(drawing: dict[str, Any], sketch: Sketch) -> Placed:
    width, height = (round(float(number)) for number in drawing["bb"].split(",")[2:])

    def point(text: str) -> tuple[int, int]:
        x, y = text.split(",")
        return round(float(x)), round(height - float(y))

    centres = {int(item["name"]): point(item["pos"]) for item in drawing["objects"] if "pos" in item}
    curves = {
        int(edge["id"]): list(map(point, edge["pos"].split())) for edge in drawing.get("edges", ()) if "pos" in edge
    }
    straight = [[centres[tail]] * 2 + [centres[head]] * 2 for tail, head, _, _ in sketch.arrows]
    return Placed(
        Size(width, height),
        [centres[index] for index in range(len(sketch.items))],
        [curves.get(index, line) for index, line in enumerate(straight)],
    )
