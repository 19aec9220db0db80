"""What a module records beside its instructions: where each came from, and how often a loop runs."""

import re
from collections.abc import Iterator
from functools import lru_cache

from layoutlab.graph.origins import Frame, SourceLine, line_of
from layoutlab.readers.text import STRING
from layoutlab.readers.xla.syntax import Computation, HloModule, Instruction

_NOT_SHOWN = ("metadata", "backend_config", "frontend_attributes", "sharding", "control-predecessors", "literal")
_NUMBER = re.compile(r"[0-9]{1,9}")
_DEEPEST_STACK = 200


def scope_of(instruction: Instruction) -> tuple[str, ...]:
    """JAX's name scopes around it, outermost first."""
    path = _fields(instruction.attributes.get("metadata", "")).get("op_name", "")
    return tuple(path.partition(";")[0].split("/")[1:-1])


def source_line(instruction: Instruction, module: HloModule) -> SourceLine:
    fields = _fields(instruction.attributes.get("metadata", ""))
    frames = [*_stack(fields.get("stack_frame_id", ""), module)][::-1]
    return line_of(frames or [*_frame(fields.get("source_file"), fields.get("source_line"))])


def _stack(number: str, module: HloModule) -> Iterator[Frame]:
    """The instruction's stack frames, innermost first."""
    rows, places, files = (module.tables.get(name, {}) for name in ("StackFrames", "FileLocations", "FileNames"))
    # The first frame has no parent. Some versions print that as 1, and every other parent as one too many.
    shift = 1 if _fields(rows.get("1", "")).get("parent_frame_id") == "1" else 0
    for _ in range(_DEEPEST_STACK):
        if number not in rows:
            return
        row = _fields(rows[number])
        place = _fields(places.get(row.get("file_location_id", ""), ""))
        yield from _frame(files.get(place.get("file_name_id", ""), "").strip('"'), place.get("line"))
        parent = row.get("parent_frame_id", "")
        number = str(int(parent) - shift) if _NUMBER.fullmatch(parent) else ""


def _frame(file: str | None, line: str | None) -> Iterator[Frame]:
    if file and line and _NUMBER.fullmatch(line):
        yield Frame(file, int(line))


@lru_cache(maxsize=4096)
def _fields(text: str) -> dict[str, str]:
    return {key: value.strip('"') for key, value in re.findall(rf"(\w+)=({STRING}|\w+)", text)}


def shown_attributes(instruction: Instruction) -> dict[str, str]:
    shown = {key: value[:120] for key, value in instruction.attributes.items() if key not in _NOT_SHOWN}
    cycles = re.search(r"estimated_cycles\W+([0-9]+)", instruction.attributes.get("backend_config", ""))
    return shown | ({"estimated cycles": cycles[1]} if cycles else {})


def trip_count(loop: Instruction, caller: Computation, condition: Computation, body: Computation) -> int | None:
    """A loop's trips: as the compiler noted them, or else for a counter that steps from one constant to another."""
    if known := re.search(r"known_trip_count\W+n\W+([0-9]{1,18})", loop.attributes.get("backend_config", "")):
        return int(known[1])
    try:
        test = condition.instructions[condition.root]
        counter, limit = (_source(condition, name) for name in test.operands)
        (index,) = counter.numbers("index")
        start = _source(caller, _source(caller, loop.operands[0], "tuple").operands[index], "constant")
        terms = [
            _source(body, name)
            for name in _source(body, _source(body, body.root, "tuple").operands[index], "add").operands
        ]
        step, again = sorted(terms, key=lambda term: term.op != "constant")
        is_counter = counter.op == again.op == "get-tuple-element" and again.numbers("index") == (index,)
        is_carried = _source(body, again.operands[0]).op == _source(condition, counter.operands[0]).op == "parameter"
        if (
            is_counter
            and is_carried
            and test.attributes["direction"] == "LT"
            and limit.op == step.op == "constant"
            and int(step.inside) > 0
        ):
            return max(-((int(start.inside) - int(limit.inside)) // int(step.inside)), 0)
    except (LookupError, ValueError):
        pass
    return None


def _source(computation: Computation, name: str, op: str | None = None) -> Instruction:
    instruction = computation.instructions[name]
    if instruction.op == "copy":
        instruction = computation.instructions[instruction.operands[0]]
    if op not in (None, instruction.op):
        raise ValueError(name)
    return instruction
