"""Running a built graph, and looking at a live array."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from layoutlab.plan.result import Result
from layoutlab.readers.built.program import BuiltSource
from layoutlab.run.executor import Executor
from layoutlab.support.errors import RunError
from layoutlab.support.wording import counted, format_bytes
from layoutlab.tensor.arrays import fields_of
from layoutlab.tensor.dlpack import TensorFields
from layoutlab.view.document import fact_sheet, to_text

if TYPE_CHECKING:
    import pandas as pd


def inspect(array: object) -> TensorFields:
    """The DLTensor fields and the dim order of a NumPy, PyTorch or JAX array, or of any DLPack producer."""
    return fields_of(array)


class Run:
    """What one run of a plan computed and copied. Get one from `Plan.run`."""

    def __init__(self, result: Result, feeds: Mapping[str, Any]) -> None:
        source = result.graph.program.source
        if not isinstance(source, BuiltSource):
            raise RunError(f"Only a built graph can be run, and {result.graph.program.name} was loaded from a model.")
        if not isinstance(feeds, Mapping):
            raise RunError(f"Feeds are a dict, such as {{'x': array}}, not a {type(feeds).__name__}.")
        self._result, self._executor = result, Executor(result, source, feeds)
        self._executor.run()

    @property
    def tensors(self) -> dict[str, Any]:
        """Each tensor's last value by name: a NumPy array with the planned strides, on the run's own memory."""
        memory = self._executor.memory
        return {name: memory.buffer(name).array for name in memory.names} | self._executor.sequences

    @property
    def outputs(self) -> tuple[Any, ...]:
        tensors = self.tensors
        return tuple(tensors[name] for name in self._result.graph.outputs)

    @property
    def copy_bytes(self) -> int:
        """The bytes that were copied, as counted during the run."""
        return sum(totals.bytes for totals in self._executor.memory.totals.values())

    @property
    def copies(self) -> pd.DataFrame:
        """A row for each copy that was made, with its `bytes` and measured `seconds` over all its `times`."""
        import pandas as pd

        rows = [(c.at, c.tensor, c.kind, m.times, m.bytes, m.seconds) for c, m in self._executor.memory.totals.items()]
        return pd.DataFrame(rows, columns=["at", "tensor", "kind", "times", "bytes", "seconds"])

    def __repr__(self) -> str:
        totals, result = self._executor.memory.totals.values(), self._result
        copies = f"{format_bytes(self.copy_bytes)} in {counted(sum(each.times for each in totals), 'copy', 'copies')}"
        facts = [
            ("copied", f"{copies}, which took {sum(each.seconds for each in totals) * 1e3:.3f} ms (measured)"),
            ("checks", f"{self._executor.checked} passed"),
        ]
        for name, value in zip(result.graph.outputs, self.outputs, strict=True):
            shown = counted(len(value), "piece") if isinstance(value, list) else f"{value.dtype}{list(value.shape)}"
            if getattr(value, "ndim", 1) == 0:
                shown += f" = {value}"
            facts.append(("output", f"{name}: {shown}"))
        headline = f"A run of {result.graph.program.name} on {result.target.name}, {result.strategy}"
        return to_text(fact_sheet(headline, facts))
