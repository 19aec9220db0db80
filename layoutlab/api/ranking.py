"""Scoring the configurations of a TpuGraphs file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from layoutlab.api.graph import Graph
from layoutlab.backends.xla.configs import configs_of
from layoutlab.backends.xla.ranking import config_costs, with_fused_operands
from layoutlab.support.errors import LayoutLabError
from layoutlab.timing.targets import find_target

if TYPE_CHECKING:
    import pandas as pd


def rank_configs(graph: Graph, *, progress: bool = True) -> pd.DataFrame:
    """A row for each configuration, in file order, with its modelled `cost` and its measured `runtime_ns`.

    `cost` is `copy_bytes` plus `padding_bytes`, where convolutions and dots reorder their own operands for free.
    `plan_cost` counts those copies too, and is the cost of `assign(graph, config=row)`.
    """
    import pandas as pd
    from tqdm.auto import tqdm

    if not isinstance(graph, Graph):
        raise LayoutLabError(f"`rank_configs` takes a graph, not a {type(graph).__name__}. Get one with `load`.")
    configs, target = configs_of(graph._typed), find_target("xla-tpu")
    with tqdm(total=len(configs.runtimes), unit="config", leave=False, disable=not progress) as bar:
        fused, planned = config_costs(graph._typed, [with_fused_operands(target), target], configs, bar.update)
    columns = {
        "cost": fused.sum(axis=1),
        "copy_bytes": fused[:, 0],
        "padding_bytes": fused[:, 1],
        "plan_cost": planned.sum(axis=1),
        "runtime_ns": configs.runtimes.copy(),
    }
    return pd.DataFrame(columns).rename_axis("config")
