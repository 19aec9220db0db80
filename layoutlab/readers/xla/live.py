"""Reading JAX's `Lowered` and `Compiled` objects, through their HLO text."""

from typing import Any

from layoutlab.graph.ir import Program
from layoutlab.readers.xla.program import read_hlo
from layoutlab.support.errors import ModelError

HOW_TO_GET_HLO = (
    "With JAX, load jax.jit(f).lower(*args) or its .compile(), or save lowered.as_text(dialect='hlo'). "
    "Elsewhere, run the compiler with XLA_FLAGS=--xla_dump_to=FOLDER."
)


def read_jax(source: Any) -> Program:
    kind = type(source).__name__
    if kind not in ("Lowered", "Compiled"):
        raise ModelError(f"A JAX {kind} holds no HLO. {HOW_TO_GET_HLO}")
    text = source.as_text(dialect="hlo", debug_info=True) if kind == "Lowered" else source.as_text()
    if not text:
        raise ModelError("This back end gives no text for a compiled program. Load the Lowered object instead.")
    return read_hlo(text)
