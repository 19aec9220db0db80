"""`propagate` on `xla-tpu`, against modules to which the TPU compiler has assigned layouts."""

import runpy
from pathlib import Path

import pytest

import layoutlab as ll
from layoutlab.readers.registry import read_program

TESTS = Path(__file__).parents[2]
CHAIN, CONVOLUTION = ll.examples.path("chain_tpu"), "conv_general_dilated.1"


@pytest.mark.parametrize(
    ("path", "tensors"),
    [(CHAIN, 5), (ll.examples.path("resnet_train_tpu"), 140), (TESTS / "fixtures/transformer_scan_tpu.hlo", 87)],
    ids=["chain", "training", "attention"],
)
def test_propagate_gives_xlas_own_orders(path, tensors):
    agreement = runpy.run_path(TESTS.parent / "benchmarks/xla_agreement.py")["agreement"]
    assert agreement(read_program(path)) == (tensors, tensors)


def test_the_steps_tell_how_a_configured_layout_spreads_and_stops():
    plan = ll.assign(ll.load(CHAIN), "xla-tpu", "propagate", {CONVOLUTION: "NCWH"})
    steps = plan.steps
    assert ["seed", CONVOLUTION, "you pinned it"] in steps[["action", "at", "rule"]].to_numpy().tolist()
    assert ("tanh.1", (0, 1, 3, 2)) in [pair for decided in steps["decided"] for pair in decided]
    assert "reshape.1" in set(steps.query("action == 'stop'")["at"])
    assert sorted(steps.query("action == 'copy'")["at"]) == sorted(plan.copies["at"])


def test_a_convolutions_order_gives_way_to_one_that_pads_less_but_a_pin_on_a_tensor_does_not():
    graph = ll.load(CHAIN)
    orders = [
        ll.assign(graph, "xla-tpu", "propagate", {name: "HWCN"}).tensors.loc["tanh.1", "dim_order"]
        for name in (CONVOLUTION, "neg.1")
    ]
    assert orders == [(0, 1, 2, 3), (2, 3, 1, 0)]
