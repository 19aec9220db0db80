"""Keys and values that are repeated for grouped attention."""

from dataclasses import replace
from functools import partial

from layoutlab.fixes.expressions import call, flatten, unflatten
from layoutlab.fixes.fix import SUMS_DIFFER, Pattern, Replacement
from layoutlab.fixes.matching import Match, argument, require
from layoutlab.fixes.repeats import before_repeat
from layoutlab.graph import aten
from layoutlab.support.spans import Code, Text

USE_SDPA = Text("load the model with ", Code('attn_implementation="sdpa"'))


def _shared(match: Match, *, is_tiled: bool) -> Replacement:
    """`enable_gqa` takes the heads as 0 0 1 1. For 0 1 0 1 the query's are reordered, and a mask's cannot be."""
    node = match.last
    query, key, value = (match.operand(node, slot) for slot in range(3))
    require(len(query.shape) == 4 and not argument(node, "dropout_p"))
    require(match.sizes(query)[:2] == match.sizes(key)[:2] == match.sizes(value)[:2])
    keys, values, mask = before_repeat(match, key), before_repeat(match, value), match.optional(node, "attn_mask")
    require(
        keys.is_tiled == is_tiled and keys[1:] == values[1:] and isinstance(argument(node, "scale", 1), int | float)
    )
    require(not keys.is_tiled or mask is None or match.sizes(mask)[-3:-2] in ((), (1,)))
    result = call(
        "scaled_dot_product_attention.default",
        match.result.shape,
        query=keys.as_interleaved(query),
        key=keys.source,
        value=values.source,
        attn_mask=mask,
        is_causal=argument(node, "is_causal") or None,
        scale=argument(node, "scale"),
        enable_gqa=True,
    )
    return Replacement(
        flatten(keys.ungrouped(unflatten(result, 1, (-1, keys.times))), 1, 2) if keys.is_tiled else result
    )


def _folded(match: Match) -> Replacement:
    """All the heads of a group multiply by one matrix, so their rows can be stacked."""
    left, right = match.operand(match.last, 0), match.operand(match.last, 1)
    require(len(left.shape) == 4 and match.sizes(left)[:2] == match.sizes(right)[:2])
    shared = before_repeat(match, right)
    rows = flatten(shared.grouped(left), 2, 3)
    product = call("matmul.default", (*rows.shape[:3], right.shape[-1]), self=rows, other=shared.source)
    return Replacement(flatten(shared.ungrouped(unflatten(product, 2, (shared.times, -1))), 1, 2))


SHARED = Pattern(
    "shared_heads",
    Text("pass the keys and values unrepeated, with ", Code("enable_gqa=True")),
    before="F.scaled_dot_product_attention(q, k.repeat_interleave(4, 1), v.repeat_interleave(4, 1))",
    after="F.scaled_dot_product_attention(q, k, v, enable_gqa=True)",
    ends_in=aten.names("scaled_dot_product_attention"),
    replace=partial(_shared, is_tiled=False),
    caveat=SUMS_DIFFER,
    in_transformers="batch prompts of one length, since it repeats keys and values when there is a mask",
)
SHARED_AND_TILED = replace(
    SHARED,
    name="shared_tiled_heads",
    remedy=Text("regroup the query's heads by the key that they share, and then ", SHARED.remedy),
    before="F.scaled_dot_product_attention(q, k.repeat(1, 4, 1, 1), v.repeat(1, 4, 1, 1))",
    after="F.scaled_dot_product_attention(q.unflatten(1, (4, -1)).transpose(1, 2).flatten(1, 2), k, v, enable_gqa=True)"
    ".unflatten(1, (-1, 4)).transpose(1, 2).flatten(1, 2)",
    replace=partial(_shared, is_tiled=True),
)
FOLDED = Pattern(
    "folded_heads",
    "fold each group of heads into the query's rows, in place of repeating the keys and values",
    before="q @ k.repeat_interleave(4, 1).mT",
    after="(q.unflatten(1, (-1, 4)).flatten(2, 3) @ k.mT).unflatten(2, (4, -1)).flatten(1, 2)",
    ends_in=aten.names("matmul"),
    replace=_folded,
    caveat=SUMS_DIFFER,
    in_transformers=USE_SDPA,
)
