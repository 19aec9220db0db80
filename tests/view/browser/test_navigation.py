"""Finding one's way in the explorer, here inside a report."""

import csv
import io
import re
from xml.etree import ElementTree

import pytest
from helpers.browsers import download_by
from helpers.large import residual_network
from helpers.models import example
from playwright.sync_api import expect

import layoutlab as ll


def press(page, *keys):
    for key in keys:
        page.locator(".canvas").press(key)


def downloaded(page, button):
    return download_by(page.get_by_role("button", name=button)).read_text("utf-8-sig")


def test_a_folded_module_shows_its_copies_and_unfolds_on_a_click(open_report):
    page = open_report(example("convnext_tiny"))
    press(page, "[", "[", "0")
    expect(page.locator(".bundle[data-group^='layers.']")).to_have_count(18)
    expect(page.locator(".canvas").get_by_text("2.3 MiB in 2")).to_have_count(4)  # three blocks and a downsampling
    page.locator(".bundle[data-group^='layers.']").first.click()
    expect(page.locator(".box[data-name=node_gelu]")).to_be_attached()
    press(page, "]", "]", "0")
    expect(page.locator(".bundle")).to_have_count(0)


def test_fusions_start_folded_and_a_copy_shows_its_source_line_and_both_chains(open_report):
    page = open_report(example("transformer_tpu_fused"))
    press(page, "n")
    expect(page.locator(".card")).to_contain_text("models.py:23")
    expect(page.locator(".bundle.has")).to_have_attribute("data-group", "fusion.113")
    expect(page.locator(".bundle.needs")).to_have_attribute("data-group", "fusion.114")


def test_only_the_copies_and_their_neighbours(open_report):
    page = open_report(example("convnext_tiny", target="nhwc"))
    press(page, "c")
    names = page.locator(".box[data-name]").evaluate_all("boxes => boxes.map(box => box.dataset.name)")
    assert names[:3] == ["pixel_values", "node_conv2d", "node_permute"]
    expect(page.locator(".bundle")).to_contain_text("215 nodes")


@pytest.mark.parametrize(("words", "count"), [("gelu", 18), ("gelu 56x56", 3), ("conv nchw 7×7", 4), ("nothing", 0)])
def test_search(open_report, words, count):
    page = open_report(example("convnext_tiny"))
    press(page, "/")
    page.keyboard.type(words)
    expect(page.locator(".search .count")).to_have_text(f"{count} found")


def test_keys_go_through_the_copies_largest_first_and_along_edges(open_report):
    page, selected = open_report(example("convnext_tiny")), ".box.selected"
    press(page, "p")
    expect(page.locator(".card b")).to_have_text("147 KiB")
    press(page, "n")
    expect(page.locator(selected)).to_have_attribute("data-name", "node_permute")
    press(page, "j", "u")
    expect(page.locator(selected)).to_have_attribute("data-name", "node_layer_norm")
    expect(page.locator(".box.traced[data-name=pixel_values]")).to_be_attached()
    expect(page.locator(".box.traced[data-name=node_permute_1]")).to_have_count(0)


@pytest.mark.parametrize("order", ["NCHW", "NHWC", "nChw8c", "{3,2,1,0:T(2,4)}"])
def test_the_memory_view_gives_each_element_the_offset_that_python_does(open_report, order):
    b, shape = ll.Builder(), (1, 3, 2, 3)
    graph = b.graph(b.relu(b.input("x", shape)))
    page = open_report(ll.assign(graph, "xla-tpu" if "T" in order else "onednn", pins={"x": order}))
    page.locator(".box.input").click()
    expect(page.locator(".planes .cell")).to_have_count(18)
    for cell in page.locator(".planes .cell").all():
        cell.dispatch_event("pointerenter")
        index, offset = re.match(r"\[(.*)\] → .* = (\d+)", page.locator(".arithmetic").inner_text()).groups()
        assert int(offset) == ll.Layout(shape, order).offset(tuple(map(int, index.split(","))))
    expect(page.locator(".strip .cell")).to_have_count(ll.Layout(shape, order).padded_size)


def test_a_table_sorts_and_exports_and_so_does_the_drawing(open_report):
    plan = example("convnext_tiny")
    page = open_report(plan)
    page.get_by_role("button", name="Bytes").click()
    sizes = [int(row["Bytes"]) for row in csv.DictReader(io.StringIO(downloaded(page, "CSV")))]
    assert sizes == sorted(plan.copies["bytes"])
    words = list(ElementTree.fromstring(downloaded(page, "Download the drawing")).itertext())
    assert words.count("Gelu") == 18


def test_a_large_graph_without_modules_opens_folded_and_can_be_searched(open_report):
    page = open_report(ll.assign(ll.load(residual_network(4000))))
    expect(page.locator(".bundle").first).to_have_attribute("data-group", re.compile("parts 1 to"))
    page.get_by_label("Search").fill("gate_300")
    page.keyboard.press("Enter")
    expect(page.locator(".box.selected")).to_have_attribute("data-name", "gate_300")
    assert page.locator(".box").count() < 200
