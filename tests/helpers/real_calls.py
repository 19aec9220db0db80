"""Single ATen calls, run for real on tensors with odd strides, and compared with their replay. Nothing is exported."""

import random
from contextlib import suppress
from dataclasses import dataclass

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

import layoutlab as ll
from helpers.chains import copied_bytes, odd_tensor
from layoutlab.graph.infer.analysis import analyse
from layoutlab.readers.torch.program import build_program
from layoutlab.readers.torch.trace import Named, TensorMeta, Trace, TracedCall
from layoutlab.tensor.orders import row_major, strides_of

# By definition, a `copy_` counts where it reorders, and taking a piece is computation however it is done.
NOT_BY_THE_PROFILER = {"copy", "copy_"} | {
    f"{view}_copy" for view in "as_strided diagonal expand narrow select slice split_with_sizes unbind unfold".split()
}
FEEDS = ("plain", "last", "permuted", "mixed", "mixed", "broadcast gradient")


class Recorder(TorchDispatchMode):
    """Keeps each call that returns dense tensors. In inference mode it sees composite ops whole, as export does."""

    def __init__(self):
        super().__init__()
        self.calls = []

    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        given = dict(zip((argument.name for argument in op._schema.arguments), args, strict=False)) | (kwargs or {})
        is_dense = all(map(_is_dense, _tensors(given)))
        kept = tree_map_only(torch.Tensor, lambda tensor: tensor.detach().clone(), given) if is_dense else None
        results = op(*args, **(kwargs or {}))
        if is_dense and _tensors(results) and all(map(_is_dense, _tensors(results))):
            self.calls.append((op, kept))
        return results


def _tensors(tree):
    return [leaf for leaf in tree_leaves(tree) if isinstance(leaf, torch.Tensor)]


def _is_dense(tensor):
    return tensor.layout == torch.strided and not tensor.is_nested and not tensor.is_quantized


@dataclass
class RealCall:
    """A call as a one-node trace, and what PyTorch did. A result is its strides, offset and the operand it views."""

    trace: Trace
    results: dict | None  # None if it raised
    copied: int = 0

    @property
    def op(self):
        return self.trace.calls[0].op

    def __str__(self):
        def spelled(value):
            if isinstance(value, Named):
                meta = self.trace.tensors[value.name]
                return f"{meta.dtype}{list(meta.shape)}:{meta.strides}"
            return f"[{', '.join(map(spelled, value))}]" if isinstance(value, tuple) else repr(value)

        given = self.trace.calls[0].arguments
        return f"{self.op}({', '.join(f'{name}={spelled(value)}' for name, value in given.items())})"


def restrided(arguments, feed, rng):
    """The same values, with every tensor laid out anew."""
    seed = rng.random()

    def fed(name, tensor):
        if feed == "broadcast gradient" and name.startswith("grad") and tensor.numel():
            return tensor.flatten()[0].clone().expand(tensor.shape)  # as the gradient of a sum is
        if feed in ("mixed", "broadcast gradient"):
            return odd_tensor(rng, tensor.shape, dtype=tensor.dtype).copy_(tensor)
        return odd_tensor(random.Random(seed), tensor.shape, feed, tensor.dtype).copy_(tensor)

    return {
        name: tree_map_only(torch.Tensor, lambda tensor, name=name: fed(name, tensor), value)
        for name, value in arguments.items()
    }


def run_for_real(calls, rng, feeds=FEEDS):
    """Run each call in each distinct layout. One that raises on contiguous tensors is left out."""
    real = {}
    with torch.no_grad(), torch.autograd.profiler.profile(record_shapes=True) as profile:
        for op, arguments in calls:
            seen, expected = set(), None
            for feed in feeds:
                given = restrided(arguments, feed, rng)
                if (strides := tuple(tensor.stride() for tensor in _tensors(given))) in seen:
                    continue
                seen.add(strides)
                trace, results, label = _trace_of(op, given), None, f"node {len(real)}"
                with torch.autograd.profiler.record_function(label), suppress(RuntimeError, ValueError):
                    results = _tensors(_call(op, given))
                if not (expected := results or expected):
                    break
                real[label] = _real_call(trace, _tensors(given), expected, results is not None)
    for label, count in copied_bytes(profile).items():
        if label in real:
            real[label].copied = count
    return list(real.values())


