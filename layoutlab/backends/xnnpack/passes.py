"""ExecuTorch's own opt-in passes, which a lowering for XNNPACK can run before it partitions."""

from collections.abc import Sequence

_TRANSFORMS = "executorch.backends.transforms"
MODULES = {
    "FuseCascadedTransposeOrPermuteOps": f"{_TRANSFORMS}.fuse_cascaded_transpose_or_permute_ops",
    "RemovePermutesAroundElementwiseOps": f"{_TRANSFORMS}.remove_permutes_around_elementwise_ops",
    "RemoveNoopExpandCopyPass": "executorch.backends.xnnpack._passes.remove_noop_expand_copy_pass",
}
FOR_PERMUTES = ("FuseCascadedTransposeOrPermuteOps", "RemovePermutesAroundElementwiseOps")
FOR_EXPANDS = ("RemoveNoopExpandCopyPass",)


def lines_to_paste(passes: Sequence[str]) -> list[str]:
    """The Python that lowers `exported` with these passes."""
    made = ", ".join(f"{name}()" for name in passes)
    return [
        *(f"from {MODULES[name]} import {name}" for name in passes),
        f"to_edge_transform_and_lower(exported, transform_passes=[{made}], partitioner=[XnnpackPartitioner()])",
    ]
