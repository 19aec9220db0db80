"""A `matmul` that duplicates an operand along the batch axes that it lacks."""

from itertools import zip_longest

from layoutlab.fixes.expressions import call
from layoutlab.fixes.fix import SUMS_DIFFER, Pattern, Replacement
from layoutlab.fixes.matching import Match, require
from layoutlab.graph import aten
from layoutlab.support.spans import Code, Text


def _as_einsum(match: Match) -> Replacement:
    """`einsum` folds an axis that only one operand has into that operand's rows or columns."""
    left, right = match.operand(match.last, 0), match.operand(match.last, 1)
    batch = list(zip_longest(left.shape[-3::-1], right.shape[-3::-1], fillvalue=1))
    require(min(len(left.shape), len(right.shape)) >= 3)
    require(match.dtype(left) == match.dtype(right) == match.dtype(match.result))
    # An operand with one matrix in all is expanded without a copy.
    require(any(any(pair[side] < max(pair) for pair in batch) and any(p[side] > 1 for p in batch) for side in (0, 1)))
    return Replacement(call("einsum.default", match.result.shape, equation="...ij,...jk->...ik", tensors=(left, right)))


PATTERN = Pattern(
    "einsum_for_broadcast",
    Text("call ", Code("torch.einsum"), ", which does not duplicate an operand that is broadcast"),
    before="x @ w",
    after='torch.einsum("...ij,...jk->...ik", x, w)',
    ends_in=aten.names("matmul"),
    replace=_as_einsum,
    caveat=SUMS_DIFFER,
)
