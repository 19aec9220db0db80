"""A TOSA program with its inferred types, in MLIR's generic form, which is the one that every LLVM version reads."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping

from layoutlab.graph.typed import TypedGraph
from layoutlab.readers.names import unique
from layoutlab.readers.tosa.attributes import refined_type
from layoutlab.readers.tosa.program import Instance, TosaSource, functions_of
from layoutlab.readers.tosa.syntax import TERMINATORS, BasicBlock, Operation, function_type, symbol_of
from layoutlab.support.errors import LayoutLabError

_INDENT = "  "


def refined_text(graph: TypedGraph, source: TosaSource) -> str:
    return _Printer(graph, source).module()


class _Printer:
    """A printer of one program. It prints a function once for each distinct set of types that its calls give it."""

    def __init__(self, graph: TypedGraph, source: TosaSource) -> None:
        self._graph, self._source, self._functions = graph, source, functions_of(source.module)
        self._taken = set(self._functions)
        self._names: dict[tuple[Operation, str], str] = {}
        self._printed: list[str] = []
        read = set(_reached(source.entry))
        self._unread = [op for op in source.module.body.regions[0].operations if op not in read]
        # What was not read goes on calling the functions as they were written.
        for op in self._unread:
            called = (self._functions.get(symbol_of(name)) for name in _callees(op))
            self._unread += [each for each in dict.fromkeys(called) if each and each not in self._unread]

    def module(self) -> str:
        module = self._source.module
        self._function(self._source.entry)
        kept = [line for op in self._unread for line in self._operation(op, None, ChainMap())]
        body = [_INDENT + line for line in "\n".join([*self._printed[::-1], *kept]).split("\n")]
        aliases = [f"{name} = {text}" for name, text in module.aliases.items()]
        end = f"}}){_dictionary(module.body.attributes)} : () -> ()"
        return "\n".join([*aliases, '"builtin.module"() ({', *body, end, module.resources]).strip() + "\n"

    def _function(self, instance: Instance) -> str:
        """Print a function unless an equal copy has been printed, and return that copy's name."""
        function = instance.function
        lines, name = list(self._operation(function, instance, ChainMap())), function.attributes["sym_name"]
        key = function, "\n".join(lines)
        if key not in self._names:
            is_free = function not in self._unread and all(other is not function for other, _ in self._names)
            own = self._names[key] = symbol_of(name) if is_free else _spare(symbol_of(name), self._taken)
            lines[-1] = lines[-1].replace(f"sym_name = {name}", f'sym_name = "{own}"')
            self._printed.append("\n".join(lines))
        return self._names[key]

    def _operation(self, op: Operation, instance: Instance | None, types: ChainMap[str, str]) -> Iterator[str]:
        if op.is_opaque:
            raise LayoutLabError(
                f"Line {op.line} has {op.name} in a syntax of its own, which cannot be written back. "
                "Print the module with `mlir-opt --mlir-print-op-generic`, and load that."
            )
        attributes, results = dict(op.attributes), self._refined(op, op.result_types, instance)
        regions = [self._block(block, instance, types.new_child()) for block in op.regions]
        if instance and op is instance.function:
            attributes["function_type"] = regions[0][1]
        if instance and op in instance.callees:
            attributes["callee"] = f'@"{self._function(instance.callees[op])}"'
        operands = self._operand_types(op, types)
        types.update(zip(op.results, results, strict=True))
        head = f'{_groups(op.results)}"{op.name}"({", ".join(op.operands)})'
        location = f" loc{op.location}" if op.location else ""
        tail = f"{_dictionary(attributes)} : {function_type(operands, results)}{location}"
        for index, (lines, _) in enumerate(regions):
            yield "}, {" if index else f"{head} ({{"
            yield from lines
        yield ("})" if regions else head) + tail

    def _block(self, block: BasicBlock, instance: Instance | None, types: ChainMap[str, str]) -> tuple[list[str], str]:
        """A block's lines, and its type as a function."""
        arguments = self._refined(block, [text for _, text in block.arguments], instance)
        types.update(zip((name for name, _ in block.arguments), arguments, strict=True))
        listed = ", ".join(f"{name}: {types[name]}" for name, _ in block.arguments)
        lines, returned = [f"^bb0({listed}):"] if listed else [], list[str]()
        for op in block.operations:
            lines += [_INDENT + line for line in self._operation(op, instance, types)]
            returned = self._operand_types(op, types) if op.name in TERMINATORS else returned
        return lines, function_type(arguments, returned)

    def _refined(self, owner: BasicBlock | Operation, texts: list[str], instance: Instance | None) -> list[str]:
        if instance is None or owner not in instance.names:
            return texts
        aliases, pairs = self._source.module.aliases, zip(texts, instance.names[owner], strict=True)
        return [refined_type(aliases.get(text, text), self._graph.types[name]) for text, name in pairs]

    def _operand_types(self, op: Operation, types: Mapping[str, str]) -> list[str]:
        spellings = ((name, f"{name}#0", name.removesuffix("#0")) for name in op.operands)
        found = [next((types[name] for name in names if name in types), "") for names in spellings]
        if "" in found:
            raise LayoutLabError(
                f"Line {op.line} uses {op.operands[found.index('')]}, which nothing before it defines."
            )
        return found


def _reached(instance: Instance) -> Iterator[Operation]:
    yield instance.function
    for callee in instance.callees.values():
        yield from _reached(callee)


def _callees(op: Operation) -> Iterator[str]:
    yield op.attributes.get("callee", "")
    for block in op.regions:
        for inner in block.operations:
            yield from _callees(inner)


def _spare(name: str, taken: set[str]) -> str:
    return unique(next(f"{name}_{n}" for n in range(1, len(taken) + 2) if f"{name}_{n}" not in taken), taken)


def _groups(results: list[str]) -> str:
    """The left side of an assignment: `%r:2 = ` for `%r#0` and `%r#1`."""
    counts = {name.partition("#")[0]: int(name.partition("#")[2] or 0) + 1 for name in results}
    listed = ", ".join(name if count == 1 else f"{name}:{count}" for name, count in counts.items())
    return f"{listed} = " if listed else ""


def _dictionary(attributes: Mapping[str, str]) -> str:
    keys = {key: key if re.fullmatch(r"[A-Za-z_][\w.$]*", key) else f'"{key}"' for key in attributes}
    entries = ", ".join(f"{keys[key]} = {' '.join(text.split(chr(10)))}" for key, text in attributes.items())
    return f" {{{entries}}}" if entries else ""
