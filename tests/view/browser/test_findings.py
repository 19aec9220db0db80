"""A finding's code in a real browser."""

from helpers.models import example
from playwright.sync_api import expect


def test_the_copy_button_gives_exactly_the_code(open_report):
    page = open_report(example("tile_padding"))
    finding = page.locator(".recommendation").first
    finding.get_by_role("button", name="Copy").click()
    expect(finding.get_by_role("button", name="Copied")).to_be_visible()
    page.evaluate(
        "document.body.appendChild(Object.assign(document.createElement('textarea'), {id: 'pasted'})).focus()"
    )
    page.keyboard.press("Control+v")
    expect(page.locator("#pasted")).to_have_value(finding.locator("pre").text_content())
    assert "Layout.AUTO" in page.locator("#pasted").input_value()
