"""Rewritten ONNX models, run in ONNX Runtime."""

import warnings
from random import Random

import numpy as np
import onnx
import pytest
from helpers.models import model, session_of
from helpers.random_graphs import random_graph, random_pins
from helpers.rewriting import RandomModel, as_pinned, assert_rewrites, moved_bytes
from onnx.backend.test.case.node import collect_testcases

import layoutlab as ll
from layoutlab.writers.onnx import kernels


def randomised(proto):
    random = np.random.default_rng(0)
    for tensor in (tensor for tensor in proto.graph.initializer if tensor.data_type == onnx.TensorProto.FLOAT):
        tensor.CopyFrom(onnx.numpy_helper.from_array(random.normal(size=tensor.dims).astype("f"), tensor.name))
    return proto


def noise(*shape):
    return np.random.default_rng(1).normal(size=shape).astype("f")


@pytest.mark.parametrize("seed", range(100))
def test_a_random_dynamic_model_keeps_its_results_and_moves_the_planned_bytes(seed, tmp_path):
    random = Random(seed)
    made = RandomModel(random, 8)
    names = random.sample(sorted(made.shapes), random.randrange(4))
    pins = {name: random.sample(range(len(made.shapes[name])), len(made.shapes[name])) for name in names}
    strategy = random.choice(["optimal", "optimal", "propagate", "current"])
    plan = ll.assign(ll.load(made.proto), strategy=strategy, pins=pins)
    onnx.checker.check_model(assert_rewrites(made.proto, plan, tmp_path / "m.onnx", *made.feeds), full_check=True)

    plan = ll.assign(ll.load(made.proto, shapes={"x": made.runs[1]}), strategy=strategy, pins=pins)
    rewritten = assert_rewrites(made.proto, plan, tmp_path / "m.onnx", made.feeds[1])
    if all(node.op_type != "If" for node in rewritten.graph.node):
        assert moved_bytes(rewritten, as_pinned(plan, made.feeds[1])) == plan.copy_bytes


@pytest.mark.parametrize("seed", range(60))
def test_reshapes_that_both_merge_and_split_take_one_transpose(seed, tmp_path):
    graph = random_graph(seed, 8)
    proto, feeds = randomised(graph.proto()), {"x": noise(*graph.shapes["x"])}
    for node in (node for node in proto.graph.node if node.op_type == "LayerNormalization"):
        node.attribute.append(onnx.helper.make_attribute("epsilon", 0.1))
    plan = ll.assign(ll.load(proto), strategy="optimal", pins=random_pins(graph, seed, 3))
    assert (
        moved_bytes(assert_rewrites(proto, plan, tmp_path / "m.onnx", feeds), as_pinned(plan, feeds)) == plan.copy_bytes
    )


@pytest.mark.sweep
def test_onnxs_own_cases_keep_their_results_in_other_orders(tmp_path):
    with warnings.catch_warnings(action="ignore"):
        cases = [case for case in collect_testcases(None) if len(case.model.graph.node) == 1]
    random, turned, wrong = Random(0), set(), []
    for case in cases:
        proto, (inputs, outputs) = onnx.ModelProto.FromString(case.model.SerializeToString()), case.data_sets[0]
        arrays = {value.name: array for value, array in zip(proto.graph.input, inputs, strict=True)}
        if not all(
            isinstance(each, np.ndarray | np.generic) and each.dtype.kind in "fiub" for each in (*inputs, *outputs)
        ):
            continue
        feeds = {name: array for name, array in arrays.items() if array.ndim > 1}
        proto.graph.initializer.extend(
            onnx.numpy_helper.from_array(np.asarray(a), n) for n, a in arrays.items() if n not in feeds
        )
        declared = [value for value in proto.graph.input if value.name in feeds]
        proto.graph.ClearField("input")
        proto.graph.input.extend(declared)
        try:
            same = [session_of(proto).run(None, feeds)[0] for _ in range(2)]
            assert np.array_equal(*same, equal_nan=True)
            assert same[0].shape == outputs[0].shape
        except Exception:
            continue  # ONNX Runtime lacks the op or departs from its definition, or the op is random
        if any(word in case.name for word in ("dropout", "bernoulli", "random")):
            continue
        graph, orders = ll.load(proto), {rank: random.sample(range(rank), rank) for rank in range(2, 8)}
        shapes = ll.assign(graph).tensors["shape"]
        pins = {
            name: orders[len(shapes[name])]
            for name in (*graph.inputs, *graph.outputs)
            if len(shapes[name] or ()) in orders
        }
        plan = ll.assign(graph, strategy="optimal", pins=pins)
        if pins and not plan.to_dict()["problems"]:
            try:
                rewritten = assert_rewrites(proto, plan, tmp_path / "m.onnx", feeds)
            except Exception as error:
                wrong.append((case.name, pins, str(error)[:300]))
                continue
            turned |= (
                {proto.graph.node[0].op_type}
                if all(node.op_type != "Transpose" for node in rewritten.graph.node)
                else set()
            )
    assert wrong == []
    assert len(turned & kernels.ADAPTERS.keys()) > 30


