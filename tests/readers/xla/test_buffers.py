"""The copies that no layout removes: those that aliasing, a memory space or a custom call needs."""

import jax
import jax.numpy as jnp
import pytest
from helpers.models import copies_of

import layoutlab as ll

jax.config.update("jax_platforms", "cpu")

A, FLIPPED = "f32[8,16]{1,0}", "f32[8,16]{0,1}"
DONATED = ", input_output_alias={ {}: (0, {}, may-alias) }"
UPDATE = f"{A} dynamic-update-slice(c, u, i, i)"


@pytest.fixture
def load(tmp_path):
    def loaded(*lines, header=""):
        parameters = [f"p = {A} parameter(0)", "u = f32[1,16]{1,0} parameter(1)", "i = s32[] parameter(2)"]
        body = "\n".join([*parameters, *lines])
        (tmp_path / "m.hlo").write_text(f"HloModule m, is_scheduled=true{header}\nENTRY e {{\n{body}\n}}\n")
        return ll.load(tmp_path / "m.hlo")

    return loaded


def kept(graph, target=None):
    plan = ll.assign(graph, target, "optimal")
    assert plan.to_dict()["optimal"]
    return [at for at, _, _ in copies_of(plan)]


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        ((f"c = {A} copy(p)", f"ROOT d = {UPDATE}"), "'d' (dynamic-update-slice) would overwrite 'p'"),
        ((f"b = {A} copy(p)", f"c = {A} copy(b)", f"ROOT d = {UPDATE}"), "would overwrite 'p'"),
        (
            (f"n = {A} negate(p)", f"c = {A} copy(n)", f"d = {UPDATE}", f"ROOT s = {A} add(d, n)"),
            "would overwrite 'n'",
        ),
        (
            (
                f"c = {A} copy(p)",
                f'ROOT k = {A} custom-call(c), custom_call_target="k", output_to_operand_aliasing={{{{}}: (0, {{}})}}',
            ),
            "'k' (custom-call) would overwrite 'p'",
        ),
        ((f"ROOT c = {A} copy(p)",), "returned in a buffer of its own"),
        ((f"n = {A} negate(p)", f"c = {A} copy(n)", f"ROOT t = ({A}, {A}) tuple(n, c)"), "cannot be that of 'n'"),
        (("c = f32[8,16]{1,0:S(1)} copy(p)", f"ROOT n = {A} negate(c)"), "memory space 0 to memory space 1"),
        (
            (
                f"c = (f32[8,16]{{1,0:S(1)}}, {A}, u32[]) copy-start(p)",
                "e = f32[8,16]{1,0:S(1)} copy-done(c)",
                f"ROOT n = {A} negate(e)",
            ),
            "memory space 0 to memory space 1",
        ),
    ],
)
def test_a_needed_copy_is_in_every_plan_with_its_reason(load, lines, why):
    graph = load(*lines)
    assert kept(graph) == kept(graph, "xla-tpu") == ["c"]
    for strategy in ("current", "propagate", "optimal"):
        assert why in ll.assign(graph, strategy=strategy).copies.set_index("at").loc["c", "why"]


@pytest.mark.parametrize(
    ("lines", "header"),
    [
        ((f"c = {A} copy(p)", f"ROOT n = {A} negate(c)"), ""),
        ((f"n = {A} negate(p)", f"ROOT c = {A} copy(n)"), ""),
        ((f"n = {A} negate(p)", f"c = {A} copy(n)", f"ROOT d = {UPDATE}"), ""),
        ((f"c = {A} copy(p)", f"ROOT d = {UPDATE}"), DONATED),
    ],
)
def test_a_copy_that_guards_nothing_goes(load, lines, header):
    graph = load(*lines, header=header)
    assert (ll.assign(graph).copy_bytes, kept(graph)) == (512, [])


def test_a_needed_copy_changes_the_order_at_no_further_cost(load):
    graph = load(f"c = {A} copy(p)", f"ROOT d = {UPDATE}")
    plan = ll.assign(graph, strategy="optimal", pins={"p": (1, 0)})
    assert copies_of(plan) == [("c", "explicit", 512)]
    assert plan.tensors.loc["c", "dim_order"] == (0, 1)
    padded = ll.assign(graph, "xla-tpu", "optimal").to_dict()
    assert padded["cost"] == padded["copy_bytes"] + padded["padding_bytes"]


def swapping(x, y):
    return jax.lax.fori_loop(0, 3, lambda _, pair: (pair[1] + 1, pair[0]), (x, y)), x, x


def updating(x, y):
    return x.at[y[0, 0].astype(int)].add(1), jax.lax.cond(y[0, 1] > 0, lambda: x, lambda: y.at[0].set(2))


@pytest.mark.parametrize(("function", "donated"), [(swapping, ()), (swapping, (1,)), (updating, ()), (updating, (0,))])
def test_the_copies_that_xla_left_for_aliasing_all_stay(function, donated):
    compiled = jax.jit(function, donate_argnums=donated).lower(jnp.ones((8, 16)), jnp.ones((8, 16))).compile()
    graph = ll.load(compiled)
    assert len(kept(graph)) == compiled.as_text().count(" copy(") > 0


def test_a_custom_call_gets_its_operand_in_the_order_that_it_states(tmp_path):
    def called(x):
        return jax.pure_callback(lambda t: t, jax.ShapeDtypeStruct((2, 10, 6), x.dtype), x.swapaxes(1, 2))

    lowered = jax.jit(called).lower(jnp.ones((2, 6, 10)))
    assert lowered.compile().as_text().count(" copy(") == 1
    (tmp_path / "m.hlo").write_text(lowered.as_text(dialect="hlo"))
    for strategy in ("current", "propagate", "optimal"):
        plan = ll.assign(ll.load(tmp_path / "m.hlo"), strategy=strategy)
        assert list(plan.copies["bytes"]) == [480]
        assert "the file states the layouts that this op takes" in plan.copies.loc[0, "why"]


def test_constraints_and_aliases_that_fit_nothing_are_explained(load):
    with pytest.raises(ll.LayoutLabError, match="operand_layout_constraints do not have its operands' shapes"):
        load(f"ROOT k = {A} custom-call(p, u), operand_layout_constraints={{{FLIPPED}}}")
    with pytest.raises(ll.LayoutLabError, match="input_output_alias names a parameter"):
        load(f"ROOT n = {A} negate(p)", header=DONATED.replace("(0,", "(7,"))
