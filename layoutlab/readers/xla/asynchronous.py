"""Ops that run in the background, which HLO writes as `X-start`, any number of `X-update`, and `X-done`."""

from dataclasses import replace

from layoutlab.readers.xla.syntax import Computation, Instruction

# These are ops in their own right, whose tuples have other parts.
_NATIVE = ("all-gather", "all-reduce", "collective-permute")


def unwrapped(own: Instruction, computation: Computation) -> Instruction:
    """Rewrite a `start` as the op that it wraps, with that op's shape, and a `done` as one that hands that on.

    A start's tuple holds the operands, the wrapped op's result, and a context.
    """
    op, _, phase = own.op.rpartition("-")
    if _is_start(own):
        assert isinstance(own.shape, list)
        return replace(own, op="call" if op == "async" else op, shape=own.shape[1], phase="start", written_op=own.op)
    if phase == "update" and _follows_start(own, computation):
        return replace(own, phase="update")
    if phase == "done" and _follows_start(own, computation):
        return replace(own, op="opt-barrier", phase="done", written_op=own.op)
    return own


def _is_start(own: Instruction) -> bool:
    has_parts = isinstance(own.shape, list) and len(own.shape) > 1 and isinstance(own.shape[0], list)
    return has_parts and own.op.endswith("-start") and own.op.removesuffix("-start") not in _NATIVE


def _follows_start(own: Instruction, computation: Computation) -> bool:
    earlier = computation.instructions[own.operands[0]]
    while earlier.op.endswith("-update"):
        earlier = computation.instructions[earlier.operands[0]]
    return _is_start(earlier)