@pytest.mark.parametrize(
    ("opset", "constants", "body"),
    [
        (
            21,
            "float[3] s = {0.1, 0.2, 0.3}, int8[3] z = {0, 1, 2}",
            "q = QuantizeLinear(x, s, z) y = DequantizeLinear(q, s, z)",
        ),
        (21, "", "s = Shape(x) f = ConstantOfShape<value = float[1] {2}>(s) y = Add(f, x)"),
        (21, "", "s = Shape(x) m = ReduceMax<keepdims=0>(x) e = Expand(m, s) y = Sub(x, e)"),
        (21, "", "y = MeanVarianceNormalization(x)"),
        (
            21,
            "",
            "i = ArgMax<axis=2>(x) m = GatherElements<axis=2>(x, i) u = Neg(m) y = ScatterElements<axis=2>(x, i, u)",
        ),
        (9, "float[4] s = {1, 1, 2, 3}", "y = Upsample(x, s)"),
        (9, "", "a = Slice<starts=[0,1], ends=[9,3]>(x) b = Pad<pads=[0,1,0,2,0,0,1,0]>(a) y = ReduceSum<axes=[2]>(b)"),
        (
            11,
            "",
            "m = ReduceMean<axes=[0], keepdims=0>(x) a, b = Split<axis=-2>(m) c = Concat<axis=1>(b, a) y = Mul(x, c)",
        ),
    ],
)
def test_ops_and_old_forms_that_those_cases_miss(opset, constants, body, tmp_path):
    proto = model(f"g (float[n,3,4,5] x) => (float[?,?,?,?] y) <{constants}> {{ {body} }}", opset)
    plan = ll.assign(ll.load(proto), strategy="optimal", pins=dict.fromkeys("xy", (2, 0, 3, 1)))
    assert plan.copy_bytes == 0
    assert_rewrites(proto, plan, tmp_path / "m.onnx", {"x": noise(2, 3, 4, 5)})


def test_gemm_reads_a_transposed_operand_as_it_lies(tmp_path):
    proto = model("g (float[4,n] x, float[5,4] w) => (float[n,5] y) { t = Transpose(x) y = Gemm<transB=1>(t, w) }")
    plan = ll.assign(ll.load(proto), strategy="optimal", pins={"w": (1, 0)})
    rewritten = assert_rewrites(proto, plan, tmp_path / "m.onnx", {"x": noise(4, 3), "w": noise(5, 4)})
    assert [node.op_type for node in rewritten.graph.node] == ["Gemm"]


CONTROL = {
    "loop": """g (float[n,3,4] x) => (float[n,4,3] y, float[2,n,4,3] s) <int64 two = {2}> {
        t = Transpose<perm=[0,2,1]>(x)
        y, s = Loop(two, , t) <body = b (int64 i, bool c, float[n,4,3] v) => (bool d, float[n,4,3] w, float[n,4,3] e) {
            d = Identity(c)
            u = Transpose<perm=[0,2,1]>(v)
            m = MatMul(u, k)
            w = Transpose<perm=[0,2,1]>(m)
            e = Add(w, t) }> }""",
    "scan": """g (float[n,3,4] x) => (float[3,4] y, float[4,n,3] s) <int64[1] zero = {0}> {
        first = ReduceSum<keepdims=0>(x, zero)
        y, r = Scan(first, x) <num_scan_inputs=1,
          body = b (float[3,4] a, float[3,4] v) => (float[3,4] w, float[3,4] e) {
            w = Add(a, v)
            e = Softmax<axis=0>(w) }>
        s = Transpose<perm=[2,0,1]>(r) }""",
    "function": """g (float[n,3,4] x) => (float[n,3,4] y) {
        t = Transpose<perm=[0,2,1]>(x)
        r = local.f<along=1>(t)
        y = Transpose<perm=[0,2,1]>(r) }
        <domain: "local", opset_import: ["" : 21]> f <along> (v) => (w) { w = Softmax<axis: int = @along>(v) }""",
}


@pytest.mark.parametrize("name", CONTROL)
@pytest.mark.parametrize("pins", [{}, {"x": (2, 0, 1)}], ids=["free", "pinned"])
def test_layouts_change_inside_loops_and_functions(name, pins, tmp_path):
    proto = randomised(model(CONTROL[name], k=(4, 4)))
    plan = ll.assign(ll.load(proto), strategy="optimal", pins=pins)
    assert_rewrites(proto, plan, tmp_path / "m.onnx", {"x": noise(2, 3, 4)}, {"x": noise(5, 3, 4)})
    assert ll.rewrite(plan, tmp_path / "m.onnx", verify=False).after.copy_bytes == plan.copy_bytes
    assert pins or plan.copy_bytes < ll.assign(ll.load(proto)).copy_bytes or name == "scan"


