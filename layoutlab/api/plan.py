"""Assigning layouts, and the plan that results."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from layoutlab.api.building.running import Run
from layoutlab.api.graph import Graph
from layoutlab.api.outputs import checked_output
from layoutlab.api.requests import graph_for, request_for, spelled_pins
from layoutlab.api.saving import saved_form
from layoutlab.api.waiting import progress_shown
from layoutlab.plan.pins import PinKey
from layoutlab.plan.result import Explainer, Result
from layoutlab.support.errors import LayoutLabError, suggestion
from layoutlab.support.files import write_whole
from layoutlab.support.wording import printable
from layoutlab.tensor.spelling import Spelling
from layoutlab.timing.targets import backend_of, solve, with_options
from layoutlab.view.describe import text
from layoutlab.view.describe.records import all_problems, plan_record
from layoutlab.view.document import Block, to_html, to_text
from layoutlab.view.findings import Known, Names, sheets
from layoutlab.view.hosts.report import report_html

if TYPE_CHECKING:
    import graphviz
    import pandas as pd


class _Text(str):
    """A string that a notebook shows as it prints, without quotes and escapes."""

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))


class Plan:
    """A layout for every tensor and use, with the copies and the reasons. Get one from `assign`; it never changes."""

    def __init__(self, result: Result) -> None:
        self._result = result

    @property
    def graph(self) -> Graph:
        return Graph(self._result.graph.unplanned)

    @property
    def target(self) -> str:
        """The target's name."""
        return self._result.target.name

    @property
    def strategy(self) -> str:
        return self._result.strategy

    @property
    def pins(self) -> dict[PinKey, tuple[int, ...] | str]:
        """The pins in the form that `assign` takes: as dim orders, or as text where they have tiles or blocks."""
        return spelled_pins(self._result.request)

    @property
    def copy_bytes(self) -> int:
        """The bytes copied in one run, as modelled or observed. Copies of unknown size are left out."""
        return self._result.copy_bytes

    @property
    def tensors(self) -> pd.DataFrame:
        """A row for each tensor, indexed by name."""
        from layoutlab.view.tables import tensor_table

        return tensor_table(self._result)

    @property
    def copies(self) -> pd.DataFrame:
        """A row for each copy, in graph order."""
        from layoutlab.view.tables import copy_table

        return copy_table(self._result, self._result.copies, self._explainer)

    @property
    def weight_copies(self) -> pd.DataFrame:
        """A table like `copies`, of the weights that a runtime copies on every call."""
        from layoutlab.view.tables import copy_table

        return copy_table(self._result, self._result.weight_copies, self._explainer)

    @property
    def traffic(self) -> pd.DataFrame:
        """A row for each other move of data, such as a `cat`, a cast or state written back. No total counts these."""
        from layoutlab.view.tables import traffic_table

        return traffic_table(self._result)

    @property
    def lines(self) -> pd.DataFrame:
        """A row for each source line that moves data, with its code, copies and traffic. The most bytes come first."""
        from layoutlab.view.tables import line_table

        return line_table(self._result)

    @property
    def steps(self) -> pd.DataFrame:
        """A row for each step of a replay, or that `propagate` took on a dense target; else none."""
        from layoutlab.view.tables import step_table

        return step_table(self._result)

    @property
    def pieces(self) -> pd.DataFrame:
        """A row for each piece of a split: whether it is a dense view, a strided view or a copy, and its offset."""
        from layoutlab.view.tables import piece_table

        return piece_table(self._result)

    @property
    def reads(self) -> pd.DataFrame:
        """A row for each field that a built graph reads, with its value if that is certain."""
        from layoutlab.view.tables import read_table

        return read_table(self._result)

    @property
    def changes(self) -> dict[PinKey, tuple[int, ...]]:
        """On a replayed target, the formats and conversions that the strategy chose, in the form of pins."""
        return dict(self._result.changes)

    @property
    def optimization_level(self) -> str | None:
        """The level to give ONNX Runtime, if the plan was made for a stated one."""
        return self._result.request.options.given.get("optimization_level")

    @property
    def passes(self) -> tuple[str, ...]:
        """On `xnnpack`, the names of ExecuTorch's opt-in passes that the plan is lowered with."""
        return tuple(self._result.request.options.given.get("passes", ()))

    @property
    def removed(self) -> tuple[str, ...]:
        """On a replayed target, the model's own `contiguous` and `clone` nodes that the strategy leaves out."""
        return self._result.removed

    @property
    def fixes(self) -> tuple[tuple[str, str], ...]:
        """On `torch`, the changes to the model's code that the plan makes: each fix's name, and its last node's."""
        return tuple((key.pattern, key.node) for key in self._result.fixed)

    def why(self, name: str) -> str:
        """Why a tensor has its layout and is copied; or, for a node, why it copies and its results have theirs."""
        result, graph = self._result, self._result.graph
        if not isinstance(name, str) or (name not in graph.types and name not in graph.nodes):
            near = suggestion(str(name), [*graph.types, *graph.nodes])
            raise LayoutLabError(f"There is no tensor or node called {name!r}.{near}")
        if name in graph.types:
            tensors, maker = [name], graph.producers.get(name)
            copies = [
                copy
                for copy in result.all_copies
                if name in (copy.tensor, copy.at) or (copy.where == "in" and maker and copy.at == maker.name)
            ]
        else:
            tensors = [tensor for tensor in graph.nodes[name].results if tensor is not None]
            copies = [copy for copy in result.all_copies if copy.at == name]
        reasons = [str(self._explainer.layout(tensor)) for tensor in tensors]
        reasons += [text.copy_text(graph, self._explainer, copy) for copy in copies]
        nodes = {name, *(graph.producers[tensor].name for tensor in tensors if tensor in graph.producers)}
        problems = [printable(str(problem.message)) for problem in all_problems(result) if problem.at in nodes]
        return _Text("\n\n".join([*reasons, *problems]))

    def pin(self, name: PinKey, layout: Spelling | None) -> Plan:
        """A new plan in which a tensor, or an operand such as `("conv1", 0)`, has this layout. None lifts a pin."""
        graph = self._result.graph.unplanned
        return Plan(solve(graph, self._result.request.with_pin(graph, name, layout)))

    def run(self, feeds: Mapping[str, Any] | None = None) -> Run:
        """Run a built graph in NumPy, on buffers in this plan's layouts. Inputs that are not fed are random."""
        return Run(self._result, {} if feeds is None else feeds)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the target, sizes and pins as JSON, for `load_plan`. A built graph goes in whole. Returns the path."""
        file = checked_output(path, self._result, kind="saved plan", replaces="plan")
        saved = saved_form(self._result, file.parent)
        write_whole(file, saved.to_json().encode())
        return file

    def to_dict(self) -> dict[str, Any]:
        """The whole plan as versioned data that `json.dumps` takes."""
        return plan_record(self._result, self._explainer)

    def to_html(self, path: str | os.PathLike[str]) -> Path:
        """Write the explorer as one file that works offline and holds no weights. Returns its path."""
        file = checked_output(path, self._result, kind="report")
        write_whole(file, self._report().encode(errors="backslashreplace"))
        return file

    def to_dot(self) -> graphviz.Digraph:
        """The graph without its weights, with shapes and orders on the edges and copies on the nodes."""
        from layoutlab.view.drawing.dot import plan_digraph

        return plan_digraph(self._result)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Plan) and self.to_dict() == other.to_dict()

    def __reduce__(self) -> tuple[object, ...]:
        return Plan, (self._result,)

    def __hash__(self) -> int:
        return hash((self.target, self.strategy, self.copy_bytes))

    def __repr__(self) -> str:
        return to_text(*self._text(Names()))

    def _repr_html_(self) -> str:
        return to_html(*sheets.plan_html(self._known))

    def _text(self, names: Names) -> list[Block]:
        return sheets.as_text(text.plan_sheet(self._result), replace(self._known, names=names))

    @cached_property
    def _known(self) -> Known:
        return Known(self._result, sheets.optimum_if_quick(self._result))

    def _report(self) -> str:
        return report_html(self._result)

    @cached_property
    def _explainer(self) -> Explainer:
        return self._result.explainer()


def assign(
    graph: Graph,
    target: str | os.PathLike[str] | None = None,
    strategy: str | None = None,
    pins: Mapping[PinKey, Spelling] | None = None,
    *,
    config: int | None = None,
    reorder_dense_rows: bool = False,
    optimization_level: str | None = None,
    changes: Mapping[PinKey, Spelling] | None = None,
    removed: Iterable[str] | None = None,
    fixes: Iterable[tuple[str, str]] | None = None,
    passes: Iterable[str] = (),
    layout_optimization: bool | None = None,
    freezing: bool | None = None,
) -> Plan:
    """Give every tensor a layout, and find the copies that this takes.

    Args:
        graph: What `load` returned.
        target: A built-in target such as `"nhwc"`, `"executorch"` or `"xla-tpu"`, or the path of a TOML file.
            By default the file's own.
        strategy: `"current"`, `"propagate"` or `"optimal"`. By default `current` on the file's own target and on
            `onnxruntime` and `inductor`, and `optimal` on another.
        pins: Layouts to hold, such as `{"x": "NHWC", ("conv1", 0): (0, 1, 2, 3)}`.
        config: The number of a TpuGraphs configuration, whose layouts are pinned too. It makes `propagate` the default.
        reorder_dense_rows: Let a dense layer's weight absorb the flatten before it, which changes what its rows mean.
        optimization_level: On `onnxruntime`: `"disabled"`, `"basic"`, `"extended"` or `"all"`, which is its default.
        changes: On a PyTorch target, a tuned plan's `changes`. They and `removed` take the place of a strategy.
        removed: The names of the `contiguous` and `clone` nodes that a tuned plan leaves out.
        fixes: On `torch`, a tuned plan's `fixes`.
        passes: On `xnnpack`, the names of ExecuTorch's opt-in passes to lower with, as a tuned plan has them.
        layout_optimization: On `inductor`, its setting of that name, in place of the module's own.
        freezing: On `inductor`, whether the weights are compiled in as constants.
    """
    if not isinstance(graph, Graph):
        raise LayoutLabError(f"`assign` takes a graph, not a {type(graph).__name__}. Get one with `load`.")
    typed = graph_for(graph._typed, target)
    request = request_for(typed, target, strategy, pins, config, reorder_dense_rows)
    if changes is not None or removed is not None or fixes is not None:
        if strategy is not None:
            raise LayoutLabError("`changes` and `removed` take the place of a strategy. Give those or `strategy`.")
        request = request.with_spelled_edits(
            typed, {} if changes is None else changes, () if removed is None else removed, fixes or ()
        )
    options = {"optimization_level": optimization_level, "passes": passes}
    request = with_options(request, options | {"layout_optimization": layout_optimization, "freezing": freezing})
    with progress_shown() if backend_of(request.target).observes else nullcontext():
        return Plan(solve(typed, request))
