"""Pinning in a real JupyterLab: one edit shows one number, a double click acts once, and an error goes away."""

import pytest
from helpers.browsers import BROWSER
from helpers.exploring import click_node, layout_of, settled, total
from playwright.sync_api import expect

MINUS = "\N{MINUS SIGN}"


def offer(explorer, layout):
    return explorer.locator(".result .picker").get_by_role("button", name=layout, exact=True)


def notice(explorer):
    return explorer.locator(".message[role=status]")


def slow_double_click(explorer, control, is_replaced):
    """The second click comes once the page has answered the first, on what has taken the control's place."""
    mouse = explorer.page.mouse
    for count in (1, 2):
        control.hover()
        if BROWSER == "firefox":  # it counts clicks by the time between them alone
            control.dispatch_event("click", {"detail": count})
        else:
            mouse.down(click_count=count)
            mouse.up(click_count=count)
        is_replaced()
        settled(explorer)


@pytest.mark.parametrize(
    ("node", "layout", "price", "opposite", "after"),
    [
        ("node_permute", "NHCW", "+1.1 MiB", f"{MINUS}1.1 MiB", "23.8 MiB"),
        ("node_permute_1", "NHWC", f"{MINUS}2.3 MiB", "+2.3 MiB", "20.4 MiB"),
    ],
)
def test_the_offer_the_notice_the_total_and_undo_show_one_number(explorer, node, layout, price, opposite, after):
    def expect_change(change, now):
        expect(notice(explorer)).to_contain_text(f"the cost changed by {change}.")
        expect(explorer.locator("[data-strategy=current][aria-pressed=true] b")).to_have_text(now)

    click_node(explorer, node)
    expect(offer(explorer, layout).locator("small")).to_have_text(price)
    offer(explorer, layout).click()
    expect_change(price, after)
    expect(explorer.locator("[data-strategy=current] .change")).to_have_text(price)
    for button, change, now in (("Undo", opposite, "22.7 MiB"), ("Redo", price, after)):
        explorer.get_by_role("button", name=button).click()
        expect_change(change, now)
        expect(explorer.locator("[data-strategy=current] .change")).to_have_text(change)


def test_a_double_click_acts_once(explorer):
    click_node(explorer, "node_permute_1")
    slow_double_click(
        explorer, offer(explorer, "NHWC"), lambda: expect(explorer.locator(".result .unpin")).to_be_visible()
    )
    expect(notice(explorer)).to_contain_text("7 tensors changed layout")
    expect(layout_of(explorer, "add")).to_have_text("NHWC")
    click_node(explorer, "node_permute")
    offer(explorer, "NHCW").click()
    expect(explorer.locator(".result .unpin")).to_be_visible()
    explorer.locator(".panel-head .close").click()
    crosses = explorer.locator("li.pin button.close")
    expect(crosses).to_have_count(2)
    slow_double_click(explorer, crosses.first, lambda: expect(crosses).to_have_count(1))
    expect(total(explorer, "current")).to_have_text("20.4 MiB")


def test_an_error_about_a_typed_layout_goes_with_the_next_thing_done(explorer):
    typed, error = explorer.locator(".result .picker input"), explorer.locator(".message.error")
    click_node(explorer, "node_permute")
    for next_thing in (
        lambda: typed.press("Backspace"),
        lambda: click_node(explorer, "node_permute_1"),
        offer(explorer, "NHWC").click,
    ):
        typed.fill("NHXX")
        typed.press("Enter")
        expect(error).to_contain_text("Cannot pin")
        next_thing()
        expect(error).to_be_hidden()
