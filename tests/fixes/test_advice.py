"""Advice is code that works when pasted: each printed edit is made in the source, which is then run."""

import linecache
import runpy
import subprocess
from textwrap import indent

import pytest
import torch
from helpers.chains import copied_bytes
from torch.utils._pytree import tree_leaves

import layoutlab as ll
from layoutlab.support.spans import Code
from layoutlab.writers.source.diffs import source_diff
from layoutlab.writers.torch.edits import source_edits

HEAD = """\
import torch
import torch.nn.functional as F
from torch import nn


def repeat_kv(times, states):
    batch, heads, length, width = states.shape
    states = states[:, :, None, :, :].expand(batch, heads, times, length, width)
    return states.reshape(batch, heads * times, length, width)


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.convs = nn.ModuleList(nn.Conv1d(8, 8, 3, stride=2) for _ in range(2))
        self.norm, self.mix, self.blur = nn.LayerNorm(8), nn.Conv1d(8, 8, 1), nn.Conv2d(8, 8, 3)
        self.stack = nn.Sequential(nn.Conv1d(8, 8, 3))

    def forward(self, x, k=None, v=None):  # größe
"""
HEADS, TOKENS, IMAGE = [(2, 8, 1, 8), (2, 2, 32, 8), (2, 2, 32, 8)], [(2, 64, 8)], [(2, 8, 12, 12)]
BODIES = {
    "shared_heads": (
        HEADS,
        """
k = repeat_kv(4, k)
v = repeat_kv(4, v)  # as many as the query has
return F.scaled_dot_product_attention(x, k, v, is_causal=False) + 1""",
    ),
    "shared_heads in one statement": (
        HEADS,
        """
k, v = repeat_kv(4, k), repeat_kv(4, v)
return F.scaled_dot_product_attention(
    x + 1, key=k, value=v
)""",
    ),
    "folded_heads": (
        HEADS,
        """
keys = k.repeat_interleave(4, dim=1)
scores = torch.tanh(x @ keys.transpose(2, 3))
return torch.matmul(scores, repeat_kv(4, v))""",
    ),
    "fused_attention": (
        [(2, 16, 32)],
        """
q = x.view(2, 16, 4, 8).transpose(1, 2)
hidden = torch.ones(16, 16).tril() == 0
att = (q @ q.transpose(-2, -1)) * 0.25
att = att.masked_fill(hidden, float("-inf"))
att = F.softmax(att, dim=-1)
y = att @ q
return y.transpose(1, 2).reshape(2, 16, 32)""",
    ),
    "einsum_for_broadcast": ([(4, 2, 1, 16), (2, 16, 32)], "\nreturn x @ k"),
    "conv1d_as_conv2d": (
        TOKENS,
        """
for conv in self.convs:
    x = conv(x.transpose(1, 2))
    x = self.norm(x.transpose(1, 2))
return x""",
    ),
    "pointwise_as_linear": (TOKENS, "\nx = x.transpose(1, 2)\nx = self.mix(x)\nreturn x.transpose(1, 2)"),
    "norm_in_place_of_permutes": (IMAGE, "\nreturn self.norm(x.permute(0, 2, 3, 1)).permute(0, 3, 1, 2)"),
    "flat_logits": (TOKENS, "\ny = x.argmax(-1)\nreturn F.cross_entropy(x.transpose(1, 2), y, reduction='none')"),
    "a removal": (IMAGE, "\nx = x.mT\nx = x.contiguous()\nreturn x.relu(), (x + 1).mT.clone()"),
    "a conversion": (IMAGE, "\ny = x.mT + 1\nreturn y.flatten(2), y.flatten(1), y.reshape(-1)"),
}


def built(path):
    linecache.clearcache()
    torch.manual_seed(0)
    return runpy.run_path(str(path))["Model"]().eval()


def loaded(folder, shapes, body):
    (path := folder / "model.py").write_text(HEAD + indent(body[1:], " " * 8) + "\n", encoding="utf-8")
    model = built(path)
    args = tuple(map(torch.randn, shapes))
    return path, model, args, ll.load(model, args=args)


def run_with_edits(path, plan, args):
    """Patch the file, paste the other edits, and give the results and the bytes that PyTorch copied."""
    result = plan._result
    subprocess.run(["git", "apply", "-p0"], input=source_diff(result).encode(), cwd=path.parent, check=True)
    names = {"torch": torch, "model": built(path), **dict(zip("xkv", args, strict=False))}
    for edit in source_edits(result, result.graph.program.source.exported):
        code = next((span.code for span in edit.spans if isinstance(span, Code)), "")
        if str(edit).startswith("after building"):
            exec(code, names)
        elif str(edit).startswith("where the model is called"):
            names[code[0]] = eval(code, names)
    with torch.no_grad(), torch.autograd.profiler.profile(record_shapes=True) as profile:
        results = names["model"](*(names[name] for name in "xkv" if name in names))
    return tree_leaves(results), copied_bytes(profile).total()


