"""All that is asked of a graph, as one value."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from layoutlab.fixes.fix import FixKey
from layoutlab.graph.infer.analysis import resized
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.edits import Edits
from layoutlab.plan.options import Options
from layoutlab.plan.pins import PinKey, Pins, pinned_tensor, resolve_pins
from layoutlab.support.errors import LayoutLabError, suggestion
from layoutlab.targets.target import Target
from layoutlab.tensor.spelling import Spelling

STRATEGIES = ("current", "propagate", "optimal")
TUNED = "tuned"  # in place of a strategy, where the edits are given
ONNX_OPTIMAL = "onnx-optimal"  # on `onnxruntime`: the file that `optimal` writes on `onnx`, whatever it then copies


def strategy_called(name: str) -> str:
    strategy = str(name).strip().lower()
    if strategy == TUNED:
        raise LayoutLabError("A tuned plan is found by measuring. Get one from ll.tune, or load one that was saved.")
    if strategy not in (*STRATEGIES, ONNX_OPTIMAL):
        raise LayoutLabError(
            f"There is no strategy called {name!r}.{suggestion(strategy, STRATEGIES)} Use {', '.join(STRATEGIES)}."
        )
    return strategy


@dataclass(frozen=True)
class Request:
    """A target, a strategy, pins, sizes and options. Equal requests give equal plans of one model.

    The pins are resolved and sorted. `config` numbers the recorded configuration that they are, if they are one.
    `options` are those of the target's own runtime.
    On a replayed target, `edits` that were found some other way take the place of the strategy's search.
    """

    target: Target
    strategy: str
    pins: Pins = field(default_factory=dict, hash=False)
    dims: Mapping[str, int] = field(default_factory=dict, hash=False)
    shapes: Mapping[str, tuple[int, ...]] = field(default_factory=dict, hash=False)
    config: int | None = None
    reorder_dense_rows: bool = False
    edits: Edits | None = None
    options: Options = field(default_factory=Options)

    @property
    def pinned_by(self) -> str:
        return "you pinned" if self.config is None else f"configuration {self.config} sets"

    def with_strategy(self, strategy: str) -> Request:
        return replace(self, strategy=strategy, edits=None)

    def with_target(self, target: Target) -> Request:
        """This request for another target, without the options and edits that hold only for the old one."""
        if target == self.target:
            return replace(self, target=target)
        plain = self.with_strategy(self.strategy if self.strategy in STRATEGIES else "optimal")
        return replace(plain, target=target, reorder_dense_rows=False, options=Options())

    def with_edits(self, edits: Edits) -> Request:
        """This request with given edits in place of a search, so that it gives one plan without any timing."""
        return replace(self, strategy=TUNED, edits=edits) if edits else self.with_strategy("current")

    def with_spelled_edits(
        self,
        graph: TypedGraph,
        changes: Mapping[PinKey, Spelling],
        removed: Iterable[str],
        fixes: Iterable[tuple[str, str]] = (),
    ) -> Request:
        """This request with edits as a user or a file spells them, which are checked against the graph."""
        if isinstance(removed, str) or not isinstance(removed, Iterable):
            raise LayoutLabError(f"`removed` is a list of nodes' names, not {removed!r}.")
        names = list(removed)
        for name in names:
            if not isinstance(name, str) or name not in graph.nodes:
                raise LayoutLabError(f"There is no node called {name!r} to remove.{suggestion(str(name), graph.nodes)}")
        pairs = list(fixes) if isinstance(fixes, Iterable) else [fixes]
        if not all(isinstance(pair, tuple | list) and list(map(type, pair)) == [str, str] for pair in pairs):
            raise LayoutLabError(f"`fixes` is a list of pairs of a fix's name and a node's, not {fixes!r}.")
        keys = frozenset(FixKey(*pair) for pair in pairs)
        return self.with_edits(Edits(resolve_pins(graph, changes), frozenset(names), keys))

    def with_options(self, options: Options) -> Request:
        """Replace its options. Those that are all defaults equal none."""
        return replace(self, options=options if options.given else Options())

    def with_pins(self, graph: TypedGraph, pins: Mapping[PinKey, Spelling]) -> Request:
        """This request with these pins in place of its own."""
        return replace(self, pins=resolve_pins(graph, pins), config=None)

    def with_pin(self, graph: TypedGraph, key: PinKey, layout: Spelling | None) -> Request:
        """This request with one pin set, or lifted if `layout` is None."""
        pinned_tensor(graph, key)
        key = key if isinstance(key, str) else (key[0], key[1])
        pins: dict[PinKey, Spelling] = {other: order for other, order in self.pins.items() if other != key}
        return self.with_pins(graph, pins if layout is None else {**pins, key: layout})

    def with_sizes(self, graph: TypedGraph, sizes: Mapping[str, int]) -> Request:
        """This request at other sizes. Only those that differ from the graph's become fixed."""
        other = {name: size for name, size in sizes.items() if graph.sizes.get(name, size) != size}
        return replace(self, dims={**self.dims, **other})

    def at_sizes_of(self, graph: TypedGraph) -> Request:
        return replace(self, dims=graph.given.dims, shapes=graph.given.shapes)

    def sized(self, graph: TypedGraph) -> TypedGraph:
        """The graph at this request's sizes, without anything that an earlier plan folded into it."""
        is_sized = (graph.given.dims, graph.given.shapes) == (self.dims, self.shapes)
        return graph.unplanned if is_sized else resized(graph, self.dims, self.shapes)
