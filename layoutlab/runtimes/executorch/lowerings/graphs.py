"""Reading copies out of ExecuTorch's FX graphs, and finding the user's node behind each.

A node's name rarely outlives a pass, but its stack trace does. So each trace is replaced by a mark with that name.
"""

import io
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from importlib.metadata import version
from math import prod
from typing import Any, Literal
from unittest.mock import patch

import torch
import torch.ao.quantization.fx._decomposed  # registers the ops of a quantised program
from executorch.exir import EdgeCompileConfig, ExecutorchBackendConfig, to_edge_transform_and_lower
from executorch.exir.lowered_backend_module import get_lowered_submodules
from executorch.exir.passes.init_mutable_pass import InitializedMutableBufferPass

from layoutlab.runtimes.lowered import LoweredCopy, LoweredProgram

EXECUTORCH = f"ExecuTorch {version('executorch')}"
_MARK = re.compile(r'File "<node (\w+)>"')
_PERMUTES = frozenset(("permute_copy", "transpose_copy", "t_copy", "permute", "transpose", "TRANSPOSE"))
_RESHAPES = frozenset(("view_copy", "squeeze_copy", "unsqueeze_copy"))
_CLONES = frozenset(("clone", "_clone_dim_order", "_to_dim_order_copy", "_to_copy", "alias_copy", "expand_copy"))
_NEIGHBOURS_TRIED = 32


def loaded(archive: bytes) -> Any:
    exported = torch.export.load(io.BytesIO(archive))
    for module in exported.graph_module.modules():
        for node in module.graph.nodes if isinstance(module, torch.fx.GraphModule) else ():
            if node.op == "call_function":
                maker = node.args[0] if kernel_of(node) == "getitem" else node
                node.meta["stack_trace"] = f'  File "<node {maker.name}>", line 1, in forward\n    {maker.name}\n'
    return exported


def marked_name(trace: object) -> str | None:
    found = _MARK.search(str(trace))
    return found[1] if found else None


def origin(node: Any) -> str | None:
    """The user's node that it came from. For one that a pass made from nothing: the nearest, its readers first."""
    waiting, seen = deque([node]), {node}
    while waiting and len(seen) < _NEIGHBOURS_TRIED:
        each = waiting.popleft()
        if each.op == "call_function" and (name := marked_name(each.meta.get("stack_trace"))):
            return name
        waiting += [other for other in (*each.users, *each.all_input_nodes) if other not in seen]
        seen.update(waiting)
    return None


def kernel_of(node: Any) -> str:
    """The op without its namespace and overload."""
    schema = getattr(node.target, "_schema", None)
    return str(schema.name.rpartition("::")[2] if schema else getattr(node.target, "__name__", node.target))


def constants_of(exported: Any, graph: Any) -> set[Any]:
    """The nodes that follow from weights alone."""
    fed = {*exported.graph_signature.user_inputs}
    signature, found = exported.graph_signature, set[Any]()
    fed |= {name for name, path in signature.inputs_to_buffers.items() if path in signature.buffers_to_mutate.values()}
    for node in graph.nodes:
        if node.name not in fed if node.op == "placeholder" else found.issuperset(node.all_input_nodes):
            found.add(node)
    return found


def as_copy(node: Any, what: Literal["permute", "repack", "clone"], **facts: bool) -> LoweredCopy:
    value = node.meta["val"]
    hints = [size if isinstance(size, int) else size.node.hint for size in value.shape]
    shape = None if None in hints else tuple(map(int, hints))
    size = None if shape is None else prod(shape) * value.dtype.itemsize
    return LoweredCopy(kernel_of(node), origin(node), what, shape, size, **facts)


def graph_copies(exported: Any, graph: Any = None, *, is_delegated: bool = True) -> list[LoweredCopy]:
    """Permutes and clones. Outside a delegate, a reshape that is still a kernel copies too."""
    graph = graph or exported.graph
    constants, copies = constants_of(exported, graph), []
    for node in graph.nodes:
        kernel = kernel_of(node) if node.op == "call_function" else ""
        facts = {"is_delegated": is_delegated, "of_weight": node in constants}
        if kernel in _PERMUTES:
            copies.append(as_copy(node, "permute", **facts))
        elif (kernel in _CLONES and _keeps_elements(node)) or (kernel in _RESHAPES and not is_delegated):
            copies.append(as_copy(node, "clone", **facts))
    return copies


def _keeps_elements(node: Any) -> bool:
    before, after = node.args[0].meta["val"], node.meta["val"]
    return bool(before.dtype == after.dtype and str(before.numel()) == str(after.numel()))


def lowered_with(exported: Any, partitioner: Any, config: Any = None, passes: Any = None) -> Any:
    """The stock lowering, down to a program that can be saved."""
    config = config or EdgeCompileConfig()
    return finished(to_edge_transform_and_lower(exported, passes, [partitioner], compile_config=config))


def finished(edge: Any) -> Any:
    every_buffer = InitializedMutableBufferPass([""])  # or else the state would start as whatever memory holds
    return edge.to_executorch(ExecutorchBackendConfig(passes=[every_buffer]))


def whole_program(
    manager: Any, delegated: Sequence[LoweredCopy], tool: str = EXECUTORCH, **rest: Any
) -> LoweredProgram:
    """The delegates' copies, with those of the portable kernels between them."""
    program = manager.exported_program()
    copies = (*delegated, *graph_copies(program, is_delegated=False))
    partitions = len(get_lowered_submodules(program.graph_module))
    return LoweredProgram(tool, copies, partitions, **rest)


@contextmanager
def watching(owner: Any, name: str, see: Callable[..., None]) -> Iterator[None]:
    """Calls `see(result, *arguments, **options)` after each call of that function, which does what it always did."""
    original = getattr(owner, name)

    def watched(*arguments: Any, **options: Any) -> Any:
        result = original(*arguments, **options)
        see(result, *arguments, **options)
        return result

    with patch.object(owner, name, watched):
        yield
