import matplotlib
import pytest
from helpers.models import model
from helpers.tpugraphs import saved

import layoutlab as ll

matplotlib.use("agg")


def bar_total(axes):
    return sum(bar.get_width() for bar in axes.patches)


@pytest.mark.parametrize("kind", ["module", "Cause"])
def test_the_bars_add_up_to_the_plans_copies(kind):
    plan = ll.assign(ll.load(ll.examples.path("convnext_tiny")))
    assert bar_total(ll.plot(plan, kind)) == plan.copy_bytes


def test_plans_side_by_side_and_padding():
    graph = ll.load(ll.examples.path("tile_padding"))
    plans = [ll.assign(graph, target) for target in ("hlo", "xla-tpu")]
    assert [bar.get_width() >> 30 for bar in ll.plot(plans).patches] == [1, 1, 31, 31]
    assert "none" in [
        text.get_text() for text in ll.plot(plans[0].pin("row_major", "{0,2,1:T(4,128)}"), "padding").texts
    ]
    assert bar_total(ll.plot(ll.assign(ll.load(ll.examples.path("chain_tpu"))), "padding")) > 0


def test_cost_against_runtime_spans_the_table(tmp_path):
    table = ll.rank_configs(ll.load(saved(tmp_path)), progress=False)
    costs = ll.plot(table).collections[0].get_offsets()[:, 0]
    assert (costs.min(), costs.max()) == pytest.approx((table["cost"].min(), table["cost"].max()), rel=0.02)


def test_a_name_is_not_read_as_mathematics():
    proto = model("g (float[2,3] x) => (float[] y) { y = Transpose(x) }")
    proto.graph.name = r"$\oops{$"
    axes = ll.plot(ll.assign(ll.load(proto)))
    axes.figure.canvas.draw()
    assert axes.get_title("left").startswith(proto.graph.name)


def test_anything_else_is_refused():
    with pytest.raises(ll.LayoutLabError, match="takes a plan"):
        ll.plot([])
