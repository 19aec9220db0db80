"""Symbolic shapes against real runs in ONNX Runtime."""

import random

import pytest
from helpers.models import assert_shapes_match_runs, evaluated, model, plan_of, run_all

import layoutlab as ll

IMAGE = "g (float[n,4,h,w] x) => (float y)"
IMAGE_RUNS = [{"n": 1, "h": 12, "w": 18}, {"n": 3, "h": 30, "w": 24}]
ODD_RUNS = [*IMAGE_RUNS, {"n": 2, "h": 11, "w": 7}]
SEQUENCE = "g (float[n,t,8] x) => (float y)"
SEQUENCE_RUNS = [{"n": 1, "t": 9}, {"n": 3, "t": 20}]

ON_ANY_IMAGE = {
    "conv": "{ y = Conv<strides=[2,3], pads=[1,0,2,1], dilations=[2,1]>(x, k) }",
    "same": '{ y = Conv<strides=[2,2], auto_pad="SAME_LOWER">(x, k) }',
    "deconv": "{ y = ConvTranspose<strides=[2,3], pads=[1,0,0,1], output_padding=[1,0], group=2>(x, k) }",
    "ceil_pool": "{ y, i = MaxPool<kernel_shape=[3,2], strides=[2,3], pads=[1,1,1,1], ceil_mode=1>(x) }",
    "scales": '<float[4] s = {1,1,1.5,0.5}> { y = Resize<mode="linear">(x, , s) }',
    "sizes_through_floats": """<int64[1] z = {0}, int64[1] two = {2}, int64[1] e = {4}, float f = {0.75}> {
        s = Shape(x)  lead = Slice(s, z, two)  hw = Slice(s, two, e)  real = Cast<to=1>(hw)  scaled = Mul(real, f)
        low = Floor(scaled)  new = Cast<to=7>(low)  all = Concat<axis=0>(lead, new)  y = Resize(x, , , all) }""",
    "pad_to_multiple": """<int64[2] seven = {7,7}, int64[6] z = {0,0,0,0,0,0}, int64[6] to = {0,4,-1,7,1,1}> {
        hw = Shape<start=2>(x)  over = Mod(hw, seven)  gap = Sub(seven, over)  pad = Mod(gap, seven)
        pads = Concat<axis=0>(z, pad)  padded = Pad(x, pads)  y = Reshape(padded, to) }""",
    "flatten": "<int64[3] s = {0,0,-1}> { a = Reshape(x, s)  b = Transpose<perm=[2,0,1]>(a)  y = Flatten<axis=2>(b) }",
    "reduce": "<int64[2] a = {1,-1}> { m = ReduceMean<keepdims=0>(x, a)  y = ArgMax<axis=1>(m) }",
    "norms": "{ a = InstanceNormalization(x, c, c)  b = BatchNormalization(a, c, c, c, c)  y = LRN<size=3>(b) }",
    "einsum": '{ a = Einsum<equation="bchw,bdhw->bcd">(x, x)  y = Einsum<equation="...ii->...i">(a) }',
    "depth_to_space": "{ y = DepthToSpace<blocksize=2>(x) }",
    "tile": "<int64[4] r = {2,1,3,1}> { a = Tile(x, r)  y = Concat<axis=2>(a, a) }",
    "grid": """<int64[2] p = {2,2}> {
        a, b = Split<axis=1>(x, p)  t = Transpose<perm=[0,2,3,1]>(a)  y = GridSample(x, t) }""",
    "quantised": """<float s = {0.5}, uint8 z = {3}> { q = QuantizeLinear(x, s, z)  kq = QuantizeLinear(k, s, z)
        c8 = QLinearConv(q, s, z, kq, s, z, s, z)  i = ConvInteger(q, kq)  y = DequantizeLinear(c8, s, z) }""",
}
ON_SEQUENCES = {
    "conv1d": "{ c = Transpose<perm=[0,2,1]>(x)  y = Conv<strides=[3]>(c, k1) }",
    "conv3d": """<int64[5] s = {0,1,0,2,4}> {
        a = Unsqueeze(x, one)  v = Reshape(a, s)  y = Conv<strides=[2,1,1]>(v, k3) }""",
    "lstm": '{ y, h, c = LSTM<hidden_size=3, direction="bidirectional">(x, lw, lr) }',
    "attention": "{ y = Attention<q_num_heads=2, kv_num_heads=2>(x, x, x) }",
    "topk": """<int64[1] k = {3}> {
        v, i = TopK<axis=1>(x, k)  y = GatherElements<axis=1>(x, i)  s = ScatterElements<axis=1>(x, i, v) }""",
    "range": """<int64 z = {0}, int64 i = {1}, int64 two = {2}> {
        s = Shape(x)  t = Gather(s, i)  r = Range(z, t, two)  y = Gather<axis=1>(x, r) }""",
    "expand_with_minus_one": """<int64[1] m = {-1}, int64[1] five = {5}> {
        lead = Shape<end=1>(x)  s = Concat<axis=0>(five, lead, m, m)  is = Equal(s, m)  t = Where(is, one, s)
        y = Expand(x, t) }""",
    "uneven_split": "{ y, b, c = Split<axis=1, num_outputs=3>(x)  back = Concat<axis=1>(y, b, c) }",
    "stft": """<int64[3] s = {0,-1,1}, int64 step = {4}, int64 length = {16}> {
        a = Reshape(x, s)  y = STFT(a, step, , length) }""",
}


