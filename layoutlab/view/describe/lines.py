"""The line of the model's source that each copy comes from, and the copies grouped by that line."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from layoutlab.graph.ir import Node
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.copies import Copy, total_bytes
from layoutlab.support.wording import counted, format_bytes, listed


class Line(NamedTuple):
    """Where a copy comes from, as far as the model's file records it. The fields are those of its node."""

    source: str | None = None
    module: str | None = None
    source_text: str | None = None
    library_line: str | None = None

    @property
    def place(self) -> str:
        """The file and line, as `model.py:12`, with the library's line if that one only calls a library."""
        if self.library_line is None:
            return self.source or ""
        return f"{self.source} (through {self.library_line})"

    def __str__(self) -> str:
        parts = [f"at {self.place}" if self.source else "", f"in {self.module}" if self.module else ""]
        return ": ".join(filter(None, [", ".join(filter(None, parts)), self.source_text]))


def line_of_copy(graph: TypedGraph, copy: Copy) -> Line:
    node = _responsible(graph, copy)
    return Line() if node is None else Line(node.source, node.module, node.source_text, node.library_line)


def _responsible(graph: TypedGraph, copy: Copy) -> Node | None:
    """The node whose line a copy has. No line makes an input, so a copy after one has that of its first reader."""
    if copy.where == "after" and copy.tensor not in graph.producers:
        return next(iter(graph.readers[copy.tensor]), None)
    return graph.nodes.get(copy.at)


@dataclass(frozen=True)
class Finding:
    """The copies that come from one line, largest first. A copy whose line is unknown is a finding alone.

    `line` has the module only if all of them lie in the same one.
    """

    line: Line
    copies: Sequence[Copy]
    modules: Sequence[str]

    @property
    def bytes(self) -> int | None:
        return self.copies[0].bytes if len(self.copies) == 1 else total_bytes(self.copies)

    @property
    def size(self) -> str:
        is_partly_unknown = len(self.copies) > 1 and any(copy.bytes is None for copy in self.copies)
        return ("at least " if is_partly_unknown else "") + format_bytes(self.bytes)

    def spread(self, graph: TypedGraph) -> str:
        """Where the copies lie: `12 copies at aten.reshape.default, in blocks.0.attention and 11 more`."""
        ops = Counter(graph.nodes[copy.at].op for copy in self.copies if copy.at in graph.nodes)
        named = list(ops) if len(ops) == 1 else [f"{op} ×{count}" for op, count in ops.most_common()]
        at = f" at {listed(named, 3)}" if named else ""
        inside = f", in {listed(self.modules, 2)}" if self.modules else ""
        return counted(len(self.copies), "copy", "copies") + at + inside


def findings_of(graph: TypedGraph, copies: Sequence[Copy]) -> list[Finding]:
    """Group the copies by their source line, the largest group first."""
    groups: dict[Hashable, list[tuple[Copy, Line]]] = {}
    for index, copy in enumerate(copies):
        line = line_of_copy(graph, copy)
        groups.setdefault(line.place or index, []).append((copy, line))
    return sorted(map(_finding, groups.values()), key=lambda finding: -(finding.bytes or 0))


def _finding(members: Sequence[tuple[Copy, Line]]) -> Finding:
    modules = dict.fromkeys(line.module for _, line in members)
    line = members[0][1] if len(modules) == 1 else members[0][1]._replace(module=None)
    copies = sorted((copy for copy, _ in members), key=lambda copy: -(copy.bytes or 0))
    return Finding(line, copies, list(filter(None, modules)))
