"""Attention as ONNX Runtime's fused kernels take it: heads folded into the features, and caches beside them."""

from dataclasses import dataclass

from layoutlab.graph.call import FIRST, Call, DType, InvalidNodeError, Operand
from layoutlab.graph.rules.fused import with_own_labels
from layoutlab.graph.signature import Labels, Output, Signature, labels
from layoutlab.tensor.sizes import Size

_FEATURES = {"features": ("in", "out", "d", "e")}
_KEYS, _VALUES, _SCORES = ("b", "g", "all", "d"), ("b", "g", "all", "e"), ("b", "h", "q", "all")


def _check_heads(*counts: int) -> None:
    if min(counts) < 1:
        raise InvalidNodeError(f"it cannot have {min(counts)} heads")


def _signature(call: Call, known: dict[int, Labels], results: list[Output]) -> Signature:
    """Build an attention op's signature.

    Only the batch is the same axis in all of them: the other sizes are stated for each result.
    """
    operands = with_own_labels(call, [known.get(index) for index in range(len(call.names))])
    unrelated = {label for axes in known.values() for label in axes} - {"b"}
    return Signature("attention", operands, results, _FEATURES, unrelated=unrelated)


@dataclass(frozen=True)
class ProjectingAttention:
    """Self-attention that makes its own query, key and value, with the weight at operand 1.

    The cache at operand `past` stacks keys on values. `widths` are those of the three, where they differ.
    """

    heads: int
    widths: tuple[int, ...] = ()
    past: int | None = None
    shares_cache: bool = False
    dtype: DType = FIRST

    def __call__(self, call: Call) -> Signature:
        _check_heads(self.heads)
        tokens = ("b", "q") if call.rank(0, least=2) > 2 else ("q",)
        shape, weight = call.shape(0, len(tokens) + 1), call.shape(1, 2)
        call.same(shape[-1], weight[0], "its input's features and its weight's")
        width = self.widths[-1] if self.widths else weight[1] // 3
        sizes: dict[str, Size | None] = {"out": width, "pair": 2, "g": self.heads, "d": width // self.heads}
        known, sizes["all"] = {0: (*tokens, "in")}, shape[-2]
        if self.past is not None and call.has(self.past):
            known[self.past], cached = ("pair", *_KEYS), call.shape(self.past, 5)[3]
            sizes["all"] = cached if self.shares_cache else cached + shape[-2]
        dtype = call.dtype(self.dtype)
        results = [Output((*tokens, "out"), dtype, sizes), Output(("pair", *_KEYS), dtype, sizes)]
        return _signature(call, known, results[: len(tokens)])


@dataclass(frozen=True)
class MultiHeadAttention:
    """The rule of ONNX Runtime's multi-head attention.

    Operands: query, key, value, and from `past` on the two caches. Results: output, the two caches, scores.

    A query alone holds all three, and a key without a value holds both. A key with four axes is a finished cache.
    """

    heads: int
    past: int
    shares_cache: bool

    def __call__(self, call: Call) -> Signature:
        _check_heads(self.heads)
        rank = call.rank(0, least=3)
        query, known = call.shape(0), {0: ("b", "q", *labels(rank - 3, "packed"), "in")}
        length, key_size = query[1], query[-1] if rank > 3 else query[2] // self.heads
        if not call.has(1):
            value_size = key_size = key_size if rank > 3 else key_size // 3
        elif call.rank(1, least=3) == 3:
            known |= {1: ("b", "s", "in"), 2: ("b", "s", "out")}
            length, value_size = call.shape(1)[1], call.shape(2, 3)[2] // self.heads
        elif call.has(2):
            known |= {1: _KEYS, 2: _VALUES}
            length, value_size = call.shape(1, 4)[2], call.shape(2, 4)[3]
        else:
            known[1] = ("b", "s", "g", "pair", "d")
            length, value_size = call.shape(1, 5)[1], key_size
        attended: Size | None = length
        if call.has(self.past):
            known |= {self.past: _KEYS, self.past + 1: _VALUES}
            cached = call.shape(self.past, 4)[2]
            length, attended = (cached, None) if self.shares_cache else (cached + length, cached + length)
        sizes = {"out": value_size * self.heads, "g": self.heads, "all": length, "d": key_size, "e": value_size}
        results = [Output(axes, call.dtype(), sizes) for axes in (("b", "q", "out"), _KEYS, _VALUES)]
        return _signature(call, known, [*results, Output(_SCORES, call.dtype(), {"h": self.heads, "all": attended})])


@dataclass(frozen=True)
class GroupedQueryAttention:
    """The rule of grouped-query attention.

    Operands: query, key, value, the two caches, and at `total` how many tokens there are in all.

    A query without a key holds all three. A cache grows only where it is too short, and never if it `slides`.
    """

    heads: int
    key_heads: int
    total: int
    slides: bool = False

    def __call__(self, call: Call) -> Signature:
        _check_heads(self.heads, self.key_heads)
        head_size = call.shape(0, 3)[2] // (self.heads if call.has(1) else self.heads + 2 * self.key_heads)
        known: dict[int, Labels] = {0: ("b", "q", "in"), 1: ("b", "s", "d"), 2: ("b", "s", "e"), 3: _KEYS, 4: _VALUES}
        total = call.size(Operand(self.total))
        cache: dict[str, Size | None] = {"g": self.key_heads, "all": total, "d": head_size, "e": head_size}
        if call.has(3):
            keys, values = call.shape(3, 4), call.shape(4, 4)
            grown = None if total is None else call.known.maximum(keys[2], total)
            cache |= {"all": keys[2] if self.slides else grown, "d": keys[3], "e": values[3]}
        cache_dtype = call.dtype(Operand(3) if call.has(3) else FIRST)
        results = [
            Output(("b", "q", "out"), call.dtype(), {"out": head_size * self.heads}),
            Output(_KEYS, cache_dtype, cache),
            Output(_VALUES, cache_dtype, cache),
            Output(_SCORES, call.dtype(), {"h": self.heads, "all": total}),
        ]
        return _signature(call, known, results)


@dataclass(frozen=True)
class LinearAttention:
    """The rule of linear attention.

    Operands: query, key, value, and a state for each head. Results: output, last state, the state at each token.
    """

    heads: int
    value_heads: int
    output_heads: int

    def __call__(self, call: Call) -> Signature:
        _check_heads(self.heads, self.value_heads)
        value_size = call.shape(2, 3)[2] // self.value_heads
        sizes = {"g": self.value_heads, "k": call.shape(0, 3)[2] // self.heads, "e": value_size}
        sizes["out"] = value_size * self.output_heads
        state = ("b", "g", "k", "e")
        results = [
            Output(("b", "q", "out"), call.dtype(), sizes),
            Output(state, call.dtype(Operand(3) if call.has(3) else FIRST), sizes),
            Output(("b", "q", *state[1:]), call.dtype(Operand(3) if call.has(3) else FIRST), sizes),
        ]
        return _signature(call, {0: ("b", "q", "in"), 1: ("b", "q", "d"), 2: ("b", "q", "e"), 3: state}, results)


def unpadded_attention(call: Call) -> Signature:
    """Attention over the tokens of a whole batch in one run. Operands: query, key, value; or all three in the first."""
    query = call.shape(0, 2 if call.has(2) else 4)
    width = call.shape(2, 2)[1] if call.has(2) else query[1] * query[3]
    known = {0: ("q", *labels(len(query) - 2, "packed"), "in")}
    return _signature(call, known, [Output(("q", "out"), call.dtype(), {"out": width})])


def position_bias(call: Call) -> Signature:
    """A bias for each head and pair of positions. Operands: a table of buckets by heads, and the two lengths."""
    sizes = {"one": 1, "q": call.size(Operand(1)), "s": call.size(Operand(2))}
    return _signature(call, {0: ("bucket", "h")}, [Output(("one", "h", "q", "s"), call.dtype(), sizes)])
