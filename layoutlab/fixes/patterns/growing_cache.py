"""A cache that grows by `cat`, which writes all of it again for each token. The caller holds it, so this is advice."""

from layoutlab.fixes.fix import Pattern
from layoutlab.fixes.matching import Match, require
from layoutlab.graph import aten
from layoutlab.support.spans import Code, Text

_LEAST_RATIO = 4  # of the cache's length to what is appended


def _is_appended_to(match: Match) -> None:
    graph = match.graph
    require(len(match.last.operands) == 2 and match.result.tensor in graph.returned)
    cache, new = match.operand(match.last, 0), match.operand(match.last, 1)
    require(cache.tensor in graph.inputs and len(cache.shape) == len(new.shape) > 2)
    require(any(old >= _LEAST_RATIO * added for old, added in zip(cache.shape, new.shape, strict=True)))


PATTERN = Pattern(
    "allocated_cache",
    "allocate the whole cache once, and write each new part into it",
    before="torch.cat([cache[:, :, :length], k], 2)",
    after="cache[:, :, : length + k.shape[2]].index_copy_(2, torch.arange(k.shape[2]) + length, k)",
    ends_in=aten.CATS,
    replace=_is_appended_to,
    caveat="The caller has to hold the cache and its length.",
    in_transformers=Text("give ", Code("generate"), " the argument ", Code('cache_implementation="static"')),
)
