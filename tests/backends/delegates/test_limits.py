"""What the delegates refuse, and that their models answer for any op that they list."""

import coremltools
import pytest
import torch
from helpers.portable import Calling
from torch import nn
from torch.nn import functional

import layoutlab as ll
from layoutlab.backends.registry import BACKENDS
from layoutlab.writers.aten.candidates import after_rewriting

DELEGATES = [name for name, backend in BACKENDS.items() if backend.runs_as == "delegated"]


def converts(exported):
    try:
        coremltools.convert(exported.run_decompositions({}), skip_model_load=True)
    except ValueError as error:
        if "rank <= 5" not in str(error):
            raise
        return False
    return True


@pytest.mark.parametrize(
    ("function", "failing"),
    [
        (lambda x: x.view(2, 2, 4, 2, 4, 8).softmax(2).amax(4), ["view"]),
        (lambda x: x.view(2, 2, 4, 2, 4, 8).permute(0, 1, 3, 2, 4, 5).contiguous().view(8, 16, 8), []),
        (lambda x: x.view(2, 2, 4, 8, 8).softmax(2), []),
    ],
)
def test_core_ml_fails_on_six_axes_unless_they_are_only_regrouped(function, failing):
    exported = torch.export.export(Calling(function), (torch.rand(2, 8, 8, 8),))
    assert converts(exported) == (not failing)
    for strategy in ("current", "optimal"):
        problems = ll.assign(ll.load(exported), "coreml", strategy).to_dict()["problems"]
        assert [problem["at"] for problem in problems] == failing


@pytest.mark.parametrize(
    "forward",
    [
        lambda conv, x: conv(x).max(1)[0],
        lambda conv, x: functional.grid_sample(x, conv(x).permute(0, 2, 3, 1), align_corners=False),
        lambda conv, x: conv(x[0]),
    ],
)
def test_a_kernel_for_images_may_have_a_tensor_that_is_none(forward):
    graph = ll.load(Calling(forward, nn.Conv2d(3, 2, 3)), (torch.rand(2, 3, 8, 8),))
    for target in DELEGATES:
        today, best = (ll.assign(graph, target, strategy)._result for strategy in ("current", "optimal"))
        assert best.cost <= after_rewriting(today.graph, today.target).cost <= today.cost, target
