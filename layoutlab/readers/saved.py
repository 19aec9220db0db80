"""A saved plan: what was asked for, and a built graph whole. docs/reference.md describes the format."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from layoutlab.support.errors import ModelError
from layoutlab.support.fields import checked, many, one, optional
from layoutlab.support.text_files import looks_like_text, read_text

FORMAT = 1
KIND = "layoutlab plan"


@dataclass(frozen=True)
class SavedPlan:
    """`model` is the name of a model that was not built, and `model_path` where it lies from the plan's folder."""

    target: str
    target_text: str | None
    strategy: str
    dims: Mapping[str, int]
    shapes: Mapping[str, tuple[int, ...]]
    pins: Mapping[str | tuple[str, int], Any]
    config: int | None
    reorder_dense_rows: bool | None
    model: str
    model_path: str | None
    recipe: Mapping[str, Any] | None

    def to_json(self) -> str:
        pins = [
            ({"tensor": key} if isinstance(key, str) else {"node": key[0], "operand": key[1]}) | {"layout": layout}
            for key, layout in self.pins.items()
        ]
        record = {"kind": KIND, "format": FORMAT} | vars(self) | {"pins": pins}
        record["graph"] = record.pop("recipe")
        return _indented({key: value for key, value in record.items() if value is not None}, 0) + "\n"


def _indented(value: Any, depth: int) -> str:
    """A line for each pin, input and step."""
    is_nested = isinstance(value, dict) and ((depth < 2 and bool(value)) or "steps" in value or "bodies" in value)
    margin = "\n" + " " * (depth + 1)
    if is_nested:
        entries = (f"{json.dumps(key)}: {_indented(each, depth + 1)}" for key, each in value.items())
        return "{" + margin + f",{margin}".join(entries) + margin[:-1] + "}"
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "[" + margin + f",{margin}".join(_indented(each, depth + 1) for each in value) + margin[:-1] + "]"
    return json.dumps(value)


def is_saved_plan(path: Path) -> bool:
    """Whether the file is JSON text. One that is no plan then gets an error that says so."""
    try:
        with path.open("rb") as file:
            start = file.read(512)
    except OSError:
        return False
    return looks_like_text(start) and bool(re.match(r'\s*\{\s*("|\}|$)', _bare(read_text(path, most=4096))))


def _bare(text: str) -> str:
    """Without a Markdown fence, and lines of comment, which no JSON value can start like. Lines keep their numbers."""
    return re.sub(r"^[ \t]*+(```|//|#).*", "", text, flags=re.MULTILINE)


def read_saved(path: Path) -> SavedPlan:
    return parse_saved(read_text(path), str(path))


def parse_saved(text: str, path: str) -> SavedPlan:
    try:
        return _saved(checked(json.loads(_bare(text)), dict, "the file"))
    except json.JSONDecodeError as error:
        hint = "It may be cut off, or have a comma too many."
        raise ModelError(f"{path}: line {error.lineno} is not valid JSON ({error.msg}). {hint}") from None
    except (RecursionError, ValueError):
        raise ModelError(f"{path} is nested too deeply, or has too long a number, to be a saved plan.") from None
    except ModelError as error:
        raise ModelError(f"{path}: {error}") from None


def _saved(record: Mapping[str, Any]) -> SavedPlan:
    if record.get("kind") != KIND:
        raise ModelError("this JSON holds no graph, and is no saved plan. Write one with `plan.save`.")
    if (version := one(record, "format", int)) > FORMAT:
        raise ModelError(f"it has format {version}, and this layoutlab reads up to {FORMAT}. Upgrade layoutlab.")
    shapes = optional(record, "shapes", dict) or {}
    return SavedPlan(
        target=one(record, "target", str),
        target_text=optional(record, "target_text", str),
        strategy=one(record, "strategy", str),
        dims=optional(record, "dims", dict) or {},
        shapes={name: tuple(many(shapes, name, int)) for name in shapes},
        pins={_pin_key(pin): pin.get("layout") for pin in many(record, "pins", dict)},
        config=optional(record, "config", int),
        reorder_dense_rows=optional(record, "reorder_dense_rows", bool),
        model=optional(record, "model", str) or "",
        model_path=optional(record, "model_path", str),
        recipe=optional(record, "graph", dict),
    )


def _pin_key(pin: Mapping[str, Any]) -> str | tuple[str, int]:
    return one(pin, "tensor", str) if "tensor" in pin else (one(pin, "node", str), one(pin, "operand", int))
