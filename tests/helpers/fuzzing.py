"""Seeded damage to a sample of each kind of input that a parser here reads."""

import io
import json
import random
import re
import zipfile
from functools import cache
from pathlib import Path

import numpy as np

import layoutlab as ll
from helpers import tpugraphs
from helpers.models import model

FIXTURES = Path(__file__).parents[1] / "fixtures"
NUMBERS = [0, 1, -1, 2, 3, 7, -5, 64, 2**31, 2**63 - 1, 10**30]
VALUES = [*NUMBERS, None, True, 1.5, "", "x", "n + 1", [], [0], [[]], {}, {"a": 1}]
LOOPING = """g (float[n,4,6,6] x, bool c) => (float[] y)
    <int64 five = {5}, int64[2] s = {-1, 6}, int64[1] one = {1}, int64[2] parts = {1, 3}, float[4] k = {1, 1, 2, 2}> {
    t = Transpose<perm=[0,2,3,1]>(x)  p = MaxPool<kernel_shape=[2,2], strides=[2,2]>(t)  big = Resize(p, , k)
    a, b = Split<axis=1>(x, parts)  j = Concat<axis=1>(b, a)  m = Einsum<equation="nchw,nhwc->nhw">(j, t)
    r = Reshape(m, s)  u = Unsqueeze(r, one)
    z = If(c) <then_branch = a () => (float[] o) { o = Relu(u) }, else_branch = b () => (float[] e) { e = Neg(u) }>
    y = Loop(five, , z) <body = b (int64 i, bool d, float[] v) => (bool more, float[] next) {
        more = Identity(d)  next = Softmax<axis=1>(v) }> }"""


def damaged_bytes(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 4])):
        place = rng.randrange(len(data))
        data[place] = rng.choice([0, 1, 2, 3, 255, data[place] ^ 1 << rng.randrange(8), rng.randrange(256)])
    return bytes(data[: rng.randrange(len(data))] if rng.random() < 0.03 else data)


def damaged_text(text, rng):
    tokens = re.findall(r"\d+|[\w.%-]+|\s+|.", text)
    for _ in range(rng.choice([1, 1, 2])):
        place = rng.choice([place for place, token in enumerate(tokens) if not token.isspace()] or [0])
        alike = [token for token in tokens if token[0] == tokens[place][0]]
        if tokens[place].isdigit() and rng.random() < 0.8:
            tokens[place] = str(rng.choice(NUMBERS))
        else:
            tokens[place] = rng.choice(["#", "?", tokens[place] * 2, rng.choice(tokens), rng.choice(alike), " "])
    lines = "".join(tokens).split("\n")
    if rng.random() < 0.1:
        lines.insert(rng.randrange(len(lines)), lines.pop(rng.randrange(len(lines))))
    return "\n".join(lines)


def damaged_json(text, rng):
    tree, places = json.loads(text), []
    holders = [tree]
    for holder in holders:
        own = [(holder, key) for key in (holder if isinstance(holder, dict) else range(len(holder)))]
        holders += [holder[key] for _, key in own if isinstance(holder[key], dict | list)]
        places += own
    holder, key = rng.choice(places)
    alike = [other[own] for other, own in places if type(other[own]) is type(holder[key])]
    holder[key] = json.loads(json.dumps(rng.choice(rng.choice([VALUES, alike]))))
    if rng.random() < 0.15:
        del holder[key]
    return json.dumps(tree)


@cache
def example(name):
    return ll.examples.path(name).read_bytes()


def _text(*names):
    return lambda rng: damaged_text(example(rng.choice(names)).decode(), rng).encode()


def _pt2(rng):
    if rng.random() < 0.15:
        return damaged_bytes(example("layout_traps"), rng)
    with zipfile.ZipFile(io.BytesIO(example("layout_traps"))) as archive:
        name = next(name for name in archive.namelist() if name.endswith("models/model.json"))
        text = damaged_json(archive.read(name), rng)
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(name, text)
    return data.getvalue()


def _npz(rng):
    arrays = tpugraphs.arrays(3)
    key = rng.choice(sorted(arrays))
    array = arrays[key] = np.array(arrays[key], np.float32 if arrays[key].dtype.kind == "f" else np.int64)
    places = np.flatnonzero(array) if array.any() and rng.random() < 0.7 else range(array.size)
    array.flat[rng.choice(places)] = rng.choice(NUMBERS[:8])
    np.savez(data := io.BytesIO(), **arrays)
    return damaged_bytes(data.getvalue(), rng) if rng.random() < 0.2 else data.getvalue()


def _tosa_fixture(rng):
    return damaged_text(rng.choice(sorted(FIXTURES.glob("tosa/*.mlir"))).read_text(), rng).encode()


def _saved_plan(rng):
    return rng.choice([damaged_json, damaged_json, damaged_text])(
        (FIXTURES / "plan_format_1.json").read_text(), rng
    ).encode()


MODELS = {
    "onnx": lambda rng: damaged_bytes(model(LOOPING).SerializeToString(), rng),
    "pt2": _pt2,
    "pte": lambda rng: (
        damaged_bytes(example("unet_narrow_cl_input")[:30_000], rng) + example("unet_narrow_cl_input")[30_000:]
    ),
    "hlo": _text(*["chain_tpu"] * 5, "tile_padding", "transformer_tpu_fused"),
    "npz": _npz,
    "tosa": _text("attention_tosa", "two_calls_tosa", "growing_loop_tosa"),
    "generic tosa": _tosa_fixture,
    "saved plan": _saved_plan,
}
KINDS = [*MODELS, "target", "layout", "formula"]


def use_damaged(kind, seed, file):
    """Does what a user would with one damaged input. Only a LayoutLabError may come of it."""
    rng = random.Random(f"{kind} {seed}")
    if kind == "layout":
        spelling = rng.choice(["{3,2,1,0:T(8,128)(2,1)L(4)E(8)S(1)}", "nChw8c", "(0, 2, 3, 1)", "OIhw8i8o", "NHWC"])
        layout = ll.Layout((2, 3, 4, 5), damaged_text(spelling, rng))
        return layout.offset((1, 2, 3, 4)), layout.padded_size, repr(layout)
    if kind == "formula":
        b = ll.Builder()
        size = damaged_text("(2*n - 1) * ((n + 3)//4 % 5) + 7", rng)
        return ll.assign(b.graph(b.input("x", ("n", size)))).to_dict()
    if kind == "target":
        file.write_text(damaged_text((FIXTURES / "target_format_1.toml").read_text(), rng))
        return ll.assign(ll.load(model(LOOPING)), file).to_dict()
    file.write_bytes(MODELS[kind](rng))
    plan = ll.load_plan(file) if kind == "saved plan" else ll.assign(ll.load(file), config=0 if kind == "npz" else None)
    other = ll.assign(plan.graph, rng.choice([None, "nhwc", "xla-tpu"]), rng.choice(["propagate", "optimal"]))
    if seed % 25 == 0:
        plan.to_html(file.with_suffix(".html"))
    return [(repr(each), json.dumps(each.to_dict())) for each in (plan, other)]
