"""Loading takes work in proportion to the model. Work is counted in Python calls, which no clock can disturb."""

import sys

import pytest
from helpers.growing import GROWING, nested_loops
from helpers.models import evaluated

import layoutlab as ll
from layoutlab.graph.infer import inference
from layoutlab.tensor import sizes


def calls_to_load(proto):
    for cached in vars(sizes).values():
        getattr(cached, "cache_clear", lambda: None)()
    count = 0

    def counting(frame, event, argument):
        nonlocal count
        count += 1

    earlier = sys.gettrace()
    sys.settrace(counting)
    try:
        ll.load(proto)
    finally:
        sys.settrace(earlier)
    return count


@pytest.mark.parametrize("family", GROWING)
def test_three_times_the_model_is_about_three_times_the_work(family, monkeypatch):
    monkeypatch.setattr(inference, "_LONGEST_FORMULA", 60)  # so that small models reach the limit too
    small, large = (calls_to_load(GROWING[family](size)) for size in (16, 48))
    assert large < 5 * small


def test_each_loop_around_a_body_adds_passes_and_does_not_multiply_them():
    assert calls_to_load(nested_loops(16)) < 4.5 * calls_to_load(nested_loops(8))


def test_a_long_broadcast_still_has_its_bytes_and_its_checks():
    plan = ll.assign(ll.load(GROWING["adds"](30), dims={"a29_0": 7})).to_dict()
    assert plan["tensors"]["t30"]["bytes"] == 7 * 128 * 4
    assert all(evaluated(check["condition"], plan["sizes"]) for check in plan["checks"])
    assert len({check["at"] for check in plan["checks"]}) == 30


def test_a_wide_broadcast_is_as_long_as_its_longest_operand():
    graph = ll.load(GROWING["wide_sum"](20), dims={f"a{index}_1": 1 for index in range(19)})
    assert ll.assign(graph).tensors["shape"]["y"][1] == "a19_1"
    assert ll.assign(ll.load(GROWING["wide_sum"](20))).tensors["bytes"]["y"] == 128 * 4


def test_nested_loops_keep_the_size_that_none_of_them_changes():
    plan = ll.assign(ll.load(nested_loops(24)))
    assert plan.tensors["shape"]["r0"] == ("s1_0", 3)
