"""What an MLIR location says: the layer that an op belongs to, and the code that made it."""

import re
from collections.abc import Mapping

from layoutlab.graph.origins import Frame
from layoutlab.readers.text import STRING

_PART = re.compile(rf"({STRING})(?::([0-9]{{1,9}}))?|(#[\w.$]+)")
_MOST_PARTS = 400  # aliases may refer to each other without end


def read_location(text: str, aliases: Mapping[str, str]) -> tuple[tuple[str, ...], list[Frame]]:
    """The modules around the op, and its stack. Both have the outermost first.

    Converters put a layer's path in a name, as in `loc("model/block1/conv")`. A call site lists the callee first.
    """
    names, frames, pending = list[str](), list[Frame](), _PART.findall(text)[::-1]
    for _ in range(_MOST_PARTS):
        if not pending:
            break
        string, line, alias = pending.pop()
        if alias:
            pending += _PART.findall(aliases.get(alias, ""))[::-1]
        elif not line:
            names.append(string[1:-1])
        elif not _is_mlir(string[1:-1]):
            frames.append(Frame(string[1:-1], int(line)))
    path = names[0].partition(";")[0] if names else ""
    return tuple(filter(None, path.split("/")[:-1])), frames[::-1]


def _is_mlir(file: str) -> bool:
    """Whether a location is in MLIR text.

    `mlir-opt` gives an op without a location its place in the text that it read.
    """
    return file in ("-", "<stdin>") or file.endswith(".mlir")
