"""MLIR text as a tree of operations. All three spellings come out as the generic one has them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from layoutlab.readers.limits import check_depth
from layoutlab.readers.tosa.attributes import from_clause, generic
from layoutlab.readers.tosa.scanner import STRING, WORD, Scanner
from layoutlab.support.errors import ModelError

_ALIAS = r"[#!][\w.$]+(?=\s*=)"
_TOP_LEVEL = r'(?:builtin\.)?module\b(?=\s*(?:[{@]|attributes))|func\.func\s|"(?:builtin\.module|func\.func)"'
START = re.compile(rf"^[ \t]*(?:{_TOP_LEVEL}|{_ALIAS})", re.MULTILINE)
_VALUE, _SYMBOL = r"%[\w.$-]+", rf"@(?:[\w.$]+|{STRING})"
_FULL_NAMES = {"module": "builtin.module", "return": "func.return", "call": "func.call"}
_MOST_RESULTS = 10_000
TERMINATORS = ("func.return", "tosa.yield")


@dataclass(eq=False)
class BasicBlock:
    """A region's only block. Each argument is a name and a type."""

    arguments: list[tuple[str, str]] = field(default_factory=list)
    operations: list[Operation] = field(default_factory=list)


@dataclass(eq=False)
class Operation:
    """One op of the text. `results` are as they are used: `%r#0`.

    An op that `is_opaque` has a syntax of its own, and loses its details. One that `is_older` is of TOSA 0.80.
    """

    name: str
    line: int
    results: list[str]
    operands: list[str] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)
    regions: list[BasicBlock] = field(default_factory=list)
    result_types: list[str] = field(default_factory=list)
    location: str = ""
    is_opaque: bool = False
    is_older: bool = False


@dataclass(eq=False)
class MlirModule:
    """A whole file. `aliases` maps `!name` and `#name` to their texts, and `resources` is the data at its end."""

    body: Operation
    aliases: dict[str, str]
    resources: str


def parse_module(text: str) -> MlirModule:
    start = START.search(text)
    return _Parser(text + "\n", start.start() if start else 0).module()


