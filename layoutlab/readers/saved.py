"""A saved plan: what was asked for, and a built graph whole. docs/reference.md describes the format."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from layoutlab.support.errors import ModelError
from layoutlab.support.fields import checked, one, optional
from layoutlab.support.text_files import looks_like_text, read_text

FORMAT = 3
KIND = "layoutlab plan"


@dataclass(frozen=True)
class SavedPlan:
    """A plan's file: the fields of its request, which a reader leaves as they are, and its model.

    `model_path` is where the model lies, as `model_paths.py` spells it. A built graph has its `recipe` instead.
    """

    request: Mapping[str, Any]
    model: str
    model_path: str | None
    recipe: Mapping[str, Any] | None

    def to_json(self) -> str:
        model = {"model": self.model, "model_path": self.model_path, "graph": self.recipe}
        record = {"kind": KIND, "format": FORMAT, **self.request, **model}
        return _indented({key: value for key, value in record.items() if value is not None}, 0) + "\n"


def _indented(value: Any, depth: int) -> str:
    """Spell JSON with a line for each pin, input and step."""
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
    """Blank out a Markdown fence, and lines of comment, which no JSON value can start like."""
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
        raise ModelError(
            "this JSON holds no graph, and is no saved plan. Write one with `plan.save`. "
            "A profiler's trace or a saved run is opened by `measure`."
        )
    if (version := one(record, "format", int)) > FORMAT:
        raise ModelError(f"it has format {version}, and this layoutlab reads up to {FORMAT}. Upgrade layoutlab.")
    model = optional(record, "model", str) or ""
    return SavedPlan(record, model, optional(record, "model_path", str), optional(record, "graph", dict))
