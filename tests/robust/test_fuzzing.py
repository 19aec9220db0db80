"""Damaged input gives a plan or a clear error. For a long run: FUZZ_SEEDS=20000 pytest tests/robust/test_fuzzing.py"""

import json
import os

import pytest
from support.fuzzing import KINDS, use_damaged

import layoutlab as ll

SEEDS = int(os.environ.get("FUZZ_SEEDS", "80"))


@pytest.mark.parametrize("kind", KINDS)
def test_damage(kind, tmp_path):
    refused = 0
    for seed in range(SEEDS):
        try:
            use_damaged(kind, seed, tmp_path / "sample")
        except ll.LayoutLabError:
            refused += 1
        except Exception as error:
            error.add_note(f"with seed {seed}")
            raise
    assert 0 < refused < SEEDS


@pytest.mark.parametrize(
    ("kind", "seed", "message"), [("hlo", 7884, "parameter 1 already"), ("saved plan", 10964, "no `parameters`")]
)
def test_parameters_that_nothing_would_feed_are_refused(kind, seed, message, tmp_path):
    with pytest.raises(ll.LayoutLabError, match=message):
        use_damaged(kind, seed, tmp_path / "sample")


@pytest.mark.parametrize(("kind", "seed"), [("pt2", 3415), ("pte", 3672)], ids=["a view changes dtype", "a vast size"])
def test_the_bound_stays_below_the_cost(kind, seed, tmp_path):
    plan = json.loads(use_damaged(kind, seed, tmp_path / "sample")[1][1])
    assert 0.999 * plan["cost"] < plan["lower_bound"] <= plan["cost"]
