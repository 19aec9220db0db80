"""Layout algebra against addresses enumerated in NumPy."""

import itertools
import math
import random

import numpy as np
import pytest
from helpers.random_graphs import addresses, orders

import layoutlab as ll


def random_layouts(count):
    rng = random.Random(0)
    for _ in range(count):
        shape = tuple(rng.choice([1, 1, 2, 2, 3, 4, 6]) for _ in range(rng.randint(0, 4)))
        yield rng, ll.Layout(shape, rng.sample(range(len(shape)), len(shape)))


def places(layout):
    return addresses(layout.shape, layout.dim_order) if layout.shape else np.zeros((), int)


def test_strides_give_each_elements_address_and_lead_back():
    for _, layout in random_layouts(300):
        for index in np.ndindex(layout.shape):
            assert np.dot(index, layout.strides) == places(layout)[index]
        back = ll.Layout.from_strides(layout.shape, layout.strides)
        assert back.strides == layout.strides


def test_equivalent_orders_are_exactly_those_with_the_same_addresses():
    for _, layout in random_layouts(200):
        same = [o for o in orders(len(layout.shape)) if (places(ll.Layout(layout.shape, o)) == places(layout)).all()]
        assert layout.equivalent_orders() == same
        assert [o for o in orders(len(layout.shape)) if layout.is_equivalent(o)] == same


def test_a_transposed_view_keeps_every_address():
    for rng, layout in random_layouts(200):
        permutation = rng.sample(range(len(layout.shape)), len(layout.shape))
        assert (places(layout.transpose(permutation)) == places(layout).transpose(permutation)).all()


def test_a_reshape_is_free_exactly_when_some_order_has_the_same_addresses():
    outcomes = []
    for rng, layout in random_layouts(1500):
        shape, rest = [], math.prod(layout.shape)
        for _ in range(rng.randint(0, 3)):
            shape.append(rng.choice([size for size in range(1, rest + 1) if rest % size == 0]))
            rest //= shape[-1]
        shape.append(rest)
        wanted = places(layout).reshape(shape)
        exists = any((places(ll.Layout(shape, order)) == wanted).all() for order in orders(len(shape)))
        view = layout.reshape(shape)
        assert (view is not None) == exists, (layout, shape)
        assert view is None or (places(view) == wanted).all()
        outcomes.append(exists)
    assert min(outcomes.count(True), outcomes.count(False)) > 200


@pytest.mark.parametrize(
    "spelling",
    [(0, 2, 3, 1), [0, 2, 3, 1], np.array([0, 2, 3, 1]), "NHWC", "nhwc", "OHWI", "channels_last", " Channels-Last ",
     "torch.channels_last", "{1,3,2,0}", "{ 1, 3, 2, 0 }", "0231", "0,2,3,1", "(0, 2, 3, 1)"],
)  # fmt: skip
def test_every_spelling_of_channels_last(spelling):
    assert ll.Layout((2, 3, 4, 5), spelling).dim_order == (0, 2, 3, 1)


@pytest.mark.parametrize(
    ("spelling", "message"),
    [
        ((0, 1, 1, 2), "no permutation"),
        ((0, -1, 1, 2), "no permutation"),
        ((0, 1, 2), "lists 3 axes, but the tensor has 4"),
        ("NHWX", "no order of this tensor's 4 axes"),
        ("chanels_last", "Did you mean 'channels_last'"),
        ("channels_last_3d", "does not apply"),
        (3, "is not a layout"),
        ((0.0, 1.0, 2.0, 3.0), "is not a layout"),
    ],
)
def test_a_bad_spelling_is_explained(spelling, message):
    with pytest.raises(ll.LayoutLabError, match=message):
        ll.Layout((2, 3, 4, 5), spelling)


def test_memory_formats_overlap_only_where_axes_of_size_one_allow():
    found = {
        (shape, order): ll.Layout(shape, order).memory_formats
        for shape, order in itertools.product([(2, 3, 4, 5), (2, 3, 1, 1)], ["NHWC", "CNHW"])
    }
    assert list(found.values()) == [("channels_last",), (), ("contiguous_format", "channels_last"), ()]


@pytest.mark.parametrize("strides", [(8, 1), (1, 1), (0, 1), (-3, 1), (3,)])
def test_strides_that_are_not_dense_are_refused(strides):
    with pytest.raises(ll.LayoutLabError, match="trides"):
        ll.Layout.from_strides((2, 3), strides)


def test_a_reshape_to_another_size_is_refused():
    with pytest.raises(ll.LayoutLabError, match="different numbers of elements"):
        ll.Layout((2, 3)).reshape((7,))
