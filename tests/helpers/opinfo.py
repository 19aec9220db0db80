"""The ATen calls that PyTorch's own OpInfo samples make, forwards and backwards."""

import random
import re
import warnings
from collections import defaultdict
from contextlib import suppress
from itertools import islice

import torch
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils._pytree import tree_leaves, tree_map_only

from helpers.real_calls import Recorder, run_for_real

_LARGEST_TENSOR = 50_000
_MOST_SAMPLES = 400


def entries():
    """PyTorch's OpInfo entries, without sparse ops and those that need a GPU."""
    return [entry for entry in op_db if not re.search("sparse|jiterator", entry.name) and entry.supported_dtypes("cpu")]


def real_calls(entry, seed=0, per_op=12):
    """Run `per_op` different calls of each ATen overload that the entry's samples reach, each in several layouts."""
    rng, by_op = random.Random(f"{entry.full_name} {seed}"), defaultdict(dict)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for op, arguments in _recorded(entry, rng, 3 * per_op):
            by_op[op][repr(tree_map_only(torch.Tensor, lambda tensor: (tensor.shape, tensor.dtype), arguments))] = (
                arguments
            )
        calls = [(op, arguments) for op, found in by_op.items() for arguments in list(found.values())[:per_op]]
        return run_for_real(calls, rng)


def _recorded(entry, rng, count):
    supported = entry.supported_dtypes("cpu")
    dtype = next((each for each in (torch.float32, torch.int64) if each in supported), min(supported, key=str))
    has_gradient = entry.supports_autograd and dtype.is_floating_point
    samples = [s for s in islice(entry.sample_inputs("cpu", dtype, has_gradient), _MOST_SAMPLES) if _fits(s)]
    rng.shuffle(samples)
    samples.sort(key=lambda sample: all(tensor.dim() < 2 for tensor in _tensors(sample)))  # those with layouts first
    recorder = Recorder()
    for sample in samples[:count]:
        with suppress(RuntimeError, TypeError, ValueError, IndexError):  # a few samples fail under a dispatch mode
            with torch.inference_mode(), recorder:
                entry(sample.input, *sample.args, **sample.kwargs)
            if has_gradient:
                _train(entry, sample, recorder)
    return recorder.calls


def _train(entry, sample, recorder):
    with recorder:
        results = entry(sample.input, *sample.args, **sample.kwargs)
    results = [each for each in tree_leaves(results) if isinstance(each, torch.Tensor) and each.requires_grad]
    gradients = [torch.ones_like(result) for result in results]
    with recorder:
        torch.autograd.grad(results, [t for t in _tensors(sample) if t.requires_grad], gradients, allow_unused=True)


def _tensors(sample):
    return [leaf for leaf in tree_leaves((sample.input, sample.args, sample.kwargs)) if isinstance(leaf, torch.Tensor)]


def _fits(sample):
    return all(tensor.numel() <= _LARGEST_TENSOR for tensor in _tensors(sample))
