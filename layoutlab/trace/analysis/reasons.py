"""The sentences that say why data was moved."""

from layoutlab.support.spans import Code, Name, Text
from layoutlab.tensor.dtypes import short_name
from layoutlab.tensor.strided import Strided
from layoutlab.trace.analysis.causes import Cause, is_broadcast, is_contiguous
from layoutlab.trace.analysis.moves import Move
from layoutlab.trace.events import Call, Op, Place, Tensor, Trace
from layoutlab.trace.results import RESHAPES, aten

MATMULS = aten("matmul linear einsum")
_SHOW_NUMBERS = aten("transpose permute movedim swapaxes expand reshape view flatten select narrow chunk split unbind")
_NODE_REASONS = {
    "Transpose": "reorders the axes of {}",
    "ReorderInput": "puts the channels of {} into blocks, as the runtime's convolutions want them",
    "ReorderOutput": "takes the channels of {} out of their blocks, for a node that cannot read those",
    "MemcpyFromHost": "sends {} from the CPU to the device",
    "MemcpyToHost": "fetches {} from the device to the CPU",
}


def where(place: Place) -> str:
    """` at file.py:12`, or only the function if the trace has no lines; empty without a stack."""
    frame = place.line
    if frame is None:
        return ""
    return f" at {frame}" if frame.is_exact else f" in function {frame.function} ({frame})"


def spelled(op: Op) -> Code:
    """An op as Python calls it: `transpose(1, 2)`."""
    numbers = [each for each in op.inputs[1:] if type(each) in (int, tuple)] if op.name in _SHOW_NUMBERS else []
    flat = [number for each in numbers for number in (each if type(each) is tuple else (each,))]
    name = op.name.removeprefix("aten::")
    return Code(f"{name}({', '.join(map(str, flat))})" if flat else name)


def called(call: Call) -> Text:
    """A call with its place. One of a backward pass has the place of its forward op."""
    if call.backward is None:
        return Text(spelled(call.op), where(call.place))
    return Text(spelled(call.op), where(call.place), " (backward)")


def described(tensor: Tensor | None) -> str:
    if tensor is None:
        return "a tensor"
    return f"{short_name(tensor.dtype) if tensor.dtype else ''}[{','.join(map(str, tensor.shape))}]"


def is_channels_last(tensor: Tensor) -> bool:
    formats = {4: "channels_last", 5: "channels_last_3d"}
    if tensor.strides is None or len(tensor.shape) not in formats or is_contiguous(tensor):
        return False
    return Strided(tensor.shape, tensor.strides).is_contiguous(formats[len(tensor.shape)])


def _layout(tensor: Tensor) -> str:
    if is_contiguous(tensor):
        return "row-major order"
    return "channels-last order" if is_channels_last(tensor) else f"strides {tensor.strides}"


def how_it_came(cause: Cause) -> Text:
    """The half of a reason that names the op that gave the strides."""
    subject = Text("the weight ", Name(cause.weight)) if cause.weight else described(cause.tensor)
    strides = cause.tensor.strides if cause.tensor else None
    if cause.origin is None:
        return Text(subject, f" came with the strides {strides} from no op that the trace shows")
    guess = " (a guess: several ops fit)" if cause.is_guess else ""
    return Text(called(cause.origin), guess, " gave ", subject, f" the strides {strides}")


def reason_of(trace: Trace, move: Move, cause: Cause) -> Text:
    """Why one move happened, as a phrase without a full stop."""
    if move.call is None:
        return Text(
            f"a kernel ran outside any op{where(move.place)}, and only its name tells what it does ({move.label})"
        )
    call = trace.calls[move.call]
    if call.node is not None:
        does = _NODE_REASONS.get(call.op.name, "writes {}").format(described(move.source or move.target))
        return Text("the ", Code(call.op.name), " node ", Name(call.node), f" {does}")
    if move.kind == "library":
        return Text(called(call), f" runs a kernel that wants another layout than its tensors have ({move.label})")
    if move.category == "maybe":
        return Text(called(call), " is named after a copy that was fused into it, and may do other work too")
    if move.category == "traffic":
        return Text(called(call), " ", _traffic(move))
    source, target = move.source, move.target
    if cause.kind == "unknown" or source is None or target is None:
        missing = "strides" if trace.has_shapes else "shapes or strides"
        return Text(called(call), f" copies {described(source)}; the trace has no {missing} to tell why")
    subject = Text("the weight ", Name(cause.weight)) if cause.weight else described(cause.tensor)
    if cause.kind == "duplicate":
        return Text(called(call), " writes ", subject, " again in the layout that it has")
    if cause.kind == "asked":
        return Text(called(call), " is asked to put ", subject, f" into {_layout(target)}")
    if cause.kind == "kernel" and is_broadcast(source):
        return Text(called(call), " broadcasts ", subject, f" to {described(source)}, and writes that out")
    if cause.kind == "kernel":
        seen = f", seen as {described(source)}," if cause.tensor and cause.tensor.shape != source.shape else ""
        return Text(called(call), " itself rearranges ", subject, f"{seen} from {_layout(source)} to {_layout(target)}")
    if cause.kind == "gradient":
        need = f"a gradient is kept in its parameter's layout, which is {_layout(target)}"
        return Text(f"the gradient {described(source)}{where(call.place)} comes in {_layout(source)}, and {need}")
    return Text(how_it_came(cause), ", and ", called(call), " ", _need(move, source, target))


def _need(move: Move, source: Tensor, target: Tensor) -> str:
    names = [op.name for op in move.path]
    if names[0] in RESHAPES:
        is_repeated = is_broadcast(source)
        return "writes out the repeats to merge that axis" if is_repeated else "merges axes that they keep apart"
    if names[0] in MATMULS and RESHAPES.intersection(names):
        return "has to merge its batch axes, which they keep apart"
    return f"{'puts it into' if move.kind == 'explicit' else 'needs it in'} {_layout(target)}"


def _traffic(move: Move) -> str:
    source, target = move.source, move.target
    if move.kind == "cast":
        if source is None or target is None:
            return "converts a tensor to another dtype or layout"
        return f"converts {described(source)} to {short_name(target.dtype)}"
    if move.kind == "transfer":
        ends = f"from {source.device} to {target.device}" if source and target and source.device else "between devices"
        return f"moves {described(source)} {ends}"
    if move.kind == "cat":
        return (
            f"writes all of its operands again, of which the first is {described(source)}"
            if source
            else "joins tensors"
        )
    if move.kind == "write-back":
        return "writes into an existing tensor"
    return f"writes {described(source)} again, {'repeated' if move.kind == 'repeat' else 'with padding'}"