FRAMED = """g (float[n,4,5,3] x) => (float[n,7] y) {
    a = Transpose<perm=[0,3,1,2]>(x)
    b = Conv(a, w)
    c = Transpose<perm=[0,2,3,1]>(b)
    d = Mul(c, scale)
    e = Transpose<perm=[0,3,1,2]>(d)
    f = Conv(e, v)
    h = Transpose<perm=[0,2,3,1]>(f)
    flat = Flatten(h)
    r = Relu(flat)
    y = Gemm<transB=1>(r, dense) }"""


@pytest.fixture
def framed(tmp_path):
    proto = randomised(model(FRAMED, w=(16, 3, 1, 1), scale=(4, 5, 16), v=(2, 16, 1, 1), dense=(7, 40)))
    onnx.helper.set_model_props(proto, {"author": "someone"})
    (tmp_path / "in").mkdir()
    onnx.save(proto, tmp_path / "in/m.onnx", save_as_external_data=True, location="weights.bin", size_threshold=0)
    return tmp_path / "in/m.onnx"


def test_everything_else_is_kept_and_the_data_goes_along(framed, tmp_path):
    done = ll.rewrite(ll.assign(ll.load(framed), strategy="optimal"), tmp_path / "out.onnx")
    assert (len(done.before.copies), len(done.after.copies), done.verified) == (4, 2, True)
    assert min(done.seconds_before, done.seconds_after) > 0
    before, after = (onnx.load(path, load_external_data=False) for path in (framed, done))
    for part in (
        lambda m: m.metadata_props,
        lambda m: m.opset_import,
        lambda m: m.graph.input,
        lambda m: m.graph.output,
    ):
        assert list(part(before)) == list(part(after))
    assert [t.name for t in after.graph.initializer if t.external_data] == ["w", "v", "dense"]
    assert sorted(file.name for file in tmp_path.iterdir()) == ["in", "out.onnx", "out.onnx.data"]


def test_a_dense_weight_absorbs_the_flatten_only_when_asked(framed, tmp_path):
    graph = ll.load(framed)
    plan = ll.assign(graph, reorder_dense_rows=True)
    assert (len(plan.copies), len(ll.assign(graph, strategy="optimal").copies)) == (1, 2)
    assert_rewrites(onnx.load(framed), plan, tmp_path / "out.onnx", {"x": noise(3, 4, 5, 3)})
    assert ll.load_plan(plan.save(tmp_path / "plan.json")) == plan


def test_absent_constants_are_named_and_the_model_works_once_they_are_back(framed):
    data, proto = framed.with_name("weights.bin"), onnx.load(framed)
    hidden = data.rename(framed.with_name("elsewhere"))
    done = ll.rewrite(ll.assign(ll.load(framed), reorder_dense_rows=True), framed.with_name("out.onnx"))
    assert "The values of 'scale' and 'dense' are absent" in repr(done)
    assert not done.verified
    hidden.rename(data)
    feeds = {"x": noise(2, 4, 5, 3)}
    np.testing.assert_allclose(*(session_of(m).run(None, feeds)[0] for m in (onnx.load(done), proto)), rtol=1e-3)


def test_a_model_that_differs_is_refused_and_nothing_is_lost(framed, tmp_path, monkeypatch):
    proto = model("g (float[3,3] x) => (float[3,3] y) { a = Transpose(x) b = Softmax(a) y = Transpose(b) }")
    monkeypatch.setitem(kernels.ADAPTERS, "Softmax", lambda op: None)
    (tmp_path / "out.onnx").write_bytes(old := proto.SerializeToString())
    with pytest.raises(ll.LayoutLabError, match="Nothing was written, because in the rewritten model 'y' differs"):
        ll.rewrite(ll.assign(ll.load(proto), strategy="optimal"), tmp_path / "out.onnx")

    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("layoutlab.timing.rewriting.hosted", interrupt)
    with pytest.raises(KeyboardInterrupt):
        ll.rewrite(ll.assign(ll.load(framed), strategy="optimal"), tmp_path / "out.onnx")
    assert (sorted(file.name for file in tmp_path.iterdir()), (tmp_path / "out.onnx").read_bytes()) == (
        ["in", "out.onnx"],
        old,
    )


def test_the_input_is_overwritten_only_when_told_and_a_second_pass_gains_nothing(framed):
    plan = ll.assign(ll.load(framed), strategy="optimal")
    with pytest.raises(ll.LayoutLabError, match="is the model itself"):
        ll.rewrite(plan, framed)
    assert ll.rewrite(plan, framed, overwrite=True).verified
    with pytest.raises(ll.LayoutLabError, match="has changed since it was loaded"):
        ll.rewrite(plan, framed.with_name("again.onnx"))
    assert "nothing to gain" in repr(ll.rewrite(ll.assign(ll.load(framed), strategy="optimal"), framed, overwrite=True))
    with pytest.raises(ll.LayoutLabError, match="only a plan for one of the targets 'onnxruntime' and 'onnx'"):
        ll.rewrite(ll.assign(ll.load(framed), "nhwc"), framed.with_name("again.onnx"))
