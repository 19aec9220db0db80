"""Between a result and its saved form."""

import os
from contextlib import suppress
from pathlib import Path

from layoutlab.backends.registry import solve, strategy_called
from layoutlab.graph.infer.analysis import resized
from layoutlab.graph.typed import TypedGraph
from layoutlab.plan.pins import config_pins, resolve_pins
from layoutlab.plan.result import Result
from layoutlab.readers.built.program import BuiltSource
from layoutlab.readers.saved import SavedPlan
from layoutlab.support.errors import LayoutLabError
from layoutlab.targets.toml import BUILT_IN, find_target, parse_target, reordering_dense_rows
from layoutlab.tensor.spelling import exactly


def saved_form(result: Result, folder: Path) -> SavedPlan:
    """For a file in this folder. A target of the user's own goes in whole."""
    given, target = result.graph.given, result.target
    program, path = given.program, None
    with suppress(ValueError):  # on another drive
        if program.path is not None:
            path = Path(os.path.relpath(program.path.resolve(), folder.resolve())).as_posix()
    is_built_in = target.name in BUILT_IN and find_target(target.name).text == target.text
    return SavedPlan(
        target=target.name,
        target_text=None if is_built_in else target.text,
        strategy=result.strategy,
        dims=given.dims,
        shapes=given.shapes,
        pins={} if result.config is not None else {key: exactly(order) for key, order in result.pins.items()},
        config=result.config,
        reorder_dense_rows=target.reorders_dense_rows or None,
        model=program.name,
        model_path=None if isinstance(program.source, BuiltSource) else path,
        recipe=program.source.recipe if isinstance(program.source, BuiltSource) else None,
    )


def restored(saved: SavedPlan, graph: TypedGraph) -> Result:
    """Sizes that the graph was loaded with win over the saved ones."""
    if not graph.given.dims and not graph.given.shapes:
        graph = resized(graph, saved.dims, saved.shapes)
    if saved.target_text is None and saved.target not in BUILT_IN:
        raise LayoutLabError(f"The plan is for the target {saved.target!r}, which this layoutlab does not have.")
    own = saved.target_text and parse_target(saved.target_text, saved.target, "the plan's target")
    pins = resolve_pins(graph, saved.pins) if saved.config is None else config_pins(graph, saved.config)
    target = own or find_target(saved.target)
    return solve(
        graph,
        reordering_dense_rows(target) if saved.reorder_dense_rows else target,
        strategy_called(saved.strategy),
        pins,
    )
