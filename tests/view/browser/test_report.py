"""The report in a real browser whose network is cut."""

import hashlib
import re

import pytest
import torch
from helpers.lines import turning_plan
from helpers.models import example, model, plan_of
from playwright.sync_api import expect

import layoutlab as ll


def test_it_switches_strategy_and_target_and_explains_a_copy(open_report):
    page = open_report(example("convnext_tiny"))
    expect(page.locator(".total b:visible")).to_have_text(["22.7 MiB", "19.5 MiB", "19.5 MiB"])
    expect(page.get_by_role("tab").first).to_have_text("Copies 44")
    page.locator("[data-strategy=optimal]").click()
    page.locator(".scroller").evaluate("table => table.scrollTo(0, table.scrollHeight)")
    expect(page.locator("tr[data-box]")).to_have_count(40)
    page.get_by_label("Target").select_option("nhwc")
    expect(page.locator("tr[data-box]")).to_have_count(1)
    page.locator("tr[data-box]").click()
    expect(page.locator(".box.selected")).to_have_attribute("data-name", "node_conv2d")
    expect(page.locator(".card")).to_contain_text("pixel_values is a graph input")
    expect(page.locator(".picker")).to_have_count(0)


def test_pan_zoom_and_fit(open_report):
    page = open_report(example("convnext_tiny"))
    first, canvas = page.locator(".box[data-name=node_conv2d]"), page.locator(".canvas").bounding_box()
    before = first.bounding_box()
    page.mouse.move(500, 300)
    page.mouse.down()
    page.mouse.move(520, 330, steps=3)
    page.mouse.up()
    assert first.bounding_box()["y"] == pytest.approx(before["y"] + 30, abs=1)
    expect(page.locator(".box.selected")).to_have_count(0)  # a drag is no click
    page.get_by_role("button", name="Zoom in").click()
    assert first.bounding_box()["width"] > 1.3 * before["width"]
    page.get_by_role("button", name="Fit").click()
    expect(page.locator(".box")).to_have_count(217 + 2)
    expect(page.locator(".canvas .mark")).to_have_count(44)
    last = page.locator(".box.output").bounding_box()
    assert last["x"] + last["width"] < canvas["x"] + canvas["width"]


def test_marks_grow_with_bytes_and_orders_differ_in_more_than_colour(open_report):
    page = open_report(example("convnext_tiny"))
    page.get_by_role("button", name="Fit").click()
    widths = page.locator(".canvas .mark").evaluate_all("marks => marks.map(mark => mark.getBBox().width)")
    assert len(set(widths)) == 4
    dashes = page.locator(".legend .line").evaluate_all("lines => lines.map(l => getComputedStyle(l).strokeDasharray)")
    assert len(set(dashes)) == len(dashes) == 2


@pytest.mark.sweep
@pytest.mark.parametrize("name", ll.examples.names())
def test_every_label_fits_its_outline(open_report, name):
    page = open_report(example(name, target="nhwc"))
    overflowing = page.locator(".pill, .box").evaluate_all(
        """items => items.filter(item => [...item.querySelectorAll("text")].some(
            text => text.getBBox().width > item.querySelector("rect").getBBox().width)).map(item => item.textContent)"""
    )
    assert overflowing == []


def test_failures_unmodelled_ops_and_loops_are_shown(open_report):
    text = """g (float[2,3] x) => (float[] y) <int64 five = {5}> {
        odd = custom.Mystery(x)  bad = MatMul(x, x)
        y = Loop(five, , x) <body = b (int64 i, bool c, float[] v) => (bool more, float[] next) {
            more = Identity(c)  t = Transpose(v)  next = Transpose(t) }> }"""
    page = open_report(plan_of(text))
    expect(page.locator(".banner")).to_contain_text("'bad' (MatMul) cannot run")
    expect(page.locator(".box.error")).to_have_attribute("data-name", "bad")
    expect(page.locator(".box.unmodelled")).to_have_attribute("data-name", "odd")
    page.locator("tr[data-box]").first.click()
    expect(page.locator(".card")).to_contain_text("120 B over 5 trips")


def test_names_stay_text(open_report):
    name = "</script><img src=x onerror=alert(1)>&amp;\"'\\"
    proto = model("g (float[2,3] x) => (float[] y) { y = Transpose(x) }")
    proto.graph.name = proto.graph.node[0].name = proto.graph.node[0].output[0] = proto.graph.output[0].name = name
    page = open_report(ll.assign(ll.load(proto)))
    page.locator("tr[data-box]").click()
    expect(page.locator(".panel-head code")).to_have_text(name)
    expect(page.locator("h1")).to_have_text([name, name])
    expect(page.locator("img")).to_have_count(0)


