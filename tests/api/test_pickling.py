"""Graphs and plans pickle, and mean the same in another process, where every hash is another."""

import json
import os
import pickle
import random
import subprocess
import sys

import pytest
from helpers import tpugraphs
from helpers.built import RandomGraph
from helpers.fuzzing import LOOPING
from helpers.models import model

import layoutlab as ll

_FALLING_BACK = """g (float[n,3,3] x) => (float y) {
    parts = SplitToSequence(x)  one = Optional(parts)  again = OptionalGetElement(one)
    whole = ConcatFromSequence<axis=0>(again)  turned = Transpose<perm=[0,2,1]>(x)  y = Det(turned) }"""

_CHILD = """
import json, pickle, sys
import layoutlab as ll

told = {}
for name, (graph, plans, sizes, arguments) in pickle.load(sys.stdin.buffer).items():
    again = [ll.assign(graph, strategy="optimal"), ll.assign(ll.load(graph, dims=sizes), **arguments)]
    told[name] = [plan.to_dict() for plan in (*plans, *again)]
json.dump(told, sys.stdout)
"""


def split_by_an_input():
    b = ll.Builder()
    return b.graph(b.split(b.input("x", ("n", 4)), split_size=2)[0])


@pytest.mark.parametrize("name", ll.examples.names())
def test_every_example(name):
    graph = ll.load(ll.examples.path(name))
    plan = ll.assign(graph)
    graph_again, plan_again = pickle.loads(pickle.dumps((graph, plan)))
    assert plan_again.copy_bytes == ll.assign(graph_again).copy_bytes == plan.copy_bytes


def test_in_another_process(tmp_path):
    graphs = {
        "loop": ll.load(model(LOOPING)),
        "fallback": ll.load(model(_FALLING_BACK)),
        "open split": split_by_an_input(),
        "npz": ll.load(tpugraphs.saved(tmp_path)),
        **{f"built {seed}": RandomGraph(random.Random(seed), 12).graph for seed in range(6)},
        **{
            name: ll.load(ll.examples.path(name))
            for name in ("tile_padding", "growing_loop_tosa", "layout_traps", "unet_narrow_cl_input")
        },
    }
    sent, wanted = {}, {}
    for name, graph in graphs.items():
        plans = [ll.assign(graph, strategy=strategy) for strategy in ("current", "propagate", "optimal")]
        sizes, arguments = dict.fromkeys(graph.sizes, 6), {"config": 1} if name == "npz" else {}
        sent[name] = graph, plans, sizes, arguments
        again = [plans[-1], ll.assign(ll.load(graph, dims=sizes), **arguments)]
        wanted[name] = [plan.to_dict() for plan in (*plans, *again)]
    child = subprocess.run(
        [sys.executable, "-c", _CHILD],
        input=pickle.dumps(sent),
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONHASHSEED": "1"},
        check=True,
    )
    assert json.loads(child.stdout) == json.loads(json.dumps(wanted))


def test_an_onnx_plan_is_written_after_pickling(tmp_path):
    text = "g (float[n,3,4] x) => (float y) { a = Transpose(x)  b = Add(a, w)  y = Transpose(b) }"
    plan = pickle.loads(pickle.dumps(ll.assign(ll.load(model(text, w=(4, 3, 1))), strategy="optimal")))
    assert ll.rewrite(plan, tmp_path / "out.onnx").verified
