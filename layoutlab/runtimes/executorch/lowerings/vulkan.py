"""The Vulkan delegate's lowering, read from the graph that it serialises."""

from dataclasses import replace
from typing import Any

from executorch.backends.vulkan.partitioner.vulkan_partitioner import VulkanPartitioner
from executorch.backends.vulkan.serialization.vulkan_graph_builder import VkGraphBuilder

from layoutlab.runtimes.executorch.lowerings.graphs import graph_copies, lowered_with, watching, whole_program
from layoutlab.runtimes.lowered import LoweredCopy, LoweredProgram


def lower(exported: Any) -> LoweredProgram:
    copies: list[LoweredCopy] = []

    def see(_: Any, builder: Any) -> None:
        # The model's own clones are gone by now. Those left change a tensor's packing or its kind of storage.
        copies.extend(
            replace(copy, what="repack") if copy.op == "clone" else copy for copy in graph_copies(builder.program)
        )

    with watching(VkGraphBuilder, "build_graph", see):
        manager = lowered_with(exported, VulkanPartitioner())
    return whole_program(manager, copies, pte=bytes(manager.buffer))
