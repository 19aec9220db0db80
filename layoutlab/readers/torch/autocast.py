"""The casts that autocast makes before a kernel, which an exported graph leaves unsaid."""

from dataclasses import replace
from typing import Any

from layoutlab.readers.torch.trace import Named, TensorMeta, Trace, TracedCall

# The composite ops that autocast runs in the lower precision, and that copy an operand if it lies badly.
_LOWERED = frozenset(
    """conv1d conv2d conv3d conv_transpose1d conv_transpose2d conv_transpose3d convolution linear matmul mm bmm addmm
    baddbmm addbmm einsum scaled_dot_product_attention prelu""".split()
)


def with_casts(trace: Trace) -> Trace:
    """The trace of an autocast region, in which those kernels read their operands in the dtype that they run in."""
    found = replace(trace, calls=[], tensors=dict(trace.tensors))
    for call in trace.calls:
        if (
            call.op.partition(".")[2].partition(".")[0] in _LOWERED
            and call.results
            and call.results[0] in trace.tensors
        ):
            arguments = {key: _cast(found, call, key, value) for key, value in call.arguments.items()}
            call = replace(call, arguments=arguments)
        found.calls.append(call)
    return found


def _cast(trace: Trace, call: TracedCall, key: str, value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(_cast(trace, call, f"{key}{index}", each) for index, each in enumerate(value))
    meta: TensorMeta | None = trace.tensors.get(value.name) if isinstance(value, Named) else None
    dtype = trace.tensors[call.results[0] or ""].dtype
    if meta is None or meta.dtype != "float32" or dtype not in ("float16", "bfloat16"):
        return value
    name, arguments = f"{call.name}_cast_{key}", {"self": value, "dtype": dtype}
    trace.tensors[name] = replace(meta, dtype=dtype)
    trace.calls.append(replace(call, name=name, op="aten._to_copy.default", arguments=arguments, results=(name,)))
    return Named(name)
