"""A plan as one configuration of its TpuGraphs file."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from layoutlab.graph.configs import MOST_AXES
from layoutlab.plan.pins import pinned_tensor, subject
from layoutlab.plan.result import Result
from layoutlab.readers.xla.npz import CONFIGS, config_shape
from layoutlab.support.errors import WriteError
from layoutlab.support.files import draft_of
from layoutlab.tensor.orders import DimOrder


def write_config(result: Result, path: Path) -> str:
    """Write the graph's own arrays with one configuration, whose runtime is 0 for not measured."""
    configs, source = result.graph.program.configs, result.graph.program.path
    assert configs is not None
    assert source is not None
    row = np.full((1, *config_shape(source)[1:]), -1, np.float32)
    slots = {slot.key for slot in configs.slots}
    stray = [key for key in result.pins if key not in slots]
    if stray and result.strategy != "optimal":
        raise WriteError(
            f"A configuration cannot hold the pin on {subject(stray[0])}: it sets only convolutions, dots and reshapes."
        )
    for slot in configs.slots:
        order = result.pins.get(slot.key) or (_chosen(result, slot.key) if result.strategy == "optimal" else ())
        if len(order) <= MOST_AXES:
            row[0, slot.node, slot.column : slot.column + len(order)] = order[::-1]
    with (
        draft_of(path) as draft,
        zipfile.ZipFile(source) as old,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        replaced: dict[str, Any] = {f"{CONFIGS}.npy": row, "config_runtime.npy": np.zeros(1, np.int64)}
        for name in old.namelist():
            with new.open(name, "w") as member:
                np.save(member, replaced[name]) if name in replaced else member.write(old.read(name))
    held = "every layout that the plan chose" if result.strategy == "optimal" else "the plan's pins"
    return f"Its one configuration holds {held}. Load it with config=0."


def _chosen(result: Result, key: str | tuple[str, int]) -> DimOrder:
    tensor = pinned_tensor(result.graph, key)
    short = None if isinstance(key, str) else result.reads.get(key)
    return (
        ()
        if tensor not in result.layouts
        else tuple(result.full_order(tensor, result.layouts[tensor] if short is None else short))
    )
