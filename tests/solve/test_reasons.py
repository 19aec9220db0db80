"""Reasons type every name that they hold, and say what stands in a reshape's way."""

import re

import pytest
import torch
from helpers.models import example, model
from helpers.portable import Calling

import layoutlab as ll
from layoutlab.support.spans import Name, spans_of


def sentences_of(result):
    explainer = result.explainer()
    layouts = map(explainer.layout, sorted(result.graph.copyable)[:50])
    for reason in (*map(explainer.copy, result.all_copies), *layouts):
        yield reason.headline
        yield from (cause.text for cause in reason.causes)
    yield from (step.text for step in explainer.steps() if step.action != "fail")


def needs(plan):
    """Why each copy is needed, as plain text."""
    result = plan._result
    return [str(result.explainer().copy(copy).causes[1].text) for copy in result.copies]


@pytest.mark.parametrize(
    ("name", "target", "strategy", "pins"),
    [
        ("yolo_like", "nhwc", "propagate", {"images": "NHWC"}),
        ("yolo_like", "onnx", "optimal", {}),
        ("transformer_tpu_fused", "hlo", "current", {}),
    ],
)
def test_a_dense_plan_types_every_name(name, target, strategy, pins):
    assert_names_are_typed(example(name, target=target, strategy=strategy, pins=pins)._result)


def test_a_replay_types_every_name():
    graph = ll.load(Calling(lambda x: x.mT.relu().reshape(6, -1).clone().t().contiguous()), (torch.rand(2, 3, 5, 7),))
    assert_names_are_typed(ll.assign(graph, strategy="current", pins={"relu": "NHWC"})._result)


def assert_names_are_typed(result):
    spans = [span for sentence in sentences_of(result) for span in spans_of(sentence)]
    known = {*result.graph.nodes, *result.graph.types}
    typed = {span.name for span in spans if isinstance(span, Name)}
    quoted = {word for span in spans if isinstance(span, str) for word in re.findall(r"'(\S+)'", span)}
    assert len(typed) > 4
    assert typed <= known
    assert not quoted & known


@pytest.mark.parametrize(
    ("function", "clause"),
    [
        (lambda x: x.transpose(1, 2).reshape(10, 3, 7), "'transpose' (HERE) left axis 2 between axes 0 and 1"),
        (lambda x: x.transpose(0, 1).reshape(6, 5, 7), "'transpose' (HERE) left axis 1 before axis 0"),
        (lambda x: x.transpose(0, 1).mT.reshape(6, 7, 5), "'m_t' has axis 1 before axis 0"),
    ],
)
def test_a_replay_blames_a_transpose_only_if_it_is_in_the_way(function, clause):
    plan = ll.assign(ll.load(Calling(function), (torch.rand(2, 3, 5, 7),)), strategy="current")
    (need,) = needs(plan)
    assert need.endswith(f", but {clause} in memory".replace("HERE", plan._result.graph.nodes["transpose"].source))


def test_gaps_alone_blame_no_axis():
    (need,) = needs(
        ll.assign(ll.load(Calling(lambda x: x[:, :2].reshape(-1)), (torch.rand(4, 3),)), strategy="current")
    )
    assert ", but " not in need


def test_a_dense_reshape_names_symbolic_axes_and_what_lies_between_them():
    text = "g (float[batch,4,tokens] x) => (float[] y) { y = Flatten<axis=2>(x) }"
    (need,) = needs(ll.assign(ll.load(model(text)), "onnx", "current", {"x": (0, 2, 1)}))
    assert "it merges axes 0 (batch) and 1" in need
    assert need.endswith("but (0,2,1) has axis 2 (tokens) between axes 0 (batch) and 1")


def test_a_broadcast_is_named_and_an_empty_operand_is_no_reason():
    def repeated(keys):
        cached = torch.cat([torch.zeros(2, 2, 0, 4), keys], 2)
        return cached[:, :, None].expand(2, 2, 3, 5, 4).reshape(2, 6, 5, 4)

    why = ll.assign(ll.load(Calling(repeated), (torch.rand(2, 2, 5, 4),))).copies["why"].item()
    assert re.search("'expand'.* broadcasts it, with a stride of 0", why)
    assert "zeros" not in why
