"""Loading or running a copy of a model leaves the model, the user's objects and the generators alone."""

import functools
import queue
import random
import sys
import threading
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from torch import nn

import layoutlab as ll
from layoutlab.readers.torch.private import generators, private_copy, private_generators

SEEN = []
CALLS = 0
THIS_FILE = sys.modules[__name__]


def keep(value):
    SEEN.append(value)
    return value * 2


def count(module, args, result):
    global CALLS
    CALLS += 1
    return result * 2


class Collector:
    shared = []  # noqa: RUF012

    def __init__(self, own):
        self.own = own

    def __call__(self, module, args, result):
        return keep(result)

    def method(self, module, args, result):
        self.own.append(result)
        self.shared.append(result)
        Collector.shared.append(result)
        return result * 2


def into(sink, module, args, result):
    sink(result)
    return result * 2


HOOKS = {
    "closure": lambda seen: lambda m, a, y: (seen.append(y), y * 2)[1],
    "default": lambda seen: lambda m, a, y, seen=seen: (seen.append(y), y * 2)[1],
    "global": lambda seen: lambda m, a, y: keep(y),
    "global by its module": lambda seen: lambda m, a, y: (THIS_FILE.SEEN.append(y), y * 2)[1],
    "counter": lambda seen: count,
    "callable object": Collector,
    "method": lambda seen: Collector(seen).method,
    "partial": lambda seen: functools.partial(into, seen.append),
    "attribute": lambda seen: functools.partial(
        lambda box, m, a, y: into(box.seen.append, m, a, y), SimpleNamespace(seen=seen)
    ),
}


@pytest.mark.parametrize("kind", HOOKS)
def test_a_hook_keeps_its_effect_and_our_runs_stay_out_of_its_list(kind):
    net, x, seen = nn.Sequential(nn.Linear(3, 3)), torch.rand(2, 3), []
    expected = net(x) * 2
    net[0].register_forward_hook(HOOKS[kind](seen))
    assert torch.equal(private_copy(net)(x), expected)
    assert torch.equal(ll.load(net, args=(x,))._typed.program.source.exported.module()(x), expected)
    assert (seen, SEEN, Collector.shared, CALLS) == ([], [], [], 0)


class Base(nn.Module):
    def forward(self, x):
        return keep(x)

    def __deepcopy__(self, memo):
        raise NotImplementedError

    def __setstate__(self, state):
        raise NotImplementedError


class Tangled(Base):
    def __init__(self):
        super().__init__()
        self.norm, self.lock, self.done, self.out = (
            nn.BatchNorm1d(3),
            threading.Lock(),
            threading.Event(),
            queue.Queue(1),
        )
        me = weakref.ref(self)
        self.steps = [lambda x: self.norm(x), lambda x: me().norm(x), self.norm.forward]

    def forward(self, x):
        with self.lock:
            for step in self.steps:
                x = step(x)
        self.out.put(x)
        return super().forward(x)


def test_a_copy_does_not_lead_back_to_the_original():
    net = Tangled()
    made = private_copy(net)
    made(torch.rand(4, 3)).sum().backward()
    assert (made.norm.num_batches_tracked, net.norm.num_batches_tracked) == (3, 0)
    assert net.norm.weight.grad is None
    assert net.out.empty()
    assert not SEEN
    assert made.done is net.done
    assert isinstance(made, Tangled)


def test_weights_share_memory_as_they_did_and_only_tracing_shares_the_users():
    net = nn.Sequential(nn.Linear(3, 3), nn.Linear(3, 3))
    net[1].weight = nn.Parameter(net[0].weight.detach().t(), requires_grad=False)
    made = private_copy(net)
    assert made[0].weight.data_ptr() == made[1].weight.data_ptr() != net[0].weight.data_ptr()
    assert (made[1].weight.stride(), made[1].weight.requires_grad) == ((1, 3), False)
    assert private_copy(net, share_memory=True)[0].weight.data_ptr() == net[0].weight.data_ptr()


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("wrap", [nn.utils.weight_norm, nn.utils.parametrizations.weight_norm, torch.fx.symbolic_trace])
def test_modules_that_compute_their_weights_or_copy_themselves(wrap):
    net, x, seen = wrap(nn.Linear(3, 3)), torch.rand(2, 3), []
    net.register_forward_hook(HOOKS["closure"](seen))
    made = private_copy(net)
    assert torch.equal(made(x), net(x))
    assert len(seen) == 1
    assert not {each.data_ptr() for each in made.parameters()} & {each.data_ptr() for each in net.parameters()}


@pytest.mark.parametrize(
    "wrap",
    [lambda net, x: torch.compile(net, backend="eager"), lambda net, x: torch.export.export(net, (x,)).module()],
)
def test_compiled_and_exported_modules_are_copied_and_loaded(wrap):
    x = torch.rand(4, 3)
    net = wrap(nn.Sequential(nn.BatchNorm1d(3)), x)
    made = private_copy(net)
    made(x)
    assert [list(each.buffers())[-1] for each in (made, net)] == [1, 0]
    assert len(ll.load(net, args=(x,)).outputs) == 1


def test_what_breaks_while_it_is_copied_is_named():
    class Brittle:
        def __deepcopy__(self, memo):
            raise OSError("no")

    with pytest.raises(ll.LayoutLabError, match="a Brittle that it holds cannot be copied"):
        private_copy([Brittle()])


def test_loading_draws_from_no_generator_of_the_users():
    class Noisy(nn.Module):
        def forward(self, x):
            torch.manual_seed(7)
            return x * random.random() + np.random.rand() + torch.rand(3)

    def states():
        return (
            random.getstate(),
            np.random.get_state()[1].tolist(),
            np.random.get_state()[2],
            torch.get_rng_state().tolist(),
        )

    x = torch.rand(3)
    before = states()
    ll.load(Noisy(), args=(x,))
    assert states() == before


def test_another_threads_draws_are_not_undone():
    drawn = []
    with private_generators():
        thread = threading.Thread(target=lambda: drawn.append(np.random.rand()))
        thread.start()
        thread.join()
    assert np.random.rand() != drawn[0]


def test_dynamo_never_takes_a_stand_in_for_one_of_numpys_functions(monkeypatch):
    from torch._dynamo import trace_rules

    monkeypatch.setattr(trace_rules._numpy_function_ids, "function_ids", None)  # as in a new process
    generators._let_dynamo_see_the_originals.cache_clear()
    with private_generators():
        stand_in = np.random.randint
        assert id(stand_in) not in trace_rules._numpy_function_ids
    assert np.random.randint is not stand_in
