"""Reasons and remedies for recorded runs. A remedy is checked by making its change and recording again."""

import pytest
import torch
import torch.distributed as distributed
import torch.nn.functional as functional
from safetensors.torch import save
from torch import nn
from transformers import LlamaConfig, LlamaForCausalLM

from layoutlab.runtimes.torch_eager.recording.recorder import Recorder
from layoutlab.trace.analysis.diff import diff
from layoutlab.trace.analysis.report import Report


def report_of(run, *args):
    with Recorder() as recorder:
        run(*args)
    return Report(recorder.trace)


def note_of(run, kind=RuntimeError):
    with pytest.raises(kind) as caught, Recorder():
        run()
    return "\n".join(getattr(caught.value, "__notes__", ()))


def test_the_reason_names_the_op_that_gave_the_strides_through_those_that_hand_them_on():
    def run(x):
        turned = x.transpose(1, 2)
        scaled = (turned * 2).half().unsqueeze(0)
        return scaled.reshape(2, 12)

    report = report_of(run, torch.rand(2, 3, 4))
    (finding,) = report.findings_of("copy")
    line = run.__code__.co_firstlineno
    assert str(finding.reason) == (
        f"`transpose(1, 2)` at test_findings.py:{line + 1} gave f16[1,2,4,3] the strides (24, 12, 1, 4), "
        f"and `reshape(2, 12)` at test_findings.py:{line + 3} merges axes that they keep apart"
    )
    assert [(row.frame.line - line, row.copies.bytes, row.traffic.bytes) for row in report.lines] == [
        (3, 48, 0),
        (2, 0, 48),
    ]


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        (lambda x: x[:, :2].contiguous(), "sliced"),
        (lambda x: x[:1].expand(3, -1, -1, -1).flatten(), "broadcast"),
        (lambda x: x.mT[:, :2].flatten(), "transposed"),
        (lambda x: (x[0, 0] + 1).t_().flatten(), "transposed"),
        (lambda x: x.clone(), "duplicate"),
        (lambda x: x.to(memory_format=torch.channels_last), "asked"),
        (lambda x: torch.einsum("abcd,abcd->bd", x, x), "kernel"),
        (lambda x, turned=torch.rand(3, 4).t(): turned.flatten(), "outside"),  # noqa: B008
    ],
)
def test_causes(run, cause):
    assert {finding.cause.kind for finding in report_of(run, torch.rand(2, 3, 4, 5)).findings_of("copy")} == {cause}


@pytest.mark.parametrize(
    ("run", "kind"),
    [
        (lambda x: torch.cat([x, x[:1]]), "cat"),
        (lambda x: torch.stack([x, x]), "cat"),
        (lambda x: x.repeat(2, 1, 3), "repeat"),
        (lambda x: functional.pad(x, (1, 2)), "pad"),
        (lambda x: functional.pad(x, (1, 1), mode="reflect"), "pad"),
        (lambda x: x.double(), "cast"),
        (lambda x: torch.empty(3, 4).copy_(x), "write-back"),
    ],
)
def test_traffic_has_the_bytes_that_are_written_and_is_no_copy(run, kind):
    x = torch.rand(3, 4)
    assert [(move.category, move.kind, move.bytes) for move in report_of(run, x).moves] == [
        ("traffic", kind, run(x).nbytes)
    ]


def test_generating_folds_by_phase_and_the_named_changes_work():
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 4, "num_key_value_heads": 2}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=32, num_hidden_layers=2, attn_implementation="eager", **sizes))

    def generate(**options):
        prompt = torch.full((2, 5), 7)
        return report_of(lambda: model.generate(prompt, max_new_tokens=5, min_new_tokens=5, pad_token_id=0, **options))

    before = generate()
    repeats = {each.phase: each for each in before.findings if each.cause.kind == "broadcast"}
    row = 2 * 4 * 4 * 4
    assert (repeats["prompt"].total.count, repeats["prompt"].sizes) == (4, (5 * row, 5 * row))
    assert (repeats["decode"].total.count, repeats["decode"].sizes) == (16, (6 * row, 9 * row))
    assert repeats["decode"].modules == ["model.layers.*.self_attn"]
    assert (repeats["decode"].line.function, repeats["decode"].own_line.file) == ("repeat_kv", "test_findings.py")
    advice = " ".join(str(each.remedy.text) for each in before.advice)
    assert 'attn_implementation="sdpa"' in advice
    assert 'cache_implementation="static"' in advice
    model.set_attn_implementation("sdpa")
    after = generate()
    assert not [each for each in after.findings_of("copy") if each.modules]
    change = diff(before, after).changes[0]
    assert (change.frame.function, change.before.count, change.after.count) == ("repeat_kv", 20, 0)
    assert not [
        each
        for each in generate(cache_implementation="static").findings
        if "cache" in each.line.file and each.kind == "cat"
    ]


