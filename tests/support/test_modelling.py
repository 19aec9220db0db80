"""A bug in an op's model shows, and what a model does not know on purpose does not."""

import pytest

import layoutlab as ll
from layoutlab.backends.torch_cpu import kernels
from layoutlab.readers.torch import operators
from layoutlab.support.modelling import BrokenCallWarning, UnmodelledError

TABLES = pytest.mark.parametrize(("table", "target"), [(operators._ROWS, "nhwc"), (kernels._KERNELS, "torch")])


def unmodelled(target):
    return ll.assign(ll.load(ll.examples.path("resnet50")), target).to_dict()["unmodelled"]


@TABLES
def test_a_bug_fails_a_test_and_warns_a_user(table, target, monkeypatch):
    monkeypatch.setitem(table, "linear", lambda call: len(None))
    with pytest.raises(ll.LayoutLabError, match=r"linear.*TypeError"):
        unmodelled(target)
    with pytest.warns(BrokenCallWarning, match="bug in layoutlab"):
        assert unmodelled(target) == {"aten.linear.default": 1}


@TABLES
def test_a_model_may_say_that_it_does_not_know(table, target, monkeypatch):
    def declining(call):
        raise UnmodelledError

    monkeypatch.setitem(table, "linear", declining)
    assert unmodelled(target) == {"aten.linear.default": 1}
