"""The code that a program's nodes come from, as far as it may be shown.

Only `quotes_of_code` reads files, and it takes code objects. So a path that a model file names is never opened.
"""

import linecache
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from types import CodeType
from typing import NamedTuple

from layoutlab.graph.origins import file_label, is_users, lines_to_change, stack_in, without_home

_LONGEST_LINE = 400


class Quote(NamedTuple):
    """Some numbered lines of one function. `function` is empty for the top level of a file or cell."""

    file: str
    function: str
    lines: tuple[tuple[int, str], ...]
    is_library: bool = False


def quotes_of_code(ran: Iterable[tuple[CodeType, int]]) -> list[Quote]:
    """Quote the functions in which these lines ran, under their files' whole paths.

    Of a file's top level only those lines are quoted. A function comes before what is defined inside it.
    """
    by_code = defaultdict[tuple[str, CodeType], set[int]](set)  # code objects of two files may be equal
    for code, line in ran:
        by_code[code.co_filename, code].add(line)
    numbers = defaultdict[tuple[str, str, int], set[int]](set)
    for (path, code), lines in by_code.items():
        text = linecache.getlines(path)
        if code.co_name.startswith("<"):  # the top level, a lambda or a comprehension
            numbers[path, "", 0].update(*(_statement(code, line, text) for line in lines if line <= len(text)))
        else:
            numbers[path, code.co_qualname.rpartition("<locals>.")[2], code.co_firstlineno] |= {*_function(code, text)}
    return [
        Quote(file_label(path), function, _numbered(own, linecache.getlines(path)), not is_users(path))
        for (path, function, _), own in sorted(numbers.items(), key=lambda item: (not item[0][1], -len(item[1])))
        if own
    ]


def quotes_in_stacks(stack_traces: Iterable[str]) -> list[Quote]:
    """Quote the lines that these printed stacks hold themselves."""
    frames = {frame for stack in stack_traces for frame in lines_to_change(stack_in(stack)) if frame.text}
    return gathered(
        Quote(file_label(each.file), each.function, ((each.line, without_home(each.text)),), not is_users(each.file))
        for each in sorted(frames)
    )


def gathered(quotes: Iterable[Quote]) -> list[Quote]:
    """Join the quotes of each function."""
    lines = defaultdict[tuple[str, str, bool], dict[int, str]](dict)
    for quote in quotes:
        lines[quote.file, "" if quote.function.startswith("<") else quote.function, quote.is_library].update(
            quote.lines
        )
    return [
        Quote(file, name, tuple(sorted(own.items())), is_library) for (file, name, is_library), own in lines.items()
    ]


def _function(code: CodeType, text: Sequence[str]) -> range:
    """The numbers of a function's lines; none if its file has been edited so that it is no longer there."""
    first = code.co_firstlineno
    last = max((end for _, end, _, _ in code.co_positions() if end), default=first)
    header = re.compile(rf"\s*(async\s+)?def\s+{re.escape(code.co_name)}\b")
    is_there = last <= len(text) and any(map(header.match, text[first - 1 : last]))
    return (
        range(first, last + 1) if is_there and text[first - 1].lstrip().startswith(("@", "def", "async")) else range(0)
    )


def _statement(code: CodeType, line: int, text: Sequence[str]) -> Iterator[int]:
    """The numbers of the lines of what begins on `line`, and of the lines that it is indented under."""
    ends = (end for start, end, _, _ in code.co_positions() if start == line and end)
    yield from range(line, min(max(ends, default=line), len(text)) + 1)
    depth = _indent(text[line - 1])
    for number in range(line - 1, 0, -1):
        if depth == 0:
            return
        if not _is_blank(text[number - 1]) and _indent(text[number - 1]) < depth:
            depth = _indent(text[number - 1])
            yield number


def _numbered(numbers: set[int], text: Sequence[str]) -> tuple[tuple[int, str], ...]:
    """These lines, with the empty ones between them."""
    between = [
        number for number in range(min(numbers), max(numbers)) if number - 1 in numbers and number + 1 in numbers
    ]
    shown = sorted(numbers.union(number for number in between if not text[number - 1].strip()))
    return tuple((number, without_home(text[number - 1].rstrip()[:_LONGEST_LINE])) for number in shown)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_blank(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")
