"""The steps, taken one after another, say all that they decide and end in the plan."""

import pytest
from helpers.models import example
from helpers.random_graphs import random_graph, random_pins

import layoutlab as ll
from layoutlab.support.spans import Name, spans_of
from layoutlab.tensor.spelling import describe


def assert_steps_lead_to(plan):
    result, standing, copied = plan._result, {}, []
    graph = result.graph
    for step in result.explainer().steps():
        if step.copy is not None:
            copy = result.all_copies[step.copy]
            copied.append(step.copy)
            causes = result.explainer().copy(copy).causes
            assert all(str(cause.text)[1:] in str(step.text) for cause in causes)
            if copy.where == "after" and copy.tensor in graph.copyable and copy.tensor not in result.pins:
                assert standing[copy.tensor] == result.full_order(copy.tensor, copy.source), step.text
        for name, order in () if step.copy is not None else (*step.decided, *step.wanted):
            assert Name(name) in spans_of(step.text)
            assert describe(order, graph.axis_names[name]) in str(step.text)
        standing |= step.decided
    assert sorted(copied) == list(range(len(result.all_copies)))
    final = {name: result.dim_order(name) for name in graph.copyable if name not in graph.program.weights}
    assert {name: standing.get(name) for name in final} == final


@pytest.mark.parametrize("target", ["onnx", "nhwc", "onednn"])
def test_on_random_graphs_with_pins(target):
    for seed in range(40):
        made = random_graph(seed, 6)
        assert_steps_lead_to(ll.assign(ll.load(made.proto()), target, "propagate", random_pins(made, seed, seed % 3)))


@pytest.mark.parametrize(
    ("name", "target", "strategy", "pins"),
    [
        ("convnext_tiny", "nhwc", "propagate", {}),
        ("growing_loop_tosa", "tosa", "propagate", {}),
        ("chain_tpu", "xla-tpu", "propagate", {"conv_general_dilated.1": "HWCN"}),
        ("transformer_tpu_fused", "xla-tpu", "propagate", {}),
        ("layout_traps", "torch", "current", {"x": "NHWC"}),
        ("layout_traps", "torch", "propagate", {"conv2d": "NHWC"}),
        ("layout_traps", "torch", "optimal", {"x": "NHWC"}),
        ("layout_traps", "executorch", "propagate", {"x": "NHWC"}),
        ("layout_traps", "xnnpack", "current", {}),
        ("unet_narrow_cl_input", "executorch", "current", {}),
    ],
)
def test_on_the_examples(name, target, strategy, pins):
    assert_steps_lead_to(example(name, target=target, strategy=strategy, pins=pins))


def test_a_replay_tells_where_the_model_fails():
    steps = example("layout_traps", pins={"x": "NHWC"}).steps
    assert steps.loc[steps["action"] == "fail", "at"].tolist() == ["view"]
