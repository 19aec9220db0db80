"""What an exported program can say, as a target for the solver."""

from dataclasses import dataclass

from layoutlab.backends.delegates.adapters import ALONG_LAST, adapter_for
from layoutlab.backends.delegates.partitions import DelegateTarget, partitioning
from layoutlab.graph import aten
from layoutlab.graph.aten import kernel_name
from layoutlab.graph.aten.record import Wants
from layoutlab.graph.ir import Node
from layoutlab.graph.signature import CONTROL, VIEW_FAMILIES
from layoutlab.graph.typed import TypedGraph
from layoutlab.targets.patterns import ROW_MAJOR, parse_pattern
from layoutlab.targets.target import Demand, Target

_CHANNELS_LAST = parse_pattern("channels_last")


@dataclass(frozen=True, eq=False, kw_only=True)
class ProgramTarget(Target):
    """What an exported program can say, to be lowered for `lowered_for`.

    With `wraps_images`, a kernel that the delegate runs on NHWC is written between two permutes, for it to cancel.
    """

    lowered_for: DelegateTarget
    wraps_images: bool

    def demand(self, graph: TypedGraph, node: Node) -> Demand:
        if graph.axes[node.name].family in (*VIEW_FAMILIES, CONTROL):
            return super().demand(graph, node)
        parts, adapter = partitioning(graph, (self.lowered_for.delegate, True)), adapter_for(graph, node)
        wants = parts.wants(node) if node.name in parts.ops else None
        is_fused = wants is not None and parts.is_fused(node)  # it must stay right behind its layer
        if self.wraps_images and (wants is Wants.NHWC or is_fused):
            return _WRAPPED
        if adapter is None or wants is Wants.NHWC:
            return _LOGICAL
        keeps_its_axis = wants is not None and kernel_name(node) in aten.SOFTMAXES
        return Demand("its arguments follow its axes", ALONG_LAST if keeps_its_axis else adapter.pattern)


def program_target(lowered_for: DelegateTarget, wraps_images: bool) -> ProgramTarget:
    name = f"a program for {lowered_for.name}{', with its images in NHWC' if wraps_images else ''}"
    return ProgramTarget(name, "", lowered_for=lowered_for, wraps_images=wraps_images)


_LOGICAL = Demand("a program has this op in the logical order only", None, ROW_MAJOR, ROW_MAJOR)
_WRAPPED = Demand("the delegate runs this op on NHWC", None, _CHANNELS_LAST, _CHANNELS_LAST, roles_by_position=True)
