"""What a module records beside its instructions: where each came from, and how often a loop runs."""

import re

from layoutlab.readers.text import STRING
from layoutlab.readers.xla.syntax import Computation, HloModule, Instruction

_NOT_SHOWN = ("metadata", "backend_config", "frontend_attributes", "sharding", "control-predecessors", "literal")


def origin_of(instruction: Instruction, module: HloModule) -> tuple[tuple[str, ...], str | None]:
    """The scope, outermost first, and the source line."""
    fields = _fields(instruction.attributes.get("metadata", ""))
    scope = tuple(fields.get("op_name", "").partition(";")[0].split("/")[1:-1])
    file, line = fields.get("source_file"), fields.get("source_line")
    if frame := module.tables.get("StackFrames", {}).get(fields.get("stack_frame_id", "")):
        place = _fields(module.tables.get("FileLocations", {}).get(_fields(frame).get("file_location_id", ""), ""))
        file, line = (
            module.tables.get("FileNames", {}).get(place.get("file_name_id", ""), "").strip('"'),
            place.get("line"),
        )
    return scope, f"{file}:{line}" if file and line else None


def _fields(text: str) -> dict[str, str]:
    return {key: value.strip('"') for key, value in re.findall(rf"(\w+)=({STRING}|\w+)", text)}


def shown_attributes(instruction: Instruction) -> dict[str, str]:
    shown = {key: value[:120] for key, value in instruction.attributes.items() if key not in _NOT_SHOWN}
    cycles = re.search(r"estimated_cycles\W+([0-9]+)", instruction.attributes.get("backend_config", ""))
    return shown | ({"estimated cycles": cycles[1]} if cycles else {})


def trip_count(loop: Instruction, caller: Computation, condition: Computation, body: Computation) -> int | None:
    """As the compiler noted it, or else for a counter that steps from one constant up to another."""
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
