"""A bug in an op's model shows, and what a model does not know on purpose does not."""

from dataclasses import replace

import pytest

import layoutlab as ll
from layoutlab.backends.torch_cpu import kernels
from layoutlab.graph import aten
from layoutlab.support.modelling import BrokenCallWarning, UnmodelledError

TARGETS = pytest.mark.parametrize("target", ["nhwc", "torch"])


def model_linear_by(model, target, monkeypatch):
    """A dense target asks the op's rule, and eager PyTorch the model of its kernel."""
    if target == "torch":
        monkeypatch.setitem(kernels._KERNELS, "linear", model)
    else:
        monkeypatch.setitem(aten.OPS, "linear", replace(aten.OPS["linear"], rule=model))


def unmodelled(target):
    return ll.assign(ll.load(ll.examples.path("resnet50")), target).to_dict()["unmodelled"]


@TARGETS
def test_a_bug_fails_a_test_and_warns_a_user(target, monkeypatch):
    model_linear_by(lambda call: len(None), target, monkeypatch)
    with pytest.raises(ll.LayoutLabError, match=r"linear.*TypeError"):
        unmodelled(target)
    with pytest.warns(BrokenCallWarning, match="bug in layoutlab"):
        assert unmodelled(target) == {"aten.linear.default": 1}


@TARGETS
def test_a_model_may_say_that_it_does_not_know(target, monkeypatch):
    def declining(call):
        raise UnmodelledError

    model_linear_by(declining, target, monkeypatch)
    assert unmodelled(target) == {"aten.linear.default": 1}
