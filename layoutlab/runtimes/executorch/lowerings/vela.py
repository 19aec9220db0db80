"""Vela's estimate of a program's cycles on an Ethos-U. That takes integers only, so a float program is quantised."""

import csv
from importlib.metadata import version
from typing import Any

import torch
from ethosu.vela import vela
from executorch.backends.arm.ethosu import EthosUCompileSpec, EthosUPartitioner
from executorch.backends.arm.quantizer import EthosUQuantizer, get_symmetric_quantization_config
from executorch.exir import EdgeCompileConfig
from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e

from layoutlab.runtimes.executorch.lowerings.graphs import lowered_with, watching
from layoutlab.runtimes.lowered import CycleEstimate
from layoutlab.support.files import scratch_folder

_HARDWARE = "ethos-u85-256"


def estimate(exported: Any, is_quantised: bool) -> CycleEstimate | None:
    """Ask Vela for a program's cycles. None if no partition is left for the accelerator."""
    layers: list[dict[str, str]] = []
    with scratch_folder() as folder:

        def see(*_: Any) -> None:
            for table in folder.rglob("*per-layer.csv"):
                layers.extend(csv.DictReader(table.read_text().splitlines()))
                table.unlink()

        spec = EthosUCompileSpec(_HARDWARE, extra_flags=["--verbose-performance"])
        spec.dump_intermediate_artifacts_to(str(folder))
        with watching(vela, "main", see):
            program = exported if is_quantised else _quantised(exported, spec)
            lowered_with(program, EthosUPartitioner(spec), EdgeCompileConfig(_check_ir_validity=False))
    cycles = [(layer["Original Operator"], round(float(layer["Op Cycles"]))) for layer in layers]
    in_permutes = sum(count for op, count in cycles if op == "Transpose")
    compiler, hardware = f"Vela {version('ethos-u-vela')}", f"an {_HARDWARE} in int8"
    return CycleEstimate(compiler, hardware, sum(count for _, count in cycles), in_permutes) if cycles else None


def _quantised(exported: Any, spec: Any) -> Any:
    """Cycles do not depend on the scales, so random inputs serve."""
    fed = (node for node in exported.graph.nodes if node.name in exported.graph_signature.user_inputs)
    values = [torch.rand(tuple(map(int, node.meta["val"].shape))).to(node.meta["val"].dtype) for node in fed]
    arguments, options = exported.call_spec.in_spec.unflatten(values)
    quantiser = EthosUQuantizer(spec).set_global(get_symmetric_quantization_config())
    prepared = prepare_pt2e(exported.module(check_guards=False), quantiser)
    prepared(*arguments, **options)
    return torch.export.export(convert_pt2e(prepared), arguments, options)
