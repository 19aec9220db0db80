"""StableHLO text, which JAX's converter turns into HLO."""

import re
import subprocess
import sys
from importlib.util import find_spec

from layoutlab.graph.ir import Program
from layoutlab.readers.xla.live import HOW_TO_GET_HLO
from layoutlab.readers.xla.program import read_hlo
from layoutlab.support.errors import ModelError

# An op stands after its results or first on its line. An attribute, such as `mhlo.num_replicas = 1`, does neither.
_OP = r'(?:=|^)[ \t]*"?(?:{dialects})\.\w++"?+(?![\w.]|\s*[=,}}])'
_STABLEHLO_OP = re.compile(_OP.format(dialects="stablehlo|mhlo|chlo"), re.MULTILINE)
_TOSA_OP = re.compile(_OP.format(dialects="tosa"), re.MULTILINE)
_SECONDS = 300
_CONVERTER = """
import sys
from jaxlib import _jax, xla_client
try:
    module = _jax.mlir.mlir_module_to_xla_computation(sys.stdin.buffer.read().decode(), use_tuple_args=False)
    sys.stdout.buffer.write(module.as_hlo_module().to_string().encode())
except RuntimeError as error:
    sys.exit(str(error))
"""


def is_stablehlo(text: str) -> bool:
    """A program that is partly lowered to TOSA counts as TOSA."""
    return bool(_STABLEHLO_OP.search(text)) and not _TOSA_OP.search(text)


def read_stablehlo(text: str, name: str) -> Program:
    if find_spec("jaxlib") is None:
        raise ModelError(
            'this is StableHLO, which is read with JAX\'s converter. Install JAX with pip install ".[jax]", '
            f"or give HLO instead. {HOW_TO_GET_HLO}"
        )
    return read_hlo(_converted(text), name)


def _converted(text: str) -> str:
    """In a process of its own, because XLA aborts on some bad modules, which would take a notebook's kernel along."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-c", _CONVERTER], input=text.encode(), capture_output=True, timeout=_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise ModelError(f"JAX's converter did not finish with this StableHLO in {_SECONDS} seconds.") from None
    if done.returncode:
        raise ModelError(f"JAX's converter refuses this StableHLO: {_cause(done.stderr.decode(errors='replace'))}")
    return done.stdout.decode(errors="replace")


def _cause(errors: str) -> str:
    if found := re.search(r'"?-"?:([0-9]+):[0-9]+\)?: (?:error: )?(.*)', errors):
        return f"line {found[1]}: {found[2][:300]}"
    lines = errors.strip().splitlines() or ["it stopped without a reason"]
    return (lines[-1] if lines[0].startswith("Traceback") else lines[0])[:300]
