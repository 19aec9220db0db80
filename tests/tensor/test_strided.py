"""`Strided` against what PyTorch answered for recorded shapes and strides."""

import json
from pathlib import Path

import pytest

import layoutlab as ll


def cases(name):
    return json.loads((Path(__file__).parents[1] / f"fixtures/{name}_cases.json").read_text())["cases"]


def is_refused(tensor, check):
    try:
        tensor.dim_order(check)
    except ll.LayoutLabError:
        return True
    return False


def test_dim_order_and_both_ambiguity_checks():
    for case in cases("dim_order"):
        tensor = ll.Strided(case["shape"], case["strides"])
        assert list(tensor.dim_order()) == case["dim_order"], case
        assert is_refused(tensor, True) == case["raises_true"], case
        assert is_refused(tensor, ["contiguous_format", "channels_last"]) == case["raises_formats"], case


def test_view():
    for case in cases("view"):
        view = ll.Strided(case["shape"], case["strides"]).view(case["new_shape"])
        assert (view and list(view.strides)) == (case["new_strides"] if case["works"] else None), case


def test_an_axis_of_size_1_may_go_anywhere():
    assert ll.Strided((4, 1, 3, 3), (9, 1, 3, 1)).equivalent_orders() == [
        (0, 1, 2, 3),
        (0, 2, 1, 3),
        (0, 2, 3, 1),
        (1, 0, 2, 3),
    ]


@pytest.mark.parametrize(("shape", "strides"), [((2, 3), (1,)), ((2,), (-1,))])
def test_bad_strides_are_refused(shape, strides):
    with pytest.raises(ll.LayoutLabError, match="one stride for each axis"):
        ll.Strided(shape, strides)
