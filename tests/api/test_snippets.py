"""Copy as Python gives the plan that is shown, whatever else the notebook holds."""

import shutil
from pathlib import Path

import layoutlab as ll
from layoutlab.api.notebook.snippets import as_python

TARGET = Path(__file__).parents[1] / "fixtures/target_format_1.toml"


def again(plan, **variables):
    exec(as_python(plan._result, variables), variables)
    return variables["plan"].to_dict()


def built():
    b = ll.Builder("turned")
    return b.graph(b.transpose(b.input("x", ("n", 3)), (1, 0)))


def test_a_file_is_loaded_again_with_its_sizes_and_its_own_target(tmp_path):
    file = shutil.copy(ll.examples.path("yolo_like"), tmp_path / "it's.onnx")
    plan = ll.assign(ll.load(file, dims={"batch": 3}), TARGET, "propagate", {"images": "NHWC"})
    assert again(plan, graph=built()) == plan.to_dict()


def test_a_graph_in_memory_goes_by_a_variable_that_really_holds_it():
    mine = built()
    plan, variables = ll.assign(mine, "nhwc"), {"graph": built(), "sized": ll.load(mine, dims={"n": 9}), "mine": mine}
    assert "ll.load(mine)" in as_python(plan._result, variables)
    assert again(plan, **variables) == again(plan) == plan.to_dict()
