"""A delegate's rewrite makes a new tensor in place of each write, so it must know which writes something else sees."""

import pytest
import torch
from helpers.portable import Calling

import layoutlab as ll
from layoutlab.writers.aten.obstacles import obstacle


def read_later(write):
    def forward(x):
        y = x.exp()
        write(y)
        return y + 1

    return forward


@pytest.mark.parametrize(
    ("forward", "is_seen"),
    [
        (lambda x: x.exp().add_(1), False),
        (lambda x: x.add_(1), True),
        (read_later(lambda y: y[0].add_(1)), True),
        (read_later(lambda y: y.t().add_(1)), True),
        (read_later(lambda y: y.detach().add_(1)), True),
        (read_later(lambda y: y.contiguous().add_(1)), True),
    ],
)
def test_a_write_that_something_else_reads_is_an_obstacle(forward, is_seen):
    cause = obstacle(ll.load(Calling(forward), args=(torch.rand(3, 4),))._typed)
    assert cause == ("'add_' (aten.add_.Tensor) writes to memory that something else reads" if is_seen else None)
