"""A tensor in a replay: its exact strides, whose memory it lies in, and why."""

from dataclasses import dataclass, field
from typing import NamedTuple

from layoutlab.graph.ir import Node
from layoutlab.plan.reasons import mention
from layoutlab.support.spans import Inline, Text
from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.strided import Strided


class Origin(NamedTuple):
    """The decision that a layout goes back to, and the nodes that have passed it on since.

    Where a node decided, `action` is `text` without that node, for sentences that have named it already.
    """

    text: Inline = ""
    node: str | None = None
    through: tuple[str, ...] = ()
    action: Inline = ""

    @classmethod
    def at(cls, node: Node, action: Inline) -> "Origin":
        """A node's own decision. `action` lacks its subject, as in "always writes a contiguous result"."""
        return cls(Text(mention(node), " ", action), node.name, action=action)


@dataclass(frozen=True)
class StridedTensor(Strided):
    """A tensor in a replay. `storage` names the tensor that owns its memory, and is empty while that is new."""

    name: str = ""
    storage: str = ""
    dtype: str | None = None
    is_weight: bool = False
    origin: Origin = field(default_factory=Origin)
    stated_order: DimOrder | None = None  # where a runtime records a dim order of its own
