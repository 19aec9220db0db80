"""How often `propagate` gives a tensor the dim order that XLA gave it: xla_agreement.py ASSIGNED.hlo ...

Each module's copies are taken out, and every layout but those of the entry's parameters and result is forgotten. The
convolutions and dots are then pinned as XLA left them. Their own results are not scored.
"""

import sys
from dataclasses import replace
from pathlib import Path

from layoutlab.backends.registry import find_target, solve
from layoutlab.graph.infer.analysis import analyse
from layoutlab.graph.ir import Program, Region
from layoutlab.plan.pins import PinKey
from layoutlab.plan.request import Request
from layoutlab.readers.registry import read_program
from layoutlab.tensor.orders import DimOrder, essential


def without_copies(region: Region, sources: dict[str, str], kept: tuple[str, ...] = ()) -> Region:
    """A copy that gives a result of the entry stays, because it stands for that result's layout."""
    nodes = []
    for node in region.nodes:
        operands = tuple(sources.get(name or "", name) for name in node.operands)
        if node.op == "copy" and node.name not in kept:
            sources[node.name] = operands[0] or ""
        else:
            regions = tuple(without_copies(inner, sources) for inner in node.regions)
            nodes.append(replace(node, operands=operands, regions=regions))
    return replace(region, nodes=tuple(nodes), results=tuple(sources.get(name, name) for name in region.results))


def agreement(program: Program) -> tuple[int, int]:
    """How many tensors agree, of those whose order matters and is not given."""
    truth, pins = program.dim_orders, dict[PinKey, DimOrder]()
    for node in program.body.walk():
        if node.op in ("convolution", "dot"):
            pins[node.name] = tuple(truth[node.name])
            pins.update({(node.name, slot): tuple(truth[name or ""]) for slot, name in enumerate(node.operands)})
    given = (*program.body.parameters, *program.body.results)
    body = without_copies(program.body, {}, program.body.results)
    graph = analyse(replace(program, body=body, dim_orders={name: truth[name] for name in given}))
    result = solve(graph, Request(find_target("xla-tpu"), "propagate").with_pins(graph, pins))
    scored = [name for name in graph.copyable if len(graph.essential_axes[name]) > 1 and name not in (*given, *pins)]
    right = [name for name in scored if tuple(result.layouts[name]) == essential(truth[name], graph.shapes[name] or ())]
    return len(right), len(scored)


if __name__ == "__main__":
    counts = {Path(path).name: agreement(read_program(path)) for path in sys.argv[1:]}
    counts["pooled"] = sum(right for right, _ in counts.values()), sum(scored for _, scored in counts.values())
    for name, (right, scored) in counts.items():
        print(f"{name:40} {right:4} of {scored:4}  {right / max(scored, 1):6.1%}")
