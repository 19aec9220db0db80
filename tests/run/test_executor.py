"""A plan changes no result, and the executor copies exactly what the plan says."""

from random import Random

import numpy as np
import pytest
from helpers.built import RandomGraph

import layoutlab as ll

TARGETS = ("nhwc", "nhwc", "onnx", "onednn", "tosa", "xla-tpu")


def random_pins(random, graph):
    tensors = ll.assign(graph).tensors
    names = [name for name, row in tensors.iterrows() if row["shape"] and len(row["shape"]) > 1 and not row["constant"]]
    chosen = random.sample(names, min(random.randrange(4), len(names)))
    return {name: random.sample(range(rank), rank) for name in chosen for rank in [len(tensors.loc[name, "shape"])]}


@pytest.mark.parametrize("seed", range(120))
def test_any_plan_gives_numpys_results_and_copies_its_own_bytes(seed):
    random = Random(seed)
    built = RandomGraph(random, 8)
    graph = ll.load(built.graph, dims={"n": built.batch} if built.graph.sizes and random.random() < 0.3 else None)
    target, pins = random.choice(TARGETS), random_pins(random, graph)
    for strategy in ("current", "propagate", "optimal"):
        plan = ll.assign(
            ll.load(graph, shapes={"x": built.feed.shape}) if target == "xla-tpu" else graph, target, strategy, pins
        )
        run = plan.run({"x": built.feed})
        for got, wanted in zip(run.outputs, built.expected, strict=True):
            np.testing.assert_allclose(got, wanted, atol=1e-9)
        if plan.graph.sizes.get("n", built.batch) != built.batch:  # the plan's bytes are for another batch
            if plan.to_dict()["checks"]:
                continue
            run = plan.run()
        columns = ["at", "tensor", "kind", "bytes"]
        assert sorted(run.copies[columns].values.tolist()) == sorted(plan.copies[columns].values.tolist())
        assert run.copy_bytes == plan.copy_bytes


def flatten_after_conv():
    b = ll.Builder()
    x = b.input("x", ("n", 3, 6, 6))
    y = b.conv(x, b.weight("w", (4, 3, 3, 3))).named("y")
    pixels = b.reshape(b.transpose(y, (0, 2, 3, 1)), (-1, 4)).named("pixels")
    return b.graph(pixels, b.reshape(y, ("n", -1)).named("flat"))


def test_a_free_view_shares_its_memory_and_a_copy_does_not():
    plan = ll.assign(flatten_after_conv(), strategy="optimal")
    run = plan.run()
    tensors = run.tensors
    assert np.shares_memory(tensors["y"], tensors["pixels"])
    assert not np.shares_memory(tensors["y"], tensors["flat"])
    assert ll.inspect(tensors["y"]).strides == plan.tensors.loc["y", "strides"]
    assert (run.copies["seconds"] > 0).all()
    assert "measured" in repr(run)


def test_a_feed_in_the_planned_layout_is_used_where_it_lies():
    plan = ll.assign(flatten_after_conv(), pins={"x": "NHWC"})
    plain = np.ones((2, 3, 6, 6), np.float32)
    last = np.ones((2, 6, 6, 3), np.float32).transpose(0, 3, 1, 2)
    assert [np.shares_memory(plan.run({"x": x}).tensors["x"], x) for x in (plain, last)] == [False, True]


def test_a_loop_that_the_data_ends_makes_its_copy_on_each_trip():
    b = ll.Builder()
    x, w = b.input("x", (4, 4)), b.weight("w", np.eye(4, dtype=np.float32))
    plan = ll.assign(b.graph(b.while_loop(lambda m: b.max(m) < 100, lambda m: b.transpose(m @ w) * 2, x)))
    feed = np.arange(16, dtype=np.float32).reshape(4, 4)
    run = plan.run({"x": feed})
    np.testing.assert_array_equal(run.outputs[0], feed.T * 8)
    assert (plan.copy_bytes, run.copy_bytes, list(run.copies["times"])) == (64, 192, [3])
    assert "at least" in repr(plan)


def test_the_plans_checks_are_made():
    b = ll.Builder()
    plan = ll.assign(b.graph(b.input("a", ("m", "k")) @ b.input("b", ("j", "n"))))
    assert plan.run({"a": np.ones((2, 3), "f"), "b": np.ones((3, 4), "f")}).outputs[0].shape == (2, 4)
    with pytest.raises(ll.LayoutLabError, match=r"'matmul1' \(matmul\) fails its check k == j: j is 5, k is 3"):
        plan.run({"a": np.ones((2, 3), "f"), "b": np.ones((5, 4), "f")})


@pytest.mark.parametrize(
    ("feeds", "message"),
    [
        ({"xx": 1}, "no input called 'xx'. Did you mean 'x'"),
        ({"x": np.ones((2, 3, 6, 6))}, "but was fed float64"),
        ({"x": np.ones((2, 3, 6, 5), "f")}, r"here \[2, 3, 6, 6\]"),
        ({"x": np.ones((0, 3, 6, 6), "f")}, "holds from 1 up"),
        ({"x": "text"}, "is no array"),
    ],
)
def test_a_wrong_feed_is_explained(feeds, message):
    with pytest.raises(ll.LayoutLabError, match=message):
        ll.assign(flatten_after_conv()).run(feeds)
