"""The rules of elementwise ops, reductions, products, indexing and sources."""

from layoutlab.graph import aten_names as aten
from layoutlab.graph.aten_names import rows
from layoutlab.graph.call import Operand, Rule
from layoutlab.graph.rules import indexing, pieces, products, sequences, sources
from layoutlab.graph.rules.elementwise import Elementwise, triangle
from layoutlab.graph.rules.reductions import AlongTrailing, Reduce, TopK
from layoutlab.readers.torch.spec import ABSENT, CallSpec, Row, along, stated


def _reduction(call: CallSpec) -> Rule:
    if call.get("other") is not None:  # `max` of two tensors
        return Elementwise()
    axes = call.integers("dim") if call.rank() else ()
    if not axes and call.rank() and call.invocation.kernel in ("kthvalue", "mode"):
        axes = (-1,)
    reduces_nothing = call.invocation.overload == "dims" and call.get("dim") == ()
    return Reduce(axes, bool(call.get("keepdim")), reduces_nothing, result_count=len(call.results))


def _along_one(family: str) -> Row:
    """Along `dim`, with any number of results."""
    return lambda call: pieces.Resized(family, call.integer("dim", -1)) if call.rank() else _elementwise(call)


def _elementwise(call: CallSpec) -> Rule | None:
    return Elementwise(None, (None,) * len(call.results)) if call.operands else None


def _on_first(call: CallSpec) -> Rule:
    """The other operands are parameters, such as scales."""
    return Elementwise(None, (None,) * len(call.results), data=(0,))


def _layer_norm(call: CallSpec) -> Rule:
    return AlongTrailing("norm.layer", -len(call.numbers("normalized_shape")))


def _range(call: CallSpec) -> Rule:
    return sources.Steps(
        [(call.numbers(name) or [default])[0] for name, default in (("start", 0), ("end", None), ("step", 1))]
    )


def _index(call: CallSpec) -> Rule:
    return indexing.Index(tuple(each.index if isinstance(each, Operand) else None for each in call.get("indices")))


ROWS: dict[str, Row] = {
    **rows(aten.ELEMENTWISE | aten.DROPOUTS | aten.names("native_dropout frexp"), _elementwise),
    "where": lambda call: Elementwise() if call.get("self") is not None else None,
    **rows("masked_fill copy fill zero log_sigmoid _prelu_kernel _weight_norm", lambda call: Elementwise()),
    **rows(aten.QUANTISERS | aten.FAKE_QUANTISERS | {"prelu"}, _on_first),
    **rows(aten.RANDOM_FILLS, lambda call: Elementwise(data=(0,), is_random=True)),
    **rows("tril triu", lambda call: triangle),
    # Along axes
    **rows(aten.REDUCTIONS, _reduction),
    **rows(aten.SOFTMAXES, along("softmax")),
    **rows("cumsum cumprod logcumsumexp", along("scan")),
    "topk": lambda call: TopK(call.numbers("k"), call.integer("dim", -1)) if call.rank() else _elementwise(call),
    **rows("sort argsort", _along_one("sort")),
    **rows("cummax cummin", _along_one("scan")),
    **rows("layer_norm native_layer_norm rms_norm", _layer_norm),
    # Products
    **rows("matmul bmm dot mv", lambda call: products.MatMul()),
    "linear": lambda call: products.MatMul(transpose_right=True, bias=call.slot("bias")),
    "mm": lambda call: products.Gemm(bias=ABSENT),
    "addmm": lambda call: products.Gemm(left=1, right=2, bias=0),
    "baddbmm": lambda call: products.MatMul(1, 2, bias=0),
    "einsum": lambda call: products.Einsum(call.get("equation")),
    "addmv": lambda call: products.MatMul(1, 2, bias=0),
    "outer": lambda call: products.Einsum("i,j->ij"),
    **rows(
        "scaled_dot_product_attention _scaled_dot_product_flash_attention_for_cpu",
        lambda call: sequences.dot_product_attention,
    ),
    # Indexing
    "embedding": lambda call: indexing.Gather(0),
    "index_select": lambda call: (
        indexing.Gather(call.integer("dim")) if call.rank() and call.rank(1) else stated("gather")(call)
    ),
    "gather": lambda call: (
        indexing.GatherElements(call.integer("dim")) if call.rank() == call.rank(1) > 0 else stated("gather")(call)
    ),
    **rows("index _unsafe_index", _index),
    "masked_scatter": lambda call: Elementwise(data=(0, 1)),
    **rows(aten.SCATTERS | aten.OVERWRITES, lambda call: indexing.overwritten),
    **rows(
        "as_strided diagonal unfold im2col col2im nonzero one_hot",
        stated("gather.nd"),
    ),
    **rows("embedding_bag _embedding_bag _embedding_bag_forward_only", stated("gather.nd")),
    **rows("cdist _cdist_forward pdist _pdist_forward", stated("gather.nd")),
    **rows(aten.FOURIER, stated("fourier")),
    **rows(aten.RECURRENT | aten.RECURRENT_CELLS, stated("recurrent")),
    # Sources
    "randperm": lambda call: sources.Fill(call.numbers("n"), None, is_random=True),
    **rows(
        aten.FACTORIES,
        lambda call: sources.Fill(call.numbers("size"), None, is_random="rand" in call.invocation.kernel),
    ),
    **rows(
        aten.LIKES, lambda call: Elementwise(is_random=True) if "rand" in call.invocation.kernel else sources.fill_like
    ),
    "arange": _range,
    **rows("linspace logspace", lambda call: sources.Fill(call.numbers("steps"), None)),
    "eye": lambda call: sources.Fill([*call.numbers("n"), *call.numbers("m", "n")], None),
}
