"""Reading JAX's `Lowered` and `Compiled` objects, through their HLO text."""

from dataclasses import replace
from typing import Any

from layoutlab.graph.ir import Program
from layoutlab.readers.xla.program import NOT_COMPILED, read_hlo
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
    lowered = read_hlo(source.as_text(dialect="hlo", debug_info=True))
    try:
        text = _compiled_text(source)
    except Exception as error:  # JAX has no one type for a module that it cannot compile
        why = str(error).strip().partition("\n")[0][:200].rstrip(".")
        return replace(lowered, notes=(f"It cannot be compiled here: {why}.", *lowered.notes), awaits_compiler=True)
    notes = tuple(note for note in lowered.notes if note != NOT_COMPILED)
    return replace(read_hlo(text), uncompiled=replace(lowered, notes=notes, awaits_compiler=False))


def _compiled_text(lowered: Any) -> str:
    compiled = lowered.compile()
    platforms = getattr(getattr(lowered, "_lowering", None), "_platforms", None) or ("cpu",)
    if "cpu" not in platforms and compiled.runtime_executable().local_devices()[0].platform == "cpu":
        raise ModelError(f"it was lowered for {platforms[0]}, and JAX would compile it for the CPU")
    if not (text := compiled.as_text()):
        raise ModelError("its back end gives no text for a compiled program")
    return str(text)
