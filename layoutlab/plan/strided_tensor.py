"""A tensor as a replayed runtime holds it: its exact strides, whose memory it lies in, and why."""

from dataclasses import dataclass, field
from typing import NamedTuple

from layoutlab.tensor.orders import DimOrder
from layoutlab.tensor.strided import Strided


class Origin(NamedTuple):
    """The decision that a layout goes back to, and the nodes that have handed it on since."""

    text: str = ""
    node: str | None = None
    through: tuple[str, ...] = ()


@dataclass(frozen=True)
class StridedTensor(Strided):
    """A tensor in a replay. `storage` names the tensor that owns its memory, and is empty while that is new."""

    name: str = ""
    storage: str = ""
    dtype: str | None = None
    is_weight: bool = False
    origin: Origin = field(default_factory=Origin)
    stated_order: DimOrder | None = None  # where a runtime records a dim order of its own
