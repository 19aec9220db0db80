"""Building graphs, and saving plans."""

import json
import shutil
from pathlib import Path
from random import Random

import numpy as np
import pytest
from helpers.built import RandomGraph

import layoutlab as ll

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_a_function_is_written_once_and_specialised_for_each_call():
    b = ll.Builder()

    @b.function
    def centre(v):
        return v - b.mean(v, -1, keepdims=True).named("mean")

    graph = b.graph(centre(b.input("a", ("n", 8))), centre(b.input("c", (2, 3, 4), "float16")))
    tensors = ll.assign(graph).tensors
    assert tensors.loc["centre1/mean", ["shape", "dtype"]].tolist() == [("n", 1), "float32"]
    assert tensors.loc["centre2/mean", ["shape", "dtype"]].tolist() == [(2, 3, 1), "float16"]


def test_branches_and_loops_keep_what_every_path_agrees_on():
    b = ll.Builder()
    x, flag = b.input("x", (2, 6)), b.input("flag", (), "bool")
    either = b.cond(flag, lambda: x, lambda: b.cast(b.concat([x, x]), "float16")).named("either")
    grown = b.loop(b.size("times"), lambda trip, rows: b.concat([rows, x]), x).named("grown")
    graph = b.graph(either, grown)
    tensors = ll.assign(graph).to_dict()["tensors"]
    assert [(tensors[name]["shape"][1], tensors[name]["dtype"]) for name in graph.outputs] == [
        (6, None),
        (6, "float32"),
    ]
    assert "disagree" in graph.open_sizes["either_0"]
    run = ll.assign(graph).run({"flag": False, "times": 3})
    assert [(each.shape, each.dtype.name) for each in run.outputs] == [((4, 6), "float16"), ((8, 6), "float32")]


def test_an_unranked_input_runs_and_is_static_once_it_has_a_shape():
    b = ll.Builder()
    graph = b.graph(b.reshape(b.transpose(b.relu(b.input("x", None, None))), (-1,)))
    feed = np.arange(-3, 3).reshape(2, 3)
    assert "unknown rank" in graph.open_sizes["x.ndim"]
    for each in (graph, ll.load(graph, shapes={"x": (2, 3)})):
        assert ll.assign(each).run({"x": feed}).outputs[0].tolist() == [0, 0, 0, 1, 0, 2]


def recursive(b, x):
    again = b.function(lambda v: again(v))
    return again(x)


def leaks(b, x):
    inner = []
    b.cond(x.ndim == 2, lambda: inner.append(-x) or x, lambda: x)
    return inner[0]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (recursive, "is recursive"),
        (leaks, "'negate1' is no tensor that can be seen from here"),
        (lambda b, x: x if x.ndim == 2 else -x, "use the builder's `cond`"),
        (lambda b, x: b.input("x"), "used twice"),
        (lambda b, x: b.input("y", (2,), "flaot32"), "Did you mean 'float32'"),
        (lambda b, x: b.input("y", (-2,)), "-2 is no size"),
        (lambda b, x: b.reshape(x, ("m", 2)), "'m' is no formula"),
        (lambda b, x: x + np.ones(2), "Give an array to `weight`"),
        (lambda b, x: x + ll.Builder().input("z"), "another builder"),
        (lambda b, x: b.loop(2, lambda trip, v: (v, v), x), "returns 2 tensors, but it carries 1"),
        (lambda b, x: b.split_like("torch.chunks", x, 2), "Did you mean 'torch.chunk'"),
        (lambda b, x: [*x.shape], "one axis at a time"),
    ],
)
def test_a_mistake_is_explained(build, message):
    b = ll.Builder()
    with pytest.raises(ll.LayoutLabError, match=message):
        b.graph(build(b, b.input("x", ("n", 4))))


@pytest.mark.parametrize("seed", range(10))
def test_a_built_plan_comes_back_whole(seed, tmp_path):
    built = RandomGraph(Random(seed), 8)
    plan = ll.assign(ll.load(built.graph, shapes={"x": built.feed.shape}), "onednn", "propagate", {"x": "nChw8c"})
    again = ll.load_plan(plan.save(tmp_path / "plan.json"))
    assert again == plan
    np.testing.assert_array_equal(again.run().outputs[0], plan.run().outputs[0])


def test_a_models_plan_keeps_its_sizes_pins_and_own_target_and_finds_the_model_after_a_move(tmp_path):
    (tmp_path / "old").mkdir()
    model = shutil.copy(ll.examples.path("yolo_like"), tmp_path / "old")
    target = Path(shutil.copy(FIXTURES / "target_format_1.toml", tmp_path))
    graph = ll.load(model, dims={"batch": 2})
    plan = ll.assign(graph, target, "propagate", {graph.inputs[0]: "NHWC"})
    plan.save(tmp_path / "old" / "plan.json")
    target.unlink()
    moved = (tmp_path / "old").rename(tmp_path / "new")
    assert ll.load_plan(moved / "plan.json") == plan
    (moved / "yolo_like.onnx").unlink()
    with pytest.raises(ll.LayoutLabError, match="give it to `load_plan`"):
        ll.load_plan(moved / "plan.json")
    assert ll.load_plan(moved / "plan.json", ll.load(ll.examples.path("yolo_like"))) == plan


def test_format_1_still_opens():
    plan = ll.load_plan(FIXTURES / "plan_format_1.json")
    assert (plan.target, plan.strategy, plan.graph.sizes) == ("mine", "optimal", {"n": 2, "k": 1})
    assert plan.pins == {"x": (0, 2, 3, 1), ("relu1", 0): (0, 2, 3, 1)}
    assert plan.run().copy_bytes == plan.copy_bytes


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99}, "Upgrade layoutlab"),
        ({"kind": None}, "no saved plan"),
        ({"pins": [{"tensor": "xx", "layout": [0]}]}, "no tensor called 'xx'"),
        (
            {"graph": {"name": "g", "steps": [{"op": "relu", "name": "r", "operands": ["r"]}]}},
            "in 'r': 'r' is no tensor",
        ),
        ({"dims": []}, "`dims` must be an object"),
    ],
)
def test_a_damaged_plan_is_explained(change, message, tmp_path):
    (tmp_path / "p.json").write_text(json.dumps(json.loads((FIXTURES / "plan_format_1.json").read_text()) | change))
    with pytest.raises(ll.LayoutLabError, match=message):
        ll.load_plan(tmp_path / "p.json")
