"""Damaged input gives a plan or a clear error. For a long run: FUZZ_SEEDS=20000 pytest tests/robust/test_fuzzing.py"""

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
