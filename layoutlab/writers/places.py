"""Where in the source a node of a PyTorch program was made, and whose line that is."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from layoutlab.graph.ir import Node
from layoutlab.graph.memo import per_graph
from layoutlab.graph.origins import Frame, frames_in
from layoutlab.graph.typed import TypedGraph
from layoutlab.support.wording import listed

_PACKAGE = re.compile(r"(?:site|dist)-packages[/\\](\w+)")


def place_of(nodes: Sequence[Node]) -> str:
    """The line of the first of these nodes, and the modules of all."""
    line = nodes[0].source or "line unknown"
    if nodes[0].library_line:
        line = f"{nodes[0].library_line}, called from {line}"
    modules = list(dict.fromkeys(node.module for node in nodes if node.module))
    return f"{line} (in {listed(modules, 2)})" if modules else line


def library_of(graph: TypedGraph, node: Node) -> str | None:
    """The installed package whose line makes a node; None for the user's own line, or where the graph does not say."""
    if frames := stacks_of(graph).get(node.name):
        return package_of(frames[-1].file)
    types = node.invocation.module_types if node.invocation else ()
    outer = [each.partition(".")[0] for each in types if not each.startswith("torch.")]
    return outer[-1] if outer and outer[-1] == "transformers" else None


def package_of(file: str) -> str | None:
    return found[1] if (found := _PACKAGE.search(file)) else None


@per_graph
def stacks_of(graph: TypedGraph) -> dict[str, list[Frame]]:
    """Each node's stack outside PyTorch, with whole paths. Only a model that is live in this process has them."""
    exported = getattr(graph.program.source, "exported", None)
    return {} if exported is None else dict(_stacks(exported.graph_module, ""))


def _stacks(module: Any, prefix: str) -> Iterator[tuple[str, list[Frame]]]:
    for node in module.graph.nodes:
        yield prefix + node.name, frames_in(node.meta.get("stack_trace") or "")
        if getattr(node.target, "__name__", "") == "wrap_with_set_grad_enabled":
            yield from _stacks(module.get_submodule(node.args[1].target), f"{prefix}{node.name}/")
