"""A source file of the user's, and changes to its text that keep all the rest as it is."""

import ast
import difflib
import linecache
from itertools import accumulate
from typing import Any

from layoutlab.writers.source.syntax import NotFoundError, is_atom


class SourceFile:
    """A parsed file, or a notebook's cell, with the changes so far."""

    def __init__(self, path: str) -> None:
        self.lines = linecache.getlines(path)
        try:
            self.tree = ast.parse("".join(self.lines))
        except (SyntaxError, ValueError):
            raise NotFoundError from None
        self._bytes = "".join(self.lines).encode()  # `ast` counts columns in bytes
        self._starts = [0, *accumulate(len(line.encode()) for line in self.lines)]
        self.parents = {child: part for part in ast.walk(self.tree) for child in ast.iter_child_nodes(part)}
        self._changes: list[tuple[int, int, str]] = []
        self.imports = {
            alias.asname or alias.name.partition(".")[0]: _imported(statement, alias)
            for statement in self.tree.body
            if isinstance(statement, ast.Import | ast.ImportFrom)
            for alias in statement.names
        }

    def statement_at(self, line: int, text: str) -> ast.stmt:
        """The simple statement on a line, which must still read as it did when the model was traced."""
        found = [
            part
            for part in self.parents
            if isinstance(part, ast.stmt)
            and not hasattr(part, "body")
            and part.lineno <= line <= (part.end_lineno or 0)
        ]
        if len(found) != 1 or self.lines[line - 1].strip() != text.strip():
            raise NotFoundError
        return found[0]

    def function_around(self, part: ast.AST) -> ast.FunctionDef:
        while not isinstance(part, ast.FunctionDef):
            if part not in self.parents:
                raise NotFoundError
            part = self.parents[part]
        return part

    def block_of(self, statement: ast.stmt) -> list[ast.stmt]:
        fields = (value for _, value in ast.iter_fields(self.parents[statement]))
        return next(value for value in fields if isinstance(value, list) and statement in value)

    def name_for(self, module: str) -> str:
        """What this file calls `torch` or one of its modules."""
        for name, imported in sorted(self.imports.items(), key=lambda item: -len(item[1])):
            if f"{module}.".startswith(f"{imported}."):
                return name + module.removeprefix(imported)
        raise NotFoundError

    def span(self, part: Any) -> tuple[int, int]:
        return self._starts[part.lineno - 1] + part.col_offset, self._starts[part.end_lineno - 1] + part.end_col_offset

    def text(self, part: ast.AST) -> str:
        return self._bytes[slice(*self.span(part))].decode()

    def change(self, start: int, end: int, text: str) -> None:
        if any(start < other_end and other_start < end for other_start, other_end, _ in self._changes):
            raise NotFoundError
        self._changes.append((start, end, text))

    def append(self, part: ast.AST, code: str) -> None:
        """Call a method on an expression, which must not be only a piece of one that is replaced."""
        start, end = self.span(part)
        if any(first <= start and end <= last and (first, last) != (start, end) for first, last, _ in self._changes):
            raise NotFoundError
        if not is_atom(part):
            self.change(start, start, "(")
        self.change(end, end, code if is_atom(part) else f"){code}")

    def insert_before(self, statement: ast.stmt, code: str) -> None:
        start = self._line_start(statement)
        self.change(start, start, f"{self._bytes[start : self.span(statement)[0]].decode()}{code}\n")

    def delete(self, statement: ast.stmt) -> None:
        self.change(self._line_start(statement), self._starts[statement.end_lineno or 0], "")

    def _line_start(self, statement: ast.stmt) -> int:
        start = self._starts[statement.lineno - 1]
        if self._bytes[start : self.span(statement)[0]].strip():  # it follows `if ...:` on that line
            raise NotFoundError
        return start

    def diff(self, name: str) -> str:
        changed = self._bytes
        for start, end, text in sorted(self._changes, key=lambda change: change[:2])[::-1]:
            changed = changed[:start] + text.encode() + changed[end:]
        return "".join(difflib.unified_diff(self.lines, changed.decode().splitlines(keepends=True), name, name, n=1))


def _imported(statement: ast.Import | ast.ImportFrom, alias: ast.alias) -> str:
    if isinstance(statement, ast.ImportFrom):
        return f"{statement.module}.{alias.name}"
    return alias.name if alias.asname else alias.name.partition(".")[0]
