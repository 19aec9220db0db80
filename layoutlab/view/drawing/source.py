"""The code that a scene's boxes come from, as the source view shows it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from layoutlab.graph.ir import Node, Program
from layoutlab.graph.origins import place_name, split_place

_MOST_LINES = 20_000  # in all; a file may name any number


@dataclass
class _Function:
    """One block of the view. A line's text is None where only its number is known."""

    file: str
    name: str
    is_library: bool
    lines: dict[int, str | None] = field(default_factory=dict)


def source_data(program: Program, nodes: Sequence[Node | None]) -> dict[str, Any] | None:
    """What `source/source.js` reads, given each box's node; None if no node has a line.

    `places` are the lines that make nodes. A box has the numbers of its own and of its library's, or -1.
    """
    every = [node for node in program.body.walk() if node.source]
    places = {place: None for node in every for place in (node.source, node.library_line) if place}
    numbers = {place: number for number, place in enumerate(places)}
    functions = _functions(program, every)
    if not functions or sum(len(each.lines) for each in functions) > _MOST_LINES:
        return None
    is_model_itself = all(each.file == program.name for each in functions) and not program.quotes
    return {
        "places": list(places),
        "own": [numbers.get(node.source or "", -1) if node else -1 for node in nodes],
        "inner": [numbers.get(node.library_line or "", -1) if node else -1 for node in nodes],
        "functions": [
            {
                "file": each.file,
                "name": each.name,
                "isLibrary": each.is_library,
                "lines": [
                    (line, text, numbers.get(place_name(each.file, line), -1))
                    for line, text in sorted(each.lines.items())
                ],
            }
            for each in functions
        ],
        # A graph that was built by hand, or whose lines are those of its own file, reads better as a drawing.
        "opens": not (program.conventions.is_hand_written or is_model_itself),
    }


def _functions(program: Program, nodes: Sequence[Node]) -> list[_Function]:
    """The quoted functions, and for each file the nodes' lines that those lack. No line is in two."""
    functions, taken = list[_Function](), set[tuple[str, int]]()
    for quote in program.quotes:
        lines: dict[int, str | None] = {line: text for line, text in quote.lines if (quote.file, line) not in taken}
        taken.update((quote.file, line) for line in lines)
        functions += [_Function(quote.file, quote.function, quote.is_library, lines)] if lines else []
    rest: dict[str, _Function] = {}
    for (place, is_library), text in dict(_lines_of(nodes)).items():
        file, line = split_place(place)
        if line is not None and (file, line) not in taken:
            taken.add((file, line))
            rest.setdefault(file, _Function(file, "", is_library)).lines[line] = text
    return sorted([*functions, *rest.values()], key=lambda each: (each.is_library, each.file, min(each.lines)))


def _lines_of(nodes: Sequence[Node]) -> Iterator[tuple[tuple[str, bool], str | None]]:
    for node in nodes:
        if node.source:
            yield (node.source, False), node.source_text
        if node.library_line:
            yield (node.library_line, True), None
