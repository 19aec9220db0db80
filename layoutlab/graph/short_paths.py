"""Cutting the paths in a program's source lines and attributes, which all that we write may quote."""

import re
from collections.abc import Iterable
from typing import Protocol

from layoutlab.graph.origins import place_name, split_place
from layoutlab.graph.quotes import Quote
from layoutlab.support.paths import shortest_names

# The folders of an absolute path, up to the last slash before a quote. A folder's name may hold spaces.
_FOLDERS = re.compile(r"""(?<![\w.)\]/\\])(?:[A-Za-z]:|~)?[/\\]+(?:[^/\\"'\n]+[/\\]+)+""")


class _Located(Protocol):
    source: str | None
    library_line: str | None


def shorten_paths(nodes: Iterable[_Located], quotes: Iterable[Quote] = ()) -> list[Quote]:
    """Leave in each node's lines only as much of the path as tells the nodes' files apart. This edits the nodes.

    It returns the quotes that hold one of those lines, under the same short names.
    """
    located = [node for node in nodes if node.source or node.library_line]
    short = short_lines(line for node in located for line in (node.source, node.library_line) if line)
    for node in located:
        node.source = node.source and short[node.source]
        node.library_line = node.library_line and short[node.library_line]
    kept = []
    for quote in quotes:
        if place := next(filter(None, (short.get(place_name(quote.file, line)) for line, _ in quote.lines)), None):
            kept.append(quote._replace(file=split_place(place)[0]))
    return kept


def short_lines(lines: Iterable[str]) -> dict[str, str]:
    """Map each `path:number` to the same with the shortest name that tells its file from the others."""
    parts = {place: split_place(place) for place in set(lines)}
    names = shortest_names(path for path, _ in parts.values())
    return {
        place: names[path] if line is None else place_name(names[path], line) for place, (path, line) in parts.items()
    }


def without_folders(value: str) -> str:
    """An attribute's value with each absolute path in it cut to its last part."""
    return _FOLDERS.sub("…/", value)
