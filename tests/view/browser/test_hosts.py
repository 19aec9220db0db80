"""The widgets as guests: of JupyterLab's keys, interrupt, files and viewer, of Notebook 7, and of marimo."""

import re

import nbformat
import pytest
from helpers.browsers import in_kernel, marimo, run_notebook, write_notebook
from helpers.exploring import add_cell, cell_count, click_node, settled, show_view, total
from nbconvert import HTMLExporter
from playwright.sync_api import expect

YOLO = "explorer = ll.explore(ll.examples.path('yolo_like'))"
MARIMO_NOTEBOOK = f"""
import marimo

pytestmark = pytest.mark.slow
app = marimo.App()

@app.cell
def _():
    import layoutlab as ll
    {YOLO}
    explorer
    return (ll,)

@app.cell
def _(ll):
    ll.memory(ll.Layout((1, 3, 2, 4), "NHWC"))
"""


def save_by_key(page):
    page.evaluate("""() => {
        window.isSaved = false;
        jupyterapp.shell.currentWidget.context.saveState.connect((_, state) => (isSaved = state === "completed"));
    }""")
    page.keyboard.press("Control+s")
    page.wait_for_function("window.isSaved")


def expect_shared_keys(widget, control):
    """After a click on `control`, the notebook saves and runs, and gets its letters once Escape has left."""
    page, cells = widget.page, cell_count(widget.page)
    control.click()
    save_by_key(page)
    expect(widget.locator(":focus")).to_have_count(1)
    page.keyboard.press("Escape")
    expect(widget.locator(":focus")).to_have_count(0)
    page.keyboard.press("b")
    page.wait_for_function(f"jupyterapp.shell.currentWidget.content.widgets.length === {cells + 1}")
    prompt = widget.locator("xpath=ancestor::*[contains(@class, 'jp-CodeCell')]").locator(".jp-InputPrompt")
    before, prompt = prompt.inner_text(), prompt.element_handle()
    control.click()
    page.keyboard.press("Shift+Enter")
    page.wait_for_function("([prompt, before]) => prompt.innerText !== before", arg=[prompt, before])


@pytest.mark.parametrize(
    ("source", "control"),
    [
        ("ll.explore(ll.examples.path('yolo_like'))", "[data-strategy=optimal]"),
        ("ll.explore(ll.examples.path('yolo_like'))", ".size-fields input"),
        ("ll.memory(ll.Layout((1, 3, 2, 4), 'NHWC'))", ".memory button"),
    ],
)
def test_the_notebook_keeps_its_keys(lab, source, control):
    widget = add_cell(lab[0].page, source).locator(".layoutlab")
    expect_shared_keys(widget, widget.locator(control).first)


def test_an_interrupt_does_what_stop_does(explorer):
    page = explorer.page
    explorer.locator(".total.fastest").click()
    expect(explorer.get_by_role("progressbar")).to_contain_text("…")
    page.evaluate("jupyterapp.commands.execute('notebook:interrupt-kernel')")
    expect(explorer.locator(".message[role=status]")).to_contain_text("Stopped")
    expect(explorer.get_by_role("progressbar")).to_be_hidden()
    assert in_kernel(page, "explorer.plan == today") == "True"
    assert in_kernel(page, "__import__('psutil').Process().children()") == "[]"
    explorer.locator("[data-strategy=optimal]").click()
    expect(explorer.locator("[data-strategy=optimal]")).to_have_attribute("aria-pressed", "true")


def test_an_export_has_only_the_plan_as_it_was_last_edited(explorer, lab):
    page = explorer.page
    explorer.locator("[data-strategy=optimal]").click()
    expect(page.locator("img[class^=layoutlab-still]").first).to_have_attribute("alt", re.compile("optimal"))
    save_by_key(page)
    notebook = nbformat.read(lab[1] / "layoutlab-notebooks/convnext.ipynb", 4)
    notebook.cells = notebook.cells[1:2]
    texts = "".join(output.data["text/plain"] for output in notebook.cells[0].outputs)
    for exported in (HTMLExporter(template_name="basic").from_notebook_node(notebook)[0], texts):
        assert set(re.findall(r"on onnx, (\w+): ([\d.]+ MiB)", exported)) == {("optimal", "19.5 MiB")}


def test_a_link_in_a_report_does_not_load_it_again(lab):
    page = lab[0].page
    in_kernel(page, "ll.assign(ll.load(ll.examples.path('yolo_like'))).to_html('report.html')")
    page.evaluate("""async () => {
        const viewer = await jupyterapp.commands.execute("docmanager:open", { path: "report.html" });
        await viewer.context.ready;
        await jupyterapp.commands.execute("htmlviewer:trust-html");
    }""")
    try:
        report = page.frame_locator(".jp-HTMLViewer iframe")
        report.locator(".explorer header").wait_for()
        report.locator("body").evaluate("body => body.dataset.seen = 'yes'")
        report.locator("a[data-box]:visible").first.click()
        expect(report.locator(".panel-head code")).to_be_in_viewport()
        expect(report.locator("body")).to_have_attribute("data-seen", "yes")
    finally:
        page.evaluate("jupyterapp.shell.currentWidget.close()")


def edit_and_select(explorer):
    show_view(explorer, "Drawing")
    explorer.get_by_label("Target").select_option("nhwc")
    explorer.locator("[data-strategy=optimal]").click()
    expect(explorer.locator("[data-strategy=optimal]")).to_have_attribute("aria-pressed", "true")
    click_node(explorer, "images")
    explorer.page.keyboard.press("z")
    expect(explorer.locator("[data-strategy=current]")).to_have_attribute("aria-pressed", "true")
    expect(total(explorer, "optimal")).to_contain_text("B")
    settled(explorer)


def test_notebook_7(browser, jupyter):
    home, address, token = jupyter
    file = write_notebook(home, "seven.ipynb", "import layoutlab as ll", f"{YOLO}\nexplorer")
    with browser.new_page(viewport={"width": 1280, "height": 900}) as page:
        explorer = run_notebook(page, address, token, file.name, app="notebooks")
        edit_and_select(explorer)
        assert in_kernel(page, "explorer.plan.target") == "'nhwc'"
        expect(page.locator("img[class^=layoutlab-still]:visible")).to_have_count(0)
        expect_shared_keys(explorer, explorer.locator("[data-strategy=optimal]"))


def test_marimo(browser, tmp_path):
    (file := tmp_path / "notebook.py").write_text(MARIMO_NOTEBOOK)
    with marimo(file) as (address, token), browser.new_page(viewport={"width": 1280, "height": 900}) as page:
        page.goto(f"{address}?access_token={token}")
        explorer, memory = (page.locator(".layoutlab").nth(place) for place in range(2))
        explorer.wait_for(timeout=90_000)
        edit_and_select(explorer)
        output = page.locator(".output-area").first
        assert output.evaluate("area => area.scrollHeight - area.clientHeight") == 0
        page.keyboard.press("Escape")
        expect(explorer.locator(":focus")).to_have_count(0)
        memory.get_by_role("button", name="Swap N and H").click()
        expect(memory.locator(".memory dl")).to_contain_text("HNWC")
