"""The targets that are replayed, because their layouts follow from a framework's own rules."""

from layoutlab.backends.executorch.portable import VERSION
from layoutlab.backends.xnnpack.partitions import XnnpackTarget
from layoutlab.targets.target import Target

_PORTABLE = f"ExecuTorch {VERSION} with its portable kernels"

RUNTIMES: dict[str, Target] = {
    target.name: target
    for target in (
        Target("torch", "Eager PyTorch 2.13 on the CPU, without gradients.", {}, {}, replayed="eager"),
        Target("executorch", f"{_PORTABLE}.", {}, {}, replayed="portable"),
        Target(
            "executorch-skip-dim-order",
            f"{_PORTABLE}, lowered with _skip_dim_order=True.",
            {},
            {},
            replayed="portable-aten",
        ),
        XnnpackTarget(
            "xnnpack",
            f"The XNNPACK delegate of ExecuTorch {VERSION}. Strategy current replays its layout pass; the others ask "
            "what a better pass could do.",
            {},
            {},
            replayed="xnnpack",
        ),
    )
}
