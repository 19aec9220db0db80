"""TOSA 0.80, aliases, unknown counts and locations."""

from pathlib import Path

import pytest
from helpers.mlir import mlir_opt

import layoutlab as ll

FIXTURES = Path(__file__).parents[2] / "fixtures" / "tosa_080"
X = "tensor<2x4xf32>"


@pytest.fixture
def planned(tmp_path):
    def plan(text):
        (tmp_path / "m.mlir").write_text(text)
        return ll.assign(ll.load(tmp_path / "m.mlir"))

    return plan


def test_tosa_080_has_the_shapes_that_llvm_19_infers(planned):
    """`inferred.mlir` is what LLVM 19's `mlir-opt --tosa-infer-shapes` makes of `open.mlir`."""
    ours, theirs = (planned((FIXTURES / f"{name}.mlir").read_text()).to_dict() for name in ("open", "inferred"))
    assert (ours["problems"], ours["unmodelled"], theirs["problems"]) == ([], {}, [])
    stated = ll.load(FIXTURES / "inferred.mlir")._typed.program.declared
    shapes = {name: list(stated[name].shape) for name in ours["tensors"]}
    assert len(shapes) > 20
    assert {name: tensor["shape"] for name, tensor in ours["tensors"].items()} == shapes
    assert [copy["at"] for copy in ours["copies"]] == ["%12"]


def test_minus_one_is_an_unknown_count(planned):
    text = f"""func.func @main(%x: {X}, %c: tensor<1xf32>) -> tensor<?x4xf32> {{
      %s = tosa.const_shape {{values = dense<[-1, 1]> : tensor<2xindex>}} : () -> !tosa.shape<2>
      %p = tosa.const_shape {{values = dense<[-1, 1, 0, 0]> : tensor<4xindex>}} : () -> !tosa.shape<4>
      %t = tosa.tile %x, %s : ({X}, !tosa.shape<2>) -> tensor<?x4xf32>
      %r = tosa.pad %x, %p, %c : ({X}, !tosa.shape<4>, tensor<1xf32>) -> tensor<?x4xf32>
      return %r : tensor<?x4xf32>
    }}"""
    mlir_opt(text)
    plan = planned(text).to_dict()
    assert (plan["tensors"]["%t"]["shape"], plan["tensors"]["%r"]["shape"]) == (["t_0", 4], ["r_0", 4])
    assert plan["problems"] == []


def test_aliases_and_jaxs_module_attributes(planned):
    text = """!q = !quant.uniform<i8:f32, 0.5:-128>
    !e = !q
    #swap = array<i32: 1, 0>
    module @jit_f attributes {mhlo.num_partitions = 1 : i32,
        mhlo.num_replicas = 1 : i32} {
      func.func @main(%x: tensor<4x8x!e>) -> tensor<*x!q> {
        %r = tosa.transpose %x {perms = #swap} : (tensor<4x8x!e>) -> tensor<*x!q>
        return %r : tensor<*x!q>
      }
    }"""
    mlir_opt(text)
    result = planned(text).to_dict()["tensors"]["%r"]
    assert (result["shape"], result["dtype"]) == ([8, 4], "int8")


@pytest.mark.parametrize(
    ("location", "source", "scope"),
    [
        ("", "m.mlir:3", ()),
        ('loc("net.py":12:3)', "net.py:12", ()),
        ('loc("net/block/swap"(callsite(#library at #caller)))', "net.py:7", ("net", "block")),
        ('loc(fused["net/swap;net/other", #caller])', "net.py:7", ("net",)),
        ('loc("before.mlir":9:1)', "m.mlir:3", ()),
    ],
)
def test_a_location_gives_the_users_line_and_the_modules(planned, location, source, scope):
    text = f"""#library = loc("f"("/env/site-packages/flax/core.py":80:1 to :9))
    #caller = loc("g"("net.py":7:1))
    func.func @main(%x: {X}) {{ %r = tosa.abs %x : ({X}) -> {X} {location}
      return
    }}"""
    mlir_opt(text)
    node = planned(text).graph._typed.nodes["%r"]
    assert (node.source, node.scope) == (source, scope)
