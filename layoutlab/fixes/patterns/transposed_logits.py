"""`cross_entropy` of logits whose classes are moved from the last axis to the second."""

from layoutlab.fixes.expressions import call, flatten
from layoutlab.fixes.fix import SUMS_DIFFER, Pattern, Replacement
from layoutlab.fixes.matching import Match, argument, require
from layoutlab.graph import aten

_NO_REDUCTION = 0


def _flattened(match: Match) -> Replacement:
    node = match.last
    logits, order = match.before_permutation(match.operand(node, 0))
    labels, rank = match.operand(node, 1), len(order)
    require(rank > 2 and order == (0, rank - 1, *range(1, rank - 1)))
    require(match.sizes(labels) == match.sizes(logits)[:-1])  # classes, and not probabilities
    options = {name: argument(node, name) for name in ("reduction", "ignore_index", "label_smoothing")}
    require(all(each is None or isinstance(each, int | float) for each in options.values()))
    rows, is_kept = flatten(logits, 0, rank - 2), options["reduction"] == _NO_REDUCTION
    operands = {"self": rows, "target": flatten(labels, 0, rank - 2), "weight": match.optional(node, "weight")}
    loss = call("cross_entropy_loss.default", rows.shape[:1] if is_kept else (), **operands, **options)
    return Replacement(call("view_as.default", labels.shape, self=loss, other=labels) if is_kept else loss)


PATTERN = Pattern(
    "flat_logits",
    "flatten the logits and the labels, in place of transposing the logits",
    before="F.cross_entropy(x.transpose(1, 2), labels)",
    after="F.cross_entropy(x.flatten(0, 1), labels.flatten())",
    ends_in=aten.names("cross_entropy_loss"),
    replace=_flattened,
    caveat=SUMS_DIFFER,
)