def _call(op, given):
    positional = [given[each.name] for each in op._schema.arguments if not each.kwarg_only and each.name in given]
    return op(*positional, **dict(list(given.items())[len(positional) :]))


def _meta(tensor, strides):
    return TensorMeta(tuple(tensor.shape), str(tensor.dtype).removeprefix("torch."), strides)


def _trace_of(op, given):
    trace = Trace()

    def argument(value):
        if isinstance(value, torch.Tensor):
            trace.inputs.append(name := f"x{len(trace.inputs)}")
            trace.tensors[name] = _meta(value, value.stride())
            return Named(name)
        if isinstance(value, list | tuple):
            return tuple(map(argument, value))
        if isinstance(value, torch.memory_format | torch.dtype):
            return str(value).removeprefix("torch.")
        return value if isinstance(value, int | float | str) else None

    trace.calls = [TracedCall("call", str(op), {name: argument(value) for name, value in given.items()}, ())]
    return trace


def _real_call(trace, operands, results, has_run):
    """The trace states contiguous results, so that echoing it earns nothing."""
    trace.outputs = [f"y{index}" for index in range(len(results))]
    (call,) = trace.calls
    trace.calls = [TracedCall(call.name, call.op, call.arguments, tuple(trace.outputs))]
    found = {}
    for name, result in zip(trace.outputs, results, strict=True):
        trace.tensors[name] = _meta(result, strides_of(row_major(result.dim()), tuple(result.shape)))
        pairs = zip(trace.inputs, operands, strict=True)
        viewed = next((owner for owner, each in pairs if each.untyped_storage() is result.untyped_storage()), None)
        found[name] = result.stride(), result.storage_offset() if viewed else 0, viewed
    return RealCall(trace, found if has_run else None)


def verdict(real, heeds_doubts=True):
    """Judge a call's replay `right`, `flagged`, `unmodelled` or `wrong`, and say what is wrong."""
    program = build_program(real.trace, real.op, "PyTorch", "aten", {}, has_onednn=torch.backends.mkldnn.enabled)
    graph = ll.Graph(analyse(program, None, None))
    result = ll.assign(graph, "torch", "current")._result
    if result.graph.problems:
        return "wrong", result.graph.problems[0].message
    if result.unmodelled:
        return "unmodelled", ""
    for name in real.trace.outputs:
        if result.strided_tensors[name].shape != real.trace.tensors[name].shape:
            return (
                "wrong",
                f"{name} has shape {result.strided_tensors[name].shape}, not {real.trace.tensors[name].shape}",
            )
    if result.doubts and heeds_doubts:
        return "flagged", ""
    if (real.results is None) != bool(result.problems):
        return "wrong", "it does not raise" if result.problems else "it raises"
    if real.results is None:
        return "right", ""
    for name, found in real.results.items():
        held = result.strided_tensors[name]
        viewed = held.storage if held.storage in real.trace.inputs else None
        said = held.strides, held.offset if viewed else 0, viewed
        if said != found and 0 not in held.shape:
            return "wrong", f"{name}{list(held.shape)} is {found}, not {said}"
    is_scalar_view = real.op.split(".")[1].endswith("_copy") and any(not t.shape for t in real.trace.tensors.values())
    if real.op.split(".")[1] in NOT_BY_THE_PROFILER or is_scalar_view:  # moving a scalar is no copy
        return "right", ""
    copied = sum(copy.bytes for copy in (*result.copies, *result.weight_copies))
    return ("right", "") if copied == real.copied else ("wrong", f"it copies {real.copied} bytes, not {copied}")
