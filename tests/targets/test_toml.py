from pathlib import Path

import numpy as np
import pytest
from helpers.models import copies_of, model, plan_of, session_of
from helpers.random_graphs import orders

import layoutlab as ll

FIXTURE = Path(__file__).parents[1] / "fixtures/target_format_1.toml"
NET = """g (float[1,3,4,6] x) => (float[] y) {
    a = Conv(x, k)  p = MaxPool<kernel_shape=[2,2], strides=[2,2]>(a)  y = Softmax<axis=2>(p) }"""


def plan_under(target):
    return plan_of(NET, target, k=(8, 3, 1, 1))


def resize(shape, scales, mode):
    text = f"""g (float{list(shape)} x) => (float[] y) <float[{len(shape)}] s = {{{",".join(map(str, scales))}}}> {{
        [resize] y = Resize<mode="{mode}">(x, , s) }}"""
    return model(text)


@pytest.mark.parametrize(
    ("mode", "scales", "count"),
    [
        ("linear", [2, 0.5], 8),
        ("cubic", [2, 3], 8),
        ("cubic", [2, 0.5], 4),
        ("nearest", [2, 3], 24),
        ("linear", [2, 3, 2], 12),
    ],
)
def test_resize_takes_exactly_the_orders_that_onnx_runtime_runs(mode, scales, count):
    rank = len(scales) + 2
    shape, scales = np.array([2, 3, 4, 6, 5][:rank]), np.array([1, 1, *scales])
    image = np.random.default_rng(0).standard_normal(shape, np.float32)
    original = resize(shape.tolist(), scales, mode)
    (expected,), plan = session_of(original).run(None, {"x": image}), ll.assign(ll.load(original))
    runs, accepted = [], []
    for order in map(list, orders(rank)):
        try:
            session = session_of(resize(shape[order].tolist(), scales[order], mode))
            (result,) = session.run(None, {"x": image.transpose(order).copy()})
            runs += [order] * np.allclose(result, expected.transpose(order), atol=1e-4)
        except Exception as error:
            assert "only support" in str(error)  # noqa: PT017
        try:
            accepted.append(list(plan.pin(("resize", 0), order).pins["resize", 0]))
        except ll.LayoutLabError:
            continue
    assert accepted == runs
    assert len(runs) == count


def test_a_target_in_format_1_opens_whole():
    plan = plan_under(FIXTURE)
    assert (plan.target, plan.strategy, plan.tensors.loc["x", "layout"]) == ("fixture", "optimal", "NHWC")
    assert copies_of(plan) == [("p", "inserted", 768), ("y", "inserted", 192), ("y", "inserted", 192)]
    assert "its pools are channels-first" in plan.copies["why"][0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_target_saved_on_windows_is_the_same(tmp_path, encoding):
    (tmp_path / "t.toml").write_text(FIXTURE.read_text(), encoding, newline="\r\n")
    assert plan_under(tmp_path / "t.toml") == plan_under(FIXTURE)


def test_built_in_targets_are_files_like_a_users():
    assert plan_under(Path(ll.__file__).parent / "backends/nhwc.toml") == plan_under(" NHWC")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('name = "t"', "put `format = 1`"),
        ("format = 2", "Upgrade layoutlab"),
        ("format = 1\nname = ", r"not valid TOML.*(line 2|end of document)"),
        ("format = 1\nextend = 'onnx'", "Did you mean 'extends'"),
        ("format = 1\nextends = 'nwhc'", "Did you mean 'nhwc'"),
        ("format = 1\ninputs = 'nhwc'", "no value of `inputs`"),
        ("format = 1\n[kernel]\norder = 'any'", "double brackets"),
        (
            "format = 1\n[[kernel]]\nfamilies = ['pol']\norder = 'any'",
            "number 1, 'pol' is no family. Did you mean 'pool'",
        ),
        ("format = 1\n[[kernel]]\norder = 'any'", "lists no `families`"),
        ("format = 1\n[[kernel]]\nops = ['Conv']\noperands = 'any'", "both `operands` and `results`"),
        ("format = 1\n[[kernel]]\nops = ['Conv']\norder = 'batch chanel'", "Did you mean 'channel'"),
        ("format = 1\n[[kernel]]\nops = ['Conv']\norder = 3", "must be text"),
        ("format = 1" + "\n[[kernel]]\nops = ['Conv']\norder = 'any'" * 2, "number 2, 'Conv' already has an entry"),
        ("format = 1\n[[kernel]]\nops = ['MaxPool']\norder = 'batch channel'", r"at 'p' \(MaxPool\), but no order"),
    ],
)
def test_a_bad_target_is_explained(tmp_path, text, message):
    (tmp_path / "t.toml").write_text(text)
    with pytest.raises(ll.LayoutLabError, match=message):
        plan_under(tmp_path / "t.toml")


def test_unknown_targets_and_strategies_are_explained():
    for choice, message in [
        ({"target": "nwhc"}, "Did you mean 'nhwc'"),
        ({"target": "absent.toml"}, "Cannot read absent.toml: No such file"),
        ({"strategy": "optimum"}, "Did you mean 'optimal'"),
    ]:
        with pytest.raises(ll.LayoutLabError, match=message):
            plan_of(NET, **choice, k=(8, 3, 1, 1))


def test_onednn_keeps_blocks_between_convolutions_and_reorders_at_the_edges():
    text = "g (float[1,3,8,8] x) => (float[] y) { a = Conv(x, v)  b = Relu(a)  y = Conv(b, w) }"
    plan = plan_of(text, "onednn", v=(17, 3, 1, 1), w=(16, 17, 1, 1))
    assert plan.tensors.loc["b", ["tiles", "padded_bytes"]].tolist() == ["nChw16c", 32 * 64 * 4]
    assert plan.tensors.loc["w", "tiles"] == "OIhw16i16o"
    assert list(plan.copies["tensor"]) == ["x", "y"]
