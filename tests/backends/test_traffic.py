"""A plan's traffic, beside what PyTorch allocates and what ExecuTorch's lowering writes back."""

from dataclasses import astuple

import onnx.parser
import pytest
import torch
from executorch.exir import to_edge
from helpers.portable import Calling
from torch.nn import functional

import layoutlab as ll
from layoutlab.backends.traffic import traffic_of


def traffic(graph, target=None):
    return traffic_of(ll.assign(graph, target, "current")._result)


def test_eager_traffic_has_the_bytes_that_pytorch_allocates():
    def forward(x):
        grown = torch.cat([x, x], 1)
        return functional.pad(grown.repeat(2, 1, 1), (1, 1)).double().transpose(0, 1).contiguous()

    x = torch.rand(2, 3, 4)
    with torch.profiler.profile(profile_memory=True) as profile:
        forward(x)
    outermost = {event.name: event.cpu_memory_usage for event in profile.events() if event.cpu_parent is None}
    moves = traffic(ll.load(Calling(forward), (x,)))
    assert [move.kind for move in moves] == ["cat", "repeat", "pad", "cast"]
    assert [move.bytes for move in moves] == [outermost[f"aten::{op}"] for op in ("cat", "repeat", "pad", "to")]
    assert all(move.source.startswith("test_traffic.py:") for move in moves)


def test_a_transfer_is_traffic_and_no_copy():
    graph = ll.load(Calling(lambda x: x.to("meta", copy=True)), (torch.rand(2, 3),))
    assert [(move.kind, move.bytes) for move in traffic(graph)] == [("transfer", 24)]
    assert ll.assign(graph).copy_bytes == 0


def test_what_counts_as_a_copy_is_no_traffic():
    graph = ll.load(Calling(lambda x: x.repeat_interleave(2, 1)), (torch.rand(2, 3),))
    assert (ll.assign(graph).copy_bytes, traffic(graph)) == (48, ())


def test_an_expand_is_traffic_only_where_it_is_written_out():
    graph = ll.load(Calling(lambda x: x.expand(5, 2, 3).sin()), (torch.rand(2, 3),))
    assert traffic(graph, "torch") == ()
    assert [(move.kind, move.bytes) for move in traffic(graph, "executorch")] == [("repeat", 120)]


class Cache(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("keys", torch.zeros(2, 64, 8))
        self.register_buffer("values", torch.zeros(2, 32, 8))

    def forward(self, token, place):
        self.keys[:, place] = token
        self.values[:, 3:4] = token
        self.values[:, 5:6] = token
        return self.keys.sum(1) + self.values.sum(1)


TOKEN = torch.rand(2, 1, 8), torch.tensor([3])


def state_traffic(graph, target=None):
    return [astuple(move)[3:5] for move in traffic(graph, target) if move.is_state]


def test_eager_pytorch_writes_only_the_token_into_its_state():
    assert state_traffic(ll.load(Cache(), TOKEN)) == [("b_keys", 64), ("b_values", 64), ("b_values", 64)]


@pytest.mark.parametrize("target", ["executorch", "xnnpack"])
def test_executorch_writes_each_buffer_back_whole_and_once(target):
    lowered = to_edge(torch.export.export(Cache(), TOKEN)).to_executorch()
    nodes = lowered.exported_program().graph.nodes
    real = [(n.args[0].name, n.args[0].meta["val"].nbytes) for n in nodes if n.target is torch.ops.aten.copy_.default]
    assert state_traffic(ll.load(Cache(), TOKEN), target) == real == [("b_keys", 4096), ("b_values", 2048)]
    assert state_traffic(ll.load(torch.export.export(Cache(), TOKEN).run_decompositions()), target) == real
    assert [size for _, size in state_traffic(ll.load(lowered))] == [4096, 2048]


def test_onnx_traffic_leaves_out_arithmetic_on_sizes_and_idle_casts():
    model = onnx.parser.parse_model("""<ir_version: 10, opset_import: ["": 18]>
        g (float[2, 3] x) => (y) <int64[2] twice = {2, 1}, int64[4] pads = {0, 1, 0, 1}, int64[1] three = {3}> {
            joined = Concat <axis = 0> (x, x)
            tiled = Tile (joined, twice)
            padded = Pad (tiled, pads)
            sizes = Shape (padded)
            wanted = Concat <axis = 0> (three, sizes)
            expanded = Expand (padded, wanted)
            same = Cast <to = 1> (expanded)
            y = Cast <to = 10> (same)
        }""")
    found = [(move.op, move.kind, move.bytes) for move in traffic(ll.load(model))]
    assert found == [
        ("Concat", "cat", 48),
        ("Tile", "repeat", 96),
        ("Pad", "pad", 160),
        ("Expand", "repeat", 480),
        ("Cast", "cast", 240),
    ]
