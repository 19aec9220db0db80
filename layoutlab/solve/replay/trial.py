"""The input of one replay, and the cache that the replays of one search share."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property

from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.edits import Edits
from layoutlab.plan.pins import PinKey, Pins
from layoutlab.plan.strided_tensor import StridedTensor
from layoutlab.solve.replay.state import Visit
from layoutlab.solve.replay.writes import WriteFlow
from layoutlab.tensor.sizes import symbols

_STAND_IN_SIZE = 3  # for a size that depends on the data; such a tensor's strides and bytes are not reported


@dataclass(eq=False)
class ReplayCache:
    """A cache of earlier replays of one graph. A node that is given the same tensors again does the same again."""

    graph: TypedGraph
    visits: dict[Hashable, Visit] = field(default_factory=dict)
    fed: dict[Hashable, StridedTensor] = field(default_factory=dict)
    original: WriteFlow | None = None  # of the model as exported

    @cached_property
    def sizes(self) -> dict[str, int]:
        shapes = (type_.shape or () for type_ in set(self.graph.types.values()))
        names = {name for shape in shapes for size in shape for name in symbols(size)}
        return dict.fromkeys(names, _STAND_IN_SIZE) | dict(self.graph.sizes)

    @cached_property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        types = self.graph.types
        by_type = {type_: type_.shape_at(self.sizes) or (0,) * len(type_.shape or ()) for type_ in set(types.values())}
        return {name: by_type[type_] for name, type_ in types.items()}


@dataclass(frozen=True)
class Trial:
    """A program to replay: the graph, with the user's pins and a strategy's edits.

    One that `adapts` adds the changes that fix a fault or save a weight's copy, but none of those that are `banned`.
    The conversions that are `forced` copy even a tensor that lies in their order.
    """

    cache: ReplayCache
    pins: Pins = field(default_factory=dict)
    edits: Edits = field(default_factory=Edits)
    adapts: bool = False
    banned: frozenset[PinKey] = frozenset()
    forced: frozenset[PinKey] = frozenset()

    @property
    def graph(self) -> TypedGraph:
        return self.cache.graph
