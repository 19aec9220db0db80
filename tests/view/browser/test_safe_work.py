"""No update takes the user's focus, typing, folds or view, in a real JupyterLab."""

import pytest
from helpers.browsers import in_kernel
from helpers.exploring import cell_count, choose, click_node, run_cell, settled
from playwright.sync_api import expect

# Inference then waits at a gate, so that the test decides when the update arrives.
GATED_BERT = """
import threading
bert, gate = ll.explore(ll.examples.path("bert_base")), threading.Event()
choose_sizes = bert._session.choose_sizes
bert._session.choose_sizes = lambda *sizes: gate.wait(60) and choose_sizes(*sizes)
bert"""


@pytest.fixture(scope="module")
def bert(lab):
    return run_cell(lab[0].page, GATED_BERT)


def focused(explorer):
    return explorer.locator(":focus")


def test_a_new_size_keeps_focus_typing_folds_selection_and_view(bert):
    page, cells = bert.page, cell_count(bert.page)
    bert.locator(".canvas").press("n")
    bert.locator(".canvas").press("f")
    bert.get_by_role("button", name="Zoom out").click()
    settled(bert)
    name, folded = bert.locator(".panel-head code").inner_text(), bert.locator(".bundle")
    place = folded.bounding_box()
    batch, sequence = bert.locator(".dock .size-fields > label input").all()
    batch.fill("8")
    batch.press("Tab")
    page.keyboard.type("38")
    in_kernel(page, "gate.set()")
    expect(bert.locator(".model")).to_contain_text("batch=8")
    expect(sequence).to_be_focused()
    page.keyboard.type("4")
    assert in_kernel(page, "list(bert._session.now.shown.request.dims.values())") == "[8]"
    page.keyboard.press("Enter")
    expect(bert.locator(".model")).to_contain_text("=384")
    expect(sequence).to_be_focused()
    expect(bert.locator(".panel-head code")).to_have_text(name)
    assert folded.bounding_box() == pytest.approx(place, abs=40)
    assert cell_count(page) == cells


def test_folding_from_the_panel_keeps_the_place(bert):
    bert.get_by_label("Search").fill("layer.9 softmax")
    bert.page.keyboard.press("Enter")
    bert.locator(".crumbs button").first.click()
    expect(bert.locator(".bundle.selected")).to_be_in_viewport(ratio=1)


def test_focus_never_falls_to_the_notebook(explorer):
    page, cells = explorer.page, cell_count(explorer.page)
    click_node(explorer, "pixel_values")
    choose(explorer, "NHWC")
    expect(explorer.get_by_role("button", name="Unpin", exact=True)).to_be_visible()
    expect(focused(explorer)).to_have_attribute("aria-label", "NHWC")
    for press in (
        explorer.get_by_role("button", name="Unpin", exact=True).click,  # it goes
        explorer.get_by_role("button", name="Undo").click,
        explorer.get_by_role("button", name="Reset").click,  # it is disabled
        explorer.get_by_role("tab", name="Copies").click,  # it is built again
        explorer.locator(".panel-head h2").click,  # it takes no focus
    ):
        press()
        settled(explorer)
        expect(focused(explorer)).to_have_count(1)
        page.keyboard.type("dd")
    assert cell_count(page) == cells


def test_a_half_typed_layout_and_an_open_operand_survive_an_update(explorer):
    click_node(explorer, "node_conv2d")
    explorer.get_by_text("Pin this use").first.click()
    field = explorer.locator("ol .picker input")
    field.press_sequentially("0,1")
    field.press("ArrowLeft")
    field.evaluate("field => field.dataset.old = 'yes'")
    explorer.locator("[data-strategy=optimal]").dispatch_event("click")
    expect(field).not_to_have_attribute("data-old", "yes")
    explorer.page.keyboard.type("2,3,")
    expect(field).to_have_value("0,2,3,1")
