"""A large graph reaches the script as an outline, and its edits as patches."""

import json
import random
from pathlib import Path

import pytest
from helpers.edits import random_edits
from helpers.exploring import choose, layout_of, run_cell, settled
from helpers.large import residual_network, transformer
from playwright.sync_api import expect

import layoutlab as ll
from layoutlab.view.explorer.session import Snapshot

pytestmark = pytest.mark.slow


def spelled_out(state):
    return state | {"tensorOrders": [state["orders"][index] for index in state["tensorOrders"]], "orders": None}


@pytest.mark.parametrize(("target", "strategy"), [("onnx", "propagate"), ("nhwc", "optimal"), ("xla-tpu", "current")])
def test_the_script_turns_a_patch_into_the_whole_state(browser, target, strategy):
    code = (Path(ll.__file__).parent / "view/static/hosts/patches.js").read_text().replace("export ", "")
    start = ll.assign(ll.load(transformer(100)), target, strategy)
    snapshots = [Snapshot.around(plan._result) for plan in (start, *random_edits(start, random.Random(0), 12))]
    with browser.new_page() as page:
        for sent, now in zip(snapshots, snapshots[2:], strict=False):
            texts = [json.dumps(sent.state()), json.dumps(now.patch(sent.shown))]
            patched = page.evaluate(
                f"texts => {{ {code}; return patchedState(...texts.map(t => JSON.parse(t))) }}", texts
            )
            assert spelled_out(patched) == spelled_out(json.loads(json.dumps(now.state())))
    assert len({len(each.shown.copies) for each in snapshots}) > 2


def test_a_small_edit_sends_as_little_in_a_large_graph_as_in_a_small_one():
    sent = []
    for nodes in (200, 2000):
        explorer = ll.explore(ll.assign(ll.load(residual_network(nodes)), "onnx", "propagate"))
        traits = explorer._carry_out({"action": "pin", "key": "gate_3", "layout": "NCHW"})["traits"]
        sent.append(sum(map(len, traits.values())))
    assert sent[1] < 1.1 * sent[0] < 3000


def test_a_large_graph_is_drawn_and_edited_in_a_notebook(lab):
    first, home = lab
    (home / "large.onnx").write_bytes(residual_network(4000).SerializeToString())
    explorer = run_cell(first.page, f"ll.explore(ll.assign(ll.load({str(home / 'large.onnx')!r}), None, 'propagate'))")
    expect(explorer.locator(".bundle").first).to_be_visible()
    for name, copies in (("gate_350", 803), ("gate_20", 805)):
        explorer.get_by_label("Search").fill(name)
        first.page.keyboard.press("Enter")
        expect(explorer.locator(".panel-head code")).to_have_text(name)
        expect(explorer.locator("aside ol")).to_contain_text(name.replace("gate", "up"))
        choose(explorer, "NCHW")
        expect(layout_of(explorer, name.replace("gate", "swish"))).to_have_text("NCHW")
        expect(explorer.get_by_role("tab", name="Copies")).to_have_text(f"Copies {copies}")
        expect(explorer.locator(".card")).to_contain_text(f"you pinned {name} to NCHW")
    explorer.get_by_role("button", name="Undo").click()
    expect(layout_of(explorer, "swish_20")).to_have_text("NHWC")
    expect(explorer.get_by_role("tab", name="Copies")).to_have_text("Copies 803")
    settled(explorer)
