"""Writes layoutlab/readers/torch/pte_signatures.py from PyTorch's schemas. Run it for a new ExecuTorch."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import torch
import yaml

DESTINATION = Path(__file__).parents[1] / "layoutlab/readers/torch/pte_signatures.py"
KERNEL_LISTS = ("kernels/portable/functions.yaml", "kernels/quantized/quantized.yaml")
# These have no entry in the lists: the first is built into the runtime, and the rest are among its optimised kernels.
FURTHER_OPS = (
    "executorch_prim::et_view(Tensor self, int[] size) -> (Tensor out)",
    "linear.out",
    "_fft_c2r.out",
    "_fft_r2c.out",
)
HEADER = '''"""The names of ExecuTorch's kernels' arguments, which a `.pte` gives by position only.

Written by tools/generate_pte_signatures.py from PyTorch's schemas. Do not edit.
"""

# Each entry is the arguments that come before the results, a colon, and the ops that have them.
SIGNATURES = """
'''


def schemas() -> Iterator[torch.FunctionSchema]:
    """The schemas of the listed ops. An op is listed by its name in ATen, or else with its whole schema."""
    entries = [entry for name in KERNEL_LISTS for entry in yaml.safe_load((files("executorch") / name).read_text())]
    for text in [*(entry.get("op") or entry["func"] for entry in entries), *FURTHER_OPS]:
        if "(" in text:
            yield torch._C.parse_schema(text if "::" in text else f"aten::{text}")
        else:
            name, _, overload = text.partition(".")
            if hasattr(packet := getattr(torch.ops.aten, name), overload or "default"):
                yield getattr(packet, overload or "default")._schema


def source() -> str:
    ops_with = defaultdict(set)
    for schema in schemas():
        names = " ".join(argument.name for argument in schema.arguments if not argument.is_out)
        op = re.sub("^aten::", "", schema.name).replace("::", ".")
        ops_with[names].add(f"{op}.{schema.overload_name or 'default'}")
    entries = (f"{names}: {' '.join(sorted(ops))};" for names, ops in sorted(ops_with.items()))
    lines = (textwrap.fill(entry, 120, subsequent_indent="    ") for entry in entries)
    return HEADER + "\n".join(lines) + '\n"""\n'


if __name__ == "__main__":
    DESTINATION.write_text(source())
