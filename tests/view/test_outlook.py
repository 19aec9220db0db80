"""What the text, the report and a comparison say beyond the copies: the optimum's saving, and other traffic."""

from html import unescape

import torch
from helpers.models import example, plan_of
from helpers.portable import Calling

import layoutlab as ll


def test_a_comparison_says_what_optimal_would_save():
    today, best = example("convnext_tiny"), example("convnext_tiny", strategy="optimal")
    saving = f"Strategy optimal would save {(today.copy_bytes - best.copy_bytes) / 2**20:.1f} MiB"
    assert saving in repr(ll.compare(best, today))
    assert "would save" not in repr(ll.compare(today, best))


def test_large_traffic_is_named_and_lines_sum_to_the_totals():
    def step(x):
        twice = torch.cat([x, x])
        return twice, x.t().contiguous()

    large, small = (ll.assign(ll.load(Calling(step), (torch.rand(rows, 256),))) for rows in (1024, 2))
    assert "2.0 MiB besides the copies, written by 'cat' (aten.cat.default)" in repr(large)
    assert "besides" not in repr(small)
    assert large.traffic[["op", "bytes"]].values.tolist() == [["aten.cat.default", 2**21]]
    assert [each["bytes"] for each in large.to_dict()["traffic"]] == [2**21]
    assert large.lines.drop(columns=["source", "library_line"]).values.tolist() == [
        ["twice = torch.cat([x, x])", 0, 0, 1, 2**21],
        ["return twice, x.t().contiguous()", 1, 2**20, 0, 0],
    ]


def test_an_axis_that_runs_at_one_value_is_a_problem_everywhere(tmp_path):
    plan = plan_of("g (float[n,3] x) => (float[] y) <int64[1] s = {12}> { y = Reshape(x, s) }")
    (frozen,) = plan.graph._typed.frozen_sizes
    assert frozen.message in [problem["message"] for problem in plan.to_dict()["problems"]]
    assert all(frozen.message in text for text in (repr(plan), repr(plan.graph), plan.why("y")))
    assert frozen.message in unescape(plan.to_html(tmp_path / "report.html").read_text())


def test_a_module_that_is_not_compiled_is_not_said_to_have_no_copies(tmp_path):
    (tmp_path / "m.hlo").write_text(
        "HloModule m\nENTRY main {\n  x = f32[2,3]{1,0} parameter(0)\n  ROOT y = f32[2,3]{1,0} negate(x)\n}\n"
    )
    plan = ll.assign(ll.load(tmp_path / "m.hlo"))
    assert "copies unknown until it is compiled" in repr(plan)
    assert not plan.to_dict()["optimal"]
