"""Strings, brackets and lists, as both HLO and MLIR write them."""

import re

STRING = r'"(?:[^"\\\n]|\\.)*"'
_PARTS = re.compile(rf"{STRING}|[(\[{{]|[)\]}}]|,")


def split_list(text: str) -> list[str]:
    """Split a list at the commas that are outside all brackets and strings."""
    items, depth, start = [], 0, 0
    for part in _PARTS.finditer(text):
        if part[0] == "," and depth == 0:
            items.append(text[start : part.start()].strip())
            start = part.end()
        depth += (part[0] in "([{") - (part[0] in ")]}")
    return [*items, text[start:].strip()] if items or text.strip() else []


def closing(text: str, start: int) -> int | None:
    """The index just past the bracket that closes the one at `start`."""
    depth = 0
    for part in _PARTS.finditer(text, start):
        depth += (part[0] in "([{") - (part[0] in ")]}")
        if depth == 0:
            return part.end()
    return None