@pytest.mark.parametrize("name", BODIES)
def test_a_printed_diff_gives_the_promised_results_and_bytes(name, tmp_path):
    path, model, args, graph = loaded(tmp_path, *BODIES[name])
    plan = ll.assign(graph, strategy="optimal", pins=dict.fromkeys(graph.inputs, "contiguous"))
    assert {fix for fix, _ in plan.fixes} == {name.split()[0]} - {"a"}
    assert plan._result.moved_bytes < ll.assign(graph)._result.moved_bytes
    results, copied = run_with_edits(path, plan, args)
    torch.testing.assert_close(results, tree_leaves(model(*args)), rtol=1e-4, atol=1e-4)
    assert copied == plan._result.moved_bytes


def test_a_conversion_that_several_lines_share_is_printed_once(tmp_path):
    body = """
x = self.blur(x)
return (
    x.permute(0, 2, 3, 1).reshape(-1, 8),
    x.flatten(1),
    x.view(2, -1),
    x.reshape(16, -1),
)"""
    path, model, args, graph = loaded(tmp_path, IMAGE, body)
    shared = dict.fromkeys([("flatten", 0), ("view", 0), ("reshape_1", 0)], "contiguous")
    plan = ll.assign(graph, pins={"x": "channels_last", "p_blur_weight": "channels_last", **shared})
    written = ll.rewrite(plan, tmp_path / "model.pt2", verify=False)
    assert "+        x_contiguous = x.clone(memory_format=torch.contiguous_format)" in str(written)
    assert str(tmp_path) not in str(written).partition("\n")[2]
    results, copied = run_with_edits(path, plan, args)
    torch.testing.assert_close(results, list(model(*args)))
    assert copied == plan._result.moved_bytes == 2 * 8 * 10 * 10 * 4


def test_a_file_s_edits_use_the_names_of_its_lines(tmp_path):
    plan = ll.assign(ll.load(ll.examples.path("layout_traps")), strategy="optimal", pins={"x": "channels_last"})
    edits = "\n".join(ll.rewrite(plan, tmp_path / "model.pt2", verify=False).edits)
    assert edits.count("torch.contiguous_format") == 1
    assert "`x_contiguous = x.clone(" in edits
    assert "'relu'" not in edits


@pytest.mark.parametrize(
    ("shapes", "body"),
    [
        (HEADS, "\nk = k.repeat_interleave(4, 1)\nreturn (x @ k.mT) / k.size(1)"),
        (HEADS, "\nkeys = k.repeat_interleave(4, 1)\nk = v\nreturn x @ keys.mT"),
        (HEADS, "\nif x.shape[1] > 2:\n    k = repeat_kv(4, k)\nreturn x @ k.mT"),
        (HEADS, "\nfor keys in (repeat_kv(4, k), x):\n    x = x + (x @ keys.mT).sum()\nreturn x"),
        (TOKENS, "\nreturn self.stack(x.mT).mT"),
    ],
)
def test_where_a_diff_could_be_wrong_there_is_only_a_sentence(shapes, body, tmp_path):
    *_, graph = loaded(tmp_path, shapes, body)
    plan = ll.assign(graph, strategy="optimal")
    assert plan.fixes
    assert source_diff(plan._result) == ""
    assert "model.py:2" in str(plan)


def test_a_file_that_has_changed_gets_no_diff(tmp_path):
    path, *_, graph = loaded(tmp_path, *BODIES["einsum_for_broadcast"])
    plan = ll.assign(graph, strategy="optimal")
    assert source_diff(plan._result)
    path.write_text(path.read_text(encoding="utf-8").replace("x @ k", "k @ x"), encoding="utf-8")
    linecache.clearcache()
    assert source_diff(plan._result) == ""


def test_a_library_s_line_is_called_so_with_what_to_do_from_outside():
    from transformers import LlamaConfig, LlamaModel

    sizes = {"hidden_size": 32, "intermediate_size": 8, "num_attention_heads": 4, "num_key_value_heads": 2}
    config = LlamaConfig(**sizes, num_hidden_layers=1, vocab_size=8, attn_implementation="eager", use_cache=False)
    plan = ll.assign(
        ll.load(LlamaModel(config).eval(), args=(torch.zeros(1, 6, dtype=torch.long),)), strategy="optimal"
    )
    assert {fix for fix, _ in plan.fixes} == {"folded_heads"}
    assert 'That line is in transformers. From outside, load the model with `attn_implementation="sdpa"`' in str(plan)
    assert source_diff(plan._result) == ""


@pytest.mark.parametrize(
    ("body", "pinned"), [("\nreturn x @ k.relu()", "relu"), ("\ny = k.relu()\ny.mul_(2)\nreturn x @ y", "mul_")]
)
def test_a_conversion_that_would_land_on_another_tensor_gets_no_diff(body, pinned, tmp_path):
    *_, graph = loaded(tmp_path, BODIES["einsum_for_broadcast"][0], body)
    fixes = [("einsum_for_broadcast", "matmul")]
    assert source_diff(ll.assign(graph, fixes=fixes)._result)
    assert source_diff(ll.assign(graph, fixes=fixes, pins={pinned: (0, 2, 1)})._result) == ""
