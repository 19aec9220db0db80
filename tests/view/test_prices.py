"""One edit has one number: the total changes by the offer's price, and Undo and Redo by that and its opposite."""

import pytest
from helpers.large import residual_network

import layoutlab as ll
from layoutlab.view.explorer.session import Session


def pickers(session):
    for box in range(len(session.now.scene.boxes)):
        details = session.now.details.of_box(box, editable=True)
        yield from (each["picker"] for each in details["results"] + details["operands"] if "picker" in each)


def shown_total(session):
    return next(each["bytes"] for each in session.now.totals() if each["strategy"] == session.now.strategy)


def checked_price(session, key, order):
    strategy, before, price = session.now.strategy, shown_total(session), session.price(key, order)["change"]
    totals = []
    for edit in (lambda: session.pin(key, order), session.undo, session.redo):
        edit()
        totals.append((session.now.strategy, shown_total(session) - before))
    assert totals == [(strategy, price), (strategy, 0), (strategy, price)], (key, order)
    return price


@pytest.mark.parametrize(
    ("name", "target", "strategy"),
    [
        ("convnext_tiny", "onnx", "current"),
        ("convnext_tiny", "nhwc", "propagate"),
        ("chain_tpu", "xla-tpu", "current"),
        ("layout_traps", "torch", "current"),
        ("layout_traps", "xnnpack", "optimal"),
    ],
)
def test_the_total_changes_by_the_price(name, target, strategy):
    session = Session(ll.assign(ll.load(ll.examples.path(name)), target, strategy)._result)
    on_tensors = [picker for picker in pickers(session) if isinstance(picker["key"], str) and picker["offers"][1:]]
    prices = [checked_price(session, picker["key"], picker["offers"][1]["order"]) for picker in on_tensors[:4]]
    assert any(prices)


def test_on_an_observed_target_too_and_there_no_strategy_beats_optimal():
    graph = ll.load(residual_network(30))
    session = Session(ll.assign(graph, "onnxruntime")._result)
    plans = {name: session.now.result(name) for name in ("current", "propagate", "onnx-optimal", "optimal")}
    assert plans["optimal"].cost == min(plan.cost for plan in plans.values())
    assert not plans["optimal"].is_optimal
    assert checked_price(session, "x", "NHWC")
    with pytest.raises(ll.LayoutLabError, match="has no strategy 'onnx-optimal'"):
        ll.assign(graph, "nhwc", "onnx-optimal")


def test_a_lowered_program_has_a_picker_only_where_a_pin_is_taken():
    plan = ll.assign(ll.load(ll.examples.path("unet_narrow_cl_input")))
    assert {picker["key"] for picker in pickers(Session(plan._result))} == set(plan.graph.inputs)


def test_a_weight_that_the_target_reads_as_stored_has_a_picker():
    session = Session(ll.assign(ll.load(ll.examples.path("layout_traps")))._result)
    assert "p_first_weight" in {picker["key"] for picker in pickers(session)}
