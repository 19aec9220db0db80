"""The Python passes of the QNN delegate, on the whole graph. Its partitioner and compiler need Qualcomm's SDK."""

import os
from contextlib import suppress
from typing import Any

from executorch.exir import to_edge_transform_and_lower

from layoutlab.runtimes.executorch.lowerings.graphs import EXECUTORCH, graph_copies
from layoutlab.runtimes.lowered import LoweredProgram


def lower(exported: Any) -> LoweredProgram:
    os.environ["EXECUTORCH_BUILDING_WHEEL"] = "1"  # or else importing the back end downloads its SDK
    from executorch.backends.qualcomm._passes.qnn_pass_manager import QnnPassManager
    from executorch.backends.qualcomm.partition.utils import get_skip_decomp_table
    from executorch.backends.qualcomm.utils.constants import QCOM_AXIS_ORDER
    from executorch.backends.qualcomm.utils.utils import qnn_edge_config
    from executorch.exir.backend.partitioner import Partitioner

    class KeepingWhole(Partitioner):  # type: ignore[misc]
        """A partitioner that delegates nothing, but keeps the ops whole that the real partitioner does."""

        def ops_to_not_decompose(self, program: Any) -> tuple[list[Any], None]:
            return get_skip_decomp_table(), None

        def partition(self, program: Any) -> Any:
            for node in program.graph.nodes:
                node.meta.pop(QCOM_AXIS_ORDER, None)  # as the real one does, so that the layout pass starts afresh
            copies.extend(graph_copies(program, QnnPassManager().transform_for_preprocess_pipeline(program).graph))
            raise _SeenError

    copies: list[Any] = []
    manager = QnnPassManager()
    exported = manager.transform_for_export_pipeline(exported)
    passes = manager.get_to_edge_transform_passes(exported)
    with suppress(_SeenError):
        to_edge_transform_and_lower(exported, passes, [KeepingWhole()], compile_config=qnn_edge_config())
    notes = ("Only QNN's Python passes ran, as if it took every node. Its compiler may add or drop copies.",)
    return LoweredProgram(f"the QNN passes of {EXECUTORCH}", tuple(copies), 1, notes=notes)


class _SeenError(Exception):
    """Ends the lowering where the SDK would be needed."""
