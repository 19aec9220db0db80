"""The source view and the frame around it, in a report and in JupyterLab."""

import re

import torch
from helpers.exploring import run_cell, settled
from helpers.lines import turning_plan
from helpers.models import example
from playwright.sync_api import expect

import layoutlab as ll

# What a reader cannot see whole: text that its own box cuts off, or a box that leaves the explorer or the window.
CLIPPED = """(root, selector) => {
    const frame = root.getBoundingClientRect(), found = [];
    for (const element of root.querySelectorAll(selector)) {
        const box = element.getBoundingClientRect();
        if (!box.width || !element.checkVisibility({visibilityProperty: true})) continue;
        const isCut = element.clientWidth > 0 && element.scrollWidth > element.clientWidth + 1
            || element.matches("header *, .help") && getComputedStyle(element).overflowY !== "visible"
            && element.scrollHeight > element.clientHeight + 1;
        const isOutside = box.left < frame.left - 1 || box.right > Math.min(frame.right, innerWidth) + 1
            || !element.closest(".source, .page") && box.bottom > frame.bottom + 1;
        if (isCut || isOutside) found.push(element.textContent);
    }
    return found;
}"""
FRAME = "header *:not(option), nav *, .help, .help *, .findings p, .findings pre, .code-line > *"

CELL = """import torch
class AModelWhoseNameIsFarTooLongForOneLineOfTheHeader(torch.nn.Module):
    def forward(self, x):
        turned = x.transpose(1, 2).contiguous()  # <b>bold</b>
        return torch.cat([turned, turned]).relu()
module = ll.load(AModelWhoseNameIsFarTooLongForOneLineOfTheHeader(), (torch.rand(8, 64, 32),))
ll.explore(ll.assign(module, strategy="current", pins={"relu": (0, 2, 1)}))"""


def clipped(explorer):
    return explorer.locator(".explorer").evaluate(CLIPPED, FRAME)


def test_a_report_opens_on_the_code_and_shares_the_selection_with_the_drawing(open_report):
    page = open_report(plan := turning_plan(), view=None)
    page.evaluate("scrollTo(0, 0)")
    line = page.locator(".code-line.copying")
    expect(line).to_have_text("1.5 KiB in 311 return x.permute(0, 2, 3, 1).contiguous()")
    expect(line).to_be_in_viewport()
    expect(page.locator(".lead")).to_have_count(1)
    expect(page.locator(".canvas")).to_be_hidden()
    line.click()
    expect(page.locator(".card")).to_contain_text("lines.py:11")
    page.locator(".line-strip").get_by_role("button", name="contiguous ×3").click()
    page.keyboard.press("v")
    expect(page.locator(".box.selected")).to_have_attribute("data-name", "contiguous_1")
    page.locator(".box[data-name=permute_1]").click()
    page.get_by_role("tab", name="Code").click()
    expect(page.locator(".code-line.selected")).to_have_attribute("data-place", "lines.py:11")
    expect(page.locator(".line-strip [aria-pressed=true]")).to_have_text("permute ×3")
    page.locator("[data-strategy=optimal]").click()
    best = ll.assign(plan.graph, strategy="optimal")
    assert 0 < best.copy_bytes < 1024
    expect(line.locator(".copies b")).to_have_text(f"{best.copy_bytes} B")


def test_a_recordings_margin_has_what_ran_and_reads_on_a_phone_and_on_paper(open_report):
    x = torch.rand(64, 64)
    with ll.record() as run:
        for _ in range(5):
            turned = x.t().contiguous()
        torch.cat([turned, turned])
    page = open_report(run, view=None)
    expect(page.locator(".code-line.copying .copies")).to_have_text(re.compile(r"[\d.]+ .s in 5"))
    expect(page.locator(".code-line.copying .time")).to_have_text(re.compile(r"[\d.]+ .s"))
    page.get_by_role("button", name="Show bytes").click()
    expect(page.locator(".code-line[data-place] .margin b")).to_have_text(["80.0 KiB", "32.0 KiB"])
    page.set_viewport_size({"width": 390, "height": 844})
    page.locator(".code-line.copying").click()
    expect(page.locator(".panel-head")).to_be_in_viewport()
    assert clipped(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator(".paper .code-line.copying")).to_contain_text("x.t().contiguous()")


def test_lines_without_code_show_their_ops(open_report):
    page = open_report(example("transformer_tpu_fused"), view=None)
    expect(page.locator(".code-line.copying")).to_have_attribute("data-place", "models.py:23")
    expect(page.locator(".code-line.copying code")).to_contain_text("copy ×6")


def test_in_a_small_window_a_cell_opens_on_its_code_and_nothing_is_clipped(lab):
    page = lab[0].page
    size = page.viewport_size
    page.set_viewport_size({"width": 1280, "height": 720})
    page.evaluate("jupyterapp.commands.execute('application:toggle-left-area')")
    try:
        explorer = run_cell(page, CELL, view=None)
        line = explorer.locator(".code-line.copying").first
        expect(line).to_have_attribute("data-place", re.compile(r"Cell \[\d+\], line 4"))
        expect(line).to_contain_text("# <b>bold</b>")
        expect(explorer.locator(".baseline")).to_have_text("as written, without pins: 64.0 KiB")
        settled(explorer)
        assert 1 <= explorer.locator(".source .findings > .recommendation").count() <= 3
        expect(explorer.locator(".explorer")).to_be_in_viewport(ratio=1)
        assert clipped(explorer) == []
        explorer.get_by_role("tab", name="Drawing").click()
        expect(explorer.locator(".lead")).to_have_count(1)
        expect(explorer.get_by_role("tab", name="Traffic")).to_have_text("Traffic 1")
        explorer.get_by_role("button", name="Show the keys").click()
        assert clipped(explorer) == []
        explorer.locator(".help").click()
        explorer.get_by_role("button", name="Full screen").click()
        expect(explorer.locator(".explorer:fullscreen")).to_be_visible()
        explorer.get_by_role("button", name="Full screen").click()
        expect(explorer.locator(".explorer:fullscreen")).to_have_count(0)
    finally:
        page.evaluate("jupyterapp.commands.execute('application:toggle-left-area')")
        page.set_viewport_size(size)
