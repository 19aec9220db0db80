"""Reading HLO: small modules, real TPU ones, and live JAX on the CPU."""

import gzip
import re

import jax
import jax.numpy as jnp
import pytest
from helpers.models import copies_of

import layoutlab as ll
from layoutlab.tensor.tiles import tpu_tiling

jax.config.update("jax_platforms", "cpu")

CHAIN = ll.examples.path("chain_tpu")
CONTROL = """HloModule m
flip {
  p = f32[4,8]{1,0} parameter(0)
  ROOT c = f32[4,8]{0,1} copy(p)
}
keep {
  q = f32[4,8]{1,0} parameter(0)
  ROOT d = f32[4,8]{0,1} copy(q)
}
ENTRY e {
  x = f32[4,8]{1,0} parameter(0)
  go = pred[] parameter(1)
  y = f32[4,8]{0,1} conditional(go, x, x), true_computation=flip, false_computation=keep
  all = f32[8,8]{0,1:S(1)} all-gather(y), dimensions={0}, replica_groups={{0,1}}
  pair = (f32[8,8]{0,1}, s32[]) custom-call(all), custom_call_target="a,b(c"
  first = f32[8,8]{0,1} get-tuple-element(pair), index=0
  ROOT odd = f32[8,8]{0,1} frobnicate(first)
}
"""


@pytest.fixture
def load(tmp_path):
    def loaded(content):
        (tmp_path / "m.txt").write_bytes(content.encode() if isinstance(content, str) else content)
        return ll.load(tmp_path / "m.txt")

    return loaded


def record(graph):
    return ll.assign(graph).to_dict() | {"model": None}


def test_current_shows_the_files_layouts_and_what_moves():
    plan = ll.assign(ll.load(CHAIN))
    tensor = plan.to_dict()["tensors"]["copy.5"]
    assert (tensor["dim_order"], tensor["tiles"]) == ([2, 3, 1, 0], "T(4,128)")
    assert (tensor["bytes"], tensor["padded_bytes"]) == (8 * 3 * 32 * 32 * 4, 128 * 4 * 32 * 32 * 4)
    assert [at for at, _, _ in copies_of(plan)] == ["copy.5", "copy.6", "copy.7"]


def test_one_gibibyte_takes_thirty_two():
    tensors = ll.assign(ll.load(ll.examples.path("tile_padding"))).tensors
    assert tensors[["bytes", "padded_bytes"]].to_numpy().tolist() == [[1 << 30, 1 << 30], [1 << 30, 32 << 30]]


def test_branches_collectives_custom_calls_and_unknown_ops(load):
    plan = record(load(CONTROL))
    assert [copy["at"] for copy in plan["copies"]] == ["c", "d"]
    assert (plan["unmodelled"], plan["problems"]) == ({"frobnicate": 1}, [])
    assert (plan["tensors"]["all"]["tiles"], plan["tensors"]["pair{1}"]["dtype"]) == ("S(1)", "int32")


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("%", ""),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: b"\xef\xbb\xbf" + text.encode(),
        lambda text: gzip.compress(text.encode()),
        lambda text: "I0101 12:00 dump.cc:7] here it comes {\n" + text + "\nDone.\n",
    ],
    ids=["no-percent", "utf16-crlf", "bom", "gzip", "log"],
)
def test_an_ordinary_file_reads_like_a_clean_one(load, resave):
    assert record(load(resave(CHAIN.read_text()))) == record(ll.load(CHAIN))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: text.index("%neg.1")], "cut off"),
        (lambda text: text.replace("negate(%copy.7)", "negate(%copy.77)"), r"line 39: .* Did you mean 'copy.7'"),
        (lambda text: text.replace("{0,1,3,2:T(4,128)} copy(%x", "{0,1,3,3} copy(%x"), "line 34: .* no permutation"),
        (lambda text: text.replace("dim_labels=bf01", "dim_labels=xf01"), "line 37: .* is malformed"),
        (lambda text: text + text, "a second module"),
        (lambda _: CONTROL.replace("copy(p)", "call(p), to_apply=flip"), "'flip' calls itself"),
    ],
)
def test_a_bad_module_is_explained(load, spoil, message):
    with pytest.raises(ll.LayoutLabError, match=message):
        load(spoil(CHAIN.read_text()))


def network(x, w):
    y = jax.lax.conv(x, w, (1, 1), "SAME")
    y, _ = jax.lax.scan(lambda y, _: (jnp.tanh(y).transpose(0, 1, 3, 2) + 1, None), y, length=3)
    return jax.lax.cond(y.sum() > 0, jnp.sin, jnp.cos, y).reshape(2, -1)


@pytest.fixture(scope="module")
def lowered():
    return jax.jit(network).lower(jnp.ones((2, 3, 6, 6)), jnp.ones((4, 3, 3, 3)))


def test_a_lowered_function_counts_its_loops_trips(lowered, tmp_path):
    (tmp_path / "m.hlo").write_text(lowered.as_text(dialect="hlo", debug_info=True))
    plan = ll.assign(ll.load(tmp_path / "m.hlo"))
    best = ll.assign(plan.graph, strategy="optimal")
    assert best.copies[["bytes", "trips"]].to_numpy().tolist() == [[3 * 2 * 4 * 6 * 6 * 4, 3]]
    assert plan.tensors.loc[plan.graph.outputs[0], "shape"] == lowered.out_info.shape
    assert any("test_hlo.py:" in (node.source or "") for node in plan.graph._typed.nodes.values())


def test_a_compiled_function_has_the_compilers_layouts_and_fused_copies(lowered):
    compiled = lowered.compile()
    plan = record(ll.load(compiled))
    entry = re.findall(r"%(\S+) = f32\[[\d,]+\]\{([\d,]+)\}", compiled.as_text().split("ENTRY")[1])
    assert len(entry) > 4
    for name, minor_first in entry:
        assert plan["tensors"][name]["dim_order"] == [int(axis) for axis in minor_first.split(",")][::-1]
    assert (plan["unmodelled"], plan["problems"]) == ({}, [])
    assert any(copy["fusion"] and copy["why"].startswith("fused copy") for copy in plan["copies"])


def test_the_tpus_tiles_are_predicted():
    rows = [row for row in ll.assign(ll.load(ll.examples.path("resnet_train_tpu"))).tensors.itertuples() if row.shape]
    stated = [row for row in rows if len(row.shape) > 1]
    assert len(stated) > 100
    assert [str(tpu_tiling(row.shape, row.dim_order, row.dtype)) for row in stated] == [row.tiles for row in stated]
