"""StableHLO text, which JAX's converter turns into HLO."""

import re
from importlib import import_module
from importlib.util import find_spec

from layoutlab.graph.ir import Program
from layoutlab.readers.xla.live import HOW_TO_GET_HLO
from layoutlab.readers.xla.program import read_hlo
from layoutlab.support.child import Child
from layoutlab.support.errors import CrashError, ModelError

# An op stands after its results or first on its line. An attribute, such as `mhlo.num_replicas = 1`, does neither.
_OP = r'(?:=|^)[ \t]*"?(?:{dialects})\.\w++"?+(?![\w.]|\s*[=,}}])'
_STABLEHLO_OP = re.compile(_OP.format(dialects="stablehlo|mhlo|chlo"), re.MULTILINE)
_TOSA_OP = re.compile(_OP.format(dialects="tosa"), re.MULTILINE)
_SECONDS = 300


def is_stablehlo(text: str) -> bool:
    """Whether the text has StableHLO ops. A program that is partly lowered to TOSA counts as TOSA."""
    return bool(_STABLEHLO_OP.search(text)) and not _TOSA_OP.search(text)


def read_stablehlo(text: str, name: str) -> Program:
    if find_spec("jaxlib") is None:
        raise ModelError(
            'this is StableHLO, which is read with JAX\'s converter. Install JAX with pip install ".[jax]", '
            f"or give HLO instead. {HOW_TO_GET_HLO}"
        )
    return read_hlo(_converted(text), name)


def _converted(text: str) -> str:
    """Convert in a child process, since XLA aborts on some bad modules, which would take a notebook's kernel along."""
    try:
        with Child("JAX's converter") as child:
            return child.call(_as_hlo, text, seconds=_SECONDS)
    except TimeoutError:
        raise ModelError(f"JAX's converter did not finish with this StableHLO in {_SECONDS} seconds.") from None
    except CrashError as error:
        raise ModelError(f"JAX's converter refuses this StableHLO: {error}") from None


def _as_hlo(text: str) -> str:
    import_module("jaxlib.xla_client")
    converter = import_module("jaxlib._jax").mlir.mlir_module_to_xla_computation
    try:
        return str(converter(text, use_tuple_args=False).as_hlo_module().to_string())
    except RuntimeError as error:
        raise ModelError(f"JAX's converter refuses this StableHLO: {_cause(str(error))}") from None


def _cause(errors: str) -> str:
    if found := re.search(r'"?-"?:([0-9]+):[0-9]+\)?: (?:error: )?(.*)', errors):
        return f"line {found[1]}: {found[2][:300]}"
    lines = errors.strip().splitlines() or ["it stopped without a reason"]
    return lines[0][:300]
