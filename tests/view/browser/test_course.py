"""The first lesson in a real JupyterLab, used as its text tells a student to use it."""

import base64
import re

import nbformat
import pytest
from helpers.browsers import run_notebook
from helpers.exploring import add_cell, choose, click_node, total
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from layoutlab.lab import bundled_notebooks

pytestmark = pytest.mark.slow

_OUTPUTS = "jupyterapp.shell.currentWidget.content.widgets.at(-1).model.toJSON().outputs"


@pytest.fixture(scope="module")
def small(browser, jupyter):
    """The explorer of the small network, once the whole lesson has been started."""
    page = browser.new_page(viewport={"width": 1280, "height": 4000})  # JupyterLab mounts only the cells in view
    yield run_notebook(page, *jupyter[1:])
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    page.close()


def press(explorer, label):
    explorer.locator("button", has_text=re.compile(f"^{label}$")).click()


def test_the_widgets_do_what_the_tour_says(small):
    prose = "".join(cell.source for cell in nbformat.read(bundled_notebooks()[0], 4).cells)
    whole, saved, convnext_whole = re.findall(r"\*\*([\d.]+ [KM]iB)", prose)
    expect(total(small, "current")).to_have_text(whole)
    press(small, "Copy ›")
    expect(small.locator(".card dd[data-label=has], .card dd[data-label=needs]")).to_have_count(2)
    click_node(small, "image")
    choose(small, "NHWC")
    expect(small.locator("[data-strategy=current]")).to_contain_text("2 copies")
    expect(small.locator("[data-strategy=current] .change")).to_have_text(f"\N{MINUS SIGN}{saved}")
    press(small, "Undo")
    expect(total(small, "current")).to_have_text(whole)

    convnext = small.page.locator(".layoutlab").nth(1)
    expect(total(convnext, "current")).to_have_text(convnext_whole)
    for _ in range(2):
        press(convnext, "Fold")
    press(convnext, "Fit")
    expect(convnext.locator(".bundle", has_text="layers")).to_have_count(18)
    expect(small.page.locator(".jp-OutputArea-output", has_text="Your turn.")).to_have_count(2)


def test_an_exported_memory_widget_has_every_piece_as_it_was_left(small):
    cell = add_cell(small.page, "import numpy as np; ll.memory(np.split(np.zeros((2, 6)), 2, axis=1))")
    cell.get_by_role("button", name="piece 1").click()
    cell.get_by_role("button", name="Swap").click()
    small.page.wait_for_function(f"JSON.stringify({_OUTPUTS}).includes('piece 1: shape (3, 2)')")
    saved = nbformat.v4.new_code_cell(outputs=list(map(nbformat.from_dict, small.page.evaluate(_OUTPUTS))))
    page, _ = HTMLExporter(template_name="basic").from_notebook_node(nbformat.v4.new_notebook(cells=[saved]))
    picture = base64.b64decode(re.search(r'base64,([^"]+)"', page)[1]).decode()
    assert re.findall(r"piece \d: shape \([\d, ]+\)", picture) == ["piece 0: shape (2, 3)", "piece 1: shape (3, 2)"]
