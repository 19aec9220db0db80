"""Attention that is written out with `matmul` and `softmax`."""

from dataclasses import replace
from math import inf

from layoutlab.fixes.expressions import Read, Value, call, permute, unsqueeze
from layoutlab.fixes.fix import SUMS_DIFFER, Pattern, Replacement
from layoutlab.fixes.matching import Match, NoMatchError, argument, require
from layoutlab.fixes.patterns.repeated_heads import USE_SDPA
from layoutlab.fixes.repeats import before_repeat
from layoutlab.graph import aten
from layoutlab.support.spans import Code, Text

_SWAP_LAST = (0, 1, 3, 2)


def _scores(match: Match) -> Read:
    """Take the softmax over the keys, which may run in float32, and give what it reads."""
    weights = match.before_cast(match.operand(match.last, 0))
    softmax = match.take(weights, "softmax")
    require(len(weights.shape) == 4 and argument(softmax, "dim") in (-1, 3))
    require(match.dtype(weights) in (match.dtype(match.result), "float32") and _is_no_narrower(match, weights))
    scores = match.before_copies(match.operand(softmax))
    require(match.dtype(scores) == match.dtype(match.result))
    return scores


def _is_no_narrower(match: Match, read: Read) -> bool:
    return match.dtype(match.result) != "float64" or match.dtype(read) == "float64"


def _product(match: Match, scores: Read) -> tuple[Read, Read, Read, float]:
    """Take the scaled product of the query and the keys. Gives the query, transposed keys, values and scale."""
    scale = 1.0
    while (kernel := match.kernel(scores)) in ("mul", "div"):
        node = match.take(scores)
        factor = argument(node, "other")
        require(isinstance(factor, int | float) and 0 < factor < inf and argument(node, "rounding_mode") is None)
        scale, scores = scale * factor if kernel == "mul" else scale / factor, match.operand(node)
    product = match.take(scores, "matmul")
    query, key, value = match.operand(product, 0), match.operand(product, 1), match.operand(match.last, 1)
    require(
        all(len(each.shape) == 4 and match.dtype(each) == match.dtype(match.result) for each in (query, key, value))
    )
    require(match.sizes(query)[:2] == match.sizes(key)[:2] == match.sizes(value)[:2])
    require(match.sizes(scores)[:3] == match.sizes(match.result)[:3] and match.sizes(key)[3] == match.sizes(value)[2])
    return query, key, value, scale


def _keys_and_values(match: Match, key: Read, value: Read) -> tuple[Value, Value, bool]:
    """Give the keys with their last transpose undone, the values, and whether their heads are shared."""
    is_transposed = match.permutation(match.maker(key)) == _SWAP_LAST
    key = match.operand(match.take(key)) if is_transposed else key
    taken, found = len(match.nodes), tuple[Value, Value, bool]((key, value, False))
    try:
        keys, values = before_repeat(match, key), before_repeat(match, value)
        require(keys[1:] == values[1:] and not keys.is_tiled)
        found = keys.source, values.source, True
    except NoMatchError:
        del match.nodes[taken:]
    return found[0] if is_transposed else permute(found[0], _SWAP_LAST), found[1], found[2]


def _fused(match: Match) -> Replacement:
    scores, mask = _scores(match), None
    if match.kernel(scores) == "masked_fill":
        fill = match.take(scores)
        hidden, scores = match.operand(fill, "mask"), match.operand(fill)
        require(argument(fill, "value") == -inf and len(hidden.shape) >= 2)
        mask = call("logical_not.default", hidden.shape, self=hidden)
        mask = unsqueeze(mask, 0) if len(mask.shape) == 3 else mask
    query, key, value, scale = _product(match, scores)
    keys, values, is_shared = _keys_and_values(match, key, value)
    op, operands = "scaled_dot_product_attention.default", {"query": query, "key": keys, "value": values}
    return Replacement(
        call(op, match.result.shape, **operands, attn_mask=mask, scale=scale, enable_gqa=is_shared or None)
    )


def _with_added_mask(match: Match) -> None:
    """Only advice: where a large finite number masks a whole row, the fused kernel's gradients are not softmax's."""
    add = match.take(_scores(match), "add")
    require(len(add.operands) == 2 and argument(add, "alpha", 1) == 1)
    scores = match.operand(add, 0)
    _product(match, scores if match.kernel(scores) in ("matmul", "mul", "div") else match.operand(add, 1))


FUSED = Pattern(
    "fused_attention",
    Text("call ", Code("F.scaled_dot_product_attention"), ", which reads transposed heads as they lie"),
    before="(q @ k.mT * 0.25).softmax(-1) @ v",
    after="F.scaled_dot_product_attention(q, k, v, scale=0.25)",
    ends_in=aten.names("matmul"),
    replace=_fused,
    caveat=f"{SUMS_DIFFER} A row that is masked whole gives zeros, where softmax gave NaN.",
    in_transformers=USE_SDPA,
)
WITH_ADDED_MASK = replace(
    FUSED,
    name="fused_attention_with_added_mask",
    before="(q @ k.mT * 0.25 + mask).softmax(-1) @ v",
    after="F.scaled_dot_product_attention(q, k, v, mask, scale=0.25)",
    replace=_with_added_mask,
    caveat="Its gradients are the same only if no row is masked whole, which the graph does not show.",
)