@pytest.mark.parametrize("body", ON_ANY_IMAGE.values(), ids=ON_ANY_IMAGE)
def test_image_ops(body):
    assert_shapes_match_runs(model(f"{IMAGE} {body}", k=(4, 4, 3, 3), c=(4,)), *ODD_RUNS)


@pytest.mark.parametrize("body", ON_SEQUENCES.values(), ids=ON_SEQUENCES)
def test_sequence_ops(body):
    weights = {"k1": (5, 8, 4), "k3": (2, 1, 3, 1, 2), "lw": (2, 12, 8), "lr": (2, 12, 3)}
    body = body.replace("<", "<int64[1] one = {1}, ", 1) if body.startswith("<") else body
    assert_shapes_match_runs(model(f"{SEQUENCE} {body}", opset=23, **weights), *SEQUENCE_RUNS)


def test_random_slices_with_fixed_and_computed_bounds():
    rng = random.Random(0)
    for _ in range(80):
        start, end = (rng.choice([-(2**62), -9, -3, -1, 0, 1, 4, 9, 2**62]) for _ in range(2))
        step, computed = rng.choice([1, 1, 2, 3, -1, -2]), rng.random() < 0.4
        text = f"""g (float[n] x, float[m] other) => (float y)
            <int64[1] start = {{{start}}}, int64[1] end = {{{end}}}, int64[1] zero = {{0}}, int64[1] step = {{{step}}},
             int64[1] five = {{5}}> {{
            size = Shape(other)  moving = Sub(size, five)
            y = Slice(x, {"moving" if computed else "start"}, end, zero, step) }}"""
        assert_shapes_match_runs(model(text), *({"n": n, "m": m} for n, m in [(1, 1), (3, 7), (8, 3), (20, 30)]))


@pytest.mark.parametrize("op", ["AveragePool", "MaxPool", "LpPool"])
@pytest.mark.parametrize(
    "options", ["strides=[7]", "strides=[3]", "strides=[3], ceil_mode=1", "strides=[4], pads=[1,0]"]
)
def test_a_pool_window_may_overhang_by_less_than_a_stride(op, options):
    for length in (5, 6, 7):
        assert_shapes_match_runs(
            model(f"g (float[1,2,{length}] x) => (y) {{ y = {op}<kernel_shape=[7], {options}>(x) }}")
        )


def test_a_check_holds_exactly_where_the_model_runs():
    proto = model(
        """g (float[1,2,h,4] x) => (float y) <float[4] s = {1,1,2,2}> {
        small = MaxPool<kernel_shape=[2,2], strides=[2,2]>(x)  big = Resize(small, , s)  y = Concat<axis=1>(x, big) }"""
    )
    (check,) = ll.assign(ll.load(proto)).to_dict()["checks"]
    assert check["at"] == "y"
    for h in range(2, 8):
        problems = ll.assign(ll.load(proto, dims={"h": h})).to_dict()["problems"]
        assert evaluated(check["condition"], {"h": h}) == (not problems) == (h % 2 == 0)
        if problems:
            assert (problems[0]["at"], problems[0]["kind"]) == ("y", "error")
            with pytest.raises(Exception, match="Concat"):
                run_all(proto, {"h": h})