def test_it_opens_once_with_three_findings_at_most_and_says_where_they_come_from(open_report):
    page = open_report(example("convnext_tiny"), view=None)
    expect(page.locator(".lead")).to_have_text(re.compile("22.7 MiB on each run, in 44 copies"))
    expect(page.locator(".recommendation .figure").first).to_have_text("Save 3.2 MiB")
    assert page.locator(".recommendation:visible").count() <= 3
    expect(page.locator(".canvas")).to_be_visible()  # it has no source lines
    digest = page.get_by_text(hashlib.sha256(ll.examples.path("convnext_tiny").read_bytes()).hexdigest())
    expect(digest).to_be_hidden()
    page.locator("#findings > details > summary").click()
    expect(digest).to_be_visible()
    page.locator(".recommendation a.name").first.click()
    expect(page.locator(".box.selected")).to_be_in_viewport()


def test_it_switches_between_the_users_pins_and_none(open_report):
    page = open_report(example("convnext_tiny", target="nhwc", pins={"pixel_values": "NHWC"}))
    expect(page.locator(".record")).to_contain_text("pixel_values to NHWC")
    expect(page.locator("[data-strategy=optimal] b")).to_have_text("0 B")
    page.get_by_label("Pins").select_option("none")
    expect(page.locator("[data-strategy=optimal] b")).to_have_text("588 KiB")


def test_a_report_of_over_a_thousand_nodes_is_small(tmp_path):
    assert example("bert_base").to_html(tmp_path / "bert.html").stat().st_size < 2_000_000


def test_copies_are_grouped_by_line_and_the_backward_pass_is_set_apart(open_report):
    page = open_report(turning_plan(backward=True))
    page.get_by_role("tab", name="Lines").click()
    (row,) = page.locator("tr[data-box]").all()
    expect(row).to_contain_text("1.5 KiB3lines.py:11return x.permute(0, 2, 3, 1).contiguous()0 and 2 more")
    row.click()
    expect(page.locator(".card")).to_contain_text("this line makes 3 copies, 1.5 KiB in all")
    page.get_by_role("button", name="Fit").click()
    frame = page.locator(".frame.backward").bounding_box()
    for name, is_inside in (("permute_backward", True), ("permute", False)):
        box = page.locator(f".box[data-name={name}]").bounding_box()
        offsets = (box["x"] - frame["x"]) / frame["width"], (box["y"] - frame["y"]) / frame["height"]
        assert all(0 < offset < 1 for offset in offsets) == is_inside


def test_a_claim_under_a_harmful_pin_carries_its_condition(open_report):
    page = open_report(ll.assign(example("convnext_tiny").graph, strategy="optimal", pins={"gelu": "NCHW"}))
    expect(page.locator(".lead")).to_contain_text(re.compile("given your pins.*Your pin adds 9.2 MiB"))
    page.get_by_role("link", name="See it without pins").click()
    expect(page.locator("[data-strategy=optimal] b")).to_have_text("19.5 MiB")


def test_where_padding_is_a_cost_the_bold_number_has_it(open_report):
    plan = ll.assign(ll.load(ll.examples.path("tile_padding")), "xla-tpu", "current")
    card = open_report(plan).locator("[data-strategy=current]")
    expect(card.locator("b")).to_have_text(f"{plan.to_dict()['cost'] / 2**30:.1f} GiB")
    expect(card.locator(".row.padding")).to_contain_text("with")


def test_on_a_phone_the_drawing_is_tall_and_on_paper_every_copy_is_listed(open_report):
    page = open_report(example("convnext_tiny"))
    page.set_viewport_size({"width": 390, "height": 760})
    page.wait_for_timeout(100)
    assert page.locator(".drawing").bounding_box()["height"] >= 320
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator(".paper table").first.locator("tbody tr")).to_have_count(44)
    expect(page.locator(".paper .box[data-name=node_permute_43]").first).to_be_attached()


def test_a_recordings_drawing_opens_at_its_slowest_copy(open_report):
    x = torch.rand(64, 64)
    with ll.record() as run:
        for _ in range(60):
            x = x + 1
        x.t().flatten()
    page = open_report(run)
    expect(page.locator("#findings .timeline rect.copies").first).to_be_attached()
    expect(page.locator(".box.node[data-name=flatten]")).to_be_in_viewport()
