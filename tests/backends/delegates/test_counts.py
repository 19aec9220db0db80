"""Each delegate's model beside the recorded counts of its real lowering. `make delegates` checks that record."""

import json
import pickle
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pytest
from helpers.delegate_models import MODELS, exported_model

import layoutlab as ll
from layoutlab.runtimes.executorch import lowering
from layoutlab.writers.aten.candidates import after_rewriting

RECORDED = json.loads((Path(__file__).parents[2] / "fixtures/delegate_counts.json").read_text())


@cache
def graph_of(name):
    return ll.load(exported_model(name))


@pytest.mark.parametrize("target", RECORDED)
def test_the_models_stay_near_the_real_lowerings(target):
    counts = RECORDED[target].values()
    plans = [ll.assign(graph_of(name), target, "current") for name in MODELS]
    assert [len(plan.copies) + len(plan.weight_copies) for plan in plans] == [each["modelled"] for each in counts]
    error = sum(abs(each["modelled"] - each["observed"]) for each in counts) / sum(each["observed"] for each in counts)
    assert error <= (0 if target == "xnnpack" else 0.25)


@pytest.mark.parametrize("target", [*RECORDED, "mediatek"])
def test_a_rewrite_lies_between_today_and_the_best(target):
    for name in MODELS:
        today, best = (ll.assign(graph_of(name), target, strategy)._result for strategy in ("current", "optimal"))
        assert best.cost <= after_rewriting(today.graph, today.target).cost <= today.cost, name


@pytest.mark.slow
def test_measure_counts_a_real_lowering_on_the_users_nodes_and_has_no_time():
    timing = ll.measure(ll.assign(graph_of("wrapped_mobilenet"), "vulkan", "current"))
    observed = timing.copies.query("observed")
    assert (timing.seconds, len(observed)) == (None, RECORDED["vulkan"]["wrapped_mobilenet"]["observed"])
    assert observed["at"].str.startswith("permute").all()
    assert "14 permutes" in repr(timing)


def test_a_missing_back_end_gets_its_install_line(monkeypatch):
    monkeypatch.setattr(lowering, "find_spec", lambda name: None if name == "tosa_serializer" else find_spec(name))
    with pytest.raises(ll.LayoutLabError, match="pip install tosa-tools"):
        ll.measure(ll.assign(graph_of("unet"), "arm-tosa", "current"))
    assert "SDK" in repr(ll.measure(ll.assign(graph_of("unet"), "mediatek")))


def test_a_plan_pickles():
    plan = ll.assign(graph_of("convnext"), "coreml")
    assert pickle.loads(pickle.dumps(plan)).to_dict() == plan.to_dict()
