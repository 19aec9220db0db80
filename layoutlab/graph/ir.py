"""A program as a reader found it. Values are known by name, and every name is used once in the whole program."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeAlias

from layoutlab.graph.arguments import Invocation
from layoutlab.graph.call import Rule
from layoutlab.graph.configs import Configs
from layoutlab.graph.quotes import Quote
from layoutlab.graph.short_paths import shorten_paths
from layoutlab.support.inputs import InputFile
from layoutlab.tensor.sizes import Size
from layoutlab.tensor.types import TensorType

# Result types from operand types, by a library that knows the op but says nothing of its layouts.
Fallback: TypeAlias = Callable[[Sequence[TensorType]], Sequence[TensorType]]


@dataclass(eq=False, slots=True)  # not frozen, which would make a large file slow to read
class Node:
    """One node of the source file. It never changes. An absent optional operand or result is None.

    `reads` are the operands, then what each region hands back. `writes` are the results, then what each is handed.

    `scope` has the modules around it, outermost first. `source` is the line that made it, as "file.py:12", and
    `source_text` the code there. If that line only calls a library, `library_line` is where the library makes the node.

    In a compiler's module, `fusion` is the outermost fusion around it. An alias never moves data, and a node that
    `always_copies` does so today even where its orders agree. No plan can drop a copy that is `needed_because` of a
    buffer; `needed_order` is the order of operand 0 that it ends in, where the result is no tensor to tell that.
    `operand_orders` are those that the file demands of the operands, where they may lie in others.
    """

    name: str
    op: str
    rule: Rule | None
    operands: tuple[str | None, ...]
    results: tuple[str | None, ...]
    regions: tuple[Region, ...] = ()
    scope: tuple[str, ...] = ()
    source: str | None = None
    attributes: Mapping[str, str] = field(default_factory=dict)
    fallback: Fallback | None = None
    invocation: Invocation | None = None
    fusion: str | None = None
    is_fusion: bool = False
    is_alias: bool = False
    always_copies: bool = False
    source_text: str | None = None
    library_line: str | None = None
    is_backward: bool = False
    needed_because: str | None = None
    needed_order: tuple[int, ...] | None = None
    operand_orders: tuple[tuple[int, ...], ...] = ()
    reads: tuple[str | None, ...] = field(init=False, repr=False)
    writes: tuple[str | None, ...] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        self.reads, self.writes = self.operands, self.results
        for region in self.regions:
            self.reads += region.results
            self.writes += region.parameters

    @property
    def module(self) -> str | None:
        return ".".join(self.scope) or None

    def __str__(self) -> str:
        return f"{self.name!r} ({self.op})"


@dataclass(frozen=True, eq=False)
class Region:
    """The main graph, a branch, a loop body, or one call's own copy of a function. Nodes are in running order."""

    name: str
    parameters: tuple[str, ...]
    nodes: tuple[Node, ...]
    results: tuple[str, ...]

    def walk(self) -> Iterator[Node]:
        """Every node, each before those of its regions."""
        for node in self.nodes:
            yield node
            for region in node.regions:
                yield from region.walk()


@dataclass(frozen=True)
class Conventions:
    """What a file's format takes for granted, where a compiler's output differs from a framework's graph."""

    folds_constants: bool = True  # what follows from weights alone is worked out, and laid out, ahead of time
    reshapes_reorder: bool = False  # a reshape leads from any order to any other in one pass
    states_tiles: bool = False  # its layouts may have tiles, which pad even a tensor with one long axis
    open_means_dynamic: bool = True  # an input's open size is meant to vary, and is not just waiting to be refined
    is_hand_written: bool = False  # each node was written on purpose, so even a constant or pruned one is drawn
    free_families: frozenset[str] = frozenset()  # beside its tiles, these may have orders that no pattern allows


@dataclass(frozen=True, eq=False)
class Program:
    """A model's graph, with all that its file says about it.

    `declared` holds the types that the file states; `symbol_spellings` maps its names for sizes to formulas.

    PyTorch's formats also state `strides` or `dim_orders`, example sizes, and how far the program has been lowered.
    `doubts` has, by node, what the file leaves open.
    Where the format `binds_declared`, a stated size holds even if a rule knows less.

    `quotes` has the code around the nodes' lines. Of two that hold a line, the first counts.

    `source` is the reader's own account of the file, for its writer. `settle` gives the program again with what the
    inferred types have decided about its nodes, or None if they decide nothing new.
    """

    name: str
    format: str
    default_target: str
    body: Region
    weights: Mapping[str, TensorType]
    declared: Mapping[str, TensorType]
    symbol_spellings: Mapping[str, str] = field(default_factory=dict)
    path: Path | None = None
    strides: Mapping[str, tuple[Size, ...]] = field(default_factory=dict)
    dim_orders: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    size_hints: Mapping[str, int] = field(default_factory=dict)
    dialect: Literal["", "aten", "edge", "lowered"] = ""
    notes: tuple[str, ...] = ()
    conventions: Conventions = Conventions()
    doubts: Mapping[str, str] = field(default_factory=dict)
    state_updates: Mapping[str, str] = field(default_factory=dict)  # by output: the buffer or input that it replaces
    weight_paths: Mapping[str, str] = field(default_factory=dict)  # by weight: its key in a state_dict, as a file says
    configs: Configs | None = None
    binds_declared: bool = False
    awaits_compiler: bool = False  # a compiler has yet to choose its layouts, and so its copies
    uncompiled: Program | None = None  # what the reader compiled this from, for questions about other targets
    files: tuple[InputFile, ...] = ()  # all that it was read from, or refers to
    source: object = None
    settle: Callable[[Program, Mapping[str, TensorType]], Program | None] | None = None
    at_shapes: Callable[[Mapping[str, tuple[int, ...]]], Program] | None = None  # traces a live model for other inputs
    quotes: Sequence[Quote] = ()
    has_short_paths: bool = False

    def __post_init__(self) -> None:
        if not self.has_short_paths:  # so that nothing which quotes a line can hold the user's folders
            object.__setattr__(self, "quotes", shorten_paths(self.body.walk(), self.quotes))

    @property
    def kind(self) -> str:
        """The format, or for PyTorch's formats how far the program has been lowered."""
        return self.dialect or self.format
