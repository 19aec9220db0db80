"""The explorer on a PyTorch program, in a real JupyterLab: edits that break it, its time, and its delegates."""

import re

import pytest
from helpers.exploring import choose, click_node, run_cell, total
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

LONG = 120_000
RATIO = r"\d\.\d\d times as fast"


@pytest.fixture(scope="module")
def traps(lab):
    return run_cell(lab[0].page, "ll.explore(ll.examples.path('layout_traps'))")


def test_an_edit_that_breaks_the_model_says_that_first_and_is_never_green(traps):
    click_node(traps, "x")
    expect(traps.locator(".result .picker").get_by_role("button", name="NHWC")).to_contain_text("fails")
    choose(traps, "NHWC")
    expect(traps.locator(".message.error")).to_contain_text("This breaks the model")
    assert traps.locator(".message.error").inner_text().startswith("This breaks the model")
    expect(traps.locator("[data-strategy=current]")).to_contain_text("fails")
    expect(traps.locator("[data-strategy=current] .better, aside .pin .better")).to_have_count(0)
    traps.get_by_role("button", name="Reset").click()


def test_delegates_are_set_side_by_side(traps):
    traps.locator(".canvas").press("Escape")
    traps.get_by_role("button", name="Compare delegates").click()
    expect(traps.locator(".delegates tr")).to_have_count(8)
    best = traps.locator(".delegates tr", has_text="vulkan").locator("td").last.inner_text()
    traps.get_by_role("link", name="vulkan").click()
    expect(traps.get_by_label("Target")).to_have_value("vulkan")
    expect(total(traps, "optimal")).to_have_text("0 B" if best == "no copies" else best.partition(" in ")[0])
    traps.get_by_role("button", name="Reset").click()


def test_measuring_switches_to_time_and_tuning_fills_its_card(traps):
    traps.get_by_role("button", name="Measure this plan").click()
    expect(traps.locator("aside")).to_contain_text("of the time goes to layout", timeout=LONG)
    expect(traps.get_by_role("button", name="Show measured time")).to_have_attribute("aria-pressed", "true")
    traps.locator(".total.fastest").click()
    expect(traps.locator(".total.fastest")).to_contain_text("measured", timeout=LONG)
    click_node(traps, "x")
    offer = traps.locator(".result .offer-times li", has_text="predicted").first
    expect(offer.locator(".predicted")).to_have_text(re.compile(f"predicted: ({RATIO}|no difference)"), timeout=LONG)
    pins = traps.locator(".pill.pinned").count()
    offer.get_by_role("button", name="Measure").click()
    expect(offer.locator(".benchmarked")).to_have_text(re.compile(f"measured: .*{RATIO}"), timeout=LONG)
    expect(traps.locator(".pill.pinned")).to_have_count(pins)
