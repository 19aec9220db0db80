"""What a rule says about one node: which axes correspond, and how their sizes relate.

Axes carry labels, as in einsum. Two axes with one label are the same axis: they get the same size unless the rule says
otherwise, the same name, and the same place in memory wherever the kernel lets an order pass through.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias

from layoutlab.tensor.content import Content
from layoutlab.tensor.sizes import Size
from layoutlab.tensor.types import TensorType

Labels: TypeAlias = tuple[str, ...]

# The kinds of kernel that a target can make demands on. A demand on `norm` covers `norm.layer` too.
KERNEL_FAMILIES = (
    "attention",
    "concat",
    "convolution",
    "depth_to_space",
    "elementwise",
    "expand",
    "fill",
    "fourier",
    "gather",
    "gather.elements",
    "gather.nd",
    "library",
    "matmul",
    "matmul.einsum",
    "matmul.gemm",
    "matmul.gemm_batched",
    "norm",
    "norm.axes",
    "norm.channel",
    "norm.layer",
    "pad",
    "pool",
    "recurrent",
    "reduction",
    "resize",
    "resize.2d",
    "resize.integer",
    "resize.nearest",
    "resize.open",
    "reverse",
    "rotary",
    "sample",
    "scan",
    "scatter",
    "scatter.elements",
    "scatter.nd",
    "shift",
    "slice",
    "softmax",
    "softmax.first",
    "softmax.flat",
    "sort",
    "split",
    "tile",
    "triangle",
)
# The engine's own families: views move nothing when the addresses agree, and control flow hands tensors on unchanged.
VIEW_FAMILIES = ("transpose", "reshape")
ABSORBED = "absorbed"  # a flatten whose order the rows of a dense weight will undo
CONTROL = "control"
OPAQUE = "opaque"

ROLES = (
    "batch",
    "channel",
    "spatial",
    "filters",
    "depth",
    "rows",
    "contracted",
    "columns",
    "last",
    "along",
    "indexed",
    "features",
    "outermost",
)


@dataclass(frozen=True)
class Axes:
    """A node's labels, for each tensor that it reads and writes.

    None stands for a tensor whose layout the node does not care about. A label on several axes of one tensor makes
    them a group that lies in memory as one row-major block. `namesakes` are labels that share an axis name only.
    """

    family: str
    reads: tuple[Labels | None, ...]
    writes: tuple[Labels | None, ...]
    roles: tuple[tuple[str, Labels], ...] = ()
    namesakes: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        def side(tensors: tuple[Labels | None, ...]) -> str:
            return ", ".join("_" if labels is None else " ".join(labels) for labels in tensors)

        return f"{self.family}: {side(self.reads)} -> {side(self.writes)}"


@dataclass(frozen=True)
class Output:
    """One result. An axis is as long as the operands' axes of its label, unless `sizes` has it; None is unknown."""

    labels: Labels | None
    dtype: str | None = None
    sizes: Mapping[str, Size | None] = field(default_factory=dict)
    content: Content | None = None
    exactly: TensorType | None = None  # the whole type, where labels cannot tell it
    start: Size | None = None  # where a piece of a split begins


@dataclass(frozen=True)
class Signature:
    """What a rule returns: the labels of a node's operands and results.

    Operands' axes of one label must be equally long, or broadcast, or (`unrelated`) need not agree at all.
    """

    family: str
    operands: Sequence[Labels | None]
    results: Sequence[Output]
    roles: Mapping[str, Labels] = field(default_factory=dict)
    broadcast: Collection[str] = ()
    unrelated: Collection[str] = ()
    namesakes: tuple[tuple[str, str], ...] = ()
    is_random: bool = False
    types_only: Collection[int] = ()  # operands of which only the type is used


@lru_cache(maxsize=1024)
def labels(count: int, prefix: str = "a") -> Labels:
    return tuple(f"{prefix}{index}" for index in range(count))


def trailing(whole: Labels, count: int) -> Labels:
    """The last `count` labels, which is how broadcasting aligns a shorter shape."""
    return whole[len(whole) - count :]


def image_roles(axes: Labels) -> dict[str, Labels]:
    """The roles of a channels-first tensor."""
    return {"batch": axes[:1], "channel": axes[1:2], "spatial": axes[2:]}
