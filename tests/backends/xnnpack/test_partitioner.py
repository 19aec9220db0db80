"""The target `xnnpack` beside ExecuTorch's own partitioner and lowering."""

import pytest
import torch
from executorch.backends.xnnpack.partition.config import ALL_PARTITIONER_CONFIGS
from helpers.delegate_cases import CASES, FAILING, exported_case
from helpers.portable import Calling
from helpers.sweeps import sampled
from torch import nn

import layoutlab as ll
from layoutlab.graph import aten
from layoutlab.runtimes.executorch.lowerings.xnnpack import lower

UNMODELLED = {"quantize_affine", "dequantize_affine", "choose_qparams_affine"}


def test_the_records_have_exactly_the_ops_that_the_partitioner_is_configured_for():
    configured = {config.target_name.partition(".")[0] for config in ALL_PARTITIONER_CONFIGS}
    taken = {name: op.xnnpack for name, op in aten.OPS.items() if op.xnnpack}
    lowered_to = {edge for name, op in taken.items() for edge in op.edge or [name.rpartition(".")[2]]}
    assert lowered_to == configured - UNMODELLED


@pytest.mark.parametrize("name", sampled([(name,) for name in CASES]))
def test_an_op_has_the_copies_of_the_real_lowering(name):
    exported = exported_case(name)
    graph = ll.load(exported)
    today, best = (ll.assign(graph, "xnnpack", strategy).to_dict() for strategy in ("current", "optimal"))
    modelled = sorted(copy["bytes"] for copy in today["copies"] + today["weight_copies"])
    assert modelled == sorted(copy.bytes for copy in lower(exported).copies)
    assert best["cost"] <= today["cost"]


@pytest.mark.parametrize("name", FAILING)
def test_a_node_on_which_the_lowering_raises_is_a_problem(name):
    exported = exported_case(name)
    with pytest.raises(Exception, match=r"out of range|not enough values|NHWC|keep_dim|pass"):
        lower(exported)
    graph = ll.load(exported)
    for strategy in ("current", "optimal"):
        (problem,) = ll.assign(graph, "xnnpack", strategy).to_dict()["problems"]
        assert "makes the lowering for XNNPACK raise" in problem["message"]


@pytest.mark.parametrize("strategy", ["current", "propagate", "optimal"])
def test_where_nothing_is_delegated_it_costs_what_the_portable_kernels_do(strategy):
    module = Calling(lambda layer, x: layer(x.mT.relu().mT), nn.Linear(8, 8).double())
    graph = ll.load(module, (torch.rand(4, 8).double(),))
    costs = [ll.assign(graph, target, strategy).to_dict()["cost"] for target in ("xnnpack", "executorch")]
    assert costs == [2 * 256 + 512] * 2


def test_the_optimum_keeps_the_copies_of_portable_kernels():
    module = Calling(lambda layer, x: layer(x.relu().double()), nn.Linear(8, 8).double())
    record = ll.assign(ll.load(module, (torch.rand(4, 8),)), "xnnpack", "optimal").to_dict()
    assert (record["cost"], record["lower_bound"], record["weight_copies"][0]["at"]) == (512, 512, "linear")
