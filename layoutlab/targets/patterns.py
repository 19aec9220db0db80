"""The small language in which a target says which orders a kernel takes.

A pattern lists roles from outermost to innermost. `spatial` is that role's axes in logical order, `{spatial}` the same
in any order, and `...` any run of the axes that the pattern does not name. `|` separates alternatives. A role that a
tensor lacks is skipped.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from layoutlab.graph.signature import ROLES
from layoutlab.support.errors import TargetError, suggestion

REST = "..."
_CHANNELS_LAST = "batch filters spatial channel depth"
_SHORTHANDS = {"any": REST, "channels_last": _CHANNELS_LAST, "nhwc": _CHANNELS_LAST}
_ROW_MAJOR, _AS_FILE = "row_major", "as_file"


class Part(NamedTuple):
    """One role in a pattern."""

    role: str
    any_order: bool = False


@dataclass(frozen=True)
class Pattern:
    """The orders that a kernel takes, as alternatives. One without parts stands for row-major."""

    text: str
    alternatives: tuple[tuple[Part, ...], ...]


def parse_pattern(text: str) -> Pattern:
    if text.strip().lower().replace("-", "_") == _AS_FILE:
        return FILE_ORDER
    alternatives = []
    for alternative in text.lower().split("|"):
        word = alternative.strip().replace("-", "_")
        if not word:
            raise TargetError(f"the pattern {text!r} has an empty alternative.")
        parts = () if word == _ROW_MAJOR else tuple(_part(part, text) for part in _SHORTHANDS.get(word, word).split())
        roles = [part.role for part in parts if part.role != REST]
        if len(set(roles)) < len(roles):
            raise TargetError(f"the pattern {text!r} names a role twice.")
        alternatives.append(parts)
    return Pattern(text, tuple(alternatives))


def _part(word: str, text: str) -> Part:
    braced = re.fullmatch(r"\{(\w+)\}", word)
    role = braced[1] if braced else word
    if role != REST and role not in ROLES:
        raise TargetError(
            f"{word!r} in the pattern {text!r} is no role.{suggestion(role, (*ROLES, *_SHORTHANDS, _ROW_MAJOR))} "
            f"A pattern is any, as_file, row_major, channels_last, or a list of ... and the roles {', '.join(ROLES)}."
        )
    return Part(role, braced is not None)


FILE_ORDER = Pattern(_AS_FILE, ())
ROW_MAJOR = parse_pattern(_ROW_MAJOR)
ANY = parse_pattern("any")