@pytest.mark.parametrize(
    "text",
    [
        "g (float[n] x) => (float y) <int64[2] s = {-1,37}> { y = Reshape(x, s) }",
        """g (float[a,2] p, float[b,2] q, float[c,2] r) => (float y) {
            s = Concat<axis=0>(p, q)  y = Concat<axis=1>(s, r) }""",
        "g (float[1,c,h,w] x) => (float y) { y = Conv<dilations=[150,1]>(x, k) }",
    ],
)
def test_example_sizes_pass_the_checks(text):
    proto = model(text, k=(4, 3, 3, 3))
    plan = ll.assign(ll.load(proto)).to_dict()
    assert plan["checks"]
    assert plan["tensors"]["y"]["bytes"] == run_all(proto, plan["sizes"])["y"].nbytes


def test_it_says_when_no_example_sizes_pass():
    plan = plan_of("g (float[n] x) => (float y) <int64[2] s = {-1,7919}> { y = Reshape(x, s) }")
    assert "No example sizes were found" in repr(plan)


def test_a_data_dependent_size_is_a_symbol_and_its_bytes_are_unknown():
    plan = plan_of("g (float[3,4] x) => (int64 y) { found = NonZero(x)  y = Transpose(found) }")
    record = plan.to_dict()
    assert record["tensors"]["y"]["shape"] == ["found_1", 2]
    assert (record["copies"][0]["bytes"], record["copy_bytes"], record["optimal"]) == (None, 0, False)
    assert "at least 0 B in 1 copy" in repr(plan)


def test_unnamed_and_oddly_named_sizes():
    proto = model("g (float[?,past] a, float[?,total] b, float[2,odd] c) => (float y) { y = Relu(b) }")
    proto.graph.input[1].type.tensor_type.shape.dim[1].dim_param = "past + 1"
    proto.graph.input[2].type.tensor_type.shape.dim[1].dim_param = "batch size"
    shapes = ll.assign(ll.load(proto)).tensors["shape"]
    assert [shapes[name] for name in "abc"] == [("a_0", "past"), ("b_0", "past_1"), (2, "batch_size")]
    shapes = ll.assign(ll.load(proto, dims={"past": 4, "batch size": 3, "b_0": 2})).tensors["shape"]
    assert (shapes["y"], shapes["c"]) == ((2, 5), (2, 3))


def test_shapes_bind_symbols_and_may_override_static_sizes():
    text = "g (float[n,3] a, float[n,3] b) => (float[n,3] y, float[n,3] z) { y = Relu(b)  z = custom.Op(a) }"
    shapes = ll.assign(ll.load(model(text), shapes={"a": (5, 3)})).tensors["shape"]
    assert (shapes["y"], shapes["z"]) == ((5, 3), (5, 3))
    shapes = ll.assign(ll.load(model(text), shapes={"a": (5, 9)})).tensors["shape"]
    assert shapes["z"] == ("z_0", "z_1")  # what the file declares was for other inputs


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"dims": {"bach": 2}}, "Did you mean 'batch'"),
        ({"dims": {"batch": -1}}, "whole number"),
        ({"dims": {"batch": 2.5}}, "whole number"),
        ({"dims": [("batch", 2)]}, "is a dict"),
        ({"shapes": {"image": (1, 3)}}, "Did you mean 'images'"),
        ({"shapes": {"images": (1,)}}, "it has 2 axes, not 1"),
        ({"shapes": {"images": (1, 3)}, "dims": {"batch": 2}}, "cannot be both 2 and 1"),
        ({"args": (1,)}, "takes no `args`"),
    ],
)
def test_bad_sizes_are_explained(arguments, message):
    with pytest.raises(ll.LayoutLabError, match=message):
        ll.load(model("g (float[batch,3] images) => (float y) { y = Relu(images) }"), **arguments)
