"""By time, the drawing, its badges, the tables and the totals are of one plan."""

import re

import pytest
from helpers.browsers import in_kernel
from helpers.exploring import run_cell, settled
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

LONG = 120_000
MOBILENET = "ll.examples.path('mobilenetv3s_keras')"


def copies_in_table(explorer):
    return int(explorer.get_by_role("tab", name="Copies").locator(".muted").inner_text())


def expect_every_copy_in_reach(explorer):
    """No copy hides in a box that says "no copies", and "Copy ›" goes through them as the table lists them."""
    only = explorer.get_by_role("button", name="Show only the copies")
    if only.get_attribute("aria-pressed") == "false":
        only.click()
    explorer.get_by_role("button", name="Fit the whole").click()
    expect(explorer.locator(".bundle[data-group='no copies']").first).to_be_attached()
    expect(explorer.locator(".bundle.moves")).to_have_count(0)
    rows = explorer.locator(".tables tr[data-box]").evaluate_all("rows => rows.map(row => row.dataset.box)")
    for box in list(dict.fromkeys(rows))[:3]:
        explorer.get_by_role("button", name="Next copy").click()
        expect(explorer.locator(".box.selected")).to_have_attribute("data-box", box)


def test_measure_shows_what_really_runs_and_says_so(lab):
    explorer = run_cell(lab[0].page, f"mobile = ll.explore({MOBILENET}); mobile")
    explorer.get_by_role("button", name="Show only the copies").click()
    explorer.get_by_role("button", name="Measure this plan").click()
    expect(explorer.locator(".message[role=status]")).to_contain_text("The target is now onnxruntime", timeout=LONG)
    expect(explorer.get_by_label("Target")).to_have_value("onnxruntime")
    settled(explorer)
    expect(explorer.locator("aside")).not_to_contain_text("Last change")
    count = copies_in_table(explorer)
    expect(explorer.locator("[data-strategy=current]")).to_contain_text(re.compile(rf"(?<!\d){count} cop"))
    assert in_kernel(explorer.page, "len(mobile.plan.copies), len(mobile.timing.copies)") == f"({count}, {count})"
    expect_every_copy_in_reach(explorer)


def test_copies_that_only_the_run_has_are_in_reach_by_time(lab):
    explorer = run_cell(lab[0].page, f"ll.explore(ll.measure(ll.assign(ll.load({MOBILENET}))))")
    ran = copies_in_table(explorer)
    explorer.get_by_role("button", name="Show bytes").click()
    assert copies_in_table(explorer) < ran
    explorer.get_by_role("button", name="Show only the copies").click()
    explorer.get_by_role("button", name="Show measured time").click()
    expect_every_copy_in_reach(explorer)
