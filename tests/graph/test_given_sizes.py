"""Labels that read like formulas, and sizes that depend on data."""

import numpy as np
import pytest
from helpers.models import model, session_of

import layoutlab as ll


def labelled(text, **labels):
    proto = model(text)
    for value in (*proto.graph.input, *proto.graph.output, *proto.graph.value_info):
        for dim in value.type.tensor_type.shape.dim:
            if dim.dim_param in labels:
                dim.dim_param = labels[dim.dim_param]
    return proto


DECODER = labelled(
    "g (float[past,4] cache, float[new,4] x, float[all,4] mask) => (float[all,4] y) "
    "{ keys = Concat<axis=0>(cache, x)  y = Concat<axis=1>(keys, mask) }",
    all="past + 1",
)


@pytest.mark.parametrize(
    "sizes",
    [
        {"shapes": {"mask": (18, 4), "cache": (11, 4), "x": (7, 4)}},
        {"dims": {"past": 11, "new": 7, "past + 1": 18}},
        {"dims": {"past": 11, "new": 7}},
    ],
)
def test_a_label_does_not_bind_the_model(sizes):
    feeds = {name: np.ones((length, 4), np.float32) for name, length in (("cache", 11), ("x", 7), ("mask", 18))}
    (real,) = session_of(DECODER).run(None, feeds)
    plan = ll.assign(ll.load(DECODER, **sizes)).to_dict()
    assert (plan["problems"], tuple(plan["tensors"]["y"]["shape"])) == ([], real.shape)


def test_a_label_assumes_nothing_of_the_other_sizes():
    (check,) = ll.assign(ll.load(DECODER)).to_dict()["checks"]
    assert check["condition"] == "new + past == past_1"


def test_a_number_as_a_label_is_a_name():
    proto = labelled("g (float[n,m] x) => (float y) { y = Relu(x) }", n="1", m="0")
    assert ll.assign(ll.load(proto)).tensors["shape"]["y"] == ("size_1", "size_0")
    assert ll.assign(ll.load(proto, dims={"1": 5})).tensors["shape"]["y"] == (5, "size_0")


def test_a_label_inside_the_model_is_dropped_if_the_model_would_fail_by_it():
    text = "g (float[n] x, float[m] other) => (float y) <float[longer] a> { a = custom.Op(x)  y = Add(a, other) }"
    proto = labelled(text, longer="n + 1")
    assert ll.assign(ll.load(proto, dims={"n": 4, "m": 5})).tensors["shape"]["a"] == (5,)
    assert ll.assign(ll.load(proto, dims={"n": 4, "m": 9})).to_dict()["problems"] == []


FOUND = model(
    "g (float[n,4] x, float[n,4] z) => (y, other) { found = NonZero(x) y = Transpose(found) other = NonZero(z) }"
)


def test_a_size_that_depends_on_data_is_given_under_its_listed_name():
    graph = ll.load(FOUND, dims={"n": 3})
    assert list(graph.open_sizes) == ["found_1", "other_1"]
    fixed = ll.load(graph, dims={"found_1": 5})
    plan = ll.assign(fixed)
    assert (plan.tensors["shape"]["y"], plan.copy_bytes) == ((5, 2), 80)
    assert list(fixed.open_sizes) == ["other_1"]  # an equal node finds its own number


def test_a_misspelt_one_gets_the_right_name():
    with pytest.raises(ll.LayoutLabError, match=r"Did you mean 'found_1'.*symbols are n, found_1 and other_1"):
        ll.load(FOUND, dims={"found1": 5})
