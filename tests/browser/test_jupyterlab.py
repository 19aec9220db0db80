"""The first notebook, in a real JupyterLab, used as its text tells a newcomer to use it."""

import pytest
from playwright.sync_api import expect
from support.browsers import in_kernel, jupyter_lab, run_tour


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    home = tmp_path_factory.mktemp("lab")
    with jupyter_lab(home) as (address, token):
        page, errors = browser.new_page(viewport={"width": 1400, "height": 900}), []
        explorer = run_tour(page, address, token)
        page.on("pageerror", lambda error: errors.append(error))
        yield explorer, home
        page.close()
        assert errors == []


@pytest.fixture
def explorer(lab):
    explorer = lab[0]
    yield explorer
    if explorer.get_by_role("button", name="Reset").is_enabled():
        explorer.get_by_role("button", name="Reset").click()
    expect(total(explorer, "current")).to_have_text("22.7 MiB")
    expect(explorer.locator(".explorer")).not_to_have_attribute("aria-busy", "true")


def total(explorer, strategy):
    return explorer.locator(f"[data-strategy={strategy}] b")


def click_node(explorer, name):
    """From the whole model, where one click both selects a node and zooms in on it."""
    explorer.get_by_role("button", name="Fit").click()
    explorer.locator(f".box[data-name={name}] rect").click()
    expect(explorer.locator(".panel-head code")).to_have_text(name)


def choose(explorer, layout):
    explorer.locator(".result .picker").get_by_role("button", name=layout).click()


def layout_of(explorer, tensor):
    return explorer.locator(f".pill.tensor[data-tensor={tensor}] .letters")


def test_running_the_notebook_saves_a_report(lab):
    assert (lab[1] / "layoutlab-notebooks/convnext_tiny.html").read_text().startswith("<!doctype html>")


def test_a_copy_gives_its_reason(explorer):
    click_node(explorer, "node_permute")
    expect(explorer.locator(".copy-card")).to_contain_text("node_conv2d (Conv) writes NCHW")
    expect(explorer.locator(".copy-card")).to_contain_text("node_layer_norm (LayerNormalization) reads NHWC")
    expect(explorer.locator("tr.selected")).to_contain_text("node_permute")


def test_changing_a_layout_moves_the_totals_and_undo_moves_them_back(explorer):
    click_node(explorer, "pixel_values")
    box = explorer.locator(".box[data-name=node_conv2d]")
    place = box.bounding_box()
    box.evaluate("element => element.dataset.seen = 'yes'")
    choose(explorer, "NHWC")
    expect(total(explorer, "optimal")).to_have_text("20.1 MiB")
    expect(explorer.locator("[data-strategy=optimal] .change")).to_have_text("+588 KiB")
    expect(explorer.locator(".message")).to_contain_text("Switched to propagate")
    expect(explorer.locator(".canvas .mark.inserted").first).to_be_attached()
    assert (box.get_attribute("data-seen"), box.bounding_box()) == ("yes", place)  # patched, not drawn again
    assert in_kernel(explorer.page, "explorer.plan.pins") == "{'pixel_values': (0, 2, 3, 1)}"

    explorer.get_by_role("button", name="Undo").click()
    expect(total(explorer, "optimal")).to_have_text("19.5 MiB")
    assert in_kernel(explorer.page, "explorer.plan == today") == "True"


def test_a_change_spreads_until_a_kernel_refuses_it(explorer):
    click_node(explorer, "node_gelu")
    choose(explorer, "NCHW")
    expect(layout_of(explorer, "gelu")).to_have_text("NCHW")
    expect(layout_of(explorer, "linear")).to_have_text("NCHW")
    expect(layout_of(explorer, "layer_norm_1")).to_have_text("NHWC")
    expect(explorer.locator(".result .reason")).to_have_text("You pinned gelu to NCHW.")


def test_on_another_target_the_last_copy_can_be_pinned_away(explorer):
    explorer.get_by_label("Target").select_option("nhwc")
    explorer.locator("[data-strategy=optimal]").click()
    expect(total(explorer, "optimal")).to_have_text("588 KiB")
    click_node(explorer, "pixel_values")
    choose(explorer, "NHWC")
    expect(total(explorer, "optimal")).to_have_text("0 B")
    expect(explorer.locator(".copy-table")).to_contain_text("Nothing is copied")


def test_a_typed_layout_is_taken_and_a_bad_one_keeps_the_plan(explorer):
    click_node(explorer, "node_conv2d")
    field = explorer.locator(".result .picker input")
    field.press_sequentially("badd")  # b, a and dd are also JupyterLab's keys for adding and deleting cells
    field.press("Enter")
    expect(explorer.locator(".message.error")).to_contain_text("'badd' is no order")
    expect(total(explorer, "current")).to_have_text("22.7 MiB")
    field.fill("{2,3,1,0}")
    field.press("Enter")
    expect(layout_of(explorer, "conv2d")).to_have_text("NCWH")


def test_typing_an_inputs_shape_infers_again(explorer):
    explorer.locator(".canvas").press("Escape")
    field = explorer.get_by_label("Size of pixel_values")
    field.fill("2x3x224x224")
    field.press("Enter")
    expect(total(explorer, "current")).to_have_text("45.4 MiB")
    expect(explorer.locator(".pill.tensor[data-tensor=conv2d]")).to_contain_text("2×96×56×56")
    field.fill("2x3")
    field.press("Enter")
    expect(explorer.locator(".message.error")).to_contain_text("it has 4 axes, not 2")
    assert in_kernel(explorer.page, "explorer.plan.tensors.loc['conv2d', 'shape']") == "(2, 96, 56, 56)"
