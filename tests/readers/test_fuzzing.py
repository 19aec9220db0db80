"""Damaged input gives a plan or a clear error. For a long run: FUZZ_SEEDS=20000 pytest tests/readers/test_fuzzing.py"""

import json
import os
import random

import pytest
from helpers.fuzzing import KINDS, use_damaged
from helpers.models import model

import layoutlab as ll

SEEDS = int(os.environ.get("FUZZ_SEEDS", "50"))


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


def test_a_damaged_onnx_file_that_loads_is_solved_to_the_optimum(tmp_path):
    rng, path, loaded = random.Random(0), tmp_path / "m.onnx", 0
    original = model(
        """g (float[n,4,h,6] x) => (float y) <int64[3] s = {0,-1,2}, int64[1] one = {1}> {
        c = Conv<strides=[2,1], pads=[1,1,1,1]>(x, k)  t = Transpose<perm=[0,2,3,1]>(c)  r = Reshape(t, s)
        a, b = Split<axis=2, num_outputs=2>(r)  j = Concat<axis=1>(a, b)  y = ReduceMean(j, one) }""",
        k=(2, 4, 1, 1),
    ).SerializeToString()
    for _ in range(600):
        damaged = bytearray(original)
        damaged[rng.randrange(len(damaged))] = rng.choice([0, 1, 2, 3, 7, 255, rng.randrange(256)])
        path.write_bytes(damaged)
        try:
            plan = ll.assign(ll.load(path), "nhwc").to_dict()
        except ll.LayoutLabError:
            continue
        assert plan["optimal"]
        loaded += 1
    assert 100 < loaded < 500
