"""A copy that only sets the strides of a model's result. The caller may rely on them, so this is advice."""

from layoutlab.fixes.fix import Pattern
from layoutlab.fixes.matching import Match, argument, require
from layoutlab.graph import aten
from layoutlab.graph.aten.record import Effect


def _only_sets_strides(match: Match) -> None:
    """Without the copy, the result must still share its memory with no input, weight or other result."""
    graph, node, result = match.graph, match.last, match.result.tensor
    require(result in graph.returned and not graph.readers[result])
    require(aten.kernel_name(node) == "contiguous" or argument(node, "memory_format") not in (None, "preserve_format"))
    source = match.operand(node)
    while True:
        maker = match.maker(source)
        require(maker and source.tensor not in graph.returned and len(graph.readers[source.tensor]) == 1)
        assert maker is not None
        if aten.effect_of(match.kernel(source)) is Effect.COMPUTE and not (
            maker.invocation and maker.invocation.in_place
        ):
            return
        source = match.operand(maker)


PATTERN = Pattern(
    "result_as_it_lies",
    "delete the call that only sets the strides of the model's result",
    before="x.relu().mT.contiguous()",
    after="x.relu().mT",
    ends_in=aten.names("contiguous clone"),
    replace=_only_sets_strides,
    caveat="The result's strides change, so a view that the caller takes may raise.",
)
