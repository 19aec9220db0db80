"""Watch, step by step: the drawing shows what the sentence says."""

from helpers.models import example
from playwright.sync_api import expect

import layoutlab as ll

_DRAWN = """canvas => Object.fromEntries([...canvas.querySelectorAll(".pill.tensor")].map(
    pill => [pill.dataset.tensor, pill.querySelector(".letters")?.textContent ?? ""]))"""


def three_heads():
    b = ll.Builder()
    y = b.conv(b.input("x", (1, 8, 16, 16)), b.weight("w", (8, 8, 1, 1))).named("y")
    return ll.assign(b.graph(b.relu(y).named("a"), b.tanh(y).named("b"), b.exp(y).named("c")), "nhwc", "propagate")


def watched(page, plan):
    """Each step, with the orders and the number of copies that are drawn at it."""
    canvas = page.locator(".canvas")
    canvas.press("w")
    for step in plan.steps.itertuples():
        expect(page.locator(".stepper .count")).to_have_text(f"{step.Index + 1} of {len(plan.steps)}")
        sentence = page.locator(".stepper p").text_content()
        assert sentence.replace("'", "") == step.action + step.text.replace("'", "")
        yield step, canvas.evaluate(_DRAWN), canvas.locator(".mark").count()
        canvas.press(".")


def test_the_heads_are_nhwc_until_their_copies_go_in(open_report):
    plan = three_heads()
    page = open_report(plan)
    seen = list(watched(page, plan))
    assert seen[0][1:] == ({"x": "NHWC?", "y": "", "a": "", "b": "", "c": ""}, 0)
    copies = [(step, drawn, marks) for step, drawn, marks in seen if step.action == "copy"]
    assert [marks for _, _, marks in copies] == [1, 2, 3, 4]
    assert [[drawn[head] for head in "abc"].count("NHWC") for _, drawn, _ in copies] == [3, 2, 1, 0]
    assert "'a' is a graph output, which must leave" in copies[1][0].text
    assert page.locator(".canvas").evaluate(_DRAWN) == seen[-1][1]
    expect(page.locator(".stepper p")).to_contain_text("The optimum costs 16.0 KiB, 16.0 KiB less")
    page.get_by_role("button", name="Show strategy optimal").click()
    expect(page.locator(".canvas .mark")).to_have_count(2)


def test_play_runs_to_the_end(open_report):
    plan = three_heads()
    page = open_report(plan)
    page.locator(".canvas").press("w")
    page.get_by_label("Step", exact=True).fill(str(len(plan.steps) - 1))
    page.get_by_role("button", name="Play or pause").click()
    expect(page.locator(".stepper p")).to_contain_text("Done: propagate costs 32.0 KiB, with 4 copies.")


def test_a_pytorch_program_is_stepped_through_as_it_runs_today(open_report):
    plan = example("layout_traps", pins={"x": "NHWC"})
    page = open_report(plan)
    has_failed = False
    for step, drawn, _ in watched(page, plan):
        has_failed |= step.action == "fail"
        assert page.locator(".box.error").count() == has_failed
        if step.at == "conv2d":
            assert (drawn["x"], drawn["relu"]) == ("NHWC", "")
    assert has_failed
    expect(page.locator(".stepper p")).to_contain_text("Done: given your pins, current fails.")
    expect(page.locator("[data-strategy=current]")).to_have_attribute("aria-pressed", "true")
