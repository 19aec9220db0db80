"""A program together with everything that inference found out about it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from layoutlab.graph.axis_names import infer_axis_names
from layoutlab.graph.conditions import Condition
from layoutlab.graph.frozen_sizes import frozen_sizes
from layoutlab.graph.ir import Node, Program
from layoutlab.graph.signature import Axes
from layoutlab.tensor.orders import DimOrder, essential_axes
from layoutlab.tensor.sizes import Size, symbols
from layoutlab.tensor.spelling import AxisNames
from layoutlab.tensor.types import TensorType

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class Problem:
    """Something that makes the model fail (`error`) or give wrong numbers (`wrong-result`) when it runs."""

    at: str
    kind: str
    message: str
    summary: str = field(default="", compare=False)  # its first sentence, where the message has several


@dataclass(frozen=True)
class Check:
    """A condition that could not be proved, and that a run must therefore meet, if it gets to that node."""

    at: str
    condition: Condition
    is_in_every_run: bool = True  # false inside a branch, or a loop that may make no trip


@dataclass(frozen=True, eq=False)
class Given:
    """What an analysis starts from."""

    program: Program
    dims: Mapping[str, int] = field(default_factory=dict)
    shapes: Mapping[str, tuple[int, ...]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class TypedGraph:
    """A program with every tensor's type and every node's axes. It never changes.

    `sizes` are the symbols' example values. `trips` says how often each node runs there; None is unknown.

    `starts` has where each piece of a split begins, and `size_origins` the tensor and axis of each symbol that
    inference created. Under a plan, `folded` has the strides and offsets that the graph reads, and `base` is the graph
    without them.
    """

    program: Program
    nodes: Mapping[str, Node]
    types: Mapping[str, TensorType]
    axes: Mapping[str, Axes]
    sizes: Mapping[str, int]
    trips: Mapping[str, int | None]
    tensor_trips: Mapping[str, int | None]
    checks: tuple[Check, ...]
    problems: tuple[Problem, ...]
    unmodelled: frozenset[str]
    notes: tuple[str, ...]
    given: Given
    starts: Mapping[str, Size | None]
    size_origins: Mapping[str, tuple[str, int]]
    folded: Mapping[str, Size] = field(default_factory=dict)
    base: TypedGraph | None = None
    tied_to_given: frozenset[str] = frozenset()  # symbols that have one value only because other sizes were given

    @property
    def unplanned(self) -> TypedGraph:
        return self.base or self

    @property
    def inputs(self) -> tuple[str, ...]:
        return self.program.body.parameters

    @property
    def outputs(self) -> tuple[str, ...]:
        return self.program.body.results

    @cached_property
    def returned(self) -> frozenset[str]:
        return frozenset(self.outputs)

    @cached_property
    def memo(self) -> dict[object, Any]:
        return {}

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "memo"}

    @cached_property
    def producers(self) -> dict[str, Node]:
        return {name: node for node in self.nodes.values() for name in node.writes if name is not None}

    @cached_property
    def readers(self) -> dict[str, list[Node]]:
        found: dict[str, list[Node]] = {name: [] for name in self.types}
        for node in self.nodes.values():
            for name in node.reads:
                if name and not ((readers := found[name]) and readers[-1] is node):
                    readers.append(node)
        return found

    @cached_property
    def places(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.nodes)}

    def in_order(self, names: Iterable[str]) -> list[Node]:
        return [self.nodes[name] for name in sorted(names, key=self.places.__getitem__)]

    def runs(self, node: Node) -> bool:
        """Whether a node runs as a kernel: it is in no dead branch or fusion, and not computed ahead of time."""
        if self.trips[node.name] == 0 or node.fusion is not None:
            return False
        is_folded = self.program.conventions.folds_constants
        for name in node.results:
            if name is not None and not (is_folded := self.types[name].constant):
                break
        return not is_folded or bool(node.regions)

    @cached_property
    def is_training(self) -> bool:
        return any(node.is_backward for node in self.nodes.values())

    @cached_property
    def failing(self) -> frozenset[str]:
        return frozenset(problem.at for problem in self.problems)

    @property
    def frozen_sizes(self) -> tuple[Problem, ...]:
        """A problem for each dynamic axis that runs at one value only. At that value the graph is sound."""
        return tuple(self.single_valued_sizes.values()) if self.program.conventions.open_means_dynamic else ()

    @cached_property
    def single_valued_sizes(self) -> dict[str, Problem]:
        """The open sizes of inputs that run at one value only, each with the node that fixes it."""
        places = {check.condition: check.at for check in reversed(self.checks) if check.is_in_every_run}
        axes: dict[str, str] = {}
        for tensor in self.inputs if places and not self.problems else ():
            for axis, size in enumerate(self.types[tensor].shape or ()):
                for name in sorted(symbols(size)):
                    axes.setdefault(name, f"axis {axis} of {tensor!r}")
        conditions = sorted(places, key=lambda condition: self.places[places[condition]])
        problems = {}
        for name, value, condition in frozen_sizes(axes, conditions, self.sizes):
            node, advice = self.nodes[places[condition]], "Export it without that constant, or fix the size"
            runs = f"only at {value}. {advice} with dims or --dim {name}={value}" if value else "at no value above 0"
            message = f"{node} needs {condition}, so the dynamic size {name} ({axes[name]}) runs {runs}."
            problems[name] = Problem(node.name, "error", message)
        return {name: problem for name, problem in problems.items() if name not in self.tied_to_given}

    @cached_property
    def bytes(self) -> dict[str, int | None]:
        """Each tensor's size at the example sizes."""
        return self._by_type(lambda type_: type_.bytes_at(self.sizes))

    @cached_property
    def essential_axes(self) -> dict[str, DimOrder]:
        """For each ranked tensor, the axes whose order matters."""
        found = self._by_type(lambda type_: None if type_.shape is None else essential_axes(type_.shape))
        return {name: axes for name, axes in found.items() if axes is not None}

    @cached_property
    def shapes(self) -> dict[str, tuple[int, ...] | None]:
        """Each tensor's shape at the example sizes."""
        return self._by_type(lambda type_: type_.shape_at(self.sizes))

    def _by_type(self, function: Callable[[TensorType], _Value]) -> dict[str, _Value]:
        distinct = {id(type_): type_ for type_ in self.types.values()}
        values = {key: function(type_) for key, type_ in distinct.items()}
        return {name: values[id(type_)] for name, type_ in self.types.items()}

    @cached_property
    def fused(self) -> dict[str, str]:
        """The values inside fusions, which are never stored, each with its outermost fusion."""
        found = {}
        for node in self.nodes.values():
            if node.fusion or node.is_fusion:
                inside = node.writes if node.fusion else node.writes[len(node.results) :]
                found.update({name: node.fusion or node.name for name in inside if name})
        return found

    @cached_property
    def copyable(self) -> frozenset[str]:
        """The tensors that can cost a copy: computed at run time, with two or more axes whose order matters.

        Where the file states tiles, one such axis is enough, because a tile may pad the others.
        """
        return frozenset(
            name
            for name, order in self.essential_axes.items()
            if (
                len(order) > 1
                or (order and self.program.conventions.states_tiles and len(self.types[name].shape or ()) > 1)
            )
            and not self.types[name].constant
            and self.tensor_trips[name] != 0
            and name not in self.fused
        )

    @cached_property
    def axis_names(self) -> dict[str, AxisNames]:
        return infer_axis_names(self.nodes, self.axes, self.types)