class _Parser(Scanner):
    def __init__(self, text: str, start: int) -> None:
        super().__init__(text, start)
        self._depth = 0
        self._aliases: dict[str, str] = {}

    def module(self) -> MlirModule:
        aliases, found, resources = self._aliases, list[Operation](), ""
        while not self.at_end:
            if alias := self.match(_ALIAS):
                self.expect("=")
                aliases[alias] = self._unaliased(self.value("\n"))
            elif self.sees("{-#"):
                resources = self.bracketed()
            elif found and found[0].name == "builtin.module":
                break  # a log may go on, or hold the module again after another pass
            else:
                found.append(self._operation())
        while len(found) == 1 and found[0].name == "builtin.module" and found[0].regions:
            inner = found[0].regions[0].operations
            if [op.name for op in inner] != ["builtin.module"]:
                return MlirModule(found[0], aliases, resources)
            found = inner
        return MlirModule(Operation("builtin.module", 1, [], regions=[BasicBlock([], found)]), aliases, resources)

    def _unaliased(self, text: str) -> str:
        return self._aliases.get(text, text)

    def _operation(self) -> Operation:
        line = self.line
        groups = self.items(self._result_group, "=") if self.sees("%") else []
        name = self.need(f"{STRING}|{WORD}", "an operation")
        op = Operation(_FULL_NAMES.get(name, name.strip('"')), line, [result for group in groups for result in group])
        special = {
            "builtin.module": self._module,
            "func.func": self._function,
            "func.call": self._call,
            "tensor.cast": self._cast,
            "tosa.cond_if": self._branch,
            "tosa.while_loop": self._loop,
            **dict.fromkeys(TERMINATORS, self._terminator),
        }
        is_plain = op.name.startswith("tosa.") and not self.sees("@")
        (self._generic if name[0] == '"' else special.get(op.name, self._plain if is_plain else self._opaque))(op)
        op.location = self._location()
        if len(op.result_types) != len(op.results):
            raise ModelError(f"line {line}: {op.name} names {len(op.results)} results but has {len(op.result_types)}.")
        return op

    def _result_group(self) -> list[str]:
        name = self.need(_VALUE, "a result's name")
        count = int(self.need("[0-9]{1,9}", "a number of results")) if self.take(":") else 1
        if count > _MOST_RESULTS:
            raise ModelError(f"line {self.line}: {name} stands for more than {_MOST_RESULTS:,} results.")
        return [name] if count == 1 else [f"{name}#{index}" for index in range(count)]

    def _generic(self, op: Operation) -> None:
        self.expect("(")
        op.operands = self.items(self._operand, ")")
        if self.take("<"):
            op.attributes |= self._dictionary()
            self.expect(">")
        if self.take("("):
            op.regions = self.items(self._region, ")")
        self._attributes_and_type(op)

    def _plain(self, op: Operation) -> None:
        op.operands = self._operands()
        while key := self.match(WORD):
            op.attributes[key] = from_clause(key, self.bracketed()[1:-1].strip() if self.sees(("(", "<")) else "true")
        self._attributes_and_type(op)

    def _attributes_and_type(self, op: Operation) -> None:
        op.attributes |= self._dictionary()
        self.expect(":")
        op.result_types = self._function_type()[1]

    def _opaque(self, op: Operation) -> None:
        text = self.value("\n") if self.line == op.line else ""
        if re.search(r"\{[^}]*\n", text):
            raise ModelError(
                f"line {op.line}: {op.name} is no TOSA op, and its regions can be read only in generic form. "
                "Print the module with `mlir-opt --mlir-print-op-generic`."
            )
        op.operands, op.is_opaque = re.findall(rf"{_VALUE}(?:#[0-9]+)?", re.sub(STRING, "", text)), True
        stated = re.search(r"(?:->| to |^[^%]*:)\s*(tensor<[^ ]*>)(?: loc\(.*)?$", text)
        op.result_types = [stated[1] if stated and len(op.results) == 1 else "none"] * len(op.results)

    def _module(self, op: Operation) -> None:
        if name := self.match(_SYMBOL):
            op.attributes["sym_name"] = _quoted(name)
        op.attributes |= self._dictionary() if self.take("attributes") else {}
        op.regions = [self._region()]

    def _function(self, op: Operation) -> None:
        if visibility := self.match(r"(?:private|public|nested)\b"):
            op.attributes["sym_visibility"] = f'"{visibility}"'
        op.attributes["sym_name"] = _quoted(self.need(_SYMBOL, "the function's name"))
        self.expect("(")
        arguments, results = self.items(self._parameter, ")"), []
        if self.take("->"):
            results = self.items(self._parameter, ")") if self.take("(") else [("", self._type(), "{}")]
        for key, side in (("arg_attrs", arguments), ("res_attrs", results)):
            if any(attributes != "{}" for _, _, attributes in side):
                op.attributes[key] = f"[{', '.join(attributes for _, _, attributes in side)}]"
        op.attributes["function_type"] = function_type(*([each[1] for each in side] for side in (arguments, results)))
        op.attributes |= self._dictionary() if self.take("attributes") else {}
        op.regions = [self._region([each[:2] for each in arguments]) if self.sees("{") else BasicBlock()]

    def _parameter(self) -> tuple[str, str, str]:
        if name := self.match(_VALUE):
            self.expect(":")
        found = name or "", self._type(), self.bracketed() if self.sees("{") else "{}"
        self._location()
        return found

    def _call(self, op: Operation) -> None:
        op.attributes["callee"] = self.need(_SYMBOL, "the function to call")
        self._generic(op)

    def _cast(self, op: Operation) -> None:
        op.operands, op.attributes = self._operands(), self._dictionary()
        self.expect(":")
        self._type()
        self.expect("to")
        op.result_types = [self._type()]

    def _terminator(self, op: Operation) -> None:
        op.attributes = self._dictionary()
        op.operands = self._operands()
        op.attributes |= self._dictionary()
        for index in range(len(op.operands)):
            self.expect("," if index else ":")
            self._type()

    def _branch(self, op: Operation) -> None:
        op.operands, arguments = [self._operand()], list[tuple[str, str]]()
        names = self._handed(op)
        if self.take(":"):
            self._type()
        if self.sees("("):
            types, op.result_types = self._function_type()
            arguments = list(zip(names, types, strict=False))
        elif self.take("->"):
            op.result_types = self._types()
        op.regions = [self._region(arguments), self._region(arguments) if self.take("else") else BasicBlock()]
        op.attributes = self._dictionary() if self.take("attributes") or self.sees("{") else {}

    def _loop(self, op: Operation) -> None:
        names = self._handed(op)
        self.expect(":")
        types, op.result_types = self._function_type()
        op.regions = [self._region(list(zip(names, types, strict=False)))]
        self.expect("do")
        op.regions.append(self._region())
        op.attributes = self._dictionary() if self.take("attributes") else {}

    def _handed(self, op: Operation) -> list[str]:
        """Read `(%inner = %outer, ...)`: the outer values become operands, and the inner names are returned."""

        def pair() -> str:
            name = self.need(_VALUE, "a value's name")
            self.expect("=")
            op.operands.append(self._operand())
            return name

        return self.items(pair, ")") if self.take("(") else []

    def _region(self, arguments: list[tuple[str, str]] | None = None) -> BasicBlock:
        self._depth += 1
        check_depth(self._depth)
        self.expect("{")
        block = BasicBlock(list(arguments or ()))
        if self.match(r"\^[\w.$-]+"):
            block.arguments = [each[:2] for each in self.items(self._parameter, ")")] if self.take("(") else []
            self.expect(":")
        while not self.take("}"):
            if self.sees("^"):
                raise ModelError(f"line {self.line}: a region has a second block, which TOSA does not allow.")
            block.operations.append(self._operation())
        self._depth -= 1
        return block

    def _operand(self) -> str:
        return self.need(rf"{_VALUE}(?:#[0-9]+)?", "a value")

    def _operands(self) -> list[str]:
        found = [self._operand()] if self.sees("%") else []
        while found and self.take(","):
            found.append(self._operand())
        return found

    def _dictionary(self) -> dict[str, str]:
        def entry() -> tuple[str, str]:
            key = self.need(f"{STRING}|{WORD}", "an attribute's name").strip('"')
            return key, generic(key, self._unaliased(self.value())) if self.take("=") else "unit"

        return dict(self.items(entry, "}")) if self.take("{") else {}

    def _type(self) -> str:
        return self.need(rf"!?{WORD}", "a type") + (self.bracketed() if self.sees("<") else "")

    def _types(self) -> list[str]:
        return self.items(self._type, ")") if self.take("(") else [self._type()]

    def _function_type(self) -> tuple[list[str], list[str]]:
        operands = self._types()
        return (operands, self._types()) if self.take("->") else ([], operands)

    def _location(self) -> str:
        return self.bracketed() if self.match(r"loc(?=\()") else ""


def function_type(operands: list[str], results: list[str]) -> str:
    returned = results[0] if len(results) == 1 else f"({', '.join(results)})"
    return f"({', '.join(operands)}) -> {returned}"


def symbol_of(text: str) -> str:
    """A function's name, from `@main`, `@"main"` or `"main"`."""
    return text.removeprefix("@").strip('"')


def _quoted(symbol: str) -> str:
    return f'"{symbol_of(symbol)}"'
