"""Reading the profile that ONNX Runtime writes with `enable_profiling`, from any provider."""

from typing import Any

import msgspec
from msgspec import Struct

from layoutlab.support.errors import ModelError
from layoutlab.trace.events import Call, Op, Region, Tensor, Trace
from layoutlab.trace.files.torch_events import Microseconds
from layoutlab.trace.files.torch_inputs import are_sizes

_SUFFIX = "_kernel_time"
_DTYPES = {"float": "float32", "double": "float64", "MLFloat16": "float16", "BFloat16": "bfloat16"}
_HOLD_OTHER_NODES = ("If", "Loop", "Scan")


class _Arguments(Struct, gc=False):
    op_name: str = ""
    provider: str | None = None
    parent_name: str | None = None
    input_type_shape: list[dict[str, Any]] = []
    output_type_shape: list[dict[str, Any]] = []


class _Event(Struct, gc=False):
    cat: str = ""
    name: str = ""
    ts: Microseconds = 0.0
    dur: Microseconds = 0.0
    args: _Arguments | None = None


def read_onnxruntime_profile(data: bytes | bytearray) -> Trace:
    """A node on a device takes the time of its kernels, if the profile has them, and not that of their launch."""
    events = msgspec.json.decode(data, type=list[_Event])
    nodes = [event for event in events if event.cat == "Node" and event.name.endswith(_SUFFIX)]
    if not nodes:
        raise ModelError("is a profile of ONNX Runtime in which no node ran. Run the session before `end_profiling`.")
    runs = [event for event in events if event.cat == "Session" and event.name == "model_run"]
    origin = min(event.ts for event in nodes + runs)
    calls: list[Call] = []
    latest: dict[str | None, Op] = {}
    on_device: dict[Op, float] = {}
    for event in events:
        args = event.args or _Arguments()
        if event.cat == "Kernel" and (op := latest.get(args.parent_name)):
            op.seconds = on_device[op] = on_device.get(op, 0.0) + event.dur / 1e6
        elif event.cat == "Node" and event.name.endswith(_SUFFIX) and args.op_name not in _HOLD_OTHER_NODES:
            op = Op(args.op_name, (event.ts - origin) / 1e6, event.dur / 1e6, _tensors(args.input_type_shape))
            latest[event.name] = latest[None] = op
            node = event.name.removesuffix(_SUFFIX)
            calls.append(Call(op, results=_tensors(args.output_type_shape), node=node, provider=args.provider))
    providers = dict.fromkeys(call.provider for call in calls if call.provider)
    return Trace(
        origin="onnxruntime",
        calls=sorted(calls, key=lambda call: call.op.start),
        seconds=(max(event.ts + event.dur for event in nodes + runs) - origin) / 1e6,
        machine=f"ONNX Runtime ({', '.join(providers) or 'an unnamed provider'})",
        regions=[Region("step", run.name, (run.ts - origin) / 1e6, run.dur / 1e6) for run in runs],
        has_shapes=any(call.results for call in calls),
        has_strides=False,
        has_stacks=False,
    )


def _tensors(listed: list[dict[str, Any]]) -> tuple[Tensor, ...]:
    pairs = (pair for each in listed for pair in each.items())
    return tuple(Tensor(tuple(shape), None, _DTYPES.get(kind, kind)) for kind, shape in pairs if are_sizes(shape))
