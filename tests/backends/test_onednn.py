"""The target `onednn`, against the tags in oneDNN 3.12's verbose log on a CPU with AVX-512."""

import pytest
from helpers.models import plan_of


@pytest.mark.parametrize(
    ("op", "channels", "groups", "weight", "image_tag", "weight_tag", "result_tag"),
    [
        ("Conv", 3, 1, (32, 3, 3, 3), None, "Ohwi16o", "nChw16c"),
        ("Conv", 15, 1, (32, 15, 3, 3), None, "Ohwi16o", "nChw16c"),
        ("Conv", 16, 1, (32, 16, 3, 3), "nChw16c", "OIhw16i16o", "nChw16c"),
        ("Conv", 3, 1, (32, 3, 1, 1), "nChw16c", "OIhw16i16o", "nChw16c"),
        ("Conv", 24, 24, (24, 1, 3, 3), "nChw16c", "Oihw16o", "nChw16c"),
        ("Conv", 32, 32, (64, 1, 3, 3), None, None, None),
        ("Conv", 48, 2, (96, 24, 3, 3), "nChw8c", "OIhw8i8o", "nChw8c"),
        ("Conv", 64, 16, (64, 4, 3, 3), "nChw4c", "OIhw4i4o", "nChw4c"),
        ("Conv", 30, 5, (30, 6, 3, 3), None, None, None),
        ("ConvTranspose", 3, 1, (3, 3, 3, 3), "nChw16c", "OIhw16i16o", "nChw16c"),
    ],
)
def test_blocks_fit_the_channels_and_groups(op, channels, groups, weight, image_tag, weight_tag, result_tag):
    body = f"a = Relu(x)  b = {op}<group={groups}>(a, w)  y = Relu(b)"
    plan = plan_of(f"g (float[2,{channels},8,8] x) => (float[] y) {{ {body} }}", "onednn", "propagate", w=weight)
    tensors = plan.to_dict()["tensors"]
    assert [tensors[name]["tiles"] for name in "awb"] == [image_tag, weight_tag, result_tag]


def test_pools_and_softmax_keep_the_blocks():
    body = "a = Conv(x, v)  b = MaxPool<kernel_shape=[2,2]>(a)  c = Softmax<axis=1>(b)  y = Conv(c, w)"
    text = f"g (float[1,3,8,8] x) => (float[] y) {{ {body} }}"
    plan = plan_of(text, "onednn", "optimal", v=(32, 3, 3, 3), w=(16, 32, 1, 1))
    assert list(plan.copies["tensor"]) == ["y"]
