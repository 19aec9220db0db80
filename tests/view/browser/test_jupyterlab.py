"""The explorer on the bundled ConvNeXt, in a real JupyterLab."""

import base64
import re

from helpers.browsers import download_by, in_kernel
from helpers.exploring import choose, click_node, layout_of, total
from playwright.sync_api import expect

import layoutlab as ll


def pin_by_search(explorer, name, layout):
    """Gives the price that was offered."""
    explorer.get_by_label("Search").fill(name)
    explorer.page.keyboard.press("Enter")
    explorer.get_by_label("Search").fill("")
    offer = explorer.locator(".result .picker").get_by_role("button", name=layout).locator("small")
    expect(offer).to_contain_text("B")
    price = offer.inner_text()
    choose(explorer, layout)
    return price


def expect_one_figure(explorer, price):
    expect(explorer.locator(".message[role=status]")).to_contain_text(f"the cost changed by {price}")
    expect(explorer.locator("[data-strategy=current][aria-pressed=true] .change")).to_have_text(price)
    expect(explorer.locator("aside")).to_contain_text(f"the cost changed by {price}")
    expect(explorer.locator(".baseline")).to_contain_text("22.7 MiB")


def test_copies_are_stepped_through_and_modules_folded(explorer):
    explorer.get_by_role("button", name="Next copy").click()
    expect(explorer.locator(".card dd[data-label=has], .card dd[data-label=needs]")).to_have_count(2)
    for button, bundles in (("Fold", 18), ("Unfold", 0)):
        for _ in range(2):
            explorer.locator("button", has_text=re.compile(f"^{button}$")).click()
        explorer.get_by_role("button", name="Fit the whole").click()
        expect(explorer.locator(".bundle", has_text="layers")).to_have_count(bundles)


def test_a_harmful_pin_has_one_price_and_can_be_lifted(explorer):
    assert pin_by_search(explorer, "node_permute_2", "NHCW") == "+1.1 MiB"
    expect_one_figure(explorer, "+1.1 MiB")
    explorer.locator(".canvas").press("Escape")
    expect(explorer.locator("aside")).to_contain_text("given your pins")
    expect(explorer.locator("aside")).to_contain_text("Your pin adds 1.1 MiB to the optimum")
    explorer.get_by_role("button", name="See it without pins").click()
    expect(explorer.locator("[data-strategy=optimal] .change")).to_have_text("\N{MINUS SIGN}1.1 MiB")


def test_a_fix_is_one_click(explorer):
    click_node(explorer, "node_permute_7")
    explorer.locator(".card dd[data-label=fix]").get_by_role("button", name="Apply").click()
    expect(explorer.locator("[data-strategy=optimal]")).to_have_attribute("aria-pressed", "true")


def test_the_still_picture_follows_the_edits_and_marks_every_copy(explorer):
    click_node(explorer, "pixel_values")
    choose(explorer, "NHWC")
    still = explorer.page.locator("img[class^=layoutlab-still]").first
    expect(still).to_have_attribute("alt", re.compile("current: 23.3 MiB in 45 copies"))
    picture = base64.b64decode(still.get_attribute("src").partition(",")[2]).decode()
    assert (picture.count(">copies "), "Pinned: " in picture) == (45, True)


def test_another_models_pins_say_whose_they_are(explorer, tmp_path):
    saved = ll.assign(ll.load(ll.examples.path("yolo_like")), pins={"images": "NHWC"}).save(tmp_path / "p.json")
    explorer.locator("input[type=file]").set_input_files(saved)
    expect(explorer.locator(".message.error")).to_contain_text("That plan was saved for yolo_like.onnx")
    explorer.locator(".message.error").click()


def test_a_copy_gives_its_reason(explorer):
    click_node(explorer, "node_permute")
    expect(explorer.locator(".card")).to_contain_text("node_conv2d (Conv) writes NCHW")
    expect(explorer.locator(".card")).to_contain_text("node_layer_norm (LayerNormalization) reads NHWC")
    expect(explorer.locator("tr.selected")).to_contain_text("node_permute")


def test_changing_a_layout_moves_the_totals_and_undo_moves_them_back(explorer):
    click_node(explorer, "pixel_values")
    box = explorer.locator(".box[data-name=node_conv2d]")
    place = box.bounding_box()
    box.evaluate("element => element.dataset.seen = 'yes'")
    choose(explorer, "NHWC")
    expect(total(explorer, "optimal")).to_have_text("20.1 MiB")
    expect(explorer.locator("[data-strategy=optimal] .change")).to_have_text("+588 KiB")
    expect(explorer.locator(".canvas .mark.inserted").first).to_be_attached()
    assert (box.get_attribute("data-seen"), box.bounding_box()) == ("yes", place)  # patched, not drawn again
    assert in_kernel(explorer.page, "explorer.plan.pins") == "{'pixel_values': (0, 2, 3, 1)}"

    explorer.get_by_role("button", name="Undo").click()
    expect(total(explorer, "optimal")).to_have_text("19.5 MiB")
    assert in_kernel(explorer.page, "explorer.plan == today") == "True"


