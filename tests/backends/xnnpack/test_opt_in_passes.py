"""The model of ExecuTorch's opt-in passes, beside the real lowering with them."""

import pytest
import torch
from helpers.portable import Calling
from torch import nn
from torch.nn import functional

import layoutlab as ll
from layoutlab.backends.delegates.options import LoweringOptions
from layoutlab.backends.registry import solve
from layoutlab.backends.xnnpack.passes import FOR_EXPANDS, FOR_PERMUTES
from layoutlab.runtimes.executorch.lowerings.xnnpack import lower


def on_nhwc(conv, x):
    return conv(x.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)


def residual(a, b, x):
    y = on_nhwc(a, x)
    return on_nhwc(b, (y + on_nhwc(b, y.relu())).sigmoid())


def shared_with_an_output(a, b, x):
    y = on_nhwc(a, x).relu()
    return y, on_nhwc(b, y)


def products(a, b, x):
    return functional.scaled_dot_product_attention(x @ x.mT, x.relu(), x.abs())


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("forward", "passes", "saved"),
    [
        (lambda a, b, x: on_nhwc(b, on_nhwc(a, x).relu()).relu(), FOR_PERMUTES, 2),
        (lambda a, b, x: on_nhwc(b, on_nhwc(a, x)).mT, FOR_PERMUTES[:1], 3),
        (residual, FOR_PERMUTES, 4),
        (shared_with_an_output, FOR_PERMUTES, 0),
        (products, FOR_EXPANDS, 6),
    ],
)
def test_the_copies_are_those_of_the_real_lowering(forward, passes, saved):
    exported = torch.export.export(Calling(forward, nn.Conv2d(6, 6, 1), nn.Conv2d(6, 6, 1)), (torch.rand(2, 5, 6, 6),))
    stock = ll.assign(ll.load(exported), "xnnpack", "current")._result
    result = solve(stock.graph, stock.request.with_options(LoweringOptions(passes=passes)))
    assert sorted(copy.bytes for copy in result.all_copies) == sorted(c.bytes for c in lower(exported, passes).copies)
    assert len(stock.all_copies) - len(result.all_copies) == saved
