"""Reading JAX's `Lowered` and `Compiled` objects, through their HLO text."""

from dataclasses import replace
from typing import Any

from layoutlab.graph.ir import Program
from layoutlab.readers.xla.program import read_hlo
from layoutlab.support.errors import ModelError

HOW_TO_GET_HLO = (
    "With JAX, load jax.jit(f).lower(*args) or its .compile(), or save lowered.as_text(dialect='hlo'). "
    "Elsewhere, run the compiler with XLA_FLAGS=--xla_dump_to=FOLDER."
)


def read_jax(source: Any) -> Program:
    """Read a compiled function. A lowered one is compiled first, since only then does XLA choose its copies."""
    kind = type(source).__name__
    if kind not in ("Lowered", "Compiled"):
        raise ModelError(f"A JAX {kind} holds no HLO. {HOW_TO_GET_HLO}")
    if kind == "Compiled":
        if not (text := source.as_text()):
            raise ModelError("This back end gives no text for a compiled program. Load the Lowered object instead.")
        return read_hlo(text)
    try:
        text, why = source.compile().as_text(), "its back end gives no text"
    except Exception as error:  # JAX has no one type for this; most often it was lowered for an absent device
        text, why = None, str(error).strip().partition("\n")[0][:200].rstrip(".")
    if text:
        return read_hlo(text)
    program = read_hlo(source.as_text(dialect="hlo", debug_info=True))
    return replace(program, notes=(f"It cannot be compiled here: {why}.", *program.notes), awaits_compiler=True)
