"""Why a layout or a copy is as it is, as values that every back end returns."""

from dataclasses import dataclass
from functools import cached_property

from layoutlab.graph.ir import Node
from layoutlab.support.spans import Inline, Name, Text, joined, sentence
from layoutlab.support.wording import printable
from layoutlab.tensor.orders import DimOrder


@dataclass(frozen=True)
class Cause:
    """One chain of decisions. `origin` is the node that it starts from, if any, and `nodes` are all along it.

    `boundary` is the graph input or output that it starts from instead.
    """

    text: Inline
    origin: str | None = None
    nodes: tuple[str, ...] = ()
    boundary: str | None = None


@dataclass(frozen=True)
class Reason:
    """A headline and its causes. A layout has one cause; a copy has why the tensor lies so, then what is needed."""

    headline: Inline
    causes: tuple[Cause, ...]

    def __str__(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        return "\n  ".join(printable(str(line)) for line in (self.headline, *(cause.text for cause in self.causes)))


@dataclass(frozen=True)
class Explanation:
    """One step of `propagate`, or of a replay, in words.

    `decided` has the tensors that it lays out and `wanted` those that it asks for, each with its full order. `copy` is
    an index into the plan's copies.
    """

    action: str
    at: str
    rule: Inline
    text: Inline
    decided: tuple[tuple[str, DimOrder], ...] = ()
    copy: int | None = None
    wanted: tuple[tuple[str, DimOrder], ...] = ()


def mention(node: Node) -> Text:
    """A node as a sentence names it: `'conv1' (Conv)`."""
    return Text(Name(node.name), f" ({node.op})")


def at_line(node: Node | None) -> str:
    """Where the user's code makes a node, as in ` (model.py:41)`; empty if the file does not say."""
    return f" ({node.source})" if node and node.source else ""


def copy_explanation(at: str, number: int, reason: Reason, decided: tuple[tuple[str, DimOrder], ...]) -> Explanation:
    """The step at which a copy goes in. `decided` has the tensor whose place the copy takes, if there is one."""
    rule = joined(" ", [sentence(cause.text) for cause in reason.causes])
    return Explanation("copy", at, rule, Text("A ", reason.headline, ". ", rule), decided, number)
