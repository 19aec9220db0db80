"""What a device kernel's name says about the data that it moves."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

Category: TypeAlias = Literal["copy", "traffic", "maybe"]


class Meaning(NamedTuple):
    """A row of the table. If `needs_no_op`, the op around such a kernel says more than its name, and is asked first."""

    pattern: str
    category: Category
    kind: str
    label: str
    needs_no_op: bool = False


# The first row that matches counts. `nhwc` or `transpose` elsewhere in a name only tells a kernel's own layout.
MEANINGS = (
    Meaning(r"nchwToNhwc\w*Kernel", "copy", "library", "cuDNN NCHW to NHWC"),
    Meaning(r"nhwcToNchw\w*Kernel", "copy", "library", "cuDNN NHWC to NCHW"),
    Meaning(r"^batched_transpose_", "copy", "library", "MIOpen transpose"),
    Meaning(r"^transpose_(NCHW2CNHW|CNHW2NCHW)", "copy", "library", "MIOpen transpose"),
    Meaning(r"^(triton|(graph_\d+_)?cpp)_\w*(clone|transpose|permute)", "maybe", "fused", "fused copy"),
    Meaning(r"CatArrayBatchedCopy", "traffic", "cat", "cat", True),
    Meaning(r"^Memcpy (HtoD|DtoH|PtoP)", "traffic", "transfer", "transfer", True),
    Meaning(r"float\w*_copy_kernel", "traffic", "cast", "cast", True),
    Meaning(r"direct_copy_kernel|^Memcpy DtoD", "maybe", "unattributed", "copy", True),
)


@lru_cache(maxsize=4096)
def meaning_of(kernel: str) -> Meaning | None:
    return next((row for row in MEANINGS if re.search(row.pattern, kernel)), None)


@lru_cache(maxsize=256)
def element_bytes(kernel: str) -> int | None:
    """The size of the elements that a `cat` kernel moves, if its name has it."""
    found = re.search(r"OpaqueType<(\d{1,2})u>", kernel)
    return int(found[1]) if found else None
