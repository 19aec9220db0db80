"""The rarer forms of HLO, each of which jaxlib's own parser takes; and StableHLO."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from helpers.models import copies_of
from jax._src.lib import xla_client

import layoutlab as ll
from layoutlab.readers.xla import stablehlo

jax.config.update("jax_platforms", "cpu")

ROWS, COLUMNS = "f32[8,16]{1,0}", "f32[8,16]{0,1}"
FLIP = f"flip {{\n a = {ROWS} parameter(0)\n ROOT c = {COLUMNS} copy(a)\n}}\n"


@pytest.fixture
def load(tmp_path):
    def loaded(text):
        (tmp_path / "m.txt").write_text(text)
        return ll.load(tmp_path / "m.txt")

    return loaded


def module(*lines, before=""):
    text = f"HloModule m\n{before}ENTRY e {{\n" + "\n".join(lines) + "\n}\n"
    xla_client.hlo.hlo_module_from_text(text)
    return text


@pytest.mark.parametrize(
    ("op", "attributes", "at"),
    [
        ("fusion", "kind=kLoop, calls=flip", "c"),
        ("call", "to_apply=flip", "s/c"),
        ("async", "calls=flip", "s/c"),
        ("transpose", "dimensions={0,1}", "s"),
    ],
)
def test_an_asynchronous_op_makes_the_copy_that_it_wraps(load, op, attributes, at):
    parts = f"(({ROWS}), {COLUMNS}, s32[])"
    text = module(
        f"p = {ROWS} parameter(0)",
        f"s = {parts} {op}-start(p), {attributes}",
        f"u = {parts} {op}-update(s)",
        f"ROOT d = {COLUMNS} {op}-done(u)",
        before=FLIP,
    )
    plan = ll.assign(load(text))
    assert ([at for at, _, _ in copies_of(plan)], plan.copy_bytes) == ([at], 512)
    assert (plan.to_dict()["unmodelled"], plan.to_dict()["problems"]) == ({}, [])
    assert plan.tensors.loc["d", "dim_order"] == (1, 0)


@pytest.mark.parametrize(
    ("shape", "tiles", "elements"),
    [
        ("f32[2,7,8,11,10]{4,3,2,1,0:T(*,*,2,*,3)}", "T(*,*,2,*,3)", 112 * 111),
        ("f32[3,5]{1,0:T(2,4)(*,3)}", "T(2,4)(*,3)", 2 * 2 * 9),
        ("f32[3,5]{1,0:T()}", None, 15),
        ("f32[3, 5] {1, 0}", None, 15),
        ("f32[3,5]{1,0:D(D,C)T(2,2)#(s32)*(s32)S(1)}", "T(2,2)S(1)", 24),
        ("b(f32[3,5]{1,0:T(2,2)})", "T(2,2)", 24),
    ],
)
def test_tiles_and_buffers(load, shape, tiles, elements):
    tensor = ll.assign(load(module(f"ROOT p = {shape} parameter(0)"))).to_dict()["tensors"]["p"]
    assert (tensor["tiles"], tensor["padded_bytes"]) == (tiles, 4 * elements)


def test_a_tile_that_combines_axes_lies_like_one_on_the_merged_shape():
    combined, merged = ll.Layout((2, 3, 5, 2), "{3,2,1,0:T(*,4,*,3)}"), ll.Layout((6, 10), "{1,0:T(4,3)}")
    offsets = [[layout.offset(index) for index in np.ndindex(layout.shape)] for layout in (combined, merged)]
    assert offsets[0] == offsets[1]
    assert not combined.is_equivalent("contiguous")


@pytest.fixture(scope="module")
def lowered():
    return jax.jit(lambda x: jnp.tanh(x.T).reshape(-1)).lower(jnp.ones((3, 4)))


def test_stablehlo_reads_like_the_lowered_function(load, lowered):
    graphs = load(lowered.as_text(debug_info=True)), load(lowered.as_text(dialect="hlo", debug_info=True))
    plans = [ll.assign(graph).to_dict() for graph in graphs]
    assert all("test_forms.py:" in node.source for node in graphs[0]._typed.nodes.values() if node.op != "result")
    assert plans[0] | {"model": None} == plans[1] | {"model": None}
    assert plans[0]["copy_bytes"] == 48


def test_bad_stablehlo_gets_the_converters_reason(load, lowered):
    with pytest.raises(ll.LayoutLabError, match=r"converter refuses this StableHLO: line 4: .*stablehlo\.tanhh"):
        load(lowered.as_text().replace("tanh", "tanhh"))


def test_stablehlo_without_jax_says_what_to_install(load, lowered, monkeypatch):
    monkeypatch.setattr(stablehlo, "find_spec", lambda name: None)
    with pytest.raises(ll.LayoutLabError, match=r"this is StableHLO.*\[jax\].*dialect='hlo'"):
        load(lowered.as_text())


@pytest.mark.parametrize("dialect", ["hlo", "stablehlo"])
def test_text_in_place_of_a_path_is_explained(lowered, dialect):
    with pytest.raises(ll.LayoutLabError, match="is a model's text, where its path is needed"):
        ll.load(lowered.as_text(dialect=dialect))


def test_the_source_line_is_the_users_not_the_librarys():
    library = {}
    exec(compile("def flip(x):\n    return x.T.reshape(-1)", "/env/site-packages/layers.py", "exec"), library)
    graph = ll.load(jax.jit(lambda x: library["flip"](x)).lower(jnp.ones((3, 4))))
    (node,) = (node for node in graph._typed.nodes.values() if node.op == "transpose")
    assert node.source.startswith("test_forms.py:")
    assert node.library_line == "layers.py:2"


def test_elements_packed_below_their_dtypes_width_have_no_padding(load):
    packed = "pred[64,128]{1,0:T(32,128)E(1)}"
    graph = load(module(f"p = {packed} parameter(0)", f"ROOT n = {packed} not(p)"))
    plan = ll.assign(graph, "xla-tpu", "optimal").to_dict()
    assert (plan["tensors"]["n"]["padded_bytes"], plan["padding_bytes"], plan["cost"]) == (1024, 0, 0)


def test_a_width_of_thousands_of_digits_is_an_unknown_dtype(load):
    graph = load(f"HloModule m\nENTRY e {{\n ROOT p = f{'9' * 5000}[2,3] parameter(0)\n}}")
    assert ll.assign(graph).to_dict()["tensors"]["p"]["dtype"] is None
