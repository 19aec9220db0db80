"""A lowered JAX function is read as XLA compiles it, and text that is not compiled says so."""

import re

import jax
import jax.numpy as jnp
import numpy as np

import layoutlab as ll

X = np.ones((2, 64, 4, 16), "f")


@jax.jit
def attention(q, k, v):
    return jnp.einsum("bhqk,bkhd->bhqd", jax.nn.softmax(jnp.einsum("bqhd,bkhd->bhqk", q, k)), v)


def test_it_has_the_copies_that_xla_makes():
    lowered = attention.lower(X, X, X)
    graph = ll.load(lowered)
    assert len(ll.assign(graph).copies) == len(re.findall(r" copy\(", lowered.compile().as_text())) > 0
    assert not graph._typed.program.awaits_compiler


def test_what_is_not_compiled_is_known_as_such(tmp_path):
    (tmp_path / "lowered.hlo").write_text(attention.lower(X, X, X).as_text(dialect="hlo"))
    for_tpu = jax.jit(lambda x: x + 1).trace(X).lower(lowering_platforms=("tpu",))
    for source in (tmp_path / "lowered.hlo", for_tpu):
        assert "not compiled" in repr(ll.assign(ll.load(source)))
    assert "not compiled" not in repr(ll.load(ll.examples.path("chain_tpu")))


def test_another_target_starts_from_the_function_as_it_was_lowered():
    graph = ll.load(jax.jit(lambda x, w: jnp.tanh(jax.lax.conv(x, w, (1, 1), "SAME"))).lower(X, X))
    plan = ll.assign(graph, "xla-tpu", "propagate", {"conv_general_dilated.1": "{0,1,3,2}"})
    assert plan.tensors.loc["conv_general_dilated.1", "dim_order"] == (2, 3, 1, 0)
