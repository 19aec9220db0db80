"""The rules of elementwise ops, reductions, products, indexing and sources."""

from layoutlab.graph.aten.spec import CallSpec, RuleMaker, stated
from layoutlab.graph.call import Operand, Rule
from layoutlab.graph.rules import indexing, pieces, sources
from layoutlab.graph.rules.elementwise import Elementwise
from layoutlab.graph.rules.reductions import AlongTrailing, Reduce, TopK


def reduction(call: CallSpec) -> Rule:
    if call.get("other") is not None:  # `max` of two tensors
        return Elementwise()
    axes = call.integers("dim") if call.rank() else ()
    if not axes and call.rank() and call.invocation.kernel in ("kthvalue", "mode"):
        axes = (-1,)
    reduces_nothing = call.invocation.overload == "dims" and call.get("dim") == ()
    return Reduce(axes, bool(call.get("keepdim")), reduces_nothing, result_count=len(call.results))


def along_one(family: str) -> RuleMaker:
    """The rule of an op that works along `dim`, and has any number of results."""
    return lambda call: pieces.Resized(family, call.integer("dim", -1)) if call.rank() else elementwise(call)


def elementwise(call: CallSpec) -> Rule | None:
    return Elementwise(None, (None,) * len(call.results)) if call.operands else None


def on_first(call: CallSpec) -> Rule:
    """The rule of an op on its first operand's elements. The others are parameters, such as scales."""
    return Elementwise(None, (None,) * len(call.results), data=(0,))


def layer_norm(call: CallSpec) -> Rule:
    return AlongTrailing("norm.layer", -len(call.numbers("normalized_shape")))


def arange(call: CallSpec) -> Rule:
    return sources.Steps(
        [(call.numbers(name) or [default])[0] for name, default in (("start", 0), ("end", None), ("step", 1))]
    )


def index(call: CallSpec) -> Rule:
    return indexing.Index(tuple(each.index if isinstance(each, Operand) else None for each in call.get("indices")))


def where(call: CallSpec) -> Rule | None:
    """The rule of `where` with values to choose from. With a condition alone it lists indices, and has none."""
    return Elementwise() if call.get("self") is not None else None


def top_k(call: CallSpec) -> Rule | None:
    return TopK(call.numbers("k"), call.integer("dim", -1)) if call.rank() else elementwise(call)


def index_select(call: CallSpec) -> Rule:
    return indexing.Gather(call.integer("dim")) if call.rank() and call.rank(1) else stated("gather")(call)


def gather(call: CallSpec) -> Rule:
    return indexing.GatherElements(call.integer("dim")) if call.rank() == call.rank(1) > 0 else stated("gather")(call)


def factory(call: CallSpec) -> Rule:
    return sources.Fill(call.numbers("size"), None, is_random="rand" in call.invocation.kernel)


def factory_like(call: CallSpec) -> Rule:
    return Elementwise(is_random=True) if "rand" in call.invocation.kernel else sources.fill_like
