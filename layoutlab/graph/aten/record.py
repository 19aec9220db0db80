"""The record of an ATen op: all that the reader, the back ends and the writers know about it.

Back ends lie above this layer, so a record refers to their code by name. A test looks every such name up.
"""

from dataclasses import KW_ONLY, dataclass
from enum import Enum, auto

from layoutlab.graph.aten.spec import RuleMaker


class Family(Enum):
    """A group of ops that other code treats alike."""

    ALIAS = auto()
    BATCH_NORM = auto()
    CAT = auto()
    CONVERSION = auto()
    CONVOLUTION = auto()
    DROPOUT = auto()
    ELEMENTWISE = auto()
    FACTORY_LIKE = auto()
    QUANTISER = auto()
    RESHAPE = auto()
    SOFTMAX = auto()
    SPLIT = auto()
    TRANSPOSE = auto()


class Effect(Enum):
    """What an op does with its operands' elements in eager PyTorch."""

    COMPUTE = auto()
    VIEW = auto()
    VIEW_OR_COPY = auto()  # as its operand's strides decide. With another dtype or device, it is a cast or a transfer.
    COPY = auto()
    CAT = auto()
    REPEAT = auto()
    PAD = auto()
    ASSIGN = auto()  # it writes its last operand into its first


class Lowered(Enum):
    """What ExecuTorch's `to_edge` and `to_executorch` make of an op."""

    KERNEL = auto()  # one kernel, whose results lie as export traced them
    POINTWISE = auto()  # one kernel, whose result lies as its operands do
    SOURCE = auto()  # one kernel, which is told its result's order
    COPIED_VIEW = auto()
    RESHAPE = auto()
    CLONE = auto()
    CAST = auto()
    DROPOUT = auto()
    PRODUCT = auto()
    LINEAR = auto()
    SHUFFLE = auto()
    STACK = auto()


class Takes(Enum):
    """What one of ExecuTorch's portable kernels checks of its tensors' dim orders."""

    UNMEASURED = auto()
    ANYTHING = auto()
    EITHER_FORMAT = auto()
    ALL_ALIKE = auto()  # all contiguous, or all channels-last
    FIRST_LIKE_RESULTS = auto()
    CONTIGUOUS = auto()


@dataclass(frozen=True)
class Portable:
    """How ExecuTorch lowers an op, and what its portable kernel was measured to take.

    `misreads` and `legalised` name conditions in `backends/executorch/conditions.py`. Under the first, the kernel
    passes its checks and then reads the memory as if it were contiguous. Under the second, the dim-order pass makes
    its first operand contiguous.
    """

    takes: Takes = Takes.UNMEASURED
    lowered: Lowered = Lowered.KERNEL
    misreads: str | None = None
    legalised: str | None = None
    most_axes: int | None = None  # of its first operand
    mixes: bool = False  # it decomposes into kernels of which one meets a scalar, an index or a contiguous tensor
    clones_operand: bool = False
    wraps_scalar: bool = False  # a number as its `other` becomes a tensor
    states_order: bool = False  # it has a `dim_order`, which its result must have


class Wants(Enum):
    """The order in which a delegate runs an op on an image."""

    NHWC = auto()
    LOGICAL = auto()
    EITHER = auto()


NHWC, LOGICAL, EITHER = Wants.NHWC, Wants.LOGICAL, Wants.EITHER


@dataclass(frozen=True)
class Xnnpack:
    """How the XNNPACK delegate runs an op that its partitioner is configured for.

    `when` names a condition in `backends/xnnpack/conditions.py`, without which the node is left to a portable kernel.
    `edge` has the ops that it is lowered to, if they are not itself. `fails` names a function in `failures.py` there.
    """

    wants: Wants
    when: str | None = None
    edge: tuple[str, ...] = ()
    fails: str | None = None
    takes_scalars: bool = False  # it is lowered to an op with a constant of no axes


@dataclass(frozen=True)
class Delegates:
    """The order in which each of the other delegates runs an op; None where it has no kernel for it."""

    arm: Wants | None = None
    vulkan: Wants | None = None
    coreml: Wants | None = None
    qnn: Wants | None = None
    mps: Wants | None = None


ON_EITHER_FORMAT = Delegates(arm=EITHER, vulkan=EITHER, coreml=EITHER, qnn=EITHER, mps=LOGICAL)
ON_LOGICAL_ORDER = Delegates(arm=LOGICAL, vulkan=LOGICAL, coreml=LOGICAL, qnn=LOGICAL, mps=LOGICAL)
ON_IMAGES = Delegates(arm=NHWC, vulkan=NHWC, coreml=LOGICAL, qnn=NHWC, mps=LOGICAL)


@dataclass(frozen=True)
class AtenOp:
    """One op, or several that behave alike. `names` has them between spaces, as `Invocation.kernel` spells them.

    `rule` makes the rule for its shapes and axes. `eager` names the function in `backends/torch_cpu/` that gives its
    strides and copies. `adapter` names the entry in `backends/delegates/adapters.py` by which a rewrite can put its
    axes in another order.
    """

    names: str
    rule: RuleMaker
    eager: str | None
    _: KW_ONLY
    family: Family | None = None
    effect: Effect = Effect.COMPUTE
    portable: Portable = Portable()
    xnnpack: Xnnpack | None = None
    delegates: Delegates = Delegates()
    is_partly_delegated: bool = False  # it is decomposed, and a delegate without it may take some of the parts
    adapter: str | None = None
