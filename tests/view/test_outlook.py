"""What the text, the report and a comparison say beyond the copies: the optimum's saving, and other traffic."""

import torch
from helpers.models import example
from helpers.portable import Calling

import layoutlab as ll
from layoutlab.view.describe.cards import overview
from layoutlab.view.document import to_text


def test_the_text_and_a_comparison_say_what_optimal_would_save():
    today, best = example("convnext_tiny"), example("convnext_tiny", strategy="optimal")
    saving = f"Strategy optimal would save {(today.copy_bytes - best.copy_bytes) / 2**20:.1f} MiB"
    assert saving in to_text(*overview(today._result, 1))
    assert saving in repr(ll.compare(best, today))
    assert "would save" not in to_text(*overview(best._result, 1)) + repr(ll.compare(today, best))


def test_large_traffic_is_named_and_lines_sum_to_the_totals():
    def step(x):
        twice = torch.cat([x, x])
        return twice, x.t().contiguous()

    large, small = (ll.assign(ll.load(Calling(step), (torch.rand(rows, 256),))) for rows in (1024, 2))
    assert "2.0 MiB besides the copies, written by 'cat' (aten.cat.default)" in repr(large)
    assert "besides" not in repr(small)
    assert large.traffic[["op", "bytes"]].values.tolist() == [["aten.cat.default", 2**21]]
    assert [each["bytes"] for each in large.to_dict()["traffic"]] == [2**21]
    assert large.lines.drop(columns="source").values.tolist() == [
        ["twice = torch.cat([x, x])", 0, 0, 1, 2**21],
        ["return twice, x.t().contiguous()", 1, 2**20, 0, 0],
    ]
