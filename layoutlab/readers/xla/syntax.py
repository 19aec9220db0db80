"""HLO text, as computations of instructions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from layoutlab.readers.text import STRING, closing, split_list
from layoutlab.readers.xla.shapes import ARRAY, Shape, parse_shape
from layoutlab.support.errors import ModelError

START = re.compile(r"\bHloModule\s+[\w.\-]|^[ \t]*ENTRY\s+%?[\w.\-]+\s*[({]", re.MULTILINE)
_NAME = r"%?([\w.\-]+)"
_OPENING = re.compile(rf"(ENTRY\s+)?{_NAME}\s*(\(.*)?\{{")
_ASSIGNMENT = re.compile(rf"(ROOT\s+)?{_NAME}\s*=\s*")
_OPCODE = re.compile(r"\s*([\w\-]+)\(")
_ARRAY = re.compile(ARRAY)
_COMMENT = re.compile(rf"({STRING})|/\*.*?\*/|//.*")
_BRACKET = re.compile(rf"{STRING}|([(\[{{])|([)\]}}])")
_TABLES = ("FileNames", "FunctionNames", "FileLocations", "StackFrames")


@dataclass
class Instruction:
    """One instruction. `inside` is the text in its parentheses: operands, a parameter's number or a value.

    One `phase` of an asynchronous op is read as another op than its `written_op`.
    """

    name: str
    shape: Shape
    op: str
    inside: str
    attributes: dict[str, str]
    line: int
    phase: Literal["", "start", "update", "done"] = ""
    written_op: str = ""

    @property
    def operands(self) -> list[str]:
        items = [] if self.op in ("parameter", "constant") else split_list(self.inside)
        return [item.rpartition(" ")[2].removeprefix("%") for item in items]

    def numbers(self, name: str) -> tuple[int, ...]:
        return tuple(int(number) for number in re.findall(r"-?[0-9]{1,18}", self.attributes.get(name, "")))

    def callees(self, *names: str) -> list[str]:
        return [callee for name in names for callee in re.findall(_NAME, self.attributes.get(name, ""))]


@dataclass
class Computation:
    """A named list of instructions, in running order. `root` names the one that gives its result."""

    name: str
    instructions: dict[str, Instruction] = field(default_factory=dict)
    root: str = ""


@dataclass
class HloModule:
    """A whole file. `tables` has the rows of the source locations, by table and number."""

    name: str = "module"
    attributes: dict[str, str] = field(default_factory=dict)
    computations: dict[str, Computation] = field(default_factory=dict)
    entry: str = ""
    tables: dict[str, dict[str, str]] = field(default_factory=dict)


def parse_module(text: str) -> HloModule:
    """Parse HLO text. Lines outside computations that mean nothing here, as in a log, are passed over."""
    module, table = HloModule(), dict[str, str]()
    computation: Computation | None = None
    number, seen_header = 0, False
    lines = enumerate(text.split("\n"), 1)
    try:
        for number, raw in lines:
            line = _uncommented(raw)
            if computation is not None:
                if line.startswith("}"):
                    computation = _closed(computation, module)
                elif line:
                    _add_instruction(computation, _whole(line, lines), number)
            elif header := re.search(rf"\bHloModule\s+{_NAME},?(.*)", line):
                if seen_header:
                    raise ValueError("a second module starts here. Put each in a file of its own")
                module, seen_header = HloModule(header[1], _attributes(header[2])), True
            elif line in _TABLES:
                table = module.tables.setdefault(line, {})
            elif row := re.fullmatch(r'([0-9]+) ([{"].*)', line):
                table[row[1]] = row[2]
            elif opening := _OPENING.fullmatch(line):
                computation = Computation(opening[2])
                module.entry = opening[2] if opening[1] else module.entry
    except ValueError as error:
        raise ModelError(f"line {number}: {error}.") from None
    if computation is not None:
        raise ModelError(f"it is cut off: {computation.name!r} has no closing brace.")
    if not module.computations or (not module.entry and "entry_computation_layout" in module.attributes):
        raise ModelError("it has no ENTRY computation, so it may be cut off.")
    module.entry = module.entry or next(reversed(module.computations))
    return module


def _uncommented(line: str) -> str:
    has_comment = "/*" in line or "//" in line
    return (_COMMENT.sub(lambda found: found[1] or "", line) if has_comment else line).strip()


def _closed(computation: Computation, module: HloModule) -> Computation | None:
    if not computation.instructions or computation.name in module.computations:
        raise ValueError(f"{computation.name!r} is {'defined twice' if computation.instructions else 'empty'}")
    computation.root = computation.root or next(reversed(computation.instructions))
    module.computations[computation.name] = computation
    return None


def _whole(line: str, lines: Iterator[tuple[int, str]]) -> str:
    """Join an instruction's lines, which go on while a bracket is open, or after a comma."""
    parts, depth = [line], 0
    while True:
        if parts[-1].count("(") != parts[-1].count(")") or parts[-1].count("{") != parts[-1].count("}"):
            depth += sum(bool(opens) - bool(closes) for opens, closes in _BRACKET.findall(parts[-1]))
        if depth <= 0 and not parts[-1].endswith(","):
            return " ".join(parts)
        if (following := next(lines, None)) is None:
            raise ValueError("a bracket is never closed, so the file may be cut off")
        parts.append(_uncommented(following[1]))


def _add_instruction(computation: Computation, text: str, line: int) -> None:
    head = _ASSIGNMENT.match(text)
    if head is None:
        raise ValueError(f"{text[:60]!r} is no instruction")
    shape_end = _shape_end(text, head.end())
    opcode = _OPCODE.match(text, shape_end) if shape_end else None
    end = closing(text, opcode.end() - 1) if opcode else None
    if opcode is None or end is None:
        raise ValueError(f"{head[2]!r} needs a shape, an opcode and operands, as in f32[2]{{0}} negate(x)")
    if head[2] in computation.instructions:
        raise ValueError(f"{head[2]!r} is defined twice")
    shape, inside = parse_shape(text[head.end() : shape_end]), text[opcode.end() : end - 1]
    computation.instructions[head[2]] = Instruction(head[2], shape, opcode[1], inside, _attributes(text[end:]), line)
    computation.root = head[2] if head[1] else computation.root


def _shape_end(text: str, start: int) -> int | None:
    if text.startswith(("(", "b("), start):
        return closing(text, start)
    array = _ARRAY.match(text, start)
    return array.end() if array else None


def _attributes(text: str) -> dict[str, str]:
    return {key.strip(): value.strip() for key, _, value in (item.partition("=") for item in split_list(text)) if key}
