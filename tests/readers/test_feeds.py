"""The user's own inputs, checked against a graph."""

import numpy as np
import pytest
from helpers.models import model

import layoutlab as ll
from layoutlab.readers.feeds import all_inputs, read_feeds

TEXT = "g (float[n,past,2] x, int64[n,past] mask, float scale) => (y) { y = Mul(x, scale) }"
X = np.ones((3, 5, 2), "f")


@pytest.fixture
def graph():
    return ll.load(model(TEXT))._typed


def test_feeds_give_the_sizes_at_which_the_rest_is_made_up(graph, tmp_path):
    np.savez(tmp_path / "in.npz", mask=np.ones((3, 5), np.int64))
    feeds = read_feeds(graph, tmp_path / "in.npz")
    assert feeds.sizes == {"n": 3, "past": 5}
    assert {name: array.shape for name, array in all_inputs(graph, feeds).items()} == {
        "x": (3, 5, 2),
        "mask": (3, 5),
        "scale": (),
    }
    feeds = read_feeds(graph, {"x": X[:, :0], "scale": 2})
    assert (feeds.sizes["past"], feeds.arrays["scale"].dtype) == (0, np.float32)


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"msk": X}, "no input called 'msk' to feed. Did you mean 'mask'?"),
        ({"x": X.astype("d")}, "was fed f64[3, 5, 2]"),
        ({"x": X[0]}, "was fed f32[5, 2]"),
        ({"x": X, "mask": np.ones((3, 6), np.int64)}, "here [3, 5], but was fed i64[3, 6]"),
        ({"mask": [[0.5]]}, "was fed f64[1, 1]"),
        ({"x": [[1], [2, 3]]}, "Cannot feed 'x'"),
        ({"x": None}, "Cannot feed 'x'"),
        ({}, "holds no array"),
        ([X], "not a list"),
    ],
)
def test_what_does_not_fit_is_named(graph, given, said):
    with pytest.raises(ll.LayoutLabError) as error:
        read_feeds(graph, given)
    assert said in str(error.value)


def test_a_file_is_never_unpickled(graph, tmp_path):
    np.savez(tmp_path / "objects.npz", x=np.array([{}], object))
    np.save(tmp_path / "one.npy", X)
    for name, said in (
        ("objects.npz", "other than plain arrays"),
        ("one.npy", "is no .npz"),
        ("absent", "Cannot read"),
    ):
        with pytest.raises(ll.LayoutLabError, match=said):
            read_feeds(graph, tmp_path / name)
