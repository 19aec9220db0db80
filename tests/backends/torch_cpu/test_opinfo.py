"""A seeded part of the sweep over PyTorch's OpInfo samples. `benchmarks/opinfo_sweep.py` runs all of it."""

from random import Random

import pytest
from helpers.opinfo import entries, real_calls
from helpers.real_calls import verdict

ENTRIES = {entry.full_name: entry for entry in entries()}
WITH_COPIES_OF_THEIR_OWN = """argmax cdist index_select kthvalue median mv repeat_interleave slice_scatter tril
    nn.functional.binary_cross_entropy_with_logits nn.functional.conv2d nn.functional.embedding_bag
    nn.functional.grid_sample nn.functional.group_norm nn.functional.one_hot
    nn.functional.scaled_dot_product_attention""".split()


def verdicts(names):
    return [(*verdict(real), str(real)) for name in names for real in real_calls(ENTRIES[name], per_op=3)]


@pytest.mark.parametrize("name", WITH_COPIES_OF_THEIR_OWN)
def test_a_kernel_that_copies_is_right_or_flagged(name):
    found = verdicts([name])
    assert [call for call in found if call[0] == "wrong"] == []
    assert any(call[0] == "right" for call in found)


@pytest.mark.sweep
def test_nothing_in_a_random_part_is_wrong_without_a_flag():
    found = verdicts(Random(0).sample(sorted(ENTRIES), 40))
    assert [call for call in found if call[0] == "wrong"] == []
    assert sum(call[0] == "right" for call in found) > len(found) * 0.7
