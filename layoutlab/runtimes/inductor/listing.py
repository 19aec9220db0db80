"""What Inductor made of one call of a model, as plain data that a child process can send."""

from dataclasses import dataclass, field
from math import prod
from typing import Literal, NamedTuple

from layoutlab.tensor.strided import Strided


class Call(NamedTuple):
    """One call in the model's code that was compiled. `line` is as "model.py:12", and `shape` is its result's."""

    op: str
    line: str | None
    shape: tuple[int, ...] | None


class Reordering(NamedTuple):
    """A step's read of `buffer`, which lies as `stored`, in another order than it writes.

    `read` is over the written axes, if strides can say it. One that `is_pure` does nothing else.
    """

    buffer: str
    read: Strided | None
    stored: Strided | None
    is_pure: bool


class Step(NamedTuple):
    """One operation in Inductor's schedule, which writes `buffer`.

    `kernel` names the library call that it is, or else the generated loop that it is part of. `calls` number the
    graph's calls whose work it does, in running order. `readers` are the steps that read its buffer.
    """

    name: str
    kernel: str
    is_generated: bool
    buffer: str
    written: Strided | None
    element_bytes: int
    calls: tuple[int, ...]
    readers: tuple[str, ...]
    reordering: Reordering | None = None

    @property
    def is_pure_copy(self) -> bool:
        return self.reordering is not None and self.reordering.is_pure

    @property
    def bytes(self) -> int:
        return prod(self.written.shape) * self.element_bytes if self.written else 0


class Schedule(NamedTuple):
    """Inductor's decisions for one graph.

    `results` are the buffers that the code after the graph gets, and not only its backward pass. A graph that
    `has_subgraphs` has branches or loops, whose own steps are not here.
    """

    is_backward: bool = False
    steps: tuple[Step, ...] = ()
    inputs: tuple[str, ...] = ()
    constants: frozenset[str] = frozenset()
    outputs: tuple[Strided | None, ...] = ()
    results: frozenset[str] = frozenset()
    optimises_layout: bool = False
    has_subgraphs: bool = False


class Given(NamedTuple):
    """A tensor that a call starts with: a weight by its paths in the module, or an input by its name."""

    kind: Literal["weight", "input"]
    names: tuple[str, ...]


class GraphRun(NamedTuple):
    """One run of a graph, whose calls start at `first_call` in the listing's.

    `given` says which of its inputs are the model's own. If it was timed, `seconds` has each stretch of steps.
    """

    schedule: Schedule
    first_call: int
    given: dict[str, Given]
    seconds: dict[tuple[str, ...], float]


class GradientCopy(NamedTuple):
    """Autograd's copy of a gradient into the strides of its tensor, which happens outside every graph."""

    owner: Given
    read: Strided
    written: Strided
    seconds: float


@dataclass
class Listing:
    """One call of a model, with everything in running order. `outputs` are the tensors that it returned.

    If it `is_one_graph`, no part of the call ran uncompiled.
    """

    runtime: str
    is_one_graph: bool = False
    calls: list[Call] = field(default_factory=list)
    runs: list[GraphRun] = field(default_factory=list)
    gradient_copies: list[GradientCopy] = field(default_factory=list)
    outputs: list[Strided] = field(default_factory=list)