def test_a_change_spreads_until_a_kernel_refuses_it(explorer):
    explorer.locator("[data-strategy=propagate]").click()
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
    expect(explorer.locator(".tables")).to_contain_text("Nothing is copied")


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


def test_an_offer_costs_what_it_says_and_can_be_undone_and_redone(explorer):
    explorer.locator("[data-strategy=optimal]").click()
    explorer.get_by_label("Search").fill("gelu")
    explorer.page.keyboard.press("Enter")
    explorer.get_by_label("Search").fill("")
    expect(explorer.locator(".result .picker").get_by_role("button", name="NCHW")).to_contain_text("+9.2 MiB")
    choose(explorer, "NCHW")
    expect(explorer.locator("[data-strategy=optimal] .change")).to_have_text("+9.2 MiB")
    expect(explorer.locator(".result")).to_contain_text("NHWC → NCHW")
    for key, text in (("z", "19.5 MiB"), ("Z", "28.7 MiB")):
        explorer.locator(".canvas").press(key)
        expect(total(explorer, "optimal")).to_have_text(text)


def test_pins_are_copied_as_python_saved_lifted_and_loaded(explorer):
    click_node(explorer, "pixel_values")
    choose(explorer, "NHWC")
    expect(total(explorer, "optimal")).to_have_text("20.1 MiB")
    explorer.locator(".canvas").press("Escape")
    explorer.get_by_role("button", name="Copy as Python").click()
    expect(explorer.locator(".dock pre")).to_contain_text("ll.assign")
    code = explorer.locator(".dock pre").inner_text()
    again = f"(lambda fresh: exec({code!r}, fresh) or fresh['plan'].to_dict())(dict())"
    assert in_kernel(explorer.page, f"{again} == explorer.plan.to_dict()") == "True"
    saved = download_by(explorer.get_by_role("button", name="Save", exact=True))
    explorer.get_by_label("Unpin 'pixel_values'").click()
    expect(total(explorer, "optimal")).to_have_text("19.5 MiB")
    explorer.locator("input[type=file]").set_input_files(saved)
    expect(total(explorer, "optimal")).to_have_text("20.1 MiB")


def test_folding_the_stepper_and_the_memory_view_work_in_the_notebook(explorer):
    click_node(explorer, "node_conv2d")
    explorer.get_by_role("button", name="Swap N and C").click()
    expect(explorer.locator(".memory dl")).to_contain_text("CNHW")
    explorer.locator(".canvas").press("f")
    explorer.locator(".bundle[data-group=embeddings]").click()
    explorer.get_by_role("button", name="Watch propagation").click()
    explorer.get_by_role("button", name="Next step").click()
    expect(explorer.locator(".stepper .count")).to_contain_text("2 of")


def test_long_work_shows_progress_and_a_stop_keeps_the_plan(explorer):
    endless = """
from layoutlab.support.progress import reached
def endless(name):
    del explorer._session.choose_target
    while True:
        reached("Solving")
explorer._session.choose_target = endless"""
    in_kernel(explorer.page, f"exec({endless!r})")
    explorer.get_by_label("Target").select_option("nhwc")
    expect(explorer.get_by_role("progressbar")).to_contain_text("Solving…")
    explorer.get_by_role("button", name="Stop").click()
    expect(explorer.locator(".message[role=status]")).to_contain_text("Stopped")
    expect(explorer.get_by_label("Target")).to_have_value("onnx")


def test_of_many_quick_edits_the_last_stands(explorer):
    explorer.get_by_label("Target").evaluate(
        """select => { for (const name of ["onednn", "nhwc", "onnx", "onednn", "nhwc"]) {
            select.value = name; select.dispatchEvent(new Event("change")); } }"""
    )
    expect(explorer.locator(".explorer")).not_to_have_attribute("aria-busy", "true")
    expect(total(explorer, "optimal")).to_have_text("588 KiB")
    assert in_kernel(explorer.page, "explorer.plan.target") == "'nhwc'"


def test_a_second_explorer_and_a_memory_widget_keep_to_themselves(explorer):
    page = explorer.page
    page.evaluate("""() => {
        const notebook = jupyterapp.shell.currentWidget.content;
        const source = "import numpy as np; display(ll.explore(graph), ll.memory(np.split(np.zeros((2, 4)), 2, 1)))";
        notebook.model.sharedModel.insertCell(2, { cell_type: "code", source });
        notebook.activeCellIndex = 2;
        return jupyterapp.commands.execute("notebook:run-cell");
    }""")
    second, memory = page.locator(".layoutlab").nth(1), page.locator(".layoutlab").nth(2)
    second.get_by_label("Target").select_option("nhwc")
    expect(total(second, "optimal")).to_have_text("588 KiB")
    expect(total(explorer, "optimal")).to_have_text("19.5 MiB")
    memory.get_by_role("button", name="piece 1").click()
    expect(memory.locator(".planes .cell")).to_have_text(["2", "3", "6", "7"])
    expect(page.locator("img[class^=layoutlab-still]:visible")).to_have_count(0)