def test_attention_needs_none_of_the_contiguous_calls_around_it():
    def run(x, convert):
        query, key, value = (convert((x * scale).transpose(1, 2)) for scale in (1, 2, 3))
        result = functional.scaled_dot_product_attention(query, key, value)
        return result.transpose(1, 2).contiguous()

    x = torch.rand(2, 6, 3, 8)
    remedies = {each.total.count: each.remedy for each in report_of(run, x, lambda x: x.contiguous()).findings}
    assert "takes those strides" in str(remedies[3].text)
    assert "on the query" in str(remedies[1].text)
    assert report_of(run, x, lambda x: x).copies.count == 0


def test_a_contiguous_is_not_called_needless_if_a_later_view_needs_it():
    def summed(x):
        y = x.t().contiguous()
        return (y + 1).sum()

    x = torch.rand(3, 4)
    assert report_of(summed, x).findings[0].remedy.replacement == "y = x.t()"
    assert not report_of(lambda: (x.t().contiguous() + 1).view(-1)).findings[0].remedy.is_change


def test_channels_last_removes_the_copy_that_it_is_named_for():
    conv, x = nn.Conv2d(3, 8, 2, 2), torch.rand(2, 3, 8, 8)

    def run():
        return functional.layer_norm(conv(x).flatten(2).transpose(1, 2), (8,))

    assert "channels_last" in str(report_of(run).advice[0].remedy.text)
    conv.to(memory_format=torch.channels_last)
    assert "aten::layer_norm" not in [each.op for each in report_of(run).findings]


def test_a_view_that_raises_gets_the_line_that_made_the_strides_and_the_fix():
    def hits():
        ranked = torch.rand(8, 10).topk(3, dim=1).indices.t()
        return (ranked == torch.arange(8)).view(-1).sum()

    note = note_of(hits)
    assert f"`t` at test_findings.py:{hits.__code__.co_firstlineno + 1} gave bool[3,8] the strides (1, 3)" in note
    assert "`return (ranked == torch.arange(8)).reshape(-1).sum()`, which copies 24 B" in note
    assert note_of(lambda: torch.rand(2, 3).t().view(5)) == ""


def test_the_fix_for_a_view_converts_the_smallest_tensor_that_would_do():
    def run(x, convert):
        return convert(x.t()).double().view(-1)

    x = torch.rand(2, 3)
    note = note_of(lambda: run(x, lambda x: x))
    assert "Call `.contiguous()` on the result of `t` at " in note
    assert note.endswith("which copies 24 B.")
    assert report_of(run, x, torch.Tensor.contiguous).copies.bytes == 24


def test_safetensors_refusal_gets_the_line_that_made_the_strides():
    def run():
        model = nn.Conv2d(3, 4, 3)
        model.to(memory_format=torch.channels_last)
        save(model.state_dict())

    note = note_of(run, ValueError)
    assert f"`to` at test_findings.py:{run.__code__.co_firstlineno + 2} " in note
    assert "432 B for 'weight'" in note


def test_ddps_warning_is_explained():
    distributed.init_process_group("gloo", store=distributed.HashStore(), rank=0, world_size=1)
    try:
        model = nn.parallel.DistributedDataParallel(nn.Sequential(nn.Conv2d(3, 4, 3)))
        x = torch.rand(2, 3, 8, 8)
        for _ in range(2):  # the second step lays the buckets out for good
            assert report_of(lambda: model(x).sum().backward()).notes == []
        model.zero_grad()
        model.to(memory_format=torch.channels_last)
        (note,) = report_of(lambda: model(x).sum().backward()).notes
    finally:
        distributed.destroy_process_group()
    assert "of 'module.0'" in str(note)
    assert "(27, 1, 9, 3), and DistributedDataParallel's bucket has (27, 9, 3, 1)" in str(note)
