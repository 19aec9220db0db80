"""The ops that make a tensor from sizes, or fill one at random."""

from dataclasses import replace
from functools import partial

from layoutlab.graph.aten.record import (
    AtenOp,
    Family,
    Lowered,
    Portable,
    Takes,
)
from layoutlab.graph.aten.rules import arithmetic
from layoutlab.graph.rules.elementwise import Elementwise
from layoutlab.graph.rules.sources import Fill

_SOURCE = Portable(Takes.ANYTHING, Lowered.SOURCE)

_random_fill = partial(AtenOp, rule=lambda call: Elementwise(data=(0,), is_random=True))
_sequence = partial(AtenOp, eager="pointwise.contiguous_results")

RECORDS = (
    AtenOp(
        """empty zeros ones full rand randn randint new_empty new_zeros new_ones new_full scalar_tensor empty_strided
        new_empty_strided empty_permuted""",
        arithmetic.factory,
        "pointwise.fresh",
        portable=_SOURCE,
    ),
    AtenOp("_empty_dim_order", arithmetic.factory, "pointwise.fresh", portable=replace(_SOURCE, states_order=True)),
    AtenOp(
        "empty_like zeros_like ones_like full_like rand_like randn_like randint_like",
        arithmetic.factory_like,
        "pointwise.fresh",
        family=Family.FACTORY_LIKE,
        portable=Portable(Takes.CONTIGUOUS, Lowered.SOURCE),
    ),
    _random_fill("uniform exponential", eager="pointwise.like_first"),
    _random_fill("bernoulli", eager="pointwise.contiguous_results"),
    _sequence("arange", arithmetic.arange),
    _sequence("linspace logspace", lambda call: Fill(call.numbers("steps"), None)),
    _sequence("eye", lambda call: Fill([*call.numbers("n"), *call.numbers("m", "n")], None)),
    _sequence("randperm", lambda call: Fill(call.numbers("n"), None, is_random=True)),
)
